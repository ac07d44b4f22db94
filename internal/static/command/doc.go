// Package command says which network programs a command line starts, and
// where they go.
//
// What is known of each program is data, in tables/. A command line is a
// list of words with alternatives, so it stands for many real ones. They are
// all read at once, by an automaton whose state is a place in the list and a
// place in the program's grammar.
//
//  1. A run counts if one reading of the list reaches the end with it. A flag
//     that keeps the program on the machine ends the readings that hold it.
//     One that only turns off its own source, such as --offline, does not.
//  2. Each word is read in the role that the table gives to its flag or its
//     place: an address, a repository, a script, another command.
//  3. A word is named as a host only where it must be one. Where the order
//     was lost, that takes a URL, an IP address, a port or a user. Any other
//     word gives a run without an address.
//  4. A script is each simple command in it, whatever its conditions. A
//     variable holds all that the script assigns to it, and the environment's
//     value unless it is surely replaced first.
//  5. Code in another language sends if it holds a call that the table lists,
//     to the URLs that it holds.
//  6. What cannot be read is never known to be silent: an unlisted program,
//     a file of code, or a hole in place of a program, subcommand or script
//     sets [Verdict.UnknownProgram].
//  7. Past a cap on nesting or work, there is a run without an address.
package command
