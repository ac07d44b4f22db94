// Package typetest compares two copies of a package in tests.
package typetest

import (
	"fmt"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

// Compare fails the test unless got has the exported declarations of want, and
// every declaration that got has is the same in want.
func Compare(t testing.TB, got, want *types.Package) {
	t.Helper()
	compare(t, got, want, func(*types.Func) bool { return true })
}

// CompareAPI is Compare, but for the unexported methods that no interface in got asks for.
func CompareAPI(t testing.TB, got, want *types.Package) {
	t.Helper()
	isAsked := map[string]bool{}
	for _, name := range got.Scope().Names() {
		if asker, ok := want.Scope().Lookup(name).Type().Underlying().(*types.Interface); ok {
			for method := range asker.Methods() {
				isAsked[method.Id()] = true
			}
		}
	}
	compare(t, got, want, func(method *types.Func) bool { return method.Exported() || isAsked[method.Id()] })
}

func compare(t testing.TB, got, want *types.Package, counts func(method *types.Func) bool) {
	t.Helper()
	for _, name := range want.Scope().Names() {
		if token.IsExported(name) && got.Scope().Lookup(name) == nil {
			t.Errorf("%s.%s is missing", want.Path(), name)
		}
	}
	for _, name := range got.Scope().Names() {
		if a, b := describe(got.Scope().Lookup(name), counts), describe(want.Scope().Lookup(name), counts); a != b {
			t.Errorf("%s.%s:\n got %s\nwant %s", want.Path(), name, a, b)
		}
	}
}

func describe(obj types.Object, counts func(method *types.Func) bool) string {
	if obj == nil {
		return "nothing"
	}
	lines := []string{types.ObjectString(obj, nil)}
	switch obj := obj.(type) {
	case *types.Const:
		lines = append(lines, obj.Val().Kind().String(), obj.Val().ExactString())
	case *types.TypeName:
		for _, t := range []types.Type{obj.Type(), types.NewPointer(obj.Type())} {
			for method := range types.NewMethodSet(t).Methods() {
				if counts(method.Obj().(*types.Func)) {
					lines = append(lines, method.Obj().Id()+" "+method.Obj().String())
				}
			}
		}
		if t, ok := obj.Type().Underlying().(*types.Struct); ok {
			for field := range t.Fields() {
				lines = append(lines, fmt.Sprint(field.Id(), field.Pkg().Path(), field.Embedded()))
			}
		}
	}
	return strings.Join(lines, "\n\t")
}
