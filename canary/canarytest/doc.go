// Package canarytest reports, by source line, what Go code tries to reach when
// it runs with the network denied.
//
// One line makes any attempt fail a package's own tests:
//
//	func TestMain(m *testing.M) { canarytest.Main(m) }
//
// [Watch] does the same for one function or test:
//
//	canarytest.Watch(t, func() { app.Sync(ctx) })
//
// [Run] builds and runs the programs under testdata/src, and matches their
// attempts with comments, in the manner of analysistest:
//
//	http.Get("https://api.vendor.test/") // want "tcp api.vendor.test:443"
//
// Each has a form that takes [Options]. All need Linux namespaces, and fail
// without them. With CANARYTEST_OPTIONAL=1 they do not: Run then skips, and Main
// and Watch run the code unwatched and say so. See docs/canarytest.md.
package canarytest
