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

// An Entry is a finding as a baseline stores it. Its identity is Kind, Package,
// To and Via. Function and File only decide which of several equal findings is
// the new one, and Target is for people.
type Entry struct {
	Kind     string `json:"kind"`
	Package  string `json:"package"`
	Function string `json:"function,omitempty"`
	Target   string `json:"target"`        // host:port, the SDK's path, or what is known of an unproven destination
	Via      string `json:"via,omitempty"` // the dependency that reaches an unproven destination
	File     string `json:"file"`          // the name alone

	// To is the destination, free of wording: see [Destination]. The first
	// release did not write it.
	To string `json:"to,omitempty"`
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
		strings.Compare(a.To, b.To),
	)
}
