// Package pages finds what a program's own web pages make a browser fetch from
// other hosts. It reads the files of a package's go:embed directives, and the
// HTML in its strings.
//
// The rules:
//
//  1. A load is an address that the browser fetches with no click: see the
//     table in html.go, and css.go and script.go. A link is none.
//  2. It is a third party's if it names a host that is not local.
//  3. What a template or the program fills in is unknown, and shown as *. An
//     address counts only if its domain is known.
//
// Whether a page is ever served is not asked.
package pages

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Kind says what is loaded.
type Kind string

// The kinds of load.
const (
	Script     Kind = "script"
	Style      Kind = "style"
	Font       Kind = "font"
	Image      Kind = "image"
	Frame      Kind = "frame"
	Media      Kind = "media"      // audio or video
	Connection Kind = "connection" // a hint to connect, look up or fetch ahead
)

// A Load is one address in one place. Its text is not escaped.
type Load struct {
	Kind Kind
	Host string // in lower case; it starts with "*." if only its end is known
	URL  string // with no credentials, query or fragment
	File string
	Line int
}

// An Unread is embedded content that may hold pages, and was not read.
type Unread struct {
	File  string
	Line  int // of a directive that matches no file
	Cause string
}

// A Result holds what one package's pages load, sorted by place.
type Result struct {
	Loads  []Load
	Unread []Unread
}

// Scan reads the package in dir, without its tests and the Go files in ignored.
func Scan(dir string, ignored []string) (Result, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return Result{}, err
	}
	var sources []source
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(dir, name)
		if entry.IsDir() || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || isHidden(name) || slices.Contains(ignored, path) {
			continue
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return Result{}, err
		}
		sources = append(sources, source{path, content})
	}
	var r Result
	r.scanConstants(sources)
	embedded := r.embeddedFiles(dir, sources)
	for _, path := range embedded {
		r.scanFile(path, embedded)
	}
	slices.SortFunc(r.Loads, func(a, b Load) int {
		return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Kind, b.Kind), strings.Compare(a.URL, b.URL))
	})
	r.Loads = slices.Compact(r.Loads)
	return r, nil
}

// A source is a Go file.
type source struct {
	path    string
	content []byte
}

// isHidden reports whether the go command passes over a file or folder.
func isHidden(name string) bool { return name[0] == '.' || name[0] == '_' }

// A reference is an address as a text has it.
type reference struct {
	kind    Kind
	address string
	offset  int
}

// add records the references that lead to third parties. It calls place with
// rising offsets.
func (r *Result) add(references []reference, place func(offset int) (file string, line int)) {
	slices.SortStableFunc(references, func(a, b reference) int { return cmp.Compare(a.offset, b.offset) })
	for _, ref := range references {
		if host, url, ok := thirdParty(ref.address); ok {
			file, line := place(ref.offset)
			r.Loads = append(r.Loads, Load{ref.kind, host, url, file, line})
		}
	}
}

// A lineCounter gives the lines of rising offsets in one pass.
type lineCounter struct {
	text         string
	offset, line int
}

func (c *lineCounter) at(offset int) int {
	offset = min(offset, len(c.text))
	c.line += strings.Count(c.text[c.offset:offset], "\n")
	c.offset = offset
	return c.line
}
