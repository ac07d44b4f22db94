package loader

import (
	"crypto/sha256"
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
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/loader/typedata"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// checked is a package's syntax with its types.
type checked struct {
	fset  *token.FileSet
	files []*ast.File
	pkg   *types.Package
	info  *types.Info // nil in the standard library

	release func() // ends the use of info
}

func (r *run) parseAndCheck(n *node, src *sources) (c checked, err error) {
	c.fset, c.release = token.NewFileSet(), func() {}
	if c.files, err = r.parse(n, c.fset, src); err != nil {
		return c, err
	}
	if n.needsBodies() {
		c.info, c.release = borrowInfo(c.fset, c.files)
	} else if !n.Standard {
		c.info = engineInfo()
	}
	c.pkg, err = r.check(n, c)
	return c, err
}

// analyse makes a node's entry from its source.
func (r *run) analyse(n *node, src *sources) (e entry, err error) {
	c, err := r.parseAndCheck(n, src)
	if err != nil {
		return e, err
	}
	defer c.release()
	e.types, e.mentioned = typedata.Encode(c.pkg)
	e.typesSum = sha256.Sum256(e.types)
	if n.Standard {
		return e, nil
	}
	if n.reported {
		e.sketch = r.draw(n, c).Encode()
	} else if n.isLikelyOnChain {
		n.sketch = r.draw(n, c).Encode()
	}
	if len(c.files) == 0 { // a folder with nothing but tests
		e.observed, err = encodeObserved(&observed.Package{Path: n.path, Module: n.module.Path})
		return e, err
	}

	reader := &factReader{run: r, from: n, asked: map[string]bool{}}
	var seen *observed.Package
	e.facts, e.factsSum, seen = r.runEngine(n, c, reader.read)
	if n.reported {
		e.observed, err = encodeObserved(seen)
	}
	e.consulted = reader.consulted()
	return e, err
}

func (r *run) parse(n *node, fset *token.FileSet, src *sources) ([]*ast.File, error) {
	inputs, mode := src.files, parser.SkipObjectResolution
	if !n.Standard {
		mode |= parser.ParseComments
		if n.usesCgo() {
			made, err := r.readGenerated(n)
			if err != nil {
				return nil, err
			}
			defer made.release()
			inputs = slices.Concat(inputs[:len(n.GoFiles)], made.files)
		}
	}
	var files []*ast.File
	var failures []error
	for _, input := range inputs {
		content := input.content
		if n.Standard || !n.isOwn && !n.needsBodies() && !n.usesCgo() {
			content = outline(content)
		} else if !n.isOwn && !n.usesCgo() {
			content = slim(content)
		}
		file, err := parser.ParseFile(fset, input.name, content, mode)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			err = r.errorAt(list[0].Pos, list[0].Msg) // the rest mostly follow from it
		}
		files, failures = append(files, file), append(failures, err)
	}
	return files, r.explain(n, errors.Join(failures...))
}

func (r *run) check(n *node, c checked) (*types.Package, error) {
	var failures []error
	config := types.Config{
		Importer:         importer{r.graph, n},
		Sizes:            types.SizesFor("gc", r.settings.GOARCH),
		IgnoreFuncBodies: !n.needsBodies(),
		FakeImportC:      n.Standard, // whose API owes nothing to C
		Error: func(err error) {
			if e, ok := errors.AsType[types.Error](err); ok && e.Soft && !n.isOwn && strings.HasSuffix(e.Msg, "and not used") {
				return // what used it may have been cut
			} else if ok {
				err = r.errorAt(e.Fset.Position(e.Pos), e.Msg)
			}
			failures = append(failures, err)
		},
	}
	if n.module.GoVersion != "" {
		config.GoVersion = "go" + n.module.GoVersion
	}
	pkg := types.NewPackage(n.path, n.Name)
	files := c.files
	if n.needsBodies() {
		var reattach func(*types.Info)
		files, reattach = detachBodies(files)
		defer reattach(c.info)
	}
	if err := types.NewChecker(&config, c.fset, pkg, c.info).Files(files); err != nil && len(failures) == 0 {
		failures = append(failures, err)
	}
	return pkg, r.explain(n, errors.Join(failures...))
}

type importer struct {
	graph *graph
	from  *node
}

func (i importer) Import(written string) (*types.Package, error) {
	id, ok := i.from.ImportMap[written]
	if !ok {
		id = written
	}
	n := i.graph.byID[id]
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
