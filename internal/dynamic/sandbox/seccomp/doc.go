// Package seccomp holds the system calls that name a network destination until
// an observer has looked at them, using seccomp user notification on Linux.
//
// It observes and does not isolate: a thread could change an address between
// the look and the call. The network namespace is what keeps packets in.
//
// The canary's init process uses it, so it must not import net.
package seccomp
