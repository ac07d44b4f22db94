package lower

import (
	"go/types"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// classOf says which values of a type are followed (L1).
func (c *catalog) classOf(t types.Type) summary.Class {
	switch t := t.(type) {
	case nil, *types.Tuple:
		return summary.Untracked
	case *types.Struct:
		if t.NumFields() == 0 {
			return summary.Untracked
		}
		return summary.Object
	case *types.Signature:
		return summary.Callable
	case *types.Basic:
		if t.Info()&types.IsString != 0 {
			return summary.Text
		} else if t.Info()&types.IsInteger != 0 {
			return summary.Number
		}
		return summary.Untracked
	case *types.Pointer, *types.Slice:
		return c.classify(t) // most are spelled out anew, so they would only fill the map
	}
	class, ok := c.classes[t]
	if !ok {
		c.classes[t] = summary.Untracked // for types that contain themselves
		class = c.classify(types.Unalias(t))
		c.classes[t] = class
	}
	return class
}

func (c *catalog) classify(t types.Type) summary.Class {
	switch {
	case c.isAddress(t):
		if named := deref(t).(*types.Named); c.table(named.Obj().Pkg()).Containers[named.Obj().Name()] {
			return summary.Anything
		}
		return summary.Mutable
	case isTypeParam(t):
		if elem := elementOf(t); elem != nil && !isTypeParam(elem) {
			return max(c.classOf(coreOf(t)), summary.Text)
		}
		return summary.Anything
	case isNamed(t, "", "error") || isNamed(t, "context", "Context") || isNamed(t, "reflect", "Type"):
		return summary.Untracked
	}
	switch under := t.Underlying().(type) {
	case *types.Interface:
		if under.NumMethods() == 0 {
			return summary.Anything
		}
		return summary.Callable
	case *types.Struct:
		// A value such as a time or a mutex holds nothing that can be read.
		if named, ok := t.(*types.Named); ok && c.isOutOfSight(named.Obj().Pkg()) && !slices.ContainsFunc(slices.Collect(under.Fields()), (*types.Var).Exported) {
			return summary.Untracked
		}
		return summary.Object
	case *types.Pointer:
		if is[*types.Struct](under.Elem()) {
			return summary.Object
		}
		return c.classOfCollection(under.Elem())
	case *types.Map:
		if class := c.classOfCollection(under.Elem()); !c.isSet(under) {
			return class
		}
		return c.classOfCollection(under.Key())
	case *types.Slice:
		if isByte(under.Elem()) {
			return summary.Text
		}
		return c.classOfCollection(under.Elem())
	case interface{ Elem() types.Type }:
		return c.classOfCollection(under.Elem())
	default:
		return c.classOf(under)
	}
}

func (c *catalog) classOfCollection(elem types.Type) summary.Class {
	if class := c.classOf(elem); class > summary.Number {
		return max(class, summary.Mutable)
	}
	return summary.Untracked
}

// tracksKeys reports whether a map's keys are kept beside its elements.
func (c *catalog) tracksKeys(m *types.Map) bool {
	key, elem := c.classOf(m.Key()), c.classOf(m.Elem())
	return key > summary.Number && (elem <= summary.Mutable || key > summary.Text)
}

// isSet reports whether only a map's keys matter.
func (c *catalog) isSet(m *types.Map) bool {
	return c.classOfCollection(m.Elem()) == summary.Untracked
}

func (c *catalog) holdsMaps(t types.Type) bool {
	return t != nil && elementOf(t) != nil && is[*types.Map](deref(elementOf(t)))
}

func (c *catalog) isAddress(t types.Type) bool {
	named, ok := deref(t).(*types.Named)
	return ok && c.table(named.Obj().Pkg()).Addresses[named.Obj().Name()]
}

// isList reports whether t's values hold elements, each in its place.
func (c *catalog) isList(t types.Type) bool {
	return elementOf(t) != nil && !c.isAddress(t) && c.classOf(deref(t)) != summary.Text
}

func (c *catalog) isTextList(t types.Type) bool {
	return is[*types.Slice](t) && is[*types.Basic](elementOf(t)) && c.classOf(elementOf(t)) == summary.Text
}

// methodsOf lists, with commas, the methods that whoever holds a t can call.
func (c *catalog) methodsOf(t types.Type) string {
	if t == nil {
		return ""
	}
	iface, ok := innermost(t).Underlying().(*types.Interface)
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

func (c *catalog) exportedMethods(named *types.Named) string {
	names := []string{"RoundTrip"} // which an HTTP client calls on what it holds
	for method := range named.Methods() {
		if method.Exported() && !c.isAddress(named) {
			names = append(names, method.Name())
		}
	}
	slices.Sort(names)
	return strings.Join(names, ",")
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

// innermost strips the pointers and unnamed collections around a type.
func innermost(t types.Type) types.Type {
	for range 6 { // a type may contain itself
		if isTypeParam(t) {
			break
		} else if isPointer(t) {
			t = deref(t)
		} else if elem := elementOf(t); elem != nil {
			t = types.Unalias(elem)
		}
	}
	return t
}

// coreOf returns the underlying type, also of a type parameter that has one.
func coreOf(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	iface, ok := t.Underlying().(*types.Interface)
	if !ok {
		return t.Underlying()
	}
	for embedded := range iface.EmbeddedTypes() {
		if terms, ok := embedded.(*types.Union); ok {
			embedded = terms.Term(0).Type()
		}
		if core := coreOf(embedded); !types.IsInterface(core) {
			return core
		}
	}
	return iface
}

func signatureOf(t types.Type) *types.Signature {
	sig, _ := coreOf(t).(*types.Signature)
	return sig
}

func is[T types.Type](t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(T)
	return ok
}

func isPointer(t types.Type) bool { return is[*types.Pointer](t) }

func isByte(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Kind() == types.Byte
}

func isNilable(t types.Type) bool {
	return t != nil && !is[*types.Struct](t) && !is[*types.Basic](t) && !is[*types.Array](t)
}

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
	if collection, ok := coreOf(t).(interface{ Elem() types.Type }); ok && !isPointer(coreOf(t)) {
		return collection.Elem()
	}
	return nil
}

func shapeOf(sig *types.Signature) summary.Shape {
	params := sig.Params()
	if sig.Results().Len() != 2 || params.Len() == 0 {
		return summary.Plain
	}
	result := sig.Results().At(0).Type()
	isString := func(i int) bool { return types.Identical(params.At(i).Type(), types.Typ[types.String]) }
	switch last := params.Len() - 1; {
	case isNamed(deref(result), "net/http", "Response") && last == 0 && isNamed(deref(params.At(0).Type()), "net/http", "Request"):
		return summary.RequestShape
	case isNamed(deref(result), "net/http", "Response") && isString(0) && (last == 0 || last == 1 && isNamed(params.At(1).Type(), "net/url", "Values") || last == 2 && isString(1) && isNamed(params.At(2).Type(), "io", "Reader")):
		return summary.URLShape
	case isNamed(result, "net", "Conn") && (last == 1 || last == 2) && isString(last) && isString(last-1):
		return summary.DialShape
	}
	return summary.Plain
}

// relaying returns the trait of a function that carries out others' requests or dials.
func relaying(sig *types.Signature) summary.Traits {
	if shapeOf(sig) != summary.Plain {
		return summary.Relays
	}
	return 0
}
