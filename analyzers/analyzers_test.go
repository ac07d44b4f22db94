package analyzers_test

import (
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/zerotelemetry/zerotelemetry/analyzers"
	"github.com/zerotelemetry/zerotelemetry/internal/testenv/drivertest"
)

func TestCases(t *testing.T) {
	drivertest.EachUnlessShort(t, func(t *testing.T, c drivertest.Case) {
		for _, setting := range c.Env {
			name, value, _ := strings.Cut(setting, "=")
			t.Setenv(name, value)
		}
		analysistest.Run(t, c.Dir, wholeSuite(), "./...")
	})
}

// wholeSuite joins the analyzers, since analysistest runs one and a case holds
// the findings of all. Each message starts with its analyzer's name.
func wholeSuite() *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:     "suite",
		Doc:      "run every analyzer",
		Requires: analyzers.Suite[0].Requires,
		Run: func(pass *analysis.Pass) (any, error) {
			for _, a := range analyzers.Suite {
				inner := *pass
				inner.Analyzer = a
				inner.Report = func(d analysis.Diagnostic) {
					d.Message = a.Name + ": " + d.Message
					pass.Report(d)
				}
				if _, err := a.Run(&inner); err != nil {
					return nil, err
				}
			}
			return nil, nil
		},
	}
}

func TestSuiteIsValidAndDocumented(t *testing.T) {
	if err := analysis.Validate(analyzers.Suite); err != nil {
		t.Error(err)
	}
	for _, a := range analyzers.Suite {
		if !strings.HasPrefix(a.Doc, "report ") || !strings.Contains(a.Doc, "//zerotelemetry:allow REASON") {
			t.Errorf("%s has the help text %q", a.Name, a.Doc)
		}
		if _, folder, _ := strings.Cut(a.URL, "/zerotelemetry/analyzers/"); folder != a.Name {
			t.Errorf("%s has the URL %q", a.Name, a.URL)
		}
	}
}
