package typedata

import (
	"encoding/binary"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"math/big"
	"slices"
	"sync"
)

// Encode returns the data of a package that type-checked without errors, and
// the paths of the other packages that Decode will ask for. The data of a whole
// package has its unexported declarations too.
func Encode(pkg *types.Package, isWhole bool) (data []byte, mentioned []string) {
	buffer := spareBuffers.Get().(*[]byte)
	defer spareBuffers.Put(buffer)
	e := &encoder{
		self:     pkg,
		data:     (*buffer)[:0],
		strings:  make(map[string]int, 2*pkg.Scope().Len()),
		packages: map[*types.Package]int{nil: 0, pkg: 1},
		tuples:   map[string]int{},
		seen:     make(map[types.Type]int, 2*pkg.Scope().Len()),
	}
	e.string(pkg.Name())
	for _, name := range pkg.Scope().Names() {
		if isWhole || token.IsExported(name) {
			e.object(pkg.Scope().Lookup(name))
		}
	}
	for i := 0; i < len(e.unfinished); i++ {
		e.finish(e.unfinished[i])
	}
	e.tag(tagEnd)
	*buffer = e.data
	return slices.Clone(e.data), e.mentioned
}

var spareBuffers = sync.Pool{New: func() any { return new([]byte) }}

type encoder struct {
	self       *types.Package
	data       []byte
	strings    map[string]int
	packages   map[*types.Package]int
	mentioned  []string
	seen       map[types.Type]int
	tuples     map[string]int // by their data
	seenCount  int            // an alias in a cycle is spelled out twice
	unfinished []types.Type   // those whose methods or constraint are yet to come
}

func (e *encoder) object(obj types.Object) {
	switch obj := obj.(type) {
	case *types.Const:
		e.tag(tagConst)
		e.string(obj.Name())
		e.typ(obj.Type())
		e.value(obj.Val())
	case *types.Var:
		e.tag(tagVar)
		e.string(obj.Name())
		e.typ(obj.Type())
	case *types.Func:
		e.tag(tagFunc)
		e.string(obj.Name())
		e.signature(obj.Signature())
	case *types.TypeName:
		e.tag(tagTypeName)
		e.typ(obj.Type())
	}
}

func (e *encoder) finish(t types.Type) {
	switch t := t.(type) {
	case *types.TypeParam:
		e.tag(tagConstraint)
		e.typ(t)
		e.typ(t.Constraint())
	case *types.Named:
		e.tag(tagMethods)
		e.typ(t)
		e.int(t.NumMethods())
		for method := range t.Methods() {
			signature := method.Signature()
			e.string(method.Name())
			e.typeParams(signature.RecvTypeParams())
			e.tuple(types.NewTuple(signature.Recv()), types.RecvVar)
			e.signature(signature)
		}
	}
}

func (e *encoder) typ(t types.Type) {
	if basic, ok := t.(*types.Basic); ok {
		if basic == types.Typ[basic.Kind()] {
			e.tag(tagBasic)
			e.int(int(basic.Kind()))
		} else { // byte or rune
			e.tag(tagUniverse)
			e.string(basic.Name())
		}
		return
	}
	if t == underAny {
		e.tag(tagAny)
		return
	}
	if !isWorthRemembering(t) {
		e.spell(t)
		return
	}
	if index, ok := e.seen[t]; ok {
		e.tag(tagSeen)
		e.int(index)
		return
	}
	if named, ok := t.(*types.Named); ok && named.Obj().Pkg() == e.self && named.TypeArgs().Len() == 0 {
		e.tag(tagNamed)
		e.string(named.Obj().Name())
		e.remember(named)
		e.typeParams(named.TypeParams())
		e.typ(named.Underlying())
		if named.NumMethods() > 0 {
			e.unfinished = append(e.unfinished, named)
		}
		return
	}
	e.spell(t)
	e.remember(t)
}

func (e *encoder) remember(t types.Type) {
	e.seen[t] = e.seenCount
	e.seenCount++
}

func (e *encoder) spell(t types.Type) {
	switch t := t.(type) {
	case *types.Named:
		e.reference(t, t.Origin())
	case *types.Alias:
		if t.Obj().Pkg() != e.self || t.TypeArgs().Len() > 0 {
			e.reference(t, t.Origin())
			break
		}
		e.tag(tagAlias)
		e.string(t.Obj().Name())
		e.typeParams(t.TypeParams())
		e.typ(t.Rhs())
	case *types.TypeParam:
		e.tag(tagTypeParam)
		e.string(t.Obj().Name())
		e.unfinished = append(e.unfinished, t)
	case *types.Pointer:
		e.tag(tagPointer)
		e.typ(t.Elem())
	case *types.Slice:
		e.tag(tagSlice)
		e.typ(t.Elem())
	case *types.Array:
		e.tag(tagArray)
		e.typ(t.Elem())
		e.int64(t.Len())
	case *types.Map:
		e.tag(tagMap)
		e.typ(t.Key())
		e.typ(t.Elem())
	case *types.Chan:
		e.tag(tagChan)
		e.int(int(t.Dir()))
		e.typ(t.Elem())
	case *types.Signature:
		e.tag(tagSignature)
		e.signature(t)
	case *types.Struct:
		e.tag(tagStruct)
		e.int(t.NumFields())
		for i := range t.NumFields() {
			e.variable(t.Field(i))
			e.bool(t.Field(i).Embedded())
			e.string(t.Tag(i))
		}
	case *types.Interface:
		e.tag(tagInterface)
		e.iface(t)
	case *types.Union:
		e.tag(tagUnion)
		e.int(t.Len())
		for term := range t.Terms() {
			e.bool(term.Tilde())
			e.typ(term.Type())
		}
	default:
		panic(fmt.Sprintf("cannot store the type %v, a %T", t, t))
	}
}

