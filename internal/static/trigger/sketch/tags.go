package sketch

import (
	"go/ast"
	"go/build/constraint"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"honnef.co/go/tools/knowledge"
)

// A twin is what takes a file's place when one build tag is turned round.
type twin struct {
	tag   string
	isSet bool
	files []*ast.File
}

func (d *drawer) twinsOf(file *ast.File) []twin {
	var twins []twin
	for _, tag := range customTags(file) {
		flipped := d.Build
		flipped.BuildTags = slices.DeleteFunc(slices.Clone(flipped.BuildTags), func(t string) bool { return t == tag })
		t := twin{tag: tag, isSet: len(flipped.BuildTags) < len(d.Build.BuildTags)}
		if !t.isSet {
			flipped.BuildTags = append(flipped.BuildTags, tag)
		}
		if stays, err := flipped.MatchFile(filepath.Split(d.file.Name())); stays || err != nil {
			continue
		}
		for _, name := range d.Ignored {
			if joins, _ := flipped.MatchFile(filepath.Split(name)); joins && !strings.HasSuffix(name, "_test.go") {
				// What parses of it is enough to tell whether it does anything.
				if parsed, _ := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution); parsed != nil {
					t.files = append(t.files, parsed)
				}
			}
		}
		twins = append(twins, t)
	}
	return twins
}

// customTags returns those of a file's build tags that are the user's to choose.
func customTags(file *ast.File) []string {
	var tags []string
	for _, group := range file.Comments {
		if group.Pos() > file.Package {
			break
		}
		for _, comment := range group.List {
			if expr, err := constraint.Parse(comment.Text); err == nil {
				expr.Eval(func(tag string) bool {
					if !isToolchainTag(tag) && !slices.Contains(tags, tag) {
						tags = append(tags, tag)
					}
					return false
				})
			}
		}
	}
	return tags
}

func isToolchainTag(tag string) bool {
	_, isOS := knowledge.KnownGOOS[tag]
	_, isArch := knowledge.KnownGOARCH[tag]
	return isOS || isArch || strings.Contains(tag, ".") ||
		slices.Contains([]string{"unix", "cgo", "gc", "gccgo", "tinygo", "appengine", "race", "msan", "asan", "ignore"}, tag)
}

// tagsWhere joins the tags whose twins pass a test.
func (d *drawer) tagsWhere(test func(twin) bool) Ref {
	cond := True
	for _, t := range d.twins {
		if test(t) {
			tag := Expr{Op: OpTag, Kind: Bool, Text: t.tag}
			if t.isSet {
				tag.A = 1
			}
			cond = d.and(cond, d.emit(tag))
		}
	}
	return cond
}

// onlyInThisBuild is the condition under which a function is built. A twin is
// not type-checked, so one that calls anything at all may send just the same.
func (d *drawer) onlyInThisBuild(name string) Ref {
	return d.tagsWhere(func(t twin) bool {
		return !slices.ContainsFunc(t.files, func(f *ast.File) bool { return doesSomething(f, name) })
	})
}

func (d *drawer) onlyThisBuildImports() Ref {
	return d.tagsWhere(func(t twin) bool {
		return !slices.ContainsFunc(t.files, func(f *ast.File) bool {
			return slices.ContainsFunc(f.Imports, func(spec *ast.ImportSpec) bool { return strings.Contains(spec.Path.Value, ".") })
		})
	})
}

// doesSomething reports whether the file's function of that name calls any
// other but those that print or make an error.
func doesSomething(file *ast.File, name string) (calls bool) {
	for _, decl := range file.Decls {
		if decl, ok := decl.(*ast.FuncDecl); ok && decl.Name.Name == name && decl.Body != nil {
			for node := range ast.Preorder(decl.Body) {
				if call, ok := node.(*ast.CallExpr); ok {
					pkg, _, _ := strings.Cut(types.ExprString(call.Fun), ".")
					calls = calls || !slices.Contains([]string{"errors", "fmt", "log", "slog", "panic", "new", "make"}, pkg)
				}
			}
		}
	}
	return calls
}

// declareByTag handles a bool that a twin declares with the opposite value.
func (d *drawer) declareByTag(spec *ast.ValueSpec) bool {
	if len(d.twins) == 0 || len(spec.Names) != 1 || len(spec.Values) != 1 {
		return false
	}
	value, object := d.Info.Types[spec.Values[0]].Value, d.Info.Defs[spec.Names[0]]
	if value == nil || value.Kind() != constant.Bool || object == nil {
		return false
	}
	opposite := constant.UnaryOp(token.NOT, value, 0).String()
	cond := d.tagsWhere(func(t twin) bool {
		return slices.ContainsFunc(t.files, func(f *ast.File) bool { return declares(f, object.Name(), opposite) })
	})
	if cond == True {
		return false
	}
	if !constant.BoolVal(value) {
		cond = d.not(cond)
	}
	d.store(d.emit(Expr{Op: OpGlobal, Kind: Bool, Text: d.symbol(object)}), cond, spec.End(), Defines)
	return true
}

func declares(file *ast.File, name, value string) bool {
	for _, decl := range file.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok {
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.ValueSpec); ok && len(spec.Values) == 1 && spec.Names[0].Name == name {
					return types.ExprString(spec.Values[0]) == value
				}
			}
		}
	}
	return false
}
