package mcptrap

import (
	"bytes"
	"encoding/json"
)

// An object is a JSON object whose unknown members are kept as they are.
type object map[string]json.RawMessage

// member returns a member of o, or the zero value if o has none of that type.
func member[T any](o object, name string) T {
	var value T
	if json.Unmarshal(o[name], &value) != nil {
		return *new(T)
	}
	return value
}

// set stores value under a path of names, and adds the objects that are missing.
func (o object) set(value json.RawMessage, path ...string) {
	if len(path) > 1 {
		inner := member[object](o, path[0])
		if inner == nil {
			inner = object{}
		}
		inner.set(value, path[1:]...)
		value = encode(inner)
	}
	o[path[0]] = value
}

// encode returns value as one line. It is for values that came from JSON or
// from this package, which always encode.
func encode[T any](value T) json.RawMessage {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(line.Bytes(), []byte("\n"))
}
