package sketch

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/framework"
)

func elementOf(typ types.Type) types.Type {
	if list, ok := typ.(*types.Slice); ok {
		return list.Elem()
	}
	return typ
}

// isKey reports whether a type is a library's key on the keyboard, or a list of them.
func (d *drawer) isKey(typ types.Type) bool { return d.of(elementOf(typ)).row.Role == framework.Key }

// mayBeKey returns the symbol of a type that has the shape of a program's own
// kind of key. Only the package that declares it can tell.
func (d *drawer) mayBeKey(typ types.Type) string {
	typ = elementOf(typ)
	symbol := d.of(typ).symbol
	if s, ok := typ.Underlying().(*types.Struct); ok && s.NumFields() > 0 {
		typ = s.Field(0).Type()
	}
	if path, _ := Split(d.of(typ).symbol); d.kind(typ) != Number || path == "" || d.IsStandard(path) {
		return ""
	}
	return symbol
}

func (d *drawer) keyTypes() []string {
	var keys []string
	var declared []types.Type
	for _, file := range d.Files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.GenDecl); ok {
				for _, spec := range decl.Specs {
					if spec, ok := spec.(*ast.TypeSpec); ok && d.Info.Defs[spec.Name] != nil {
						typ := d.Info.Defs[spec.Name].Type()
						if declared = append(declared, typ); d.isKey(d.Info.TypeOf(spec.Type)) {
							keys = append(keys, d.of(typ).symbol)
						}
					}
				}
			}
		}
	}
	for _, typ := range declared {
		if s, ok := typ.Underlying().(*types.Struct); ok && s.NumFields() > 0 {
			if first := s.Field(0).Type(); d.isKey(first) || slices.Contains(keys, d.of(first).symbol) {
				keys = append(keys, d.of(typ).symbol)
			}
		}
	}
	return keys
}

// keyName words a key as the source does: "KeyCtrlE" for tcell.KeyCtrlE.
func keyName(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.BasicLit:
		return strings.Trim(e.Value, `'"`)
	case *ast.CallExpr:
		if len(e.Args) > 0 {
			return keyName(e.Args[0])
		}
	case *ast.CompositeLit:
		if len(e.Elts) > 0 {
			return keyName(e.Elts[0])
		}
	case *ast.Ident:
		return e.Name
	}
	return "key"
}
