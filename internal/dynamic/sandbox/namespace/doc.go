// Package namespace makes the Linux namespaces of a sandbox and runs their
// first process.
//
// Start executes the running program again in new user, PID, mount and network
// namespaces. This package's init function recognises that copy, and turns it
// into a server which starts commands and opens sockets for its parent. When
// the parent goes away it exits, and the kernel ends every process inside.
//
// There are two network namespaces. Commands run on the Inside, which has a
// loopback and an eth0 with default routes. The other end of eth0 is the Far
// side, which owns every address and has no other link.
//
// The package must not import net. Go then initialises it before any package
// that does, so the program's own start-up code does not run in the copy.
package namespace
