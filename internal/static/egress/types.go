package egress

import (
	"go/types"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
)

// A class says which values of a type are followed. A pointer or collection
// has the class of its elements. Structs are followed field by field.
type class uint8

const (
	untracked class = iota
	number
	text     // strings, and types that stand for an address
	code     // functions and interfaces
	anything // any, and type parameters
)

type typeCache struct {
	pkg     *types.Package
	classes map[types.Type]class
	tables  map[*types.Package]*stubs.Package
	methods map[*types.Interface]string
	visible map[*types.TypeName]bool // own types that other packages can get hold of
}

func newTypeCache(pkg *types.Package) typeCache {
	return typeCache{
		pkg:     pkg,
		classes: map[types.Type]class{},
		tables:  map[*types.Package]*stubs.Package{nil: {}, pkg: {}},
		methods: map[*types.Interface]string{},
		visible: map[*types.TypeName]bool{},
	}
}

// table returns a package's rows. They never apply within the package itself.
func (c *typeCache) table(pkg *types.Package) *stubs.Package {
	table, ok := c.tables[pkg]
	if !ok {
		table = stubs.Of(pkg.Path())
		c.tables[pkg] = table
	}
	return table
}

func (c *typeCache) classOf(t types.Type) class {
	switch t := t.(type) {
	case nil, *types.Tuple, *types.Struct:
		return untracked
	case *types.Signature:
		return code
	case *types.TypeParam:
		return anything
	case *types.Basic:
		if t.Info()&types.IsString != 0 {
			return text
		} else if t.Info()&types.IsInteger != 0 {
			return number
		}
		return untracked
	}
	result, ok := c.classes[t]
	if !ok {
		c.classes[t] = untracked // for types that contain themselves
		result = c.classify(types.Unalias(t))
		c.classes[t] = result
	}
	return result
}

func (c *typeCache) classify(t types.Type) class {
	if c.isAddress(t) {
		return text
	}
	if isNamed(t, "", "error") || isNamed(t, "context", "Context") || isNamed(t, "reflect", "Type") {
		return untracked
	}
	switch t := t.Underlying().(type) {
	case *types.Interface:
		if t.NumMethods() == 0 {
			return anything
		}
		return code
	case *types.Map:
		if elem := c.classOf(t.Elem()); elem > number {
			return elem
		} else if c.classOf(t.Key()) == text {
			return text
		}
		return untracked
	case interface{ Elem() types.Type }:
		if elem := c.classOf(t.Elem()); elem > number {
			return elem
		}
		return untracked
	default:
		return c.classOf(t)
	}
}

func (c *typeCache) isAddress(t types.Type) bool {
	named, ok := deref(t).(*types.Named)
	return ok && c.table(named.Obj().Pkg()).Addresses[named.Obj().Name()]
}

// isMutable reports whether a callee can change what an argument holds. Writes
// through pointers to plain strings are not followed but assumed.
func (c *typeCache) isMutable(t types.Type) bool {
	if c.classOf(t) != text {
		return false
	}
	switch t.Underlying().(type) {
	case *types.Map, *types.Chan, *types.Slice:
		return true
	}
	return isPointer(t) && c.isAddress(t)
}

// methodsOf lists, with commas, the methods that whoever holds a t can call.
func (c *typeCache) methodsOf(t types.Type) string {
	for range 4 {
		if elem := elementOf(t); elem != nil {
			t = elem
		}
	}
	iface, ok := t.Underlying().(*types.Interface)
	if !ok {
		return ""
	}
	list, ok := c.methods[iface]
	if !ok {
		var names []string
		for method := range iface.Methods() {
			names = append(names, method.Name())
		}
		slices.Sort(names)
		list = strings.Join(names, ",")
		c.methods[iface] = list
	}
	return list
}

// reveal marks the own types that a holder of t can reach.
func (c *typeCache) reveal(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		for arg := range t.TypeArgs().Types() {
			c.reveal(arg)
		}
		if t = t.Origin(); t.Obj().Pkg() == c.pkg && !c.visible[t.Obj()] {
			c.visible[t.Obj()] = true
			c.reveal(t.Underlying())
			for method := range t.Methods() {
				c.revealObject(method)
			}
		}
	case *types.Struct:
		for field := range t.Fields() {
			if field.Embedded() || field.Exported() {
				c.reveal(field.Type())
			}
		}
	case *types.Interface:
		for method := range t.ExplicitMethods() {
			c.revealObject(method)
		}
	case *types.Signature:
		for _, tuple := range []*types.Tuple{t.Params(), t.Results()} {
			for v := range tuple.Variables() {
				c.reveal(v.Type())
			}
		}
	case interface{ Elem() types.Type }:
		c.reveal(t.Elem())
	}
}

func (c *typeCache) revealObject(obj types.Object) {
	if obj.Exported() {
		c.reveal(obj.Type())
	}
}

func (c *typeCache) isVisibleMethod(sig *types.Signature) bool {
	if sig.Recv() == nil {
		return false
	}
	named, ok := deref(sig.Recv().Type()).(*types.Named)
	return ok && c.visible[named.Obj()]
}

func deref(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return types.Unalias(t)
}

func is[T types.Type](t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(T)
	return ok
}

func isPointer(t types.Type) bool { return is[*types.Pointer](t) }

func isTypeParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

func isNamed(t types.Type, pkg, name string) bool {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Name() != name {
		return false
	}
	return named.Obj().Pkg() == nil && pkg == "" || named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == pkg
}

// elementOf returns the element type of a collection, and otherwise nil.
func elementOf(t types.Type) types.Type {
	if t = deref(t); t == nil || isPointer(t) {
		return nil
	}
	if collection, ok := t.Underlying().(interface{ Elem() types.Type }); ok {
		return collection.Elem()
	}
	return nil
}

// isList reports whether t's values keep their elements in order.
func (c *typeCache) isList(t types.Type) bool { return elementOf(t) != nil && !c.isAddress(t) }

// A shape is a signature that is a way out whatever implements it.
type shape uint8

const (
	plainShape shape = iota
	requestShape
	dialShape
	dialContextShape
)

func shapeOf(name string, sig *types.Signature) shape {
	params := sig.Params()
	if sig.Results().Len() != 2 {
		return plainShape
	}
	result := sig.Results().At(0).Type()
	if params.Len() == 1 && isNamed(deref(params.At(0).Type()), "net/http", "Request") &&
		isNamed(deref(result), "net/http", "Response") && (name == "" || name == "Do" || name == "RoundTrip") {
		return requestShape
	}
	isString := func(i int) bool { return types.Identical(params.At(i).Type(), types.Typ[types.String]) }
	switch {
	case !isNamed(result, "net", "Conn"):
	case params.Len() == 2 && isString(0) && isString(1):
		return dialShape
	case params.Len() == 3 && isString(1) && isString(2):
		return dialContextShape
	}
	return plainShape
}