func (e *encoder) reference(t, origin generic) {
	switch obj := t.Obj(); {
	case t.TypeArgs().Len() > 0:
		e.tag(tagInstance)
		e.typ(origin)
		e.int(t.TypeArgs().Len())
		for argument := range t.TypeArgs().Types() {
			e.typ(argument)
		}
	case obj.Pkg() == nil:
		e.tag(tagUniverse)
		e.string(obj.Name())
	default:
		e.tag(tagForeign)
		e.pkg(obj.Pkg())
		e.string(obj.Name())
	}
}

func (e *encoder) iface(t *types.Interface) {
	e.int(t.NumExplicitMethods())
	for method := range t.ExplicitMethods() {
		e.pkg(method.Pkg())
		e.string(method.Name())
		if receiver, ok := method.Signature().Recv().Type().(*types.Named); ok {
			e.typ(receiver)
		} else {
			e.tag(tagNone)
		}
		e.signature(method.Signature())
	}
	e.int(t.NumEmbeddeds())
	for embedded := range t.EmbeddedTypes() {
		e.typ(embedded)
	}
	e.bool(t.IsImplicit())
}

// signature leaves out the receiver.
func (e *encoder) signature(s *types.Signature) {
	e.typeParams(s.TypeParams())
	e.tuple(s.Params(), types.ParamVar)
	e.tuple(s.Results(), types.ResultVar)
	e.bool(s.Variadic())
}

// tuple writes the number of an earlier tuple with the same data, if there is one.
// Generated code repeats a few all the time, and decoded they take half the memory.
func (e *encoder) tuple(tuple *types.Tuple, kind types.VarKind) {
	start, known := len(e.data), e.seenCount+len(e.strings)+len(e.tuples)
	if e.int(2 * tuple.Len()); tuple.Len() == 0 {
		return
	}
	e.int(int(kind))
	for i := range tuple.Len() {
		e.variable(tuple.At(i))
	}
	isRepeatable := known == e.seenCount+len(e.strings)+len(e.tuples)
	if number, ok := e.tuples[string(e.data[start:])]; ok && isRepeatable {
		e.data = e.data[:start]
		e.int(2*number + 1)
		return
	} else if isRepeatable {
		e.tuples[string(e.data[start:])] = len(e.tuples)
	}
	e.bool(isRepeatable)
}

func (e *encoder) typeParams(list *types.TypeParamList) {
	e.int(list.Len())
	for param := range list.TypeParams() {
		e.typ(param)
	}
}

func (e *encoder) variable(v *types.Var) {
	e.pkg(v.Pkg())
	e.string(v.Name())
	e.typ(v.Type())
}

func (e *encoder) value(v constant.Value) {
	e.int(int(v.Kind()))
	switch v.Kind() {
	case constant.Bool:
		e.bool(constant.BoolVal(v))
	case constant.String:
		e.string(constant.StringVal(v))
	case constant.Int:
		e.string(v.ExactString())
	case constant.Float:
		_, isFraction := constant.Val(v).(*big.Rat)
		e.bool(isFraction)
		e.string(v.ExactString())
	case constant.Complex:
		e.value(constant.Real(v))
		e.value(constant.Imag(v))
	}
}

// pkg, like string, gives a value its number when it first occurs.
func (e *encoder) pkg(pkg *types.Package) {
	if index, ok := e.packages[pkg]; ok {
		e.int(index)
		return
	}
	e.int(len(e.packages))
	e.packages[pkg] = len(e.packages)
	e.mentioned = append(e.mentioned, pkg.Path())
	e.string(pkg.Path())
}

func (e *encoder) string(s string) {
	if index, ok := e.strings[s]; ok {
		e.int(index)
		return
	}
	e.int(len(e.strings))
	e.strings[s] = len(e.strings)
	e.int(len(s))
	e.data = append(e.data, s...)
}

func (e *encoder) bool(b bool) {
	if b {
		e.int(1)
	} else {
		e.int(0)
	}
}

func (e *encoder) tag(t tag)     { e.data = append(e.data, byte(t)) }
func (e *encoder) int(n int)     { e.int64(int64(n)) }
func (e *encoder) int64(n int64) { e.data = binary.AppendUvarint(e.data, uint64(n)) }
