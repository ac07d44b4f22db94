package lower

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// handOver notes that pkg, which is out of sight, is given r as a t.
func (l *lowerer) handOver(at ast.Node, r ref, t types.Type, pkg *types.Package) {
	switch class := l.classOf(t); {
	case class >= summary.Callable:
		l.hand(at, r, l.methodsCalledOn(t), none)
	case !l.table(pkg).Modelled || class < summary.Mutable:
	default:
		// A modelled library may use all that another package's value can do.
		if named, ok := deref(t).(*types.Named); ok && named.Obj().Pkg() != pkg && !l.table(named.Obj().Pkg()).Modelled {
			if class == summary.Object {
				r = l.box(at, r, t, anyType)
			}
			l.emitAt(at, summary.Op{Code: summary.Hand, Sym: summary.Symbol(l.exportedMethods(named)), Args: []ref{r}})
		}
	}
}

func (l *lowerer) handAsData(at ast.Node, r ref, isDecoded bool) {
	op := summary.Op{Code: summary.Hand, Flags: summary.Opaque, Sym: stubs.Printing, Args: []ref{r}}
	if isDecoded {
		op.Sym = stubs.Implicit
	}
	if l.classAt(r) >= summary.Callable {
		l.emitAt(at, op)
	}
}

// methodsCalledOn lists the methods that code out of sight may call on a t, and
// on the interfaces that those return.
func (c *catalog) methodsCalledOn(t types.Type) string {
	if c.methodsOf(t) == "" {
		return stubs.Implicit
	}
	first := innermost(t).Underlying().(*types.Interface)
	if c.called[first] == "" {
		names := strings.Split(stubs.Implicit+","+stubs.Optional, ",")
		for all, i := []*types.Interface{first}, 0; i < min(len(all), maxReturnedInterfaces); i++ {
			for method := range all[i].Methods() {
				names = append(names, method.Name())
				for result := range method.Signature().Results().Variables() {
					if next, ok := result.Type().Underlying().(*types.Interface); ok && !slices.Contains(all, next) {
						all = append(all, next)
					}
				}
			}
		}
		slices.Sort(names)
		c.called[first] = strings.Join(slices.Compact(names), ",")
	}
	return c.called[first]
}

const maxReturnedInterfaces = 8

// isError reports whether a value in any interface can become an error, as fmt's %w makes it.
func isError(t types.Type) bool {
	_, isNamed := deref(t).(*types.Named)
	return isNamed && !types.IsInterface(t) && types.Implements(t, errorType)
}

var errorType = types.Universe.Lookup("error").Type().Underlying().(*types.Interface)

// isGetter reports whether a template can make use of a method: it takes plain
// values, and returns one thing and perhaps an error.
func isGetter(sig *types.Signature) bool {
	results := sig.Results()
	for param := range sig.Params().Variables() {
		if !is[*types.Basic](param.Type()) {
			return false
		}
	}
	return results.Len() > 0 && !isNamed(results.At(0).Type(), "", "error") && (results.Len() == 1 || results.Len() == 2 && isNamed(results.At(1).Type(), "", "error"))
}

// noteType remembers what a reflect.Type was made from (L6).
func (l *lowerer) noteType(at ast.Node, args []ref) {
	call, _ := at.(*ast.CallExpr)
	if len(args) > 1 {
		l.reflected = l.union(l.reflected, args[1])
	} else if call != nil {
		if index, ok := call.Fun.(*ast.IndexExpr); ok && !types.IsInterface(l.Info.TypeOf(index.Index)) {
			l.reflected = l.union(l.reflected, l.box(at, none, l.Info.TypeOf(index.Index), anyType))
		}
	}
}

func (l *lowerer) hand(at ast.Node, r ref, methods string, with ref) {
	if l.classAt(r) >= summary.Callable {
		l.emitAt(at, summary.Op{Code: summary.Hand, Sym: summary.Symbol(methods), Args: []ref{r, with}})
	}
}

// lendsWriter reports whether whoever gets a text's builder as a to may write to it.
func (l *lowerer) lendsWriter(from, to types.Type) bool {
	if to == nil || !isPointer(from) || !l.isAddress(from) || !strings.Contains(l.methodsOf(to), "Write") {
		return false
	}
	obj := deref(from).(*types.Named).Obj()
	return l.table(obj.Pkg()).Rows[obj.Name()+".Write"] != nil
}

func (l *lowerer) lendAsWriter(o operand) {
	l.store(o.place, o.syntax, l.apply("concat", summary.Mutable, o.value, l.unknown()), grow)
}
