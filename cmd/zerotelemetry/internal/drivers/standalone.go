package drivers

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/zerotelemetry/zerotelemetry/analyzers/outbounddial"
	"github.com/zerotelemetry/zerotelemetry/internal/base/cli"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/static/factpass"
	"github.com/zerotelemetry/zerotelemetry/internal/static/policypass"
)

// Standalone is multichecker with the program's exit codes and a working
// -tags. It is built on the same checker package, with the same output;
// multichecker.Main itself exits 0 on findings with -json, and has no hook.
type Standalone struct {
	*options
	tags    string
	tests   bool
	context int
}

// NewStandalone returns the driver with its flags unset.
func NewStandalone() *Standalone {
	s := &Standalone{options: newOptions()}
	s.flags.StringVar(&s.tags, "tags", "", "comma-separated `list` of build tags")
	s.flags.BoolVar(&s.tests, "test", true, "load _test.go files if the config says tests: true")
	s.flags.IntVar(&s.context, "c", -1, "show each finding's line, with `n` lines of context")
	dump := outbounddial.Analyzer.Flags.Lookup("dump")
	s.flags.Var(dump.Value, outbounddial.Analyzer.Name+"."+dump.Name, dump.Usage)
	return s
}

// PrintFlags writes the flags' help to w.
func (s *Standalone) PrintFlags(w io.Writer) {
	s.flags.SetOutput(w)
	s.flags.PrintDefaults()
}

// Parse reads the command line. Its error is [flag.ErrHelp] or bad usage.
func (s *Standalone) Parse(args []string) error {
	if err := s.flags.Parse(args); err != nil {
		return err
	}
	if i := slices.IndexFunc(s.flags.Args(), isFlag); i >= 0 {
		return fmt.Errorf("put %s before the packages", s.flags.Arg(i))
	}
	if s.flags.NArg() == 0 {
		return errors.New("name the packages to analyse; ./... names them all")
	}
	if len(s.analyzers()) == 0 {
		return errNoAnalyzers
	}
	return nil
}

// Operands returns the arguments that [Standalone.Parse] did not get to read as
// flags.
func (s *Standalone) Operands() []string { return s.flags.Args() }

var errNoAnalyzers = errors.New("every analyzer is turned off; leave at least one on")

func isFlag(arg string) bool { return strings.HasPrefix(arg, "-") }

// Run analyses the packages and returns the exit code.
func (s *Standalone) Run(stdout, stderr io.Writer) int {
	graph, err := s.analyse()
	if err != nil {
		fmt.Fprintln(stderr, display.Lines(err.Error()))
		return cli.ExitUnverified
	}
	code := settle(graph)
	if err := s.print(graph, stdout, stderr); err != nil {
		fmt.Fprintln(stderr, "zerotelemetry: writing the findings:", err)
		return cli.ExitUnverified
	}
	return code
}

// print makes inert the file names and source lines, which checker leaves raw.
func (s *Standalone) print(graph *checker.Graph, stdout, stderr io.Writer) error {
	var text strings.Builder
	if s.json {
		err := graph.PrintJSON(&text)
		_, writeErr := io.WriteString(stdout, display.JSON(text.String()))
		return errors.Join(err, writeErr)
	}
	err := graph.PrintText(&text, s.context)
	_, writeErr := io.WriteString(stderr, display.Lines(text.String()))
	return errors.Join(err, writeErr)
}

func (s *Standalone) analyse() (*checker.Graph, error) {
	policypass.ConfigFile = s.config
	if _, err := policypass.ConfigFor("."); err != nil {
		return nil, err
	}
	roots, err := s.load()
	if err != nil {
		return nil, err
	}
	return checker.Analyze(s.analyzers(), roots, nil)
}

func (s *Standalone) load() ([]*packages.Package, error) {
	patterns := s.flags.Args()
	conf := &packages.Config{
		Mode:  packages.LoadAllSyntax | packages.NeedModule | packages.NeedForTest,
		Tests: s.tests && slices.ContainsFunc(policypass.Reach(patterns), wantsTests),
	}
	s.flags.Visit(func(f *flag.Flag) {
		if f.Name == "tags" { // even an empty list overrides GOFLAGS
			conf.BuildFlags = []string{"-tags=" + s.tags}
		}
	})
	roots, err := packages.Load(conf, patterns...)
	if err != nil {
		return nil, fmt.Errorf("zerotelemetry: could not load the packages: %w", err)
	}
	if len(roots) == 0 {
		return nil, fmt.Errorf("zerotelemetry: %s matched no packages; check the working directory, GOOS and -tags", strings.Join(patterns, " "))
	}
	if first := roots[0]; first.ID == patterns[0] && first.Name == "" && !strings.ContainsAny(first.ID, "./") {
		return nil, fmt.Errorf("zerotelemetry: %q is neither a command nor a package; run 'zerotelemetry help' for the commands", first.ID)
	}
	if problems := loadErrors(roots); len(problems) > 0 {
		return nil, fmt.Errorf("%s\nzerotelemetry: could not verify code that does not build; mend the errors above", strings.Join(problems, "\n"))
	}
	if !slices.ContainsFunc(roots, isJudged) {
		return nil, fmt.Errorf("zerotelemetry: no package matches %s outside the standard library, which is not checked; write a folder as ./name", strings.Join(patterns, " "))
	}
	return withoutDuplicates(roots), nil
}

func isJudged(pkg *packages.Package) bool { return pkg.Module != nil || !factpass.IsStandard(pkg.Dir) }

func wantsTests(dir string) bool {
	cfg, err := policypass.ConfigFor(dir)
	return err == nil && cfg.Tests
}

func loadErrors(roots []*packages.Package) []string {
	var problems []string
	seen := map[string]bool{}
	add := func(problem string) {
		if !seen[problem] {
			seen[problem] = true
			problems = append(problems, problem)
		}
	}
	for pkg := range packages.Postorder(roots) {
		for _, err := range pkg.Errors {
			add(strings.TrimPrefix(err.Error(), "-: "))
		}
		if pkg.Module != nil && pkg.Module.Error != nil {
			add(pkg.Module.Error.Err)
		}
	}
	return problems
}

// withoutDuplicates drops each package whose test variant holds the same files.
func withoutDuplicates(roots []*packages.Package) []*packages.Package {
	tested := map[string]bool{}
	for _, pkg := range roots {
		if pkg.ForTest == pkg.PkgPath {
			tested[pkg.PkgPath] = true
		}
	}
	return slices.DeleteFunc(roots, func(pkg *packages.Package) bool { return tested[pkg.ID] })
}

// settle returns the exit code, and leaves one diagnostic for each reason why
// packages could not be verified.
func settle(graph *checker.Graph) int {
	code := cli.ExitClean
	said := map[string]bool{}
	for _, action := range graph.Roots {
		if action.Err != nil {
			code = cli.ExitUnverified
		}
		action.Diagnostics = slices.DeleteFunc(action.Diagnostics, func(d analysis.Diagnostic) bool {
			if d.Category != policypass.Unverified {
				if code == cli.ExitClean {
					code = cli.ExitFindings
				}
				return false
			}
			code = cli.ExitUnverified
			repeated := said[d.Message]
			said[d.Message] = true
			return repeated
		})
	}
	return code
}
