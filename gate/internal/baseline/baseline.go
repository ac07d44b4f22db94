// Package baseline gives findings an identity that survives edits, and stores
// the findings that a project has accepted for now.
package baseline

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
)

// An Entry is what identifies a finding. It holds no line number.
type Entry struct {
	Kind     string `json:"kind"`
	Package  string `json:"package"`
	Function string `json:"function,omitempty"`
	Target   string `json:"target"`        // host:port, the SDK's path, or what is known of an unproven destination
	Via      string `json:"via,omitempty"` // the dependency that reaches an unproven destination
	File     string `json:"file"`          // the name alone
}

// ID returns the id of a finding, given how many findings with an equal Entry
// come before it.
func (e Entry) ID(occurrence int) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %d", []string{e.Kind, e.Package, e.Function, e.Target, e.Via, e.File}, occurrence))
	return hex.EncodeToString(sum[:8])
}

func compare(a, b Entry) int {
	return cmp.Or(
		strings.Compare(a.Package, b.Package),
		strings.Compare(a.Function, b.Function),
		strings.Compare(a.Kind, b.Kind),
		strings.Compare(a.Target, b.Target),
		strings.Compare(a.Via, b.Via),
		strings.Compare(a.File, b.File),
	)
}

// Match pairs each accepted entry with at most one found entry. It reports
// which of found were accepted, and returns the accepted entries left over.
//
// Entries in the same file pair first. The rest pair within their package, so
// that renaming or splitting a file makes nothing new.
func Match(accepted, found []Entry) (known []bool, gone []Entry) {
	known = make([]bool, len(found))
	exact := func(e Entry) Entry { return e }
	anyFile := func(e Entry) Entry { e.File = ""; return e }
	for _, key := range []func(Entry) Entry{exact, anyFile} {
		waiting := map[Entry][]int{}
		for i, entry := range found {
			if !known[i] {
				waiting[key(entry)] = append(waiting[key(entry)], i)
			}
		}
		gone = nil
		for _, entry := range accepted {
			if queue := waiting[key(entry)]; len(queue) > 0 {
				known[queue[0]], waiting[key(entry)] = true, queue[1:]
			} else {
				gone = append(gone, entry)
			}
		}
		accepted = gone
	}
	return known, gone
}
