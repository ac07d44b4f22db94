package typedata

import (
	"encoding/binary"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"math/big"
)

// Decode is the inverse of Encode. It takes the packages that Encode said were
// mentioned, in that order, and only reads them. The result is complete and safe
// for concurrent use, and lists no Imports.
func Decode(path string, data []byte, mentioned []*types.Package) (pkg *types.Package, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			pkg, err = nil, fmt.Errorf("reading the types of %s: %v", path, cause)
		}
	}()
	d := &decoder{data: data, mentioned: mentioned}
	d.self = types.NewPackage(path, d.string())
	d.packages = []*types.Package{nil, d.self}
	for kind := d.tag(); kind != tagEnd; kind = d.tag() {
		d.declaration(kind)
	}
	for _, c := range d.constraints {
		c.param.SetConstraint(c.bound)
	}
	// An interface works out its methods on first use, without a lock.
	for _, t := range d.interfaces {
		t.Complete()
	}
	for _, t := range d.instances {
		if t, ok := t.Underlying().(*types.Interface); ok {
			t.Complete()
		}
	}
	d.self.MarkComplete()
	return d.self, nil
}

// To check a method, go/types asks for the name of the file that declares its receiver.
const inFirstFile token.Pos = 1

type decoder struct {
	self      *types.Package
	data      []byte
	mentioned []*types.Package
	strings   []string
	packages  []*types.Package
	seen      []types.Type
	tuples    []*types.Tuple

	// These can be finished only when every type is whole.
	constraints []constraint
	interfaces  []*types.Interface
	instances   []types.Type
}

type constraint struct {
	param *types.TypeParam
	bound types.Type
}

func (d *decoder) declaration(kind tag) {
	scope := d.self.Scope()
	switch kind {
	case tagConst:
		scope.Insert(types.NewConst(token.NoPos, d.self, d.string(), d.typ(), d.value()))
	case tagVar:
		scope.Insert(types.NewVar(token.NoPos, d.self, d.string(), d.typ()))
	case tagFunc:
		scope.Insert(types.NewFunc(token.NoPos, d.self, d.string(), d.signature(nil, nil)))
	case tagTypeName:
		d.typ()
	case tagMethods:
		named := d.typ().(*types.Named)
		for range d.int() {
			name, params := d.string(), d.typeParams()
			named.AddMethod(types.NewFunc(token.NoPos, d.self, name, d.signature(d.tuple().At(0), params)))
		}
	case tagConstraint:
		d.constraints = append(d.constraints, constraint{d.typ().(*types.TypeParam), d.typ()})
	default:
		panic("unknown declaration")
	}
}

func (d *decoder) typ() types.Type {
	switch kind := d.tag(); kind {
	case tagNone:
		return nil
	case tagBasic:
		return types.Typ[d.int()]
	case tagAny:
		return underAny
	case tagSeen:
		return d.seen[d.int()]
	case tagNamed:
		named := types.NewNamed(types.NewTypeName(inFirstFile, d.self, d.string(), nil), nil, nil)
		d.self.Scope().Insert(named.Obj())
		d.seen = append(d.seen, named)
		named.SetTypeParams(d.typeParams())
		named.SetUnderlying(d.typ())
		return named
	default:
		t := d.spelled(kind)
		if isWorthRemembering(t) {
			d.seen = append(d.seen, t)
		}
		return t
	}
}

func (d *decoder) spelled(kind tag) types.Type {
	switch kind {
	case tagUniverse:
		return types.Universe.Lookup(d.string()).Type()
	case tagForeign:
		return d.pkg().Scope().Lookup(d.string()).Type()
	case tagAlias:
		return d.alias()
	case tagInstance:
		instance, err := types.Instantiate(nil, d.typ(), list(d, d.typ), false)
		if err != nil {
			panic(err)
		}
		d.instances = append(d.instances, instance)
		return instance
	case tagTypeParam:
		return types.NewTypeParam(types.NewTypeName(token.NoPos, d.self, d.string(), nil), underAny)
	case tagPointer:
		return types.NewPointer(d.typ())
	case tagSlice:
		return types.NewSlice(d.typ())
	case tagArray:
		return types.NewArray(d.typ(), d.int64())
	case tagMap:
		return types.NewMap(d.typ(), d.typ())
	case tagChan:
		return types.NewChan(types.ChanDir(d.int()), d.typ())
	case tagSignature:
		return d.signature(nil, nil)
	case tagStruct:
		var tags []string
		fields := list(d, func() *types.Var {
			field := types.NewField(token.NoPos, d.pkg(), d.string(), d.typ(), d.bool())
			tags = append(tags, d.string())
			return field
		})
		return types.NewStruct(fields, tags)
	case tagInterface:
		return d.iface()
	case tagUnion:
		return types.NewUnion(list(d, func() *types.Term { return types.NewTerm(d.bool(), d.typ()) }))
	}
	panic("unknown type")
}

