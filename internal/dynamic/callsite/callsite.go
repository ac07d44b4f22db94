// Package callsite finds the line of Go source behind a held system call.
//
// net/http dials on a goroutine of its own, so the stack of the dialling
// goroutine is not enough. A program that runs with Env and contains package
// agent also shows where each goroutine's ancestors stood when they started it.
package callsite

import _ "embed"

// AgentSource is package agent, for a program that does not import it.
//
//go:embed agent/agent_linux.go
var AgentSource []byte
