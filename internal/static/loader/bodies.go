package loader

import (
	"go/ast"
	"go/types"
	"slices"
)

// To order a package's initialisation, go/types joins the callers of each
// function to its callees. That is cubic among this many that call each other.
const manyFunctions = 400

// detachBodies returns files in which the bodies belong to blank functions, which
// nothing calls. Once those are checked, reattach makes info true of the originals.
func detachBodies(files []*ast.File) (detached []*ast.File, reattach func(info *types.Info)) {
	count := 0
	for _, file := range files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
				count++
			}
		}
	}
	if count < manyFunctions {
		return files, func(*types.Info) {}
	}
	blanks := map[*ast.Ident]*ast.Ident{} // by the name of the original
	for _, file := range files {
		file := new(*file)
		file.Decls = slices.Clone(file.Decls)
		for i, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && canDetach(fn) {
				head, blank := *fn, *fn
				head.Body, blank.Name = nil, &ast.Ident{NamePos: fn.Name.NamePos, Name: "_"}
				file.Decls[i], blanks[fn.Name] = &head, blank.Name
				file.Decls = append(file.Decls, &blank)
			}
		}
		detached = append(detached, file)
	}
	return detached, func(info *types.Info) {
		originals := map[types.Object]types.Object{}
		for name, blank := range blanks {
			from, to := variablesOf(info.Defs[blank]), variablesOf(info.Defs[name])
			for i := range min(len(from), len(to)) {
				originals[from[i]] = to[i]
			}
			delete(info.Defs, blank)
		}
		for _, objects := range []map[*ast.Ident]types.Object{info.Defs, info.Uses} {
			for ident, obj := range objects {
				if v, ok := obj.(*types.Var); ok && v.Kind() != types.LocalVar && v.Kind() != types.FieldVar && originals[v] != nil {
					objects[ident] = originals[v]
				}
			}
		}
	}
}

// canDetach leaves out the functions that must have a body, and generic ones,
// whose type parameters would not be the same the second time.
func canDetach(fn *ast.FuncDecl) bool {
	can := fn.Body != nil && fn.Type.TypeParams == nil && fn.Name.Name != "init" && fn.Name.Name != "main"
	if fn.Recv != nil {
		ast.Inspect(fn.Recv, func(n ast.Node) bool {
			switch n.(type) {
			case *ast.IndexExpr, *ast.IndexListExpr:
				can = false
			}
			return can
		})
	}
	return can
}

func variablesOf(obj types.Object) []*types.Var {
	fn, ok := obj.(*types.Func)
	if !ok {
		return nil
	}
	sig := fn.Signature()
	variables := slices.AppendSeq(slices.Collect(sig.Params().Variables()), sig.Results().Variables())
	if sig.Recv() != nil {
		variables = append(variables, sig.Recv())
	}
	return variables
}
