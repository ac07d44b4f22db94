package command

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// scriptOf judges a script in the language of the program g.
func (j *judge) scriptOf(g *grammar, text string, params []Word, stdin []string) *findings {
	if !g.windows {
		return j.script(text, params, stdin)
	}
	return j.nested(text, func(f *findings) {
		j.roughScript(text, f)
		if g.calls != nil {
			j.addCalls(g, text, f)
		}
	})
}

// nested runs read one level down.
func (j *judge) nested(text string, read func(*findings)) *findings {
	if j.steps += len(text) / 8; j.nesting >= maxNesting || j.steps > maxSteps {
		return gaveUp()
	}
	j.nesting++
	defer func() { j.nesting-- }()
	f := &findings{}
	f.decide(text) // any hole may hold a further command
	read(f)
	return f
}

// script judges a script of a POSIX shell (rule 4). params are $0, $1 and so on.
func (j *judge) script(text string, params []Word, stdin []string) *findings {
	return j.nested(text, func(f *findings) {
		file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
		if err != nil {
			j.roughScript(text, f) // another dialect, or a piece of a script
			return
		}
		sh := newShell(j, file, params)
		piped := map[*syntax.Stmt][]string{}
		syntax.Walk(file, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.BinaryCmd:
				if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
					piped[node.Y] = sh.output(node.X)
				}
			case *syntax.Stmt:
				input, ok := piped[node]
				if !ok {
					input = stdin
				}
				sh.statement(node, input, f)
			}
			return true
		})
	})
}

func (sh *shell) statement(stmt *syntax.Stmt, stdin []string, f *findings) {
	for _, r := range stmt.Redirs {
		switch {
		case r.Hdoc != nil:
			stdin = sh.texts(r.Hdoc)
		case r.Op == syntax.WordHdoc:
			stdin = sh.texts(r.Word)
		case r.Word != nil:
			if r.Op == syntax.RdrIn {
				stdin = []string{unknown}
			}
			for _, path := range sh.texts(r.Word) {
				if parts := strings.Split(path, "/"); len(parts) == 5 && parts[0] == "" && parts[1] == "dev" && (parts[2] == "tcp" || parts[2] == "udp") {
					f.add(sh.run("bash", parts[3]+":"+parts[4]), true)
				}
			}
		}
	}
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 || sh.functions[call.Args[0].Lit()] {
		return
	}
	f.merge(sh.command(sh.words(call.Args), stdin))
}

// output returns what a statement writes, which is known only of echo, of
// printf with a plain format, and of cat with a here-document.
func (sh *shell) output(stmt *syntax.Stmt) []string {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return []string{unknown}
	}
	switch name := call.Args[0].Lit(); {
	case name == "echo" || name == "printf" && len(call.Args) == 2:
		lines := []string{""}
		for _, arg := range call.Args[1:] {
			if lit := arg.Lit(); lit != "-n" && lit != "-e" {
				lines = joined(joined(lines, sh.texts(arg)), []string{" "})
			}
		}
		for i, line := range lines {
			lines[i] = strings.ReplaceAll(line, `\n`, "\n")
		}
		return lines
	case name == "cat" && len(call.Args) == 1 && len(stmt.Redirs) == 1 && stmt.Redirs[0].Hdoc != nil:
		return sh.texts(stmt.Redirs[0].Hdoc)
	}
	return []string{unknown}
}
