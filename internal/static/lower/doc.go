// Package lower turns the syntax of one package into summaries.
//
// It walks each declaration once. Local variables vanish: a use refers to the
// operation that computed the value, or to a union where paths meet. What is
// left is pruned to the operations that have an effect, and those they need.
//
//   - L1. Only texts, functions, interfaces and structs are followed, with the
//     pointers and collections that hold them. Integers are followed only in
//     packages that can open a socket. A long table of numbers has one empty row.
//   - L2. Code after a return or an exit, and a branch that a constant rules
//     out, is left out. A variable that the linker sets is a constant. A branch
//     for another system is kept aside as a pruned function.
//   - L3. A test of a text, of a list's length or for nil narrows the variable
//     that it tests, and guards the values that its branches produce. It never
//     guards a call. A short switch is a chain of such tests.
//   - L4. A collection, an address or a variable whose address is taken is a
//     cell. A change updates the variable in hand at once; unless nothing else
//     can hold the cell, it is also a write, which the other holders see.
//   - L5. A call of code that has no summary is replaced by its row in the
//     tables of package stubs. With no row it sends nothing, may call the
//     functions and methods that it is given, and returns what is not known.
//     A printer or a codec calls no function that it is given in an any.
//   - L6. A value that becomes an error or a context is handed over, since
//     those are not followed. So is one whose reflect.Type is kept or made anew.
//   - L7. A type parameter is a slot that holds a value of each type argument. The
//     function that spells an argument out stores it there, or else the initialiser.
//   - L8. A struct variable in which a field is set holds a copy of its own.
//   - L9. A transport that a value gets in the function that made it also carries
//     the requests that were noted when it got its address.
//   - L10. A function's summary depends on no other function's body, and nothing
//     else depends on its own, unless it declares a type. So it can be lowered later.
package lower
