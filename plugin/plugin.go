// Package plugin registers the analyzers with golangci-lint, as the module
// plugin "zerotelemetry". Import it for that effect; it exports nothing.
//
// Its one setting, config, names the config file, relative to the directory in
// which golangci-lint runs.
package plugin

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/zerotelemetry/zerotelemetry/analyzers"
	"github.com/zerotelemetry/zerotelemetry/internal/static/policypass"
)

func init() { register.Plugin("zerotelemetry", newLinter) }

type linter struct {
	Config string `json:"config"`
}

func newLinter(settings any) (register.LinterPlugin, error) {
	l, err := register.DecodeSettings[linter](settings)
	if err != nil {
		return nil, fmt.Errorf("%w; the only setting is config, which names the file that holds the allowlist", err)
	}
	return l, nil
}

func (linter) GetLoadMode() string { return register.LoadModeTypesInfo }

func (l linter) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	policypass.ConfigFile = l.Config
	// Unlike a diagnostic, an error here cannot be excluded or cached.
	if _, err := policypass.ConfigFor("."); err != nil {
		return nil, err
	}
	return append(slices.Clone(analyzers.Suite), cacheSalt()), nil
}

// cacheSalt returns an analyzer that does nothing, named after the content of
// the config files. golangci-lint keys its cached issues by analyzers' names,
// and would otherwise replay them after an edit to the config.
func cacheSalt() *analysis.Analyzer {
	var digests []string
	for _, dir := range policypass.Reach(os.Args[1:]) {
		// A mistake in another module's config is reported in its packages.
		cfg, _ := policypass.ConfigFor(dir)
		digests = append(digests, cfg.Digest)
	}
	slices.Sort(digests)
	return &analysis.Analyzer{
		Name: fmt.Sprintf("config_%x", sha256.Sum256(fmt.Appendf(nil, "%q", slices.Compact(digests)))),
		Doc:  "make golangci-lint's cache depend on the zerotelemetry config",
		URL:  "https://pkg.go.dev/github.com/zerotelemetry/zerotelemetry/plugin",
		Run:  func(*analysis.Pass) (any, error) { return nil, nil },
	}
}
