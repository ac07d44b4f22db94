// Package table lays names out.
package table

import "strings"

// Of returns one name a line.
func Of(names []string) string { return strings.Join(names, "\n") + "\n" }
