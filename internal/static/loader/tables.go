package loader

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
)

// minTable is well above the length of an IP address, the one list of numbers
// that the engine reads.
const minTable = 64

// emptyTables drops the elements of long arrays and slices of plain numbers in
// a file's variables. Such tables, for Unicode or cryptography, make up a sixth
// of the expressions in common libraries and cannot hold a destination.
func emptyTables(file *ast.File) {
	for _, decl := range file.Decls {
		if decl, ok := decl.(*ast.GenDecl); !ok || decl.Tok != token.VAR {
			continue
		}
		ast.Inspect(decl, func(n ast.Node) bool {
			if literal, ok := n.(*ast.CompositeLit); ok && len(literal.Elts) >= minTable {
				emptyTable(literal)
			}
			return true
		})
	}
}

func emptyTable(literal *ast.CompositeLit) {
	array, ok := literal.Type.(*ast.ArrayType)
	if !ok || !holdsNumbers(array) || !areNumbers(literal.Elts) {
		return
	}
	if _, isCounted := array.Len.(*ast.Ellipsis); isCounted {
		if slices.ContainsFunc(literal.Elts, isKeyed) {
			return
		}
		array.Len = &ast.BasicLit{ValuePos: array.Len.Pos(), Kind: token.INT, Value: strconv.Itoa(len(literal.Elts))}
	}
	literal.Elts = nil
}

func isKeyed(element ast.Expr) bool {
	_, ok := element.(*ast.KeyValueExpr)
	return ok
}

func holdsNumbers(array *ast.ArrayType) bool {
	switch element := array.Elt.(type) {
	case *ast.ArrayType:
		return holdsNumbers(element)
	case *ast.Ident:
		if name, ok := types.Universe.Lookup(element.Name).(*types.TypeName); ok {
			basic, ok := name.Type().(*types.Basic)
			return ok && basic.Info()&types.IsNumeric != 0
		}
	}
	return false
}

func isNumbers(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.BasicLit:
		return e.Kind != token.STRING
	case *ast.UnaryExpr:
		return isNumbers(e.X)
	case *ast.KeyValueExpr:
		return isNumbers(e.Key) && isNumbers(e.Value)
	case *ast.CompositeLit:
		return e.Type == nil && areNumbers(e.Elts)
	}
	return false
}

func areNumbers(list []ast.Expr) bool {
	return !slices.ContainsFunc(list, func(e ast.Expr) bool { return !isNumbers(e) })
}
