package lower

import (
	"fmt"
	"go/types"
	"hash/fnv"
	"reflect"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// A catalog names and classifies the types, fields and functions that one
// package mentions, and describes those that it declares.
type catalog struct {
	pkg      *types.Package
	imported func(path string) *summary.Package

	classes   map[types.Type]summary.Class
	packages  map[*types.Package]packageInfo
	methods   map[*types.Interface]string
	called    map[*types.Interface]string
	symbols   map[types.Type]summary.Symbol
	slots     map[slotKey]summary.Symbol
	callees   map[*types.Func]*callee
	visible   map[*types.TypeName]bool // own types that other packages can get hold of
	declarers map[*types.TypeParam]string

	described  []*summary.Type
	byName     map[string]*summary.Type
	isComplete bool // the package's own types were described before its excerpts were cut
}

type packageInfo struct {
	table      *stubs.Package
	outOfSight bool
}

type slotKey struct {
	owner    summary.Symbol
	variable *types.Var
}

// A callee is a function that a call names.
type callee struct {
	symbol     summary.Symbol
	pkg        *types.Package
	row        *stubs.Row
	outOfSight bool
	abstract   string // its name, if it is a method of an interface
}

func newCatalog(pkg *types.Package, imported func(string) *summary.Package) *catalog {
	return &catalog{
		pkg: pkg, imported: imported,
		classes: map[types.Type]summary.Class{},
		// A package's rows never apply within it.
		packages:  map[*types.Package]packageInfo{nil: {&stubs.Package{}, true}, pkg: {&stubs.Package{}, false}},
		methods:   map[*types.Interface]string{},
		called:    map[*types.Interface]string{},
		symbols:   map[types.Type]summary.Symbol{},
		slots:     map[slotKey]summary.Symbol{},
		callees:   map[*types.Func]*callee{},
		visible:   map[*types.TypeName]bool{},
		declarers: map[*types.TypeParam]string{},
		byName:    map[string]*summary.Type{},
	}
}

func (c *catalog) info(pkg *types.Package) packageInfo {
	info, ok := c.packages[pkg]
	if !ok {
		info.table = stubs.Of(pkg.Path())
		info.outOfSight = info.table.Opaque || c.imported(pkg.Path()) == nil
		c.packages[pkg] = info
	}
	return info
}

func (c *catalog) table(pkg *types.Package) *stubs.Package { return c.info(pkg).table }

// isOutOfSight reports whether a package has no summaries.
func (c *catalog) isOutOfSight(pkg *types.Package) bool { return c.info(pkg).outOfSight }

func (c *catalog) calleeOf(fn *types.Func) *callee {
	fn = fn.Origin()
	if known := c.callees[fn]; known != nil {
		return known
	}
	if name := cgoName(fn); name != "" {
		return c.calleeInC(name)
	}
	name, recv, info := nameOf(fn), fn.Signature().Recv(), c.info(fn.Pkg())
	called := &callee{pkg: fn.Pkg(), row: info.table.Rows[name]}
	if fn.Pkg() != nil {
		called.symbol = summary.Named(fn.Pkg().Path(), name)
	}
	if recv != nil && types.IsInterface(recv.Type()) && called.row == nil && c.classOf(recv.Type()) != summary.Untracked {
		called.abstract = fn.Name()
	} else {
		called.outOfSight = called.row != nil || info.outOfSight || info.table.Modelled && recv != nil
	}
	c.callees[fn] = called
	return called
}

func (c *catalog) calleeInC(name string) *callee {
	return &callee{symbol: summary.Named("C", name), row: stubs.Of("C").Rows[name], outOfSight: true}
}

// slotOf names a field of owner, or a package's variable if owner is nil.
func (c *catalog) slotOf(owner types.Type, variable *types.Var) summary.Symbol {
	key := slotKey{variable: variable}
	if owner != nil {
		key.owner = c.typeSymbol(owner)
	}
	slot, ok := c.slots[key]
	if !ok {
		if owner != nil {
			slot = summary.Symbol(string(key.owner) + "." + variable.Name())
		} else {
			slot = summary.Named(variable.Pkg().Path(), variable.Name())
		}
		c.slots[key] = slot
	}
	return slot
}

// typeSymbol names a type. Unnamed and local structs are told apart by their fields.
func (c *catalog) typeSymbol(t types.Type) summary.Symbol {
	named, isNamed := t.(*types.Named)
	if isNamed {
		t = named.Origin()
	}
	if symbol, ok := c.symbols[t]; ok {
		return symbol
	}
	name, pkg := "struct", c.pkg
	if isNamed && named.Obj().Pkg() != nil {
		name, pkg = named.Obj().Name(), named.Obj().Pkg()
	}
	if !isNamed || named.Obj().Parent() != nil && named.Obj().Parent() != pkg.Scope() {
		h := fnv.New32a()
		if fields, ok := coreOf(t).(*types.Struct); ok {
			for f := range fields.Fields() {
				if h.Write([]byte(f.Name() + " ")); !isNamed {
					pkg = f.Pkg()
				}
			}
		}
		name = fmt.Sprintf("%s@%x", name, h.Sum32())
	}
	c.symbols[t] = summary.Named(pkg.Path(), name)
	if pkg == c.pkg && !c.isComplete && c.byName[name] == nil && (c.hasSummarisedMethods(t) || c.hasKeys(innermost(t))) {
		c.describe(t, c.ownType(name))
	}
	return c.symbols[t]
}

func (c *catalog) ownType(name string) *summary.Type {
	if c.byName[name] == nil {
		c.byName[name] = &summary.Type{Name: name}
		c.described = append(c.described, c.byName[name])
	}
	return c.byName[name]
}

// hasSummarisedMethods reports whether a type may have methods whose code is in sight.
func (c *catalog) hasSummarisedMethods(t types.Type) bool {
	if named, ok := t.(*types.Named); ok {
		if info := c.info(named.Obj().Pkg()); info.outOfSight || info.table.Modelled || c.isAddress(t) || types.IsInterface(t) {
			return false
		} else if named.NumMethods() > 0 {
			return true
		}
	}
	fields, ok := t.Underlying().(*types.Struct)
	for i := 0; ok && i < fields.NumFields(); i++ {
		if fields.Field(i).Embedded() {
			return true
		}
	}
	return false
}

// hasKeys reports whether t is a struct in which a decoder can set something that is followed.
func (c *catalog) hasKeys(t types.Type) bool {
	if named, ok := t.(*types.Named); ok && (c.isOutOfSight(named.Obj().Pkg()) || c.isAddress(t)) {
		return false
	}
	fields, ok := t.Underlying().(*types.Struct)
	for i := 0; ok && i < fields.NumFields(); i++ {
		if c.isKey(fields.Field(i)) {
			return true
		}
	}
	return false
}

func (c *catalog) isDescribed(t types.Type) bool { return c.hasSummarisedMethods(t) || c.hasKeys(t) }

// isKey reports whether reflection can reach a text or a method through a field.
func (c *catalog) isKey(field *types.Var) bool {
	if !field.Exported() && !field.Embedded() {
		return false
	} else if class := c.classOf(field.Type()); class > summary.Number && class != summary.Callable {
		return true
	}
	return c.hasSummarisedMethods(innermost(field.Type())) || slices.ContainsFunc(strings.Split(c.methodsOf(field.Type()), ","), stubs.IsImplicit)
}

func (c *catalog) describePackage() {
	for _, name := range c.pkg.Scope().Names() {
		obj := c.pkg.Scope().Lookup(name)
		c.revealObject(obj)
		if named, ok := obj.Type().(*types.Named); ok && named.Obj() == obj {
			c.typeSymbol(named)
			for param := range named.TypeParams().TypeParams() {
				c.declarers[param] = name
			}
			for method := range named.Methods() {
				for param := range method.Signature().RecvTypeParams().TypeParams() {
					c.declarers[param] = name
				}
			}
		} else if fn, ok := obj.(*types.Func); ok {
			for param := range fn.Signature().TypeParams().TypeParams() {
				c.declarers[param] = name
			}
		}
	}
}

func (c *catalog) describe(t types.Type, described *summary.Type) {
	if named, ok := t.(*types.Named); ok {
		for method := range named.Methods() {
			if described.Methods = append(described.Methods, method.Name()); method.Exported() && isGetter(method.Signature()) {
				described.Getters = append(described.Getters, method.Name())
			}
		}
		slices.Sort(described.Methods)
		slices.Sort(described.Getters)
	}
	fields, ok := t.Underlying().(*types.Struct)
	if inner := innermost(t); !ok && inner != t && c.isDescribed(inner) {
		described.Fields = []summary.Field{{Type: c.typeSymbol(inner)}}
	}
	for i := 0; ok && i < fields.NumFields(); i++ {
		field := fields.Field(i)
		if inner := deref(field.Type()); field.Embedded() && types.IsInterface(inner) {
			described.Embedded = append(described.Embedded, summary.Field{Slot: c.slotOf(t, field), Key: c.methodsOf(inner)})
		} else if field.Embedded() && c.hasSummarisedMethods(inner) {
			described.Embedded = append(described.Embedded, summary.Field{Slot: c.slotOf(t, field), Type: c.typeSymbol(inner)})
		}
		tag := reflect.StructTag(fields.Tag(i))
		if key, hidden := keyOf(field, tag); c.isKey(field) {
			f := summary.Field{Slot: c.slotOf(t, field), Key: key, Hidden: hidden, Default: tag.Get("default") + tag.Get("envDefault") + tag.Get("env-default")}
			if inner := innermost(field.Type()); c.isDescribed(inner) {
				f.Type = c.typeSymbol(inner)
			}
			described.Fields = append(described.Fields, f)
		}
	}
}

// The struct tags that name a setting, and what each puts before the name.
var keyTags = [][2]string{
	{"env", "$"}, {"envconfig", "$"}, {"long", "-"}, {"flag", "-"},
	{"koanf", ""}, {"mapstructure", ""}, {"yaml", ""}, {"toml", ""}, {"json", ""}, {"hcl", ""}, {"ini", ""}, {"xml", ""},
}

// keyOf returns the name under which decoders set a field, and the formats that skip it.
func keyOf(field *types.Var, tag reflect.StructTag) (key, hidden string) {
	for i := 0; tag != "" && i < len(keyTags); i++ {
		if name, _, _ := strings.Cut(tag.Get(keyTags[i][0]), ","); name == "-" {
			hidden = strings.TrimSpace(hidden + " " + keyTags[i][0])
		} else if name != "" && keyTags[i][1] == "" && (name[0] == '$' || name[0] == '-') {
			return "." + name, "" // no variable or flag
		} else if name != "" {
			return keyTags[i][1] + name, ""
		}
	}
	if field.Embedded() {
		return "", hidden
	}
	return field.Name(), hidden
}

func (c *catalog) isVisible(t types.Type) bool {
	named, ok := deref(t).(*types.Named)
	return ok && c.visible[named.Obj()]
}

func (c *catalog) revealObject(obj types.Object) {
	if obj.Exported() {
		c.reveal(obj.Type())
	}
}

// reveal marks the own types that a holder of t can reach.
func (c *catalog) reveal(t types.Type) {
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
