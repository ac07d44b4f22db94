// Package oracle tests the analyzers against programs that run.
//
// It generates small programs of up to three modules. Each makes a host, a
// function that sends or an object that sends, carries it through containers,
// calls and registries, and uses it. The canary sees what each one tries, and
// gate must have predicted that, with its host or as unproven, in a finding
// of the same program. No other host may be named.
//
// Each program is also analysed in one of three variants:
//
//   - with other names, which must give the same verdict;
//   - with further routes that are allowed, which must not hide the first;
//   - with local clients on the same routes, which must not either.
//
// A batch of programs is analysed at once, each in packages of its own. To be
// run, the same declarations are written into a single package, since
// compiling a package costs far more than compiling its functions.
//
// A failure is shrunk, and printed as a txtar archive. For a long run:
//
//	go test ./internal/testenv/oracle -timeout 0 -v -programs 5000 -seed 2
package oracle
