// Package drain stops a reader without losing the input that has already
// arrived, which closing it or setting a deadline would.
package drain
