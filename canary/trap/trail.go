package trap

import (
	"encoding/json"
	"slices"
)

// A Trail names the last tools that a conversation called, oldest first. A tool
// that was called several times in a row stands once. It is an array so that an
// Incident is comparable; unused places are at the end, and empty.
type Trail [5]string

// Tools returns the names in t.
func (t Trail) Tools() []string {
	if n := slices.Index(t[:], ""); n >= 0 {
		return t[:n]
	}
	return t[:]
}

// MarshalJSON writes the list of Tools.
func (t Trail) MarshalJSON() ([]byte, error) { return json.Marshal(t.Tools()) }

func (t Trail) after(tool string) (next Trail) {
	tools := slices.Compact(append(t.Tools(), tool))
	copy(next[:], tools[max(0, len(tools)-len(next)):])
	return next
}
