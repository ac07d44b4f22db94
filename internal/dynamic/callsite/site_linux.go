package callsite

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
)

// A frame is a call in progress.
type frame struct {
	function string
	file     string
	line     int
}

// siteOf returns the innermost frame in the user's own code, with the outermost
// test around it. Failing that, it returns the initialisation of a dependency.
func siteOf(frames []frame, own func(file string) bool) (site sandbox.Site) {
	for _, f := range frames {
		if site.File == "" && own(f.file) {
			site.File, site.Line = f.file, f.line
		}
		if name := testName(f); name != "" {
			site.Test = name
		}
	}
	for _, f := range frames {
		if path := initialised(f); path != "" && site.File == "" {
			site.File, site.Line, site.Package = f.file, f.line, path
		}
	}
	return site
}

// initialised returns the package whose initialisation f is part of, or "".
// The compiler names those functions init, init.0, init.1 and so on.
func initialised(f frame) string {
	dir := f.function[:strings.LastIndexByte(f.function, '/')+1]
	base, name, _ := strings.Cut(f.function[len(dir):], ".")
	if number, ok := strings.CutPrefix(name, "init"); !ok || strings.Trim(number, ".0123456789") != "" {
		return "" // a literal in a variable may be called at any time
	}
	return dir + strings.ReplaceAll(base, "%2e", ".")
}

func testName(f frame) string {
	if !strings.HasSuffix(f.file, "_test.go") {
		return ""
	}
	_, name, _ := strings.Cut(f.function[strings.LastIndexByte(f.function, '/')+1:], ".")
	name, _, _ = strings.Cut(name, ".")
	name, _, _ = strings.Cut(name, "-") // the body of a range loop
	for _, kind := range []string{"Test", "Benchmark", "Fuzz", "Example"} {
		rest, ok := strings.CutPrefix(name, kind)
		if next, _ := utf8.DecodeRuneInString(rest); ok && !unicode.IsLower(next) && name != "TestMain" {
			return name
		}
	}
	return ""
}
