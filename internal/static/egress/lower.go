package egress

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// A lowerer turns one declaration, with its closures, into nodes and sites.
type lowerer struct {
	*Analysis
	fn     *function
	env    env
	flow   controlFlow
	locals map[*types.Var]*local
	order  []*local

	lookups map[*node]*site // by the address that each returns

	// Integers matter only as socket families, so most packages skip them.
	tracksNumbers bool
}

var noSignature = types.NewSignatureType(nil, nil, nil, nil, nil, false)

func (a *Analysis) lowerPackage() {
	a.readComments()
	if a.hasImporters() {
		for _, name := range a.Pkg.Scope().Names() {
			a.revealObject(a.Pkg.Scope().Lookup(name))
		}
	}
	l := &lowerer{Analysis: a, locals: map[*types.Var]*local{}, lookups: map[*node]*site{}}
	l.tracksNumbers = slices.ContainsFunc(a.Pkg.Imports(), func(p *types.Package) bool {
		return p.Path() == "C" || a.table(p).Rows["Socket"] != nil
	})

	// Everything is declared before any body is lowered.
	start := a.declare(initName, initName, noSignature)
	var bodies []func()
	for _, file := range a.files {
		for _, spec := range file.Imports {
			a.imports = append(a.imports, importSite{&site{in: start, pos: spec.Pos(), end: spec.End()}, a.importPath(spec)})
		}
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				if fn := a.declareFunc(decl, start); fn != nil {
					bodies = append(bodies, func() { l.declaration(fn, func() { l.body(decl.Body) }) })
				}
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					if spec, ok := spec.(*ast.ValueSpec); ok && decl.Tok == token.VAR && len(spec.Values) > 0 {
						fn := a.declareInitialiser(spec.Names[0].Name, start)
						bodies = append(bodies, func() { l.declaration(fn, func() { l.valueSpec(spec) }) })
					}
				}
			}
		}
	}
	for _, lower := range bodies {
		lower()
	}
	a.findEntries()
}

func (a *Analysis) importPath(spec *ast.ImportSpec) string {
	if name := a.Info.PkgNameOf(spec); name != nil {
		return name.Imported().Path()
	}
	path, _ := strconv.Unquote(spec.Path.Value)
	return path
}

func (a *Analysis) declareFunc(decl *ast.FuncDecl, start *function) *function {
	obj, ok := a.Info.Defs[decl.Name].(*types.Func)
	if !ok || decl.Body == nil || strings.HasPrefix(obj.Name(), "_Cfunc_") || strings.HasPrefix(obj.Name(), "_C2func_") {
		return nil
	}
	symbol := symbolOf(obj)
	if symbol == initName {
		return a.declareInitialiser(initName, start)
	}
	fn := a.declare(a.uniqueName(symbol), symbol, obj.Signature())
	fn.shape = shapeOf(obj.Name(), obj.Signature())
	fn.exported = obj.Exported() && a.hasImporters() && (decl.Recv == nil || a.isVisibleMethod(obj.Signature()))
	return fn
}

// declareInitialiser declares an init function or a variable's initial value.
// What these only keep for later is no send of the import.
func (a *Analysis) declareInitialiser(name string, start *function) *function {
	fn := a.declare(a.uniqueName(name), initName, noSignature)
	fn.exported = token.IsExported(name) && a.hasImporters()
	start.sites = append(start.sites, &site{in: start, callee: a.calleeNamed(fn.key), only: sureSends})
	return fn
}

func (a *Analysis) uniqueName(name string) string {
	if c := a.callees[keyOf(a.Pkg, name)]; c != nil && c.own != nil {
		return name + "$$" + strconv.Itoa(len(a.functions))
	}
	return name
}

func (l *lowerer) declaration(fn *function, lower func()) {
	clear(l.locals)
	l.fn, l.env, l.flow, l.order = fn, env{}, controlFlow{}, l.order[:0]
	lower()
	for _, v := range l.order {
		v.linkFunctions()
	}
}

func (l *lowerer) body(body *ast.BlockStmt) {
	sig := l.fn.signature
	l.declareParam(sig.Recv(), 0)
	for i := range sig.Params().Len() {
		l.declareParam(sig.Params().At(i), i+1)
	}
	for result := range sig.Results().Variables() {
		if result.Name() != "" {
			l.rebind(l.declareLocal(result), zeroNode)
		}
	}
	l.statements(body.List)
}

func (l *lowerer) declareParam(param *types.Var, index int) {
	if v := l.declareLocal(param); v != nil {
		v.param = index
		depth := l.fn.depth
		l.rebind(v, computed(func(*node) value { return paramValue(depth, index) }))
	}
}

func (l *lowerer) closure(lit *ast.FuncLit) *function {
	sig, ok := l.Info.TypeOf(lit).(*types.Signature)
	if !ok {
		sig = noSignature
	}
	parent, outerEnv, outerFlow := l.fn, l.env, l.flow
	_, name := splitKey(parent.key)
	fn := l.declare(name+"$"+strconv.Itoa(len(parent.closures)+1), parent.symbol, sig)
	fn.parent, fn.depth, fn.shape = parent, parent.depth+1, shapeOf("", sig)
	parent.closures = append(parent.closures, fn)

	l.env, l.flow = l.capture(), controlFlow{}
	l.fn = fn
	l.body(lit.Body)
	l.fn, l.env, l.flow = parent, outerEnv, outerFlow
	return fn
}

func (l *lowerer) newSite(at ast.Node) *site {
	s := &site{in: l.fn, pos: at.Pos(), end: at.End()}
	// In a chain of calls over several lines, the last one sends.
	if call, ok := at.(*ast.CallExpr); ok {
		if sel, ok := call.Fun.(*ast.SelectorExpr); ok && !isIdent(sel.X) {
			if file := l.fset.File(s.pos); file != nil && file.Line(s.pos) != file.Line(sel.Sel.Pos()) {
				s.pos = sel.Sel.Pos()
			}
		}
	}
	return s
}

func (l *lowerer) addSite(s *site) { l.fn.sites = append(l.fn.sites, s) }

// handOver notes that code out of sight keeps n, a value of type t.
func (l *lowerer) handOver(at ast.Node, n *node, t types.Type) {
	if n != nil && !n.final && l.classOf(t) == code {
		s := l.newSite(at)
		s.on, s.methods, s.maybe = n, l.methodsOf(t), true
		l.addSite(s)
	}
}

// obtain notes that n, of type t, comes from another module.
func (l *lowerer) obtain(at ast.Node, n *node, t types.Type) {
	if n != nil && l.classOf(t) == code {
		s := l.newSite(at)
		s.on, s.methods, s.maybe = n, l.methodsOf(t), true
		l.fn.obtained = append(l.fn.obtained, s)
	}
}

func isIdent(e ast.Expr) bool {
	_, ok := e.(*ast.Ident)
	return ok
}
