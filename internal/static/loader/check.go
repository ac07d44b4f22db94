package loader

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"go/version"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// checked is a package's syntax with its types.
type checked struct {
	fset  *token.FileSet
	files []*ast.File
	pkg   *types.Package
	info  *types.Info // nil unless bodies are checked

	release func() // ends the use of info

	lines map[*ast.File][]int // of a reported package; see [codeLines]

	// These are set if bodies are cut.
	excerpts map[*ast.FuncDecl]summary.Excerpt
	headers  [][]byte // by file
}

func (r *run) parseAndCheck(n *node, src *sources, isCut bool) (c checked, err error) {
	c = checked{fset: token.NewFileSet(), pkg: types.NewPackage(n.path, n.Name), release: func() {}}
	if isCut {
		c.excerpts = map[*ast.FuncDecl]summary.Excerpt{}
	}
	if err = r.parse(n, &c, src); err != nil {
		return c, err
	}
	files := c.files
	if n.needsBodies() {
		c.info, c.release = borrowInfo(c.fset, c.files)
		var reattach func(*types.Info)
		files, reattach = detachBodies(files)
		defer reattach(c.info)
	}
	return c, r.check(n, c, files)
}

func (r *run) parse(n *node, c *checked, src *sources) error {
	inputs, mode := src.files, parser.Mode(0)
	if !n.Standard {
		mode = parser.ParseComments
		if n.usesCgo() {
			made, err := r.readGenerated(n)
			if err != nil {
				return err
			}
			defer made.release()
			inputs = slices.Concat(inputs[:len(n.GoFiles)], made.files)
		}
	}
	var outlines [][]byte
	if n.Standard || !n.isOwn && !n.needsBodies() && !n.usesCgo() {
		for _, input := range inputs {
			outlines = append(outlines, outline(input.content))
		}
		dropUnexported(outlines)
	}
	var failures []error
	for i, input := range inputs {
		content := input.content
		var excerpts []summary.Excerpt
		if c.excerpts != nil {
			content, excerpts = cutBodies(content)
		}
		if outlines != nil {
			content = outlines[i]
		} else if !n.isOwn && !n.usesCgo() {
			content = slim(content)
		}
		file, err := r.parseFile(c.fset, input.name, content, mode)
		if c.files, failures = append(c.files, file), append(failures, err); c.excerpts != nil && err == nil {
			c.noteExcerpts(file, importer{r.graph, n}, excerpts)
		} else if outlines != nil && err == nil {
			dropUnusedImports(file, content, importer{r.graph, n})
		}
	}
	return r.explain(n, errors.Join(failures...))
}

func (r *run) parseFile(fset *token.FileSet, name string, content []byte, mode parser.Mode) (*ast.File, error) {
	file, err := parser.ParseFile(fset, name, content, mode|parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		err = r.errorAt(list[0].Pos, list[0].Msg) // the rest mostly follow from it
	}
	return file, err
}

// check adds files to c's package.
func (r *run) check(n *node, c checked, files []*ast.File) error {
	var failures []error
	isExcused := false
	config := types.Config{
		Importer:         importer{r.graph, n},
		Sizes:            types.SizesFor("gc", r.settings.GOARCH),
		IgnoreFuncBodies: !n.needsBodies(),
		FakeImportC:      n.Standard, // whose API owes nothing to C

		DisableUnusedImportCheck: !n.isOwn,
		Error: func(err error) {
			if e, ok := errors.AsType[types.Error](err); ok && e.Soft && !n.isOwn && (strings.HasSuffix(e.Msg, "and not used") || strings.HasSuffix(e.Msg, "missing function body")) {
				isExcused = true // it may have been cut, or what used it
				return
			} else if ok {
				err = r.errorAt(e.Fset.Position(e.Pos), e.Msg)
			}
			failures = append(failures, err)
		},
	}
	if n.module.GoVersion != "" {
		config.GoVersion = "go" + n.module.GoVersion
	}
	if err := types.NewChecker(&config, c.fset, c.pkg, c.info).Files(files); err != nil && len(failures) == 0 && !isExcused {
		failures = append(failures, err)
	}
	return r.explain(n, errors.Join(failures...))
}

type importer struct {
	graph *graph
	from  *node
}

func (i importer) find(written string) *node {
	return i.graph.byID[cmp.Or(i.from.ImportMap[written], written)]
}

// nameOf returns what a file calls a package, or "" for C.
func (i importer) nameOf(spec *ast.ImportSpec) string {
	if path, _ := strconv.Unquote(spec.Path.Value); spec.Name != nil {
		return spec.Name.Name
	} else if n := i.find(path); n != nil {
		return n.Name
	}
	return ""
}

func (i importer) Import(written string) (*types.Package, error) {
	n := i.find(written)
	if n == nil || !slices.Contains(i.from.imports, n) {
		return nil, errors.New("the file changed during the check; run it again")
	}
	return n.types()
}

// errorAt shortens file names as the go command does.
func (r *run) errorAt(position token.Position, message string) error {
	if dir, err := filepath.Abs(r.config.Dir); err == nil {
		position.Filename = strings.TrimPrefix(position.Filename, dir+string(filepath.Separator))
	}
	return fmt.Errorf("%s: %s", position, message)
}

// explain puts the likely cause first when the code may be in a newer language
// than this program's own parser and type checker know.
func (r *run) explain(n *node, err error) error {
	if err == nil {
		return nil
	}
	needed := "go" + n.module.GoVersion
	if n.Standard {
		needed = r.settings.GOVERSION
	}
	own := version.Lang(runtime.Version())
	if own == "" || version.Compare(version.Lang(needed), own) <= 0 {
		return err
	}
	return errors.Join(fmt.Errorf("zerotelemetry was built with %s and the code is for %s; install it again with the newer Go", own, version.Lang(needed)), err)
}
