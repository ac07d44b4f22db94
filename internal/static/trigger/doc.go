// Package trigger works out what makes each send happen, and what stops it.
//
// It reads the sketches (package sketch) of the module's packages and of the
// dependencies that the sends' chains pass through. Libraries are rows of a
// table (package framework), and conditions are terms (package term). No name
// of a function or field in the analysed code decides anything.
//
// # The graph
//
// A vertex is a region of code in one instance of a function, or a label: a
// command or a handler. An edge says that one vertex leads to another. It may
// also need a third to have run.
//
//  1. A region leads to the regions within it, under their conditions, and to
//     the functions that it calls.
//  2. Functions, the types in interfaces, commands and channels flow through
//     locals, parameters, results, variables and fields. A field is one place for
//     all values of its type, and a container stands for its elements.
//  3. A function that is given a function, a command or a constant bool has an
//     instance for each call, up to maxDepth calls deep, so that a helper does not
//     mix its callers up. One whose instances get too many calls between them has one.
//  4. A call of a value needs the place that made the value.
//  5. What is handed to code that is not followed is called there: a function, or
//     the methods that the parameter's interface has. A row may add that this is
//     in the background, repeats, or is under a label. With no row, a function
//     that takes a request or a key press is a handler.
//  6. A command's functions run under its words. The root command's run where it
//     is executed.
//  7. Code that runs only if an argument is a certain word is a command, and so is
//     a function that an argument picks from a table.
//  8. A function that is listed beside a key is that key's handler. What follows the
//     wait for a connection, in a loop, is a handler too.
//  9. A loop that takes its work from a channel is reached from those who send on
//     it, and needs to have been started.
//  10. A function that is named and never called is lost: it is taken to be called
//     where it is named. So are the methods of an object that only reflection uses.
//     A method that nothing calls is called where an interface that it fits is, if
//     no object is seen to get there.
//  11. The roots are main, each package's initialisation, and the exported functions
//     of importable packages that those do not reach.
//  12. What is made only when the user asks is not run at start, though a loop that
//     was begun at start may be what calls it: it is reached from where it is made.
//
// # Triggers
//
//  13. A send's routes end with one of its findings, and go on from there to the
//     place that sends. Where a finding only supplies the destination, the routes
//     are those to the calls that use it. Where the graph loses a chain inside other
//     modules, the chain is believed from the call that leaves this one.
//  14. The innermost label on a route is its trigger, or else its root. A root that
//     reaches the send only through something lost is "unknown". A trigger is left
//     out if all its routes need what only another program's main makes.
//  15. A trigger is in the background, or repeats, if a route from it is or does.
//     Routes that are off by default count only if all are.
//  16. A loop repeats if it waits on the clock, and is left only on a failure or
//     when it is told to stop.
//
// # Switches
//
//  17. A switch is an input with one value that makes a condition false on every
//     route, whatever the other inputs are.
//  18. A parameter is any of its arguments, and a variable or field any value stored
//     there. A store that depends on an input is taken to come before the test,
//     unless it is made only when that test finds the place empty.
//  19. A field is an input if its struct reaches a decoder of settings. A string
//     variable that nothing assigns is one for the linker.
//  20. A test that only makes the program fail is no switch. One that returns an
//     error makes a send off by default only if its inputs are bools. Nor is a value
//     offered that a switch statement refuses. A helper's error counts if the helper
//     makes it for an input that is given, and the caller does not just pass it on.
//  21. A build tag is a switch if turning it round leaves a function out, and what
//     takes its place calls nothing; or if it turns a bool round.
//  22. An input that keeps most of a large program from running, or that ends it in
//     an initialiser or before much of it has run, picks a mode and is no switch.
//  23. An input that replaces a function or an object stops the calls of the first
//     one through that variable or field.
//
// # Libraries' users
//
//  24. Where the caller gives the destination, the module's own calls are findings of
//     their own. What is left is for importers, and its triggers are the nearest
//     exported functions, unless code that is not followed may be the caller. A trigger
//     stays if the code gives that place another destination, and no other send
//     there has the trigger.
//  25. An HTTP client, a transport or a resolver is a container. What it holds is
//     called by its requests, and where it is handed to code that is not followed.
//     That is also called where it is put in, unless this is at start.
//
// # A program that starts itself
//
//  26. A call that starts the running program leads into the command that it names, in
//     the background. A flag that it gives, and a variable that the program spells
//     out for a child, have no default.
//
// # Settings that the program edits
//
//  27. What a command or a handler stores in a setting is the user's change of that
//     setting. Only the code which that command runs sees the store.
//
// # A program's own type for commands
//
//  28. A struct that embeds a command stands for it, so that a program's commands do not
//     all meet in that field. Out of an interface it stands for any that the field is
//     given. A field's only command, and one that is assigned to it later, is that of
//     every such struct.
package trigger
