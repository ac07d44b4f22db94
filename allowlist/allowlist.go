// Package allowlist reads the two ways in which a project accepts a finding:
// the .zerotelemetry.yaml file and the //zerotelemetry:allow comment.
//
// [Find] locates the file, [Load] reads it, and [Config.Match] says which of
// its entries allow a finding. [ParseDirective] reads the comment.
package allowlist

import (
	"fmt"
	"strings"
)

// A Config is the content of a config file. A nil or zero Config allows
// nothing and denies nothing. Its methods are safe for concurrent use.
type Config struct {
	Path  string // the file, as given to Load
	Allow []Entry
	Deny  []Denial
	Tests bool // analyse _test.go files too
}

// An Entry allows the findings that match every key it sets.
type Entry struct {
	Host     string // name, *.suffix, address or CIDR range; all but the last may have a :port
	In       string // pkg, pkg/..., pkg.Func, pkg.Type or pkg.Type.Method in the analysed module
	Via      string // a package of another module, or any beneath it, on the way to the send
	Category string // a category of the SDK catalogue
	Import   string // a denied import path, or any beneath it
	Analyzer string
	Reason   string
	Line     int

	// From is an origin, such as "$NAME" or "the flag -name", or "any". It
	// matches only an unproven destination.
	From string
}

// String returns the entry's keys without its reason, such as "host: x, in: y".
func (e Entry) String() string {
	var parts []string
	for _, key := range entryKeys {
		if value := *key.field(&e); value != "" {
			parts = append(parts, key.name+": "+value)
		}
	}
	return strings.Join(parts, ", ")
}

// A Denial adds an import path, and all beneath it, to the SDK catalogue.
type Denial struct {
	Import string
	Reason string
	Line   int
}

// A Place is a step of a finding's chain in the analysed module.
type Place struct {
	Package string
	Symbol  string // "Func", "Type.Method", or "" outside any function
}

// A Subject is what an [Entry] can see of a finding.
type Subject struct {
	Analyzer string

	// Host is "" if the destination is unproven or there is none; no host key
	// matches that. A * stands for an unknown part, as in "*.s3.vendor.test",
	// and then only a wildcard that covers every such host matches.
	Host string

	// Port is "" if unknown; no host:port key matches that.
	Port string

	Import   string   // the denied import path
	Category string   // its category in the SDK catalogue
	In       []Place  // the chain's steps in the analysed module
	Via      []string // package paths of the chain's steps in other modules

	// Origin says where an unproven destination comes from, and is "" for any
	// other finding; no from key matches that. A finding with several origins
	// is one Subject for each, and is allowed only if all of them are.
	Origin string
}

// An Error is a mistake in a config file.
type Error struct {
	Path string
	Line int
	Msg  string // what is wrong and how to mend it
}

// Error returns "file:line: message".
func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Msg)
}
