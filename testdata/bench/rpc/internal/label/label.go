// Package label names copies.
package label

import "path"

// Of returns the key of a secret's copy.
func Of(name string) string { return "copies/" + path.Base(name) }
