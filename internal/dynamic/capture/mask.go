package capture

import (
	"bytes"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/canary/decoy"
)

// partLen is how much of a value is hidden even where the rest is missing.
const partLen = 12

// A Mask takes values out of text, and leaves their names.
type Mask struct {
	values  []decoy.Value
	scanner *decoy.Scanner
	plain   *strings.Replacer
	parts   map[[partLen]byte]string // to the value's name
	encoded *regexp.Regexp
}

// NewMask returns a mask for values, which may be none.
func NewMask(values []decoy.Value) (*Mask, error) {
	m := &Mask{values: values, parts: map[[partLen]byte]string{}}
	if len(values) == 0 {
		return m, nil
	}
	var pairs []string
	// The longest first, in case one value holds another.
	for _, v := range slices.SortedFunc(slices.Values(values), func(a, b decoy.Value) int { return len(b.Text) - len(a.Text) }) {
		quoted, _ := json.Marshal(v.Text)
		for _, form := range []string{v.Text, url.QueryEscape(v.Text), url.PathEscape(v.Text), string(quoted[1 : len(quoted)-1])} {
			pairs = append(pairs, form, "["+v.Name+"]")
		}
		for text := []byte(v.Text); len(text) >= partLen; text = text[1:] {
			m.parts[[partLen]byte(text)] = v.Name
		}
	}
	m.plain, m.encoded = strings.NewReplacer(pairs...), regexp.MustCompile(`[\w+/%-]{6,}=*`)
	var err error
	if m.scanner, err = decoy.NewScanner(values...); err != nil {
		return nil, err
	}
	return m, nil
}

// Text returns text without the values, or long parts of them.
func (m *Mask) Text(text string) string {
	shown, _ := m.hide([]byte(text))
	return string(m.hideParts(shown))
}

// hide takes out as little as it can, until the scanner finds nothing: the
// values, then the encoded words that hold them, then everything. It also
// returns the names of the values that text held.
func (m *Mask) hide(text []byte) (shown []byte, names []string) {
	if len(m.values) == 0 {
		return text, nil
	}
	matches, _ := m.scanner.ScanJSON(text)
	for _, match := range matches {
		names = append(names, match.Name)
	}
	shown = []byte(m.plain.Replace(string(text)))
	left, err := m.scanner.ScanJSON(shown)
	if len(left) > 0 && len(shown) <= MaxBody {
		shown = m.encoded.ReplaceAllFunc(shown, func(word []byte) []byte {
			if found, _ := m.scanner.Scan(word); len(found) > 0 {
				return []byte("[" + found[0].Name + ", " + found[0].Disguise + "]")
			}
			return word
		})
		left, err = m.scanner.ScanJSON(shown)
	}
	switch {
	case len(left) > 0:
		return []byte("[withheld: it holds " + left[0].Name + ", " + left[0].Disguise + "]"), names
	case err != nil:
		return []byte("[withheld: it could not be searched for secrets]"), names
	}
	return shown, names
}

// hideParts takes out the pieces of a value that was cut short, or spread over
// several places.
func (m *Mask) hideParts(text []byte) []byte {
	if len(m.parts) == 0 {
		return text
	}
	var shown bytes.Buffer
	hiddenTo := 0
	for i := range text {
		if i+partLen <= len(text) {
			if name, ok := m.parts[[partLen]byte(text[i:])]; ok {
				if i >= hiddenTo {
					shown.WriteString("[part of " + name + "]")
				}
				hiddenTo = i + partLen
			}
		}
		if i >= hiddenTo {
			shown.WriteByte(text[i])
		}
	}
	return shown.Bytes()
}
