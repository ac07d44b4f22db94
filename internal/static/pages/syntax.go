package pages

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
	"strings"
)

// parse returns a package's files with blank functions. No string is named by a
// function, and go/types takes cubic time to order those that call each other.
func parse(fset *token.FileSet, sources []source) (files []*ast.File) {
	for _, src := range sources {
		if file, _ := parser.ParseFile(fset, src.path, src.content, parser.SkipObjectResolution); file != nil {
			files = append(files, file)
			for _, decl := range file.Decls {
				if fn, ok := decl.(*ast.FuncDecl); ok {
					fn.Name.Name = "_"
				}
			}
		}
	}
	return files
}

// withTags returns copies of files, less the functions in which no string can hold a tag.
func withTags(files []*ast.File) (kept []*ast.File) {
	finder := tagFinder{values: map[string]ast.Expr{}, found: map[string]bool{}}
	for _, file := range files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.GenDecl); ok {
				finder.declare(decl)
			}
		}
	}
	for _, file := range files {
		copied := *file
		copied.Decls = nil
		for _, decl := range file.Decls {
			if _, isFunction := decl.(*ast.FuncDecl); !isFunction || finder.findsIn(decl) {
				copied.Decls = append(copied.Decls, decl)
			}
		}
		kept = append(kept, &copied)
	}
	return kept
}

// A tagFinder looks for a "<" in strings. It takes any name for the package's own.
type tagFinder struct {
	values map[string]ast.Expr // that have not been searched
	found  map[string]bool
}

func (f tagFinder) declare(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		if spec, ok := spec.(*ast.ValueSpec); ok && len(spec.Values) == len(spec.Names) {
			for i, name := range spec.Names {
				if name.Name != "_" {
					f.values[name.Name] = spec.Values[i]
				}
			}
		}
	}
}

func (f tagFinder) findsIn(code ast.Node) bool {
	for n := range ast.Preorder(code) {
		switch n := n.(type) {
		case *ast.BasicLit:
			if text, _ := strconv.Unquote(n.Value); n.Kind == token.STRING && strings.Contains(text, "<") {
				return true
			}
		case *ast.Ident:
			if value := f.values[n.Name]; value != nil {
				delete(f.values, n.Name)
				f.found[n.Name] = true // meanwhile, since a field's name may seem to lead back here
				f.found[n.Name] = f.findsIn(value)
			}
			if f.found[n.Name] {
				return true
			}
		}
	}
	return false
}