func (d *decoder) alias() types.Type {
	name, params, target := d.string(), d.typeParams(), d.typ()
	// The target may have led back here.
	if obj := d.self.Scope().Lookup(name); obj != nil {
		return obj.Type()
	}
	alias := types.NewAlias(types.NewTypeName(token.NoPos, d.self, name, nil), target)
	alias.SetTypeParams(params)
	d.self.Scope().Insert(alias.Obj())
	return alias
}

func (d *decoder) iface() *types.Interface {
	methods := list(d, func() *types.Func {
		pkg, name := d.pkg(), d.string()
		var receiver *types.Var
		if t := d.typ(); t != nil {
			receiver = types.NewParam(token.NoPos, pkg, "", t)
			receiver.SetKind(types.RecvVar)
		}
		return types.NewFunc(token.NoPos, pkg, name, d.signature(receiver, nil))
	})
	t := types.NewInterfaceType(methods, list(d, d.typ))
	if d.bool() {
		t.MarkImplicit()
	}
	d.interfaces = append(d.interfaces, t)
	return t
}

func (d *decoder) signature(receiver *types.Var, receiverParams []*types.TypeParam) *types.Signature {
	return types.NewSignatureType(receiver, receiverParams, d.typeParams(), d.tuple(), d.tuple(), d.bool())
}

func (d *decoder) typeParams() []*types.TypeParam {
	return list(d, func() *types.TypeParam { return d.typ().(*types.TypeParam) })
}

func (d *decoder) tuple() *types.Tuple {
	number := d.int()
	if number == 0 {
		return nil
	} else if number%2 == 1 {
		return d.tuples[number/2]
	}
	kind, variables := types.VarKind(d.int()), make([]*types.Var, min(number/2, len(d.data)))
	for i := range variables {
		variables[i] = d.variable(kind)
	}
	tuple := types.NewTuple(variables...)
	if d.bool() {
		d.tuples = append(d.tuples, tuple)
	}
	return tuple
}

func (d *decoder) variable(kind types.VarKind) *types.Var {
	v := types.NewParam(token.NoPos, d.pkg(), d.string(), d.typ())
	v.SetKind(kind)
	return v
}

func (d *decoder) value() constant.Value {
	switch constant.Kind(d.int()) {
	case constant.Bool:
		return constant.MakeBool(d.bool())
	case constant.String:
		return constant.MakeString(d.string())
	case constant.Int:
		return constant.MakeFromLiteral(d.string(), token.INT, 0)
	case constant.Float:
		if isFraction := d.bool(); !isFraction {
			return constant.MakeFromLiteral(d.string(), token.FLOAT, 0)
		}
		fraction, _ := new(big.Rat).SetString(d.string())
		return constant.Make(fraction)
	case constant.Complex:
		return constant.BinaryOp(d.value(), token.ADD, constant.MakeImag(d.value()))
	}
	return constant.MakeUnknown()
}

func (d *decoder) pkg() *types.Package {
	index := d.int()
	if index == len(d.packages) {
		pkg := d.mentioned[index-2]
		if path := d.string(); path != pkg.Path() {
			panic("got the package " + pkg.Path() + " for " + path)
		}
		d.packages = append(d.packages, pkg)
	}
	return d.packages[index]
}

func (d *decoder) string() string {
	index := d.int()
	if index == len(d.strings) {
		size := d.int()
		d.strings = append(d.strings, string(d.data[:size:len(d.data)]))
		d.data = d.data[size:]
	}
	return d.strings[index]
}

func list[T any](d *decoder, element func() T) []T {
	count := d.int()
	if count == 0 {
		return nil
	}
	if count > len(d.data) {
		panic("a list is longer than the data")
	}
	elements := make([]T, count)
	for i := range elements {
		elements[i] = element()
	}
	return elements
}

func (d *decoder) tag() tag   { return tag(d.int()) }
func (d *decoder) bool() bool { return d.int() != 0 }
func (d *decoder) int() int   { return int(d.int64()) }

func (d *decoder) int64() int64 {
	n, size := binary.Uvarint(d.data)
	if size <= 0 {
		panic("the data ends early")
	}
	d.data = d.data[size:]
	return int64(n)
}
