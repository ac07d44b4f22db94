package lower

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// Unit is one type-checked package.
type Unit struct {
	Fset   *token.FileSet
	Files  []*ast.File // parsed with comments
	Pkg    *types.Package
	Info   *types.Info
	Module string
	// Reported says that findings in the package may be shown.
	Reported bool
	// Linked holds the values that -ldflags -X gives, by "import/path.name".
	Linked map[string]string
	// Import returns the summaries of a direct or indirect dependency, and nil
	// for the standard library, which a table models.
	Import func(path string) *summary.Package
}

// Result is a package's summaries, and what only its own report needs.
type Result struct {
	Draft      *summary.Draft
	Spans      []observed.Span // of each site, if the package is reported
	Imports    []observed.Import
	Directives []observed.Directive
}

// Package lowers one package.
func Package(unit Unit) Result {
	p := &packageLowerer{Unit: unit, source: readSource(unit.Fset, unit.Files), names: map[string]bool{}}
	p.Draft = &summary.Draft{Header: summary.Header{Path: unit.Pkg.Path(), Name: unit.Pkg.Name(), Module: unit.Module}, Sites: make([]summary.Site, 1)}
	p.Spans = make([]observed.Span, 1)
	p.catalog = newCatalog(unit.Pkg, unit.Import)
	if unit.Reported || !stubs.Of(unit.Pkg.Path()).Opaque {
		p.lowerFiles()
	}
	p.Draft.Types, p.Directives = p.described, p.source.directives
	return p.Result
}

type packageLowerer struct {
	Unit
	Result
	*catalog
	source *source

	names         map[string]bool // of the bodies so far
	wrappers      []wrapper       // still to be lowered
	constants     map[*types.Var]string
	tracksNumbers bool
}

// An initialiser is a body that runs when its package is imported.
type initialiser struct {
	symbol summary.Symbol
	at     ast.Node // the import, or nil for the package's own
}

func (p *packageLowerer) lowerFiles() {
	p.tracksNumbers = slices.ContainsFunc(p.Pkg.Imports(), func(imported *types.Package) bool {
		return imported.Path() == "C" || p.table(imported).Rows["Socket"] != nil
	})
	p.findConstants()
	p.describePackage()
	l := &lowerer{packageLowerer: p, locals: map[*types.Var]*local{}, routes: map[ref]ref{}, held: map[ref]bool{}, edited: map[*types.Var]bool{}, shared: map[sharedOp]summary.Ref{}}
	var initialisers []initialiser
	for _, file := range p.Files {
		for _, spec := range file.Imports {
			initialisers = append(initialisers, p.importOf(spec)...)
		}
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				initialisers = append(initialisers, l.funcDecl(decl)...)
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					if spec, ok := spec.(*ast.ValueSpec); ok && decl.Tok == token.VAR {
						initialisers = append(initialisers, l.varDecl(spec)...)
					}
				}
			}
		}
	}
	l.declaration(summary.Init, summary.Init, 0, noSignature, func() {
		for _, one := range initialisers {
			l.emitAt(one.at, summary.Op{Code: summary.Call, Sym: one.symbol})
		}
		l.instantiateTypes()
	})
	for i := 0; i < len(p.wrappers); i++ {
		l.wrap(p.wrappers[i])
	}
}

func (p *packageLowerer) importOf(spec *ast.ImportSpec) []initialiser {
	path, _ := strconv.Unquote(spec.Path.Value)
	if name := p.Info.PkgNameOf(spec); name != nil {
		path = name.Imported().Path()
	}
	span := p.source.span(spec.Pos(), spec.End())
	p.Imports = append(p.Imports, observed.Import{Span: span, Path: path, Directive: p.source.directiveAt(span.Start)})
	imported := p.Import(path)
	if imported == nil {
		return nil
	}
	p.Draft.CanSend = p.Draft.CanSend || imported.CanSend
	return []initialiser{{summary.Named(path, summary.Init), spec}}
}

var noSignature = types.NewSignatureType(nil, nil, nil, nil, nil, false)

func (l *lowerer) funcDecl(decl *ast.FuncDecl) []initialiser {
	obj, ok := l.Info.Defs[decl.Name].(*types.Func)
	if !ok || decl.Body == nil || cgoName(obj) != "" {
		return nil
	}
	symbol, sig := nameOf(obj), obj.Signature()
	var traits summary.Traits
	if obj.Exported() && l.Pkg.Name() != "main" && (decl.Recv == nil || l.isVisible(sig.Recv().Type())) {
		traits |= summary.Visible
	}
	if obj.Exported() && decl.Recv != nil && isGetter(sig) {
		traits |= summary.Getter
	}
	name := l.uniqueName(symbol)
	l.unsearched = decl.Body
	if l.declaration(name, symbol, traits, sig, func() { l.body(decl.Body) }) && symbol == summary.Init {
		return []initialiser{{symbol: summary.Named(l.Pkg.Path(), name)}}
	}
	return nil
}

// varDecl lowers a variable's initial value. One that calls nothing matters
// only to those who use the variable, who find it by its name.
func (l *lowerer) varDecl(spec *ast.ValueSpec) []initialiser {
	name := l.uniqueName(spec.Names[0].Name)
	if !l.declaration(name, summary.Init, 0, noSignature, func() { l.valueSpec(spec) }) {
		return nil
	}
	acts := func(op summary.Op) bool {
		return op.Scope == 0 && op.Code.HasEffect() && op.Code != summary.Write && (op.Code != summary.Store || op.Has(summary.Keyed))
	}
	if len(spec.Names) == 1 && !slices.ContainsFunc(l.Draft.Bodies[len(l.Draft.Bodies)-1].Ops, acts) {
		return nil
	}
	return []initialiser{{symbol: summary.Named(l.Pkg.Path(), name)}}
}

func (p *packageLowerer) uniqueName(name string) string {
	if p.names[name] || name == summary.Init {
		name += "$" + strconv.Itoa(len(p.names))
	}
	p.names[name] = true
	return name
}

// instantiateTypes gives generic types their arguments (L7). Functions get
// theirs where they are named.
func (l *lowerer) instantiateTypes() {
	var uses []*ast.Ident
	for ident := range l.Info.Instances {
		if _, isType := l.Info.Uses[ident].(*types.TypeName); isType && l.source.holds(ident.Pos()) {
			uses = append(uses, ident)
		}
	}
	slices.SortFunc(uses, func(x, y *ast.Ident) int {
		a, b := l.source.position(x.Pos()), l.source.position(y.Pos())
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(x.Pos(), y.Pos()))
	})
	seen := map[types.Type]bool{}
	for _, ident := range uses {
		if named, ok := types.Unalias(l.Info.Instances[ident].Type).(*types.Named); ok && !seen[named] {
			seen[named] = true
			l.instantiate(ident, named.Obj(), named.TypeArgs())
		}
	}
}

// nameOf returns "Func" or "Type.Method".
func nameOf(fn *types.Func) string {
	if recv := fn.Signature().Recv(); recv != nil {
		if named, ok := deref(recv.Type()).(*types.Named); ok {
			return named.Obj().Name() + "." + fn.Name()
		}
		return "interface." + fn.Name()
	}
	return fn.Name()
}

// cgoName returns the function of C that fn stands for, if any.
func cgoName(fn *types.Func) string {
	for _, prefix := range []string{"_Cfunc_", "_C2func_"} {
		if name, ok := strings.CutPrefix(fn.Name(), prefix); ok {
			return name
		}
	}
	return ""
}
