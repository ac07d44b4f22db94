package pages

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// mayHoldHTML spares the packages with no start tag that could load anything.
func mayHoldHTML(src source) bool {
	for rest := src.content; ; {
		_, after, ok := bytes.Cut(rest, []byte("<"))
		if !ok {
			return bytes.Contains(src.content, []byte("url(")) && bytes.Contains(src.content, []byte("style="))
		}
		rest = after
		if end := bytes.IndexAny(after[:min(len(after), 8)], " \t\r\n>\\"); end > 0 {
			// With no attributes, as in a usage text's <source>, only these load.
			name, bare := strings.ToLower(string(after[:end])), after[end] == '>'
			if name == "script" || name == "style" || !bare && (fetched[name] != nil || name == "link") {
				return true
			}
		}
	}
}

// constants joins the string expressions of one package.
type constants struct {
	fset   *token.FileSet
	info   *types.Info
	values map[types.Object]ast.Expr // of constants, and the first of package variables
	named  Result                    // the strings that are the address of a script or a style
}

// wantsAddresses reports whether rule 4 applies.
func (r *Result) wantsAddresses() bool {
	return slices.Contains(r.blanks, Script) || slices.Contains(r.blanks, Style)
}

// loadsInStrings is given the kinds of address that the embedded files leave blank.
func loadsInStrings(sources []source, blanks []Kind) []Load {
	r, fset := Result{blanks: slices.Clone(blanks)}, token.NewFileSet()
	files := parse(fset, sources)
	if !r.wantsAddresses() {
		r.scanConstants(fset, withTags(files))
	}
	if r.wantsAddresses() {
		r.Loads = nil
		r.scanConstants(fset, files)
	}
	return r.Loads
}

func (r *Result) scanConstants(fset *token.FileSet, syntax []*ast.File) {
	c := newConstants(fset, syntax)
	for _, file := range syntax {
		ast.Inspect(file, func(n ast.Node) bool { return c.scan(r, n) })
	}
	for _, load := range c.named.Loads {
		if slices.Contains(r.blanks, load.Kind) {
			r.Loads = append(r.Loads, load)
		}
	}
}

func newConstants(fset *token.FileSet, syntax []*ast.File) *constants {
	c := &constants{
		fset:   fset,
		info:   &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}},
		values: map[types.Object]ast.Expr{},
	}
	// Only the package's own names are wanted, so its imports may fail.
	pkg, _ := (&types.Config{Error: func(error) {}}).Check("", c.fset, syntax, c.info)
	for _, file := range syntax {
		for n := range ast.Preorder(file) {
			spec, ok := n.(*ast.ValueSpec)
			if !ok || len(spec.Values) != len(spec.Names) {
				continue
			}
			for i, name := range spec.Names {
				object := c.info.Defs[name]
				if _, isConstant := object.(*types.Const); isConstant || object != nil && object.Parent() == pkg.Scope() {
					c.values[object] = spec.Values[i]
				}
			}
		}
	}
	return c
}

// scan reads n if it is a string or a sum, and reports whether to look inside it.
func (c *constants) scan(r *Result, n ast.Node) bool {
	switch n := n.(type) {
	case *ast.BasicLit:
	case *ast.BinaryExpr:
		if n.Op != token.ADD {
			return true
		}
	default:
		return true
	}
	j := joined{constants: c, budget: maxNames}
	j.add(n.(ast.Expr), true)
	if text := j.text.String(); strings.Contains(text, "<") {
		r.add(htmlReferences(text), j.place)
	} else if kind := kindByName(text); kind != "" {
		c.named.add([]reference{{kind: kind, address: text}}, j.place)
	}
	for _, operand := range j.others {
		ast.Inspect(operand, func(n ast.Node) bool { return c.scan(r, n) })
	}
	return false
}

// maxNames bounds the names followed for one sum: each can double its length.
const maxNames = 256

// A joined is the text of a sum of strings, with [unknown] for each other operand.
type joined struct {
	*constants
	text   strings.Builder
	pieces []piece
	others []ast.Expr // the other operands, where the sum itself has them
	budget int
}

// A piece is one string literal in a joined text.
type piece struct {
	offset int
	file   string
	lines  lineCounter // of no text, unless the literal is raw
}

func (j *joined) add(e ast.Expr, inPlace bool) {
	switch e := ast.Unparen(e).(type) {
	case *ast.BasicLit:
		if value, err := strconv.Unquote(e.Value); err == nil && e.Kind == token.STRING {
			start := j.fset.PositionFor(e.Pos(), false)
			p := piece{j.text.Len(), start.Filename, lineCounter{line: start.Line}}
			if e.Value[0] == '`' {
				p.lines.text = value
			}
			j.pieces = append(j.pieces, p)
			j.text.WriteString(value)
		} else {
			j.text.WriteString(unknown)
		}
		return
	case *ast.BinaryExpr:
		if e.Op == token.ADD {
			j.add(e.X, inPlace)
			j.add(e.Y, inPlace)
			return
		}
	case *ast.Ident:
		if value := j.values[j.info.Uses[e]]; value != nil && j.budget > 0 && j.text.Len() < MaxFileSize {
			j.budget--
			j.add(value, false)
			return
		}
	}
	j.text.WriteString(unknown)
	if inPlace {
		j.others = append(j.others, e)
	}
}

func (j *joined) place(offset int) (file string, line int) {
	for len(j.pieces) > 1 && j.pieces[1].offset <= offset {
		j.pieces = j.pieces[1:]
	}
	p := &j.pieces[0]
	return p.file, p.lines.at(max(0, offset-p.offset))
}
