package trigger

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
)

// The kinds of program are tested in package gate, with the engine's own chains.

func TestPastTheBudgetASendIsUnknown(t *testing.T) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "main.go", "package main\nfunc main() { go send() }\nfunc send() { println() }\n", 0)
	if err != nil {
		t.Fatal(err)
	}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	pkg, err := new(types.Config).Check("app.test/app", fset, []*ast.File{file}, info)
	if err != nil {
		t.Fatal(err)
	}
	drawn := sketch.Draw(sketch.Unit{Fset: fset, Files: []*ast.File{file}, Pkg: pkg, Info: info, IsStandard: func(string) bool { return false }})
	source := Program{Own: []*sketch.Package{drawn}}
	sends := []Send{{Chains: [][]Step{{{Position: observed.Position{File: "main.go", Line: 3, Column: 15}}}}}}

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
