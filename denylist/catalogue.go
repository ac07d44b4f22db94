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
	owns      []string // the vendor's own hosts and domains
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
			rule, err := parseRule(r, category)
			if err != nil {
				return err
			}
			return c.add(rule)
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

func parseRule(r row, category Category) (*rule, error) {
	if len(r.fields) < 2 || len(r.fields) > 6 || r.fields[1] == "" {
		return nil, errors.New("want a path, a vendor, then optional hosts, opt-outs, what they need and a note, separated by tabs")
	}
	fields := slices.Concat(r.fields, make([]string, 4))
	parsed := &rule{row: r, entry: Entry{
		Path:        fields[0],
		Vendor:      fields[1],
		Category:    category,
		OptOut:      strings.ReplaceAll(fields[3], ",", ", "),
		OptOutNeeds: fields[4],
		Note:        fields[5],
	}}
	if fields[3] == "" && fields[4] != "" {
		return nil, errors.New("the fifth column says what the opt-outs need, but there are none")
	}
	for _, written := range strings.FieldsFunc(fields[2], func(r rune) bool { return r == ',' }) {
		host, isBorrowed := strings.CutPrefix(written, "~")
		host, isDomain := strings.CutPrefix(host, "*.")
		if !strings.Contains(host, ".") || strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789.-") != "" {
			return nil, fmt.Errorf("bad host %q: write a lower-case name with no scheme or port", written)
		}
		if !isDomain {
			parsed.entry.Hosts = append(parsed.entry.Hosts, host)
		}
		if !isBorrowed {
			parsed.owns = append(parsed.owns, host)
		}
	}
	return parsed, nil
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
