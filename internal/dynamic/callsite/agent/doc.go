// Package agent hands a program's goroutine stacks to the canary that watches
// it. It is for package callsite, which also compiles it into other programs.
//
// It imports only runtime and syscall, so that Go initialises it before any
// package that can dial.
package agent
