package gate

import (
	"go/parser"
	"go/token"
	"slices"
	"strconv"

	"github.com/zerotelemetry/zerotelemetry/internal/static/loader"
)

// locateImports gives each package on the way to an SDK the place where it
// imports the next. Facts hold no such places, so they are read on demand, and
// only for findings that are not allowed. A place that cannot be read is left
// out: the verdict does not depend on it.
func locateImports(program *loader.Program, findings []Finding) {
	var chains [][]Step
	var paths []string
	for _, f := range findings {
		if f.Kind == TelemetryImport && len(f.AllowedBy) == 0 && len(f.Chain) > 1 {
			chains = append(chains, f.Chain)
			for _, step := range f.Chain[:len(f.Chain)-1] {
				paths = append(paths, step.Package)
			}
		}
	}
	if len(chains) == 0 {
		return
	}
	slices.Sort(paths)
	sites := importSites(program, slices.Compact(paths))
	for _, chain := range chains {
		for i, next := range chain[1:] {
			chain[i].Position = sites[importEdge{chain[i].Package, next.Package}]
		}
	}
}

type importEdge struct{ from, to string }

// importSites returns the first declaration of each import of the packages.
func importSites(program *loader.Program, paths []string) map[importEdge]Position {
	sites := map[importEdge]Position{}
	fset := token.NewFileSet()
	for _, importer := range paths {
		for _, name := range slices.Backward(program.GoFiles(importer)) {
			file, err := parser.ParseFile(fset, name, nil, parser.ImportsOnly|parser.SkipObjectResolution)
			if err != nil {
				continue
			}
			for _, spec := range file.Imports {
				path, _ := strconv.Unquote(spec.Path.Value)
				at := fset.PositionFor(spec.Pos(), false)
				sites[importEdge{importer, path}] = Position{at.Filename, at.Line, at.Column}
			}
		}
	}
	return sites
}
