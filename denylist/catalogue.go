package denylist

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/module"

	"github.com/zerotelemetry/zerotelemetry/internal/base/importpath"
)

// data holds one file of SDKs for each category, and the exceptions.
//
//go:embed data/*.tsv
var data embed.FS

const exceptionsFile = "data/exceptions.tsv"

var builtin = sync.OnceValue(func() catalogue {
	c, err := readCatalogue(data)
	if err != nil {
		// The data is compiled in, and an empty catalogue would pass everything.
		panic("denylist: " + err.Error())
	}
	return c
})

// A catalogue maps canonical import paths to their rules.
type catalogue map[string]*rule

type rule struct {
	entry     Entry
	exception bool
	row       row
}

// A row is one line of a data file, split at tabs.
type row struct {
	file   string
	line   int
	fields []string
}

func (r row) String() string { return fmt.Sprintf("%s:%d", r.file, r.line) }

func readCatalogue(files fs.FS) (catalogue, error) {
	c := catalogue{}
	for _, category := range Categories() {
		err := eachRow(files, "data/"+string(category)+".tsv", func(r row) error {
			entry, err := parseEntry(r.fields, category)
			if err != nil {
				return err
			}
			return c.add(&rule{entry: entry, row: r})
		})
		if err != nil {
			return nil, err
		}
	}
	if err := eachRow(files, exceptionsFile, c.addException); err != nil {
		return nil, err
	}
	return c, nil
}

func eachRow(files fs.FS, name string, visit func(row) error) error {
	content, err := fs.ReadFile(files, name)
	if err != nil {
		return err
	}
	for i, line := range strings.Split(string(content), "\n") {
		// A checkout on Windows may have CRLF line ends.
		line = strings.TrimRight(line, "\r\t ")
		if line == "" || line[0] == '#' {
			continue
		}
		r := row{name, i + 1, strings.Split(line, "\t")}
		if err := visit(r); err != nil {
			return fmt.Errorf("%s: %w", r, err)
		}
	}
	return nil
}

func parseEntry(fields []string, category Category) (Entry, error) {
	if len(fields) < 2 || len(fields) > 4 || fields[1] == "" {
		return Entry{}, errors.New("want a path, a vendor, then optional hosts and opt-outs, separated by tabs")
	}
	fields = slices.Concat(fields, []string{"", ""})
	entry := Entry{
		Path:     fields[0],
		Vendor:   fields[1],
		Category: category,
		OptOut:   strings.ReplaceAll(fields[3], ",", ", "),
	}
	if fields[2] != "" {
		entry.Hosts = strings.Split(fields[2], ",")
	}
	for _, host := range entry.Hosts {
		if !strings.Contains(host, ".") || strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789.-") != "" {
			return Entry{}, fmt.Errorf("bad host %q: write a lower-case name with no scheme or port", host)
		}
	}
	return entry, nil
}

func (c catalogue) addException(r row) error {
	if len(r.fields) != 2 {
		return errors.New("want a path and why it is harmless, separated by a tab")
	}
	path := r.fields[0]
	if _, denied := c.lookup(path); !denied {
		return fmt.Errorf("%s is not beneath a listed path: remove the exception", path)
	}
	return c.add(&rule{entry: Entry{Path: path}, exception: true, row: r})
}

func (c catalogue) add(r *rule) error {
	if err := module.CheckImportPath(r.entry.Path); err != nil {
		return err
	}
	key := importpath.Canonical(r.entry.Path)
	if !strings.EqualFold(key, r.entry.Path) {
		return fmt.Errorf("write %s as %s: one row serves every version and spelling", r.entry.Path, key)
	}
	if first, ok := c[key]; ok {
		return fmt.Errorf("%s repeats %s: keep one row", r.entry.Path, first.row)
	}
	c[key] = r
	return nil
}
