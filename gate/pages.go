package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/pages"
)

// A PageLoad is something that a page of the module makes a browser fetch from
// another host. Its text comes from the page, and is not escaped.
type PageLoad struct {
	// Kind is "script", "style", "font", "image", "frame", "media", or
	// "connection" for a hint to connect or fetch ahead.
	Kind string

	Host     string // starts with "*." if only its end is known
	URL      string // with no credentials or query, and * for what a template fills in
	Position Position
}

// An UnreadPage is an embedded file that could not be searched for loads.
type UnreadPage struct {
	File  string // or a go:embed pattern that matches none
	Cause string
}

// pageScans holds the scan of each folder, for each choice of its files.
type pageScans map[string]pages.Result

func (s pageScans) add(u unit) error {
	key := fmt.Sprintf("%q %q", u.Dir, u.GoFiles)
	if _, done := s[key]; done {
		return nil
	}
	found, err := pages.Scan(pages.Package{Dir: u.Dir, GoFiles: u.GoFiles, EmbedPatterns: u.EmbedPatterns, Cache: u.program.Cache()})
	if err != nil {
		return fmt.Errorf("looking for the pages of %s: %w", u.Observed.Path, err)
	}
	s[key] = found
	return nil
}

func (s pageScans) merged() (loads []PageLoad, unread []UnreadPage) {
	for _, found := range s {
		for _, l := range found.Loads {
			loads = append(loads, PageLoad{string(l.Kind), l.Host, l.URL, Position{File: l.File, Line: l.Line}})
		}
		for _, u := range found.Unread {
			unread = append(unread, UnreadPage(u))
		}
	}
	slices.SortFunc(loads, func(a, b PageLoad) int {
		return cmp.Or(strings.Compare(a.Host, b.Host), strings.Compare(a.Kind, b.Kind), comparePositions(a.Position, b.Position), strings.Compare(a.URL, b.URL))
	})
	slices.SortFunc(unread, func(a, b UnreadPage) int {
		return cmp.Or(strings.Compare(a.File, b.File), strings.Compare(a.Cause, b.Cause))
	})
	return slices.Compact(loads), slices.Compact(unread)
}
