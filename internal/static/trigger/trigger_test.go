package trigger

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
)

// The kinds of program are tested in package gate, with the engine's own chains.

func draw(t *testing.T, path, name, text string) *sketch.Package {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, name, text, 0)
	if err != nil {
		t.Fatal(err)
	}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{}}
	pkg, err := new(types.Config).Check(path, fset, []*ast.File{file}, info)
	if err != nil {
		t.Fatal(err)
	}
	return sketch.Draw(sketch.Unit{Fset: fset, Files: []*ast.File{file}, Pkg: pkg, Info: info, IsStandard: func(string) bool { return false }})
}

func oneSend(t *testing.T) (Program, []Send) {
	app := draw(t, "app.test/app", "main.go", "package main\nfunc main() { go send() }\nfunc send() { println() }\n")
	return Program{Own: []*sketch.Package{app}}, []Send{{Chains: [][]Step{{{Position: observed.Position{File: "main.go", Line: 3, Column: 15}}}}}}
}

func TestATangledDependencyDoesNotTakeTheBudget(t *testing.T) {
	const size = 600 // functions, and calls of any of them
	source, sends := oneSend(t)
	text := "package lib\nvar f func()\nfunc init() {\n" + strings.Repeat("f = func() { f() }\n", size) + "}\n"
	source.Followed = []*sketch.Package{draw(t, "lib.test/lib", "lib.go", text)}
	if got := find(source, sends, size*size*edgeSteps/2)[0].Triggers[0]; got.Kind != Start {
		t.Errorf("got %+v, want the start", got)
	}
}

func TestLiteralsThatMeetInAFieldDoNotTakeTheBudget(t *testing.T) {
	const size = 600 // instances, each of which calls the literal of any
	source, sends := oneSend(t)
	text := "package app\nvar f func()\nfunc set(on bool) { f = func() {}; f() }\nfunc init() {\n" + strings.Repeat("set(true)\n", size) + "}\n"
	source.Own = append(source.Own, draw(t, "app.test/app/sub", "sub.go", text))
	if got := find(source, sends, size*size*edgeSteps/2)[0].Triggers[0]; got.Kind != Start {
		t.Errorf("got %+v, want the start", got)
	}
}

// Only a struct that embeds a command is told apart. In its own library, a command is a struct like any other.
func TestACommandLibraryKeepsItsOwnFields(t *testing.T) {
	text := "package cobra\nfunc Set(c *Command) { c.Run = send }\nfunc send() { println() }\ntype Command struct{ Run func() }\nfunc Call(c *Command) { c.Run() }\n"
	source := Program{Own: []*sketch.Package{draw(t, "github.com/spf13/cobra", "main.go", text)}}
	_, sends := oneSend(t)
	if got := Find(source, sends)[0].Triggers; len(got) != 1 || got[0].Name != "cobra.Call" {
		t.Errorf("got %+v, want cobra.Call alone", got)
	}
}

func TestPastTheBudgetASendIsUnknown(t *testing.T) {
	source, sends := oneSend(t)
	found := Find(source, sends)
	if got := found[0].Triggers[0]; got.Kind != Start || !got.Background || len(got.Route) != 2 {
		t.Errorf("got %+v, want a route of two steps from the start, in the background", got)
	}
	if decoded, err := Decode(Encode(found)); err != nil || !reflect.DeepEqual(decoded, found) {
		t.Errorf("got %+v, %v from the codec; want %+v", decoded, err, found)
	}
	if got := find(source, sends, 1)[0].Triggers; len(got) != 1 || got[0].Kind != Unknown || got[0].Default != Unsure {
		t.Errorf("got %+v past the budget, want one unknown trigger", got)
	}
}
