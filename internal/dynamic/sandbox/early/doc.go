// Package early takes a test binary off the network before its packages are
// initialised, since real programs dial from init.
//
// The process that watches the tests is a copy of the test binary, and Go
// initialises all its packages before TestMain can start a sandbox. So there
// are three processes:
//
//  1. The one that go test started stops in this package's init function. It
//     starts the second, opens sockets on the machine's network for it, and
//     exits with its code.
//  2. The second has a network namespace with only a loopback. It is
//     initialised there, reaches TestMain, and starts the sandbox.
//  3. The third runs the tests in the sandbox, where its initialisation is watched.
//
// That happens only in a program that links Claim, which canarytest.Main calls.
// A program that imports canarytest for its other functions keeps its network.
//
// Go initialises the first package, by import path, whose imports are all
// initialised. This one imports only syscall, what syscall imports, and package
// machine, so it comes before os, net and all that imports them.
package early

// OptionalVariable is 1 if tests may run unwatched where there is no isolation.
// OffVariable is 1 if they are to run unwatched anywhere.
const (
	OptionalVariable = "CANARYTEST_OPTIONAL"
	OffVariable      = "CANARYTEST_OFF"
)
