// Package files finds, reads and writes the files that users keep.
package files
