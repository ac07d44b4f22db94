// Package machine knows what a Linux machine needs for namespaces: who may be
// in them, which daemons lead out of them, and why they cannot be made.
//
// It imports only syscall and what syscall imports, so that package early can
// use it before any package that can dial is initialised.
package machine
