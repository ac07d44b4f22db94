// Package subshell runs a command line with the system's shell, out of reach of
// the terminal's Ctrl-C.
package subshell
