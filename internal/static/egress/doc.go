// Package egress works out what a package can send, and to where.
//
// Every package is lowered to summaries (packages lower and summary). Only one
// whose findings are shown is solved, in five stages:
//
//	link       link.go      the code that the package can reach, indexed by name
//	findLeads  leads.go     the functions that can send, and the operations that lead to them
//	collect    collect.go   a graph of frames down to the sinks, and each sink's destinations
//	place      place.go     the operation that answers for each send, and its routes
//	publish    publish.go   findings with their chains and messages
//
// A driver may leave functions to be lowered when the linker asks for them
// (prefetch.go). The middle stages ask an evaluator, which works backwards from
// an operation and only on demand. Its solver knows nothing of Go.
//
// # Values
//
// A value is a set of terms (package destination). A term is a text with holes,
// or a thing: the struct, function or interface value that one operation makes
// in one frame. A collection holds its elements, and a pointer what it points
// to. A Lost term stands for any term at all, and a Words term for any text.
//
// # Rules
//
//   - R1. The program is the package's functions, all initialisation, and what
//     those call or name. A method belongs to it if its type is put in an
//     interface and some call through an interface has its name. What only
//     another package of the module initialises has been reported there.
//   - R2. A function is evaluated in a frame for each call. Past the caps, and
//     where a value comes out of a shared slot, one frame serves all its calls;
//     on the way to a send, all those of one operation.
//   - R3. A call through a function value or an interface reaches the things
//     that its operand holds. If that is Lost, it reaches all that flow to it.
//   - R4. A function, or a type in an interface, is followed forwards to find its
//     callers. Where it reaches code out of sight it is taken to be called; if
//     the flow is too long, where it is made. A flow that reaches a place from
//     which another was too long is so too.
//   - R5. A cell holds its own value, and all that is written where it flows.
//   - R6. A variable or a registry holds all that the program stores there. A
//     string that is only ever empty is the linker's.
//   - R7. A field of a known struct holds what its maker, and the maker's direct
//     callees, store there, less what is surely replaced before it can be read.
//     A field of an unknown struct holds that of every struct of its type. Both
//     also hold what is stored through any other pointer, unless the struct is
//     confined: only direct calls see it, and it holds just what they store.
//   - R8. If a pointer to a struct flows to a decoder, the exported fields that
//     it leads to are settings, named by their tags, or a reply or request. The
//     nodes of a library's tree of settings hold nothing else.
//   - R9. A function can send if it has a sink or leads to one. Another module's
//     function value is led to by the module's call of it; failing that, by the
//     place that hands it to another module, by its callers there, or by the
//     place that obtains it. The module's own is led to where it is made.
//   - R10. Each of the package's functions starts with a hole for each text
//     parameter. If a hole decides a destination, the function's callers are
//     judged in its place, and so is the function for those that cannot be seen.
//   - R11. A send is one root with one destination. It is reported at the lowest
//     operation of the module at which it is known, and not again above it. If
//     it is known only in a frame for all calls, and is reported as unproven
//     below, one operation that leads to it will do, unless another route knows it
//     exactly; an import is the last resort. Many hosts under a pattern are left to it.
//   - R12. A client's transport is called with a marked address. A request is
//     excused only if none of its transports can pass the mark on.
//   - R13. A finding keeps the routes that allowances can tell apart. Past the
//     cap one stays, in which only the steps that all share can be allowed.
//   - R14. Every cap and escape goes through [ledger.lose], and ends in an
//     unproven value, an escape or a route that no allowance matches.
//   - R15. A package that was costly to solve is solved again only for main.
//   - R16. Code out of sight that prints or encodes a value does so with all that
//     its exported fields hold. A template calls their getters too, and package
//     reflect their exported methods.
//
// To change where a finding stands, see [evaluator.findApproaches] for function
// values (R9), and [place] for all else (R11).
//
// # Assumptions
//
// The tables of package stubs are true of the code that they stand for. Nothing
// is called or written through unsafe, linkname or assembly. Reflection calls
// only what flows to it. A slice's elements are not set through an interface that
// a field or variable holds. Data races do not decide a destination.
// docs/limits.md tells users what follows from these.
package egress
