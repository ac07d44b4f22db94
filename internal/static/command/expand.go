package command

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxAlternatives caps the values of one word of a script.
const maxAlternatives = 64

// shell expands the words of one script.
type shell struct {
	*judge
	params    []Word
	assigned  map[string][]*syntax.Word // nil stands for a value that is not known
	replaced  map[string]uint           // from this offset on, the environment's value is gone
	functions map[string]bool
	expanding map[string]bool
}

func newShell(j *judge, file *syntax.File, params []Word) *shell {
	sh := &shell{
		judge: j, params: params, assigned: map[string][]*syntax.Word{},
		replaced: map[string]uint{}, functions: map[string]bool{}, expanding: map[string]bool{},
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		sh.note(node)
		return true
	})
	for _, stmt := range file.Stmts {
		var assigns []*syntax.Assign
		switch cmd := stmt.Cmd.(type) {
		case *syntax.CallExpr:
			if len(cmd.Args) == 0 {
				assigns = cmd.Assigns
			}
		case *syntax.DeclClause:
			assigns = cmd.Args
		}
		for _, a := range assigns {
			if a.Name != nil && !a.Naked && !a.Append && !stmt.Background {
				sh.replace(a.Name.Value, a.End())
			}
		}
	}
	return sh
}

func (sh *shell) replace(name string, from syntax.Pos) {
	if old, ok := sh.replaced[name]; !ok || from.Offset() < old {
		sh.replaced[name] = from.Offset()
	}
}

// note records what a node assigns or declares.
func (sh *shell) note(node syntax.Node) {
	assign := func(name string, values ...*syntax.Word) { sh.assigned[name] = append(sh.assigned[name], values...) }
	switch node := node.(type) {
	case *syntax.FuncDecl:
		if node.Name != nil {
			// A function named after a program usually ends in calling it.
			sh.functions[node.Name.Value] = !IsProgram(node.Name.Value)
		}
		sh.params = nil // $1 may be the function's
	case *syntax.Assign:
		switch {
		case node.Name == nil || node.Naked:
		case node.Append || node.Array != nil:
			assign(node.Name.Value, nil)
		case node.Value == nil:
			assign(node.Name.Value, &syntax.Word{})
		default:
			assign(node.Name.Value, node.Value)
		}
	case *syntax.WordIter:
		if assign(node.Name.Value, node.Items...); len(node.Items) == 0 {
			assign(node.Name.Value, nil)
		}
		sh.replace(node.Name.Value, node.End())
	case *syntax.CallExpr:
		if len(node.Args) == 0 {
			break
		}
		switch node.Args[0].Lit() {
		case "read", "getopts", "mapfile":
			for _, arg := range node.Args[1:] {
				assign(arg.Lit(), nil)
				sh.replace(arg.Lit(), arg.End())
			}
		case "shift":
			sh.params = nil
		case "set":
			if slices.ContainsFunc(node.Args, func(w *syntax.Word) bool { return w.Lit() == "--" }) {
				sh.params = nil
			}
		}
	}
}

// words expands the words of a command.
func (sh *shell) words(args []*syntax.Word) []Word {
	var words []Word
	for _, arg := range args {
		param, quoted := soleParameter(arg)
		if param == "@" || param == "*" {
			switch {
			case len(sh.params) == 0:
				words = append(words, Word{Texts: []string{unknown}})
			case sh.params[0].Repeats:
				words = append(words, sh.params...)
			default:
				words = append(words, sh.params[1:]...)
			}
			continue
		}
		texts := sh.texts(arg)
		if param == "" || quoted {
			words = append(words, Word{Texts: texts})
			continue
		}
		// An unquoted variable is split at spaces.
		fields := strings.Fields(strings.Join(texts, " "))
		if len(texts) == 1 {
			for _, field := range fields {
				words = append(words, Word{Texts: []string{field}})
			}
		} else if len(fields) > 0 {
			words = append(words, Word{Texts: fields, Repeats: !slices.Equal(fields, texts)})
		}
	}
	return words
}

