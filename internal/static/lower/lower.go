package lower

import (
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
	// Reported says that the package's findings are shown. Its facts then list
	// them, so that its importers do not show them again.
	Reported bool
	// Linked holds the values that -ldflags -X gives, by "import/path.name".
	Linked map[string]string
	// Import returns the summaries of a direct or indirect dependency, and nil
	// for the standard library, which a table models.
	Import func(path string) *summary.Package
	// Excerpts says where functions can be found again. Their bodies may be cut from Files.
	Excerpts map[*ast.FuncDecl]summary.Excerpt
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
	l := newLowerer(unit, unit.Pkg.Imports())
	defer l.buffers.release()
	if unit.Reported || !stubs.Of(unit.Pkg.Path()).Opaque {
		l.Draft.CanSend = !unit.Reported // its excerpts may
		l.lowerFiles()
	}
	l.Draft.Types, l.Directives = l.described, l.source.directives
	return l.Result
}

func newLowerer(unit Unit, imports []*types.Package) *lowerer {
	p := &packageLowerer{Unit: unit, importedTypes: imports, source: readSource(unit.Fset, unit.Files), names: map[string]bool{}, catalog: newCatalog(unit.Pkg, unit.Import)}
	p.Draft = &summary.Draft{Header: summary.Header{Path: unit.Pkg.Path(), Name: unit.Pkg.Name(), Module: unit.Module}, Sites: make([]summary.Site, 1)}
	p.Spans = make([]observed.Span, 1)
	p.tracksNumbers = slices.ContainsFunc(imports, func(imported *types.Package) bool {
		return imported.Path() == "C" || imported.Scope().Lookup("Socket") != nil && p.table(imported).Rows["Socket"] != nil
	})
	return &lowerer{packageLowerer: p, buffers: spareBuffers.Get().(*buffers), locals: map[*types.Var]*local{}, routes: map[ref]ref{}, held: map[ref]bool{}, edited: map[*types.Var]bool{}, shared: map[sharedOp]summary.Ref{}}
}

type packageLowerer struct {
	Unit
	Result
	*catalog
	source        *source
	importedTypes []*types.Package

	names         map[string]bool                 // of the bodies so far
	number        int32                           // of the declaration at hand
	wrappers      []wrapper                       // that it needs
	instances     map[*ast.BlockStmt][]*ast.Ident // of generic types, by the function's body that names them, or nil
	constants     map[*types.Var]string
	tracksNumbers bool
}

// An initialiser is a body that runs when its package is imported.
type initialiser struct {
	symbol summary.Symbol
	at     ast.Node // the import, or nil for the package's own
}

func (l *lowerer) lowerFiles() {
	l.findInstances()
	l.findConstants()
	l.describePackage()
	l.describeUnnamed()
	var initialisers []initialiser
	for _, file := range l.Files {
		for _, spec := range file.Imports {
			initialisers = append(initialisers, l.importOf(spec)...)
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
	l.number++
	l.declaration(summary.Init, summary.Init, 0, noSignature, func() {
		for _, one := range initialisers {
			l.emitAt(one.at, summary.Op{Code: summary.Call, Sym: one.symbol})
		}
		l.instantiateTypes(nil)
	})
	l.wrapAll()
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
	excerpt, isExcerpt := l.Excerpts[decl]
	if !ok || decl.Body == nil && !isExcerpt || cgoName(obj) != "" {
		return nil
	}
	symbol := nameOf(obj)
	name := l.uniqueName(symbol)
	var traits summary.Traits
	if obj.Exported() && l.Pkg.Name() != "main" && (decl.Recv == nil || l.isVisible(obj.Signature().Recv().Type())) {
		traits |= summary.Visible
	}
	if obj.Exported() && decl.Recv != nil && isGetter(obj.Signature()) {
		traits |= summary.Getter
	}
	if isExcerpt {
		excerpt.Name, excerpt.Number, excerpt.Traits = name, l.number, traits
		l.Draft.Excerpts = append(l.Draft.Excerpts, excerpt)
	}
	switch isKept := decl.Body != nil && l.funcBody(decl, name, symbol, traits); {
	case isKept && symbol == summary.Init:
		return []initialiser{{symbol: summary.Named(l.Pkg.Path(), name)}}
	case !isKept && l.Reported:
		l.number-- // so that adding it changes no summary
	}
	return nil
}

// funcBody reports whether anything is left of the function.
func (l *lowerer) funcBody(decl *ast.FuncDecl, name, symbol string, traits summary.Traits) bool {
	l.unsearched = decl.Body
	defer l.wrapAll()
	return l.declaration(name, symbol, traits, l.Info.Defs[decl.Name].(*types.Func).Signature(), func() {
		l.body(decl.Body)
		l.instantiateTypes(decl.Body)
	})
}

// varDecl lowers a variable's initial value. One that calls nothing matters
// only to those who use the variable, who find it by its name.
func (l *lowerer) varDecl(spec *ast.ValueSpec) []initialiser {
	name := l.uniqueName(spec.Names[0].Name)
	defer l.wrapAll()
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
	p.names[name], p.number = true, p.number+1
	return name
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
