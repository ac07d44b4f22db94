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
// test around it.
func siteOf(frames []frame, own func(file string) bool) (site sandbox.Site) {
	for _, f := range frames {
		if site.File == "" && own(f.file) {
			site.File, site.Line = f.file, f.line
		}
		if name := testName(f); name != "" {
			site.Test = name
		}
	}
	return site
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
