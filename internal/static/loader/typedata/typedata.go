// Package typedata stores the types that a package offers to its importers.
//
// It keeps what gcexportdata keeps, the exported declarations and all that
// they mention, but names the types of other packages where gcexportdata copies
// them. So the data of a program grows linearly, a decoded package is never
// written to again, and, as there are no positions either, most edits leave a
// package's data as it was.
//
// The format holds for one build of the program only.
package typedata

import "go/types"

// The data is the package's name and a run of declarations. A type is spelled
// out where it first occurs. Methods and constraints follow as declarations of
// their own, which breaks the cycles that go/types cannot build in one step.
type tag byte

const (
	tagEnd tag = iota

	// Declarations.
	tagConst
	tagVar
	tagFunc
	tagTypeName
	tagMethods
	tagConstraint

	// Types.
	tagNone
	tagBasic
	tagAny
	tagSeen
	tagUniverse
	tagForeign
	tagNamed
	tagAlias
	tagInstance
	tagTypeParam
	tagPointer
	tagSlice
	tagArray
	tagMap
	tagChan
	tagSignature
	tagStruct
	tagInterface
	tagUnion
)

// underAny is the interface behind any, which go/types tells from interface{}.
var underAny = types.Universe.Lookup("any").Type().Underlying()

// generic is a *types.Named or a *types.Alias.
type generic interface {
	types.Type
	Obj() *types.TypeName
	TypeArgs() *types.TypeList
}

// isWorthRemembering is false of the types that are spelled out wherever they occur.
func isWorthRemembering(t types.Type) bool {
	switch t.(type) {
	case *types.Basic, *types.Pointer, *types.Slice:
		return false
	}
	return true
}
