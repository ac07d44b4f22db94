package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// MinTable is well above the length of an IP address, the one list of numbers that is read.
const MinTable = 64

// MayBeAddress reports whether a literal of so many numbers may be an IP address.
func MayBeAddress(count int) bool { return count == 4 || count == 16 }

// isTableOfNumbers reports whether a literal has many rows, and in them nothing
// that is followed (L1). One empty row then stands for all.
func isTableOfNumbers(lit *ast.CompositeLit) bool {
	array, ok := lit.Type.(*ast.ArrayType)
	if !ok || len(lit.Elts) < MinTable {
		return false
	}
	rowType := types.ExprString(array.Elt)
	return !slices.ContainsFunc(lit.Elts, func(e ast.Expr) bool {
		row, ok := e.(*ast.CompositeLit)
		return !ok || row.Type != nil && types.ExprString(row.Type) != rowType || !holdsOnlyNumbers(row)
	})
}

func holdsOnlyNumbers(lit *ast.CompositeLit) bool {
	return !MayBeAddress(len(lit.Elts)) && !slices.ContainsFunc(lit.Elts, func(e ast.Expr) bool {
		if pair, ok := e.(*ast.KeyValueExpr); ok && (isIdent(pair.Key) || isNumber(pair.Key)) {
			e = pair.Value
		}
		if inner, ok := e.(*ast.CompositeLit); ok {
			_, isArray := inner.Type.(*ast.ArrayType)
			return inner.Type != nil && !isArray || !holdsOnlyNumbers(inner)
		}
		return !isNumber(e)
	})
}

func isNumber(e ast.Expr) bool {
	basic, ok := e.(*ast.BasicLit)
	return ok && basic.Kind != token.STRING
}
