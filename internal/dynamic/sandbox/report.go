package sandbox

import (
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/sink"
)

// MaxAttempts is how many distinct attempts a report lists, which bounds its memory.
const MaxAttempts = 10_000

// A Report is what a sandbox saw.
type Report struct {
	Attempts []Attempt // in the order in which they were first made
	Unlisted int64     // attempts past the first MaxAttempts distinct ones
	Leaks    []Leak
	Unread   []Unread
	Ended    []Program // still running after the linger
	Killed   []Program // still running after SIGTERM and the grace

	// Gaps say what could not be observed. A report with any proves nothing.
	Gaps []string

	// Notes say what the reader should know, and do not affect a verdict.
	Notes []string
}

// An Attempt is a destination that one program tried to reach.
type Attempt struct {
	Network string // tcp, udp, dns, icmp, raw, packet, unix…
	Address string // host:port where there is one
	Host    string // "" if the destination is not a host
	Port    int
	Detail  string
	Program Program
	Site    Site
	Phase   string
	Count   int64
}

// A Program is a process inside the sandbox.
type Program struct {
	PID       int // as seen from inside
	Name, Exe string
}

// What the sink reports.
type (
	Leak   = sink.Leak
	Unread = sink.Unread
)
