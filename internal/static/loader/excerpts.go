package loader

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"go/types"
	"hash/crc32"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// This file checks the functions whose bodies were cut from a dependency.

// isCut reports whether a package's functions are checked only once they are
// reached. Those that someone may be editing are all checked at once.
func (n *node) isCut() bool {
	return n.module.isPublished() && !n.isOwn && n.needsBodies() && !n.usesCgo() && len(n.linked) == 0
}

// hasExcerpts is isCut for a node that is resolved. It spares a rerun the engine's tables.
func (n *node) hasExcerpts() bool { return len(n.entry.headers) > 0 }

// noteExcerpts pairs a file's functions with where they were.
func (c *checked) noteExcerpts(file *ast.File, imports importer, excerpts []summary.Excerpt) {
	index := len(c.headers)
	if c.headers = append(c.headers, nil); len(excerpts) > 0 {
		c.headers[index] = headerOf(file, imports)
	}
	lines := c.fset.File(file.FileStart)
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && len(excerpts) > 0 && fn.Pos() == lines.LineStart(int(excerpts[0].Line)) {
			excerpts[0].File = int32(index)
			c.excerpts[fn], excerpts = excerpts[0], excerpts[1:]
		}
	}
	if len(excerpts) > 0 {
		panic(fmt.Sprintf("no function starts at %s:%d", lines.Name(), excerpts[0].Line))
	}
}

// headerOf returns what a file's functions need of it: its constraint, and
// after a semicolon its imports, each named and on a line of its own.
func headerOf(file *ast.File, imports importer) (header []byte) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if comment.Pos() < file.Package && constraint.IsGoBuild(comment.Text) {
				header = append(append(header, comment.Text...), '\n')
			}
		}
	}
	header = append(append(append(header, "package "...), file.Name.Name...), ';')
	for _, spec := range file.Imports {
		header = append(header, imports.nameOf(spec)...)
		header = append(append(append(header, ' '), spec.Path.Value...), '\n')
	}
	return header
}

// headerFor leaves out the imports that some functions cannot be using.
func headerFor(functions, header []byte) []byte {
	clause, imports, _ := bytes.Cut(header, []byte(";"))
	header = append(append(make([]byte, 0, len(header)+16), clause...), ";import("...)
	var qualifiers wordFilter
	qualifiers.addQualifiers(functions)
	for spec := range bytes.Lines(imports) {
		if name, _, _ := bytes.Cut(spec, []byte(" ")); qualifiers.mayUse(name) {
			header = append(header, spec...)
		}
	}
	return append(header, ')')
}

// mustCheckExcerpts adds functions to c, and returns them. Those of one file stand
// together. Its callers are called by the engine, which has no errors.
func (r *run) mustCheckExcerpts(n *node, c *checked, excerpts []summary.Excerpt) (decls []*ast.FuncDecl) {
	var files []*ast.File
	for len(excerpts) > 0 {
		count := 1
		for count < len(excerpts) && excerpts[count].File == excerpts[0].File {
			count++
		}
		file, err := r.parseExcerpts(n, c, excerpts[:count])
		if err != nil {
			panic(failure{err})
		}
		for _, decl := range file.Decls[1:] {
			decls = append(decls, decl.(*ast.FuncDecl))
		}
		files, excerpts = append(files, file), excerpts[count:]
	}
	if c.files = append(c.files, files...); c.info == nil {
		c.info, c.release = borrowInfo(c.fset, files)
	}
	// The package declares them already, and a blank function declares nothing.
	for _, decl := range decls {
		defer func(name string) { decl.Name.Name = name }(decl.Name.Name)
		decl.Name.Name = "_"
	}
	defer n.lockTypes()()
	scope, known := c.pkg.Scope(), c.pkg.Scope().NumChildren()
	if err := r.check(n, *c, files); err != nil {
		panic(failure{err})
	}
	c.pkg.SetImports(nil) // which other checks would follow, past the packages that they have locked
	for i := known; i < scope.NumChildren(); i++ {
		*scope.Child(i) = types.Scope{} // or the package would keep every local variable
	}
	return decls
}

// lockTypes waits until go/types may write to a package, and read those that it imports.
func (n *node) lockTypes() (unlock func()) {
	imports := slices.SortedFunc(slices.Values(n.imports), func(x, y *node) int { return x.index - y.index })
	for _, imported := range imports {
		imported.typesLock.RLock()
	}
	n.typesLock.Lock()
	return func() {
		n.typesLock.Unlock()
		for _, imported := range imports {
			imported.typesLock.RUnlock()
		}
	}
}

// parseExcerpts makes one file of some functions of another.
func (r *run) parseExcerpts(n *node, c *checked, excerpts []summary.Excerpt) (*ast.File, error) {
	name := n.absolute(n.GoFiles[excerpts[0].File:][:1])[0]
	file, err := r.openFile(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	src := newSources(nil)
	defer src.release()
	text := &src.buffer
	text.Reset()
	for _, excerpt := range excerpts {
		fmt.Fprintf(text, "\n//line :%d:1\n", excerpt.Line)
		text.Grow(int(excerpt.Size))
		function := text.AvailableBuffer()[:excerpt.Size]
		if _, err := file.ReadAt(function, int64(excerpt.Offset)); err != nil || crc32.Checksum(function, castagnoli) != excerpt.Sum {
			return nil, errors.Join(errChanged(n), err)
		}
		text.Write(function)
	}
	functions, start := slim(text.Bytes()), text.Len()
	text.Write(headerFor(functions, c.headers[excerpts[0].File]))
	text.Write(functions)
	return r.parseFile(c.fset, name, text.Bytes()[start:], parser.ParseComments)
}

func errChanged(n *node) error {
	return errors.New("a file of " + n.path + " changed during the check; run it again")
}

// reopen returns a package's types, to which excerpts can be added.
func (n *node) reopen() checked {
	return checked{fset: token.NewFileSet(), pkg: n.mustHaveTypes(), headers: n.entry.headers}
}

func (n *node) mustHaveTypes() *types.Package {
	pkg, err := n.types()
	if err != nil {
		panic(failure{internalError(n, err)})
	}
	return pkg
}
