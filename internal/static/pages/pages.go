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
//  4. If a page leaves the whole address of a script or a style to be filled in,
//     each string of its package that is the address of such a file counts.
//
// Whether a page is ever served is not asked.
package pages

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/distinct"
	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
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
	File  string // or a pattern that matches none
	Cause string
}

// A Result holds what one package's pages load, sorted by place.
type Result struct {
	Loads  []Load
	Unread []Unread

	blanks []Kind // of the addresses that are wholly filled in
}

// A Package is what the go command lists of one.
type Package struct {
	Dir           string
	GoFiles       []string // as absolute paths; tests are passed over
	EmbedPatterns []string

	Cache *cache.Cache // may be nil
}

// Scan reads a package's strings and embedded files.
func Scan(pkg Package) (Result, error) {
	var sources []source
	for _, path := range pkg.GoFiles {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return Result{}, err
		}
		sources = append(sources, source{path, content})
	}
	var r Result
	embedded := r.embeddedFiles(pkg)
	for _, path := range embedded {
		r.scanFile(path, embedded)
	}
	if r.wantsAddresses() || slices.ContainsFunc(sources, mayHoldHTML) {
		r.Loads = append(r.Loads, storedLoads(pkg.Cache, sources, r.blanks)...)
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
		} else if isBlank(ref.address) {
			r.blanks = distinct.Append(r.blanks, ref.kind)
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
