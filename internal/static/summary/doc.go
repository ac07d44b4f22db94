// Package summary is what the analysis keeps of a package: for each function,
// the few operations that can carry an address, a function or an object to a
// send.
//
// A summary depends only on its package's source and types. It is not solved:
// package egress reads the summaries that one package can reach, on demand.
//
// A function may also be left as an [Excerpt], and lowered when it is asked for.
//
// Summaries hold no positions. An operation names a numbered site, and a table
// beside the summaries says where each is, so moving a line changes no summary.
package summary
