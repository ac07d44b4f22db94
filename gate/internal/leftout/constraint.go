package leftout

import (
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/code"
	"honnef.co/go/tools/knowledge"
)

// constraintOf returns what must hold for a file to be built, or nil if it
// always is.
func constraintOf(name string) constraint.Expr {
	fset := token.NewFileSet()
	// A file for another Go version may not parse; its header still counts.
	file, _ := parser.ParseFile(fset, name, nil, parser.ImportsOnly|parser.ParseComments|parser.SkipObjectResolution)
	if file == nil || !file.Package.IsValid() {
		return nil
	}
	expr, _ := code.BuildConstraints(&analysis.Pass{Fset: fset}, file)
	expr = and(expr, legacyConstraint(file))
	if slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` }) {
		expr = and(expr, &constraint.TagExpr{Tag: "cgo"})
	}
	return expr
}

// legacyConstraint reads "// +build" lines, which the go command still obeys in
// a file with no //go:build line.
func legacyConstraint(file *ast.File) (expr constraint.Expr) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if comment.Pos() > file.Package {
				return expr
			}
			if constraint.IsGoBuild(comment.Text) {
				return nil
			}
			if line, err := constraint.Parse(comment.Text); err == nil {
				expr = and(expr, line)
			}
		}
	}
	return expr
}

func and(x, y constraint.Expr) constraint.Expr {
	switch {
	case x == nil:
		return y
	case y == nil:
		return x
	}
	return &constraint.AndExpr{X: x, Y: y}
}

func isIgnored(expr constraint.Expr) bool {
	return !possible(expr, true, func(tag string) (bool, bool) { return false, tag == "ignore" })
}

// cause names the least that would have to change for a file to be built.
func cause(expr constraint.Expr, builds []Build) string {
	fits := func(tags func(Build, string) (set, known bool)) bool {
		return slices.ContainsFunc(builds, func(b Build) bool {
			return possible(expr, true, func(tag string) (bool, bool) { return tags(b, tag) })
		})
	}
	switch {
	case !fits(Build.platformTag):
		return "platform"
	case !fits(Build.platformOrCgoTag):
		return "cgo"
	}
	return "tag"
}

// possible reports whether expr can come out as want, when each tag that is not
// known may be either.
func possible(expr constraint.Expr, want bool, tags func(string) (set, known bool)) bool {
	var x, y constraint.Expr
	needsBoth := want
	switch expr := expr.(type) {
	case *constraint.TagExpr:
		set, known := tags(expr.Tag)
		return !known || set == want
	case *constraint.NotExpr:
		return possible(expr.X, !want, tags)
	case *constraint.AndExpr:
		x, y = expr.X, expr.Y
	case *constraint.OrExpr:
		x, y, needsBoth = expr.X, expr.Y, !want
	}
	if needsBoth {
		return possible(x, want, tags) && possible(y, want, tags)
	}
	return possible(x, want, tags) || possible(y, want, tags)
}

var (
	impliedOS = map[string]string{"android": "linux", "illumos": "solaris", "ios": "darwin"}
	notUnix   = []string{"js", "plan9", "wasip1", "windows"}
)

func (b Build) platformTag(tag string) (set, known bool) {
	if tag == "unix" {
		return !slices.Contains(notUnix, b.GOOS), true
	}
	_, isOS := knowledge.KnownGOOS[tag]
	_, isArch := knowledge.KnownGOARCH[tag]
	return tag == b.GOOS || tag == b.GOARCH || tag == impliedOS[b.GOOS], isOS || isArch
}

func (b Build) platformOrCgoTag(tag string) (set, known bool) {
	if tag == "cgo" {
		return b.Cgo, true
	}
	return b.platformTag(tag)
}
