package stubs

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"strconv"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/importpath"
	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
)

var (
	kinds = map[string]Kind{
		"dial": Dial, "request": Request, "servers": Servers, "datagram": Datagram, "lookup": Lookup,
		"lookupname": Resolve, "lookupaddress": ResolveAddress, "run": Run, "socket": Socket, "syscall": Syscall, "rawip": RawIP,
	}
	questions = map[string]int{Kept: 2, TypeOf: 1, Typed: 0, Printed: 1, ResultOf: 1, Written: 1, Route: 1}
)

func parse(all map[string]*Package, file, table string) error {
	var current *Package
	for i, line := range strings.Split(table, "\n") {
		line = strings.TrimSpace(line)
		var err error
		switch keyword, rest, _ := strings.Cut(line, " "); {
		case line == "" || line[0] == '#':
		case keyword == "package":
			current = &Package{Addresses: map[string]bool{}, Containers: map[string]bool{}, Rows: map[string]*Row{}}
			for _, path := range strings.Fields(rest) {
				if path = importpath.Canonical(path); all[path] != nil {
					err = fmt.Errorf("package %s is listed twice; merge its rows", path)
				}
				all[path] = current
			}
		case current == nil:
			err = errors.New("a package line must come first")
		case line == "opaque":
			current.Opaque = true
		case line == "inspects":
			current.Inspects = true
		case line == "modelled":
			current.Modelled = true
		case keyword == "type" || keyword == "container":
			for _, name := range strings.Fields(rest) {
				current.Addresses[name], current.Containers[name] = true, keyword == "container"
			}
		default:
			err = current.addRows(line)
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", file, i+1, err)
		}
	}
	return nil
}

func (p *Package) addRows(line string) error {
	names, effects, found := strings.Cut(line, ":")
	if !found {
		return errors.New("a row is written NAMES: EFFECTS")
	}
	row := &Row{Results: map[int]*Expr{}, Sets: map[int]*Expr{}}
	for effect := range strings.SplitSeq(effects, "; ") {
		if err := row.addEffect(strings.TrimSpace(effect)); err != nil {
			return err
		}
	}
	for _, name := range strings.Fields(names) {
		if p.Rows[name] != nil {
			return fmt.Errorf("%s has two rows; merge them", name)
		}
		p.Rows[name] = row
	}
	return nil
}

func (r *Row) addEffect(effect string) error {
	if flag := map[string]*bool{"quiet": new(bool), "holds": &r.Holds, "copies": &r.Copies, "aliases": &r.Aliases, "reroutes": &r.Reroutes, "exits": &r.Exits, "reflects": &r.Reflects}[effect]; flag != nil {
		*flag = true
		return nil
	}
	target, source, isAssignment := strings.Cut(effect, " = ")
	if !isAssignment {
		source = effect
	}
	syntax, err := parser.ParseExpr(source)
	if err != nil {
		return fmt.Errorf("%q: %w", source, err)
	}
	if !isAssignment {
		return r.addAction(syntax)
	}
	if i, ok := numbered(target, "r"); ok {
		r.Results[i], err = compile(syntax)
	} else if i, ok := numbered(target, "a"); ok {
		r.Sets[i], err = compile(syntax)
	} else {
		err = fmt.Errorf("cannot assign to %s; name a result (r0) or an argument (a0)", target)
	}
	return err
}

func (r *Row) addAction(syntax ast.Expr) error {
	name, operands, err := compileCall(syntax)
	switch {
	case err != nil:
		return err
	case name == "fill" && len(operands) == 2:
		r.Fills = append(r.Fills, Fill{operands[0], operands[1]})
	case name == "keep" && len(operands) == 3:
		r.Keeps = append(r.Keeps, Keep{operands[0].Text, operands[1], operands[2]})
	case name == "call" && len(operands) == 2:
		r.Calls = append(r.Calls, Call{operands[0], operands[1].Text, nil})
	case name == "call" && len(operands) == 3:
		r.Calls = append(r.Calls, Call{operands[0], operands[1].Text, operands[2]})
	case name == "listen" && len(operands) == 1:
		r.Listens = append(r.Listens, operands[0].Arg)
	case kinds[name] != 0 && len(operands) == 1:
		r.Sends = append(r.Sends, Send{Kind: kinds[name], To: operands[0]})
	case kinds[name] != 0 && len(operands) == 2:
		r.Sends = append(r.Sends, Send{Kind: kinds[name], To: operands[0], Via: operands[1]})
	default:
		return fmt.Errorf("%s is no effect; see the top of std.txt", types.ExprString(syntax))
	}
	return nil
}

func numbered(name, prefix string) (int, bool) {
	digits, ok := strings.CutPrefix(name, prefix)
	i, err := strconv.Atoi(digits)
	return i, ok && err == nil
}

func compile(syntax ast.Expr) (*Expr, error) {
	if i, ok := numbered(types.ExprString(syntax), "a"); ok {
		return &Expr{Function: Argument, Arg: i}, nil
	}
	if types.ExprString(syntax) == "last" {
		return &Expr{Function: Argument, Arg: LastArg}, nil
	}
	if literal, ok := syntax.(*ast.BasicLit); ok {
		text, err := strconv.Unquote(literal.Value)
		return &Expr{Function: Literal, Text: text}, err
	}
	name, operands, err := compileCall(syntax)
	if err != nil {
		return nil, err
	}
	if name == Kept && len(operands) == questions[name] {
		return &Expr{Function: name, Text: operands[0].Text, Operands: operands[1:]}, nil
	} else if arity, ok := questions[name]; ok && len(operands) == arity {
		return &Expr{Function: name, Operands: operands}, nil
	}
	function, ok := destination.Functions[name]
	if !ok || function.Arity >= 0 && function.Arity != len(operands) {
		return nil, fmt.Errorf("there is no function %s of %d arguments", name, len(operands))
	}
	return &Expr{Function: name, Operands: operands}, nil
}

func compileCall(syntax ast.Expr) (name string, operands []*Expr, err error) {
	call, ok := syntax.(*ast.CallExpr)
	if !ok {
		return "", nil, fmt.Errorf("%s is not an argument, a string or a call", types.ExprString(syntax))
	}
	for _, arg := range call.Args {
		operand, err := compile(arg)
		if err != nil {
			return "", nil, err
		}
		operands = append(operands, operand)
	}
	return types.ExprString(call.Fun), operands, nil
}
