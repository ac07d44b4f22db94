// Package policypass builds the analyzers that apply the policy to the facts.
package policypass

import (
	"fmt"
	"os"
	"reflect"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/static/factpass"
	"github.com/zerotelemetry/zerotelemetry/internal/static/policy"
)

// Unverified is the category of a diagnostic which says that a package could
// not be judged. It is a diagnostic because go vet reports an error only once.
const Unverified = "unverified"

// New returns the analyzer that reports the policy's findings of one name.
// Its help text is the "Analyzer" section of docFile, the content of a doc.go.
func New(name, docFile string) *analysis.Analyzer {
	a := &analysis.Analyzer{
		Name:     name,
		Doc:      helpText(name, docFile),
		URL:      "https://pkg.go.dev/github.com/zerotelemetry/zerotelemetry/analyzers/" + name,
		Requires: []*analysis.Analyzer{judge},
		Run:      report,
	}
	a.Flags.StringVar(&ConfigFile, "config", "", ConfigUsage)
	if name == policy.OutboundDial {
		a.Flags.StringVar(&dumped, "dump", "", "for debugging: print the summary of this `function` (Func or Type.Method), and where the analysis lost track")
	}
	return a
}

var dumped string

func helpText(name, docFile string) string {
	var lines []string
	for line := range strings.Lines(docFile) {
		if text, ok := strings.CutPrefix(strings.TrimRight(line, "\r\n"), "//"); ok {
			lines = append(lines, strings.TrimPrefix(text, " "))
		}
	}
	_, text, _ := strings.Cut(strings.Join(lines, "\n"), "# Analyzer "+name+"\n\n"+name+": ")
	return text
}

func report(pass *analysis.Pass) (any, error) {
	v := pass.ResultOf[judge].(*verdict)
	// Each reporter says this, since any of them may be the only one enabled.
	if v.unverified != nil {
		pass.Report(*v.unverified)
	}
	for _, f := range v.findings {
		if f.Analyzer == pass.Analyzer.Name && !f.Allowed() {
			pass.Report(analysis.Diagnostic{Pos: f.Pos, End: f.EndPos, Message: display.Line(f.Message)})
		}
	}
	return nil, nil
}

// judge does once the work that the reporters share. It has no facts, so it
// runs only on the packages that are reported on.
var judge = &analysis.Analyzer{
	Name:       "egresspolicy",
	Doc:        "apply the zerotelemetry config to what a package does",
	URL:        "https://pkg.go.dev/github.com/zerotelemetry/zerotelemetry/allowlist",
	Requires:   []*analysis.Analyzer{factpass.Analyzer},
	ResultType: reflect.TypeFor[*verdict](),
	Run: func(pass *analysis.Pass) (any, error) {
		pkg := pass.ResultOf[factpass.Analyzer].(*factpass.Package)
		if pkg.Dir == "" {
			return &verdict{}, nil
		}
		if dumped != "" {
			fmt.Fprint(os.Stderr, pkg.Dump(dumped))
		}
		findings, err := findingsOf(pkg)
		if err != nil {
			clause := pkg.Clause()
			return &verdict{unverified: &analysis.Diagnostic{Pos: clause.Pos(), End: clause.End(), Category: Unverified, Message: display.Line(err.Error())}}, nil
		}
		return &verdict{findings: findings}, nil
	},
}

type verdict struct {
	findings   []policy.Finding
	unverified *analysis.Diagnostic
}

func findingsOf(pkg *factpass.Package) ([]policy.Finding, error) {
	cfg, err := ConfigFor(pkg.Dir)
	if err != nil {
		return nil, err
	}
	seen, err := pkg.Observe(cfg.Tests)
	if err != nil {
		return nil, err
	}
	return policy.Judge(seen, pkg.Graph, cfg.Config), nil
}