// soleParameter returns the name in a word such as $X or "$X".
func soleParameter(word *syntax.Word) (name string, quoted bool) {
	parts := word.Parts
	if len(parts) == 1 {
		if q, ok := parts[0].(*syntax.DblQuoted); ok {
			parts, quoted = q.Parts, true
		}
	}
	if len(parts) == 1 {
		if p, ok := parts[0].(*syntax.ParamExp); ok && p.Param != nil {
			return p.Param.Value, quoted
		}
	}
	return "", false
}

// texts returns the values that a word can have.
func (sh *shell) texts(word *syntax.Word) []string {
	if word == nil {
		return []string{unknown}
	}
	return sh.parts(word.Parts, false)
}

func (sh *shell) parts(parts []syntax.WordPart, quoted bool) []string {
	texts := []string{""}
	for _, part := range parts {
		next := []string{unknown}
		switch part := part.(type) {
		case *syntax.Lit:
			next[0] = unescape(part.Value, quoted)
		case *syntax.SglQuoted:
			next[0] = part.Value
		case *syntax.DblQuoted:
			next = sh.parts(part.Parts, true)
		case *syntax.ParamExp:
			next = sh.parameter(part)
		case *syntax.CmdSubst:
			// $(which curl) and $(command -v curl) are curl.
			if len(part.Stmts) != 1 {
				break
			}
			if call, ok := part.Stmts[0].Cmd.(*syntax.CallExpr); ok && len(call.Args) > 1 {
				if first := call.Args[0].Lit(); first == "which" || first == "command" && call.Args[1].Lit() == "-v" {
					next = sh.texts(call.Args[len(call.Args)-1])
				}
			}
		}
		texts = joined(texts, next)
		sh.steps += len(texts) * (8 + len(texts[0])/8)
	}
	return texts
}

func (sh *shell) parameter(p *syntax.ParamExp) []string {
	if p.Param == nil || p.Excl || p.Length || p.Index != nil || p.Slice != nil || p.Repl != nil {
		return []string{unknown}
	}
	values := sh.valuesOf(p.Param.Value, p.Pos())
	if p.Exp == nil {
		return values
	}
	switch p.Exp.Op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if p.Exp.Word == nil {
			return values
		}
		return slices.Concat(values, sh.texts(p.Exp.Word))
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		return values
	}
	return []string{unknown}
}

func (sh *shell) valuesOf(name string, at syntax.Pos) []string {
	if n, err := strconv.Atoi(name); err == nil {
		if n < len(sh.params) && !slices.ContainsFunc(sh.params[:n+1], func(w Word) bool { return w.Repeats }) {
			return sh.params[n].Texts
		}
		return []string{unknown}
	}
	if sh.steps++; !syntax.ValidName(name) || sh.steps > maxSteps {
		return []string{unknown}
	}
	var values []string
	from, isReplaced := sh.replaced[name]
	if !isReplaced || at.Offset() < from {
		values = append(values, sh.variable(name))
	}
	if sh.expanding[name] {
		if len(values) == 0 {
			return []string{unknown}
		}
		return values
	}
	sh.expanding[name] = true
	defer delete(sh.expanding, name)
	for _, word := range sh.assigned[name] {
		values = append(values, sh.texts(word)...)
	}
	return values
}

// joined returns each head followed by each tail.
func joined(heads, tails []string) []string {
	const maxLength = 1 << 20
	var texts []string
	for _, head := range heads {
		for _, tail := range tails {
			if len(texts) == maxAlternatives || len(head)+len(tail) > maxLength {
				return append(texts, unknown)
			}
			if text := head + tail; !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

func unescape(text string, quoted bool) string {
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.Contains("$`\"\\", text[i+1:i+2])) {
			i++
		}
		b.WriteByte(text[i])
	}
	return b.String()
}
