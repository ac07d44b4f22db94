package jsontext

import (
	"encoding/json"
	"slices"
	"strings"
)

type member struct{ key, value string }

// members returns the members of a JSON object in order, and false for other text.
func members(doc string) ([]member, bool) {
	dec := json.NewDecoder(strings.NewReader(doc))
	if token, _ := dec.Token(); token != json.Delim('{') {
		return nil, false
	}
	var list []member
	for dec.More() {
		token, _ := dec.Token()
		key, _ := token.(string)
		var value json.RawMessage
		if dec.Decode(&value) != nil {
			return nil, false
		}
		list = append(list, member{key, string(value)})
	}
	return list, true
}

// Merge applies a JSON merge patch (RFC 7396) to doc, and keeps the order of keys.
func Merge(doc, patch string) string {
	changes, ok := members(patch)
	if !ok {
		return patch
	}
	list, _ := members(doc)
	for _, change := range changes {
		i := slices.IndexFunc(list, func(m member) bool { return m.key == change.key })
		if i < 0 {
			i, list = len(list), append(list, member{key: change.key})
		}
		if list[i].value = Merge(list[i].value, change.value); change.value == "null" {
			list = slices.Delete(list, i, i+1)
		}
	}
	texts := make([]string, len(list))
	for i, m := range list {
		texts[i] = Quote(m.key) + ":" + m.value
	}
	return "{" + strings.Join(texts, ",") + "}"
}
