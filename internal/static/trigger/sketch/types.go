package sketch

import (
	"go/types"
	"hash/fnv"
	"strconv"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/framework"
)

// A typeTable remembers what has been worked out of a package's types.
type typeTable struct {
	pkg             *types.Package
	facts           map[types.Type]*typeFacts
	symbols         map[types.Object]string
	structs         []Struct
	listed          map[string]bool
	hasNamedStructs bool // another sketch of the package lists them
}

type typeFacts struct {
	kind    Kind
	symbol  string         // of the type or of what it points to; "" if it has no name and is no struct
	row     *framework.Row // of that symbol
	methods string         // of an interface, once asked for

	wrapsCommand bool // it is a struct that stands for the command that it embeds
}

var (
	noFacts       = &typeFacts{row: framework.Of("")}
	functionFacts = &typeFacts{kind: Function, row: noFacts.row}
	basicFacts    = func() (all [types.UntypedNil + 1]*typeFacts) {
		for kind := range all {
			all[kind] = &typeFacts{kind: basicKind(types.Typ[kind]), row: noFacts.row}
		}
		return all
	}()
)

func basicKind(typ *types.Basic) Kind {
	switch info := typ.Info(); {
	case info&types.IsBoolean != 0:
		return Bool
	case info&types.IsInteger != 0:
		return Number
	case info&types.IsString != 0:
		return Text
	}
	return Opaque
}

func (t *typeTable) of(typ types.Type) *typeFacts {
	switch typ := typ.(type) {
	case nil, *types.Tuple:
		return noFacts
	case *types.Basic:
		return basicFacts[typ.Kind()]
	case *types.Signature:
		return functionFacts
	}
	if facts := t.facts[typ]; facts != nil {
		return facts
	}
	facts := &typeFacts{kind: Pointer, row: noFacts.row} // for a container of itself
	t.facts[typ] = facts
	if facts.symbol = t.typeSymbol(pointee(typ)); facts.symbol != "" {
		facts.row = framework.Of(facts.symbol)
	}
	s, isStruct := pointee(typ).Underlying().(*types.Struct)
	for i := 0; isStruct && i < s.NumFields(); i++ {
		facts.wrapsCommand = facts.wrapsCommand || t.isWrapped(s.Field(i))
	}
	if facts.kind = t.classify(typ, facts); isStruct {
		t.addStruct(facts.symbol, s)
	}
	return facts
}

func (t *typeTable) kind(typ types.Type) Kind { return t.of(typ).kind }

func pointee(typ types.Type) types.Type {
	if p, ok := types.Unalias(typ).(*types.Pointer); ok {
		typ = p.Elem()
	}
	return types.Unalias(typ)
}

func (t *typeTable) classify(typ types.Type, facts *typeFacts) Kind {
	switch {
	case facts.row.Role == framework.Command || facts.row.Role == framework.Carrier || facts.wrapsCommand:
		return Holder
	case facts.symbol == "sync/atomic Bool":
		return Bool
	case facts.symbol == "context Context" || isError(typ) || isClock(typ):
		return Opaque
	}
	if _, ok := types.Unalias(typ).(*types.TypeParam); ok {
		return Any
	}
	switch typ := typ.Underlying().(type) {
	case *types.Basic:
		return basicKind(typ)
	case *types.Signature:
		return Function
	case *types.Interface:
		if typ.NumMethods() == 0 {
			return Any
		}
		return Interface
	case *types.Chan:
		return Holder
	case interface{ Elem() types.Type }:
		_, isPointer := typ.(*types.Pointer)
		switch element := t.kind(typ.Elem()); {
		case element.HoldsCode():
			return Holder
		case isPointer && element == Bool:
			return Optional
		case isPointer && (element == Text || element == Number):
			return element
		}
		return Pointer
	}
	return Opaque
}

// isWrapped reports whether a field is an embedded pointer to a command.
func (t *typeTable) isWrapped(field *types.Var) bool {
	pointer, ok := field.Type().(*types.Pointer)
	if !ok || !field.Embedded() {
		return false
	}
	named, ok := types.Unalias(pointer.Elem()).(*types.Named)
	return ok && framework.Of(t.typeSymbol(named)).Role == framework.Command
}

var errorType = types.Universe.Lookup("error").Type()

func isError(typ types.Type) bool { return typ != nil && types.Unalias(typ) == errorType }

func isNamed(typ types.Type, path, name string) bool {
	named, ok := types.Unalias(typ).(*types.Named)
	return ok && named.Obj().Name() == name && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == path
}

// isClock recognises the channels of tickers and timers.
func isClock(typ types.Type) bool {
	if typ == nil {
		return false
	}
	channel, ok := typ.Underlying().(*types.Chan)
	return ok && isNamed(channel.Elem(), "time", "Time")
}

const unnamed = "struct#"

func (t *typeTable) typeSymbol(typ types.Type) string {
	switch typ := typ.(type) {
	case *types.Named:
		return t.symbol(typ.Obj())
	case *types.Struct:
		if typ.NumFields() == 0 || typ.Field(0).Pkg() == nil {
			return ""
		}
		digest := fnv.New64a()
		digest.Write([]byte(typ.String()))
		return typ.Field(0).Pkg().Path() + " " + unnamed + strconv.FormatUint(digest.Sum64(), 36)
	}
	return ""
}

// symbol names a function, a method, a type or a package's variable.
func (t *typeTable) symbol(object types.Object) string {
	if object.Pkg() == nil {
		return ""
	}
	if symbol, ok := t.symbols[object]; ok {
		return symbol
	}
	symbol := object.Pkg().Path() + " " + object.Name()
	switch object := object.(type) {
	case *types.Func:
		if receiver := object.Origin().Signature().Recv(); receiver != nil {
			if named, ok := pointee(receiver.Type()).(*types.Named); ok {
				symbol = t.symbol(named.Obj()) + "." + object.Name()
			} else {
				symbol = object.Pkg().Path() + " interface." + object.Name()
			}
		}
	case *types.TypeName:
		if object.Pkg() == t.pkg && object.Parent() != t.pkg.Scope() {
			symbol += "#" + strconv.Itoa(len(t.symbols))
		}
	}
	t.symbols[object] = symbol
	return symbol
}

// addStruct adds a struct to the sketch if it is the package's own.
func (t *typeTable) addStruct(symbol string, s *types.Struct) {
	if path, name := Split(symbol); path != t.pkg.Path() || t.listed[symbol] || t.hasNamedStructs && !strings.HasPrefix(name, unnamed) {
		return
	}
	t.listed[symbol] = true
	listed := Struct{Symbol: symbol}
	for i := range s.NumFields() {
		if field := s.Field(i); field.Exported() || field.Embedded() {
			facts := t.of(field.Type())
			listed.Fields = append(listed.Fields, Field{field.Name(), s.Tag(i), facts.symbol, facts.kind, field.Embedded()})
		}
	}
	t.structs = append(t.structs, listed)
}

// methods returns the names of an interface's methods, with commas between.
func (t *typeTable) methods(typ types.Type) string {
	facts := t.of(typ)
	if iface, ok := typ.Underlying().(*types.Interface); ok && facts.methods == "" {
		var names []string
		for method := range iface.Methods() {
			names = append(names, method.Name())
		}
		facts.methods = strings.Join(names, ",")
	}
	return facts.methods
}
