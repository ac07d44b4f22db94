package gate

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/allowlist"
	"github.com/zerotelemetry/zerotelemetry/gate/internal/baseline"
	"github.com/zerotelemetry/zerotelemetry/gate/internal/leftout"
	"github.com/zerotelemetry/zerotelemetry/internal/base/distinct"
	"github.com/zerotelemetry/zerotelemetry/internal/static/loader"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/policy"
)

// A survey merges what the builds for several platforms show.
type survey struct {
	config     Config
	configs    *configs
	platforms  []string
	packages   map[string]bool
	findings   map[findingKey]*Finding
	offered    map[Allowance]bool
	partlyUsed map[Allowance]bool // they match some origins of a finding, though not all
	leftOut    *leftout.Census
	pages      pageScans
	triggers   triggerTable
	programs   map[observed.Position]bool // child processes whose program is not known
}

// Findings with one key are the same, whatever chain a platform takes.
type findingKey struct {
	start   Position
	kind    Kind
	summary string
	allowed bool
}

func newSurvey(config Config) *survey {
	return &survey{
		config:     config,
		configs:    newConfigs(config.ConfigFile),
		packages:   map[string]bool{},
		findings:   map[findingKey]*Finding{},
		offered:    map[Allowance]bool{},
		partlyUsed: map[Allowance]bool{},
		programs:   map[observed.Position]bool{},
		pages:      pageScans{},
		triggers:   newTriggerTable(),
		leftOut:    leftout.NewCensus(config.Dir, config.Patterns),
	}
}

func (s *survey) addBuild(ctx context.Context, b build) error {
	units, err := s.load(ctx, b)
	if err != nil {
		return err
	}
	program := units[0].program
	if err := checkPlatform(ctx, s.config, program.GOOS, program.GOARCH); err != nil {
		return err
	}
	platform := program.GOOS + "/" + program.GOARCH
	s.platforms = append(s.platforms, platform)

	policies := map[*allowlist.Config]*policy.Policy{}
	var folders []leftout.Folder
	var findings []Finding
	for _, u := range units {
		if policies[u.config] == nil {
			policies[u.config] = policy.New(u.program.Graph, u.config)
			for _, entry := range u.config.Allow {
				s.offered[entryAllowance(u.config, entry)] = true
			}
		}
		if s.config.IgnoreDirectives {
			dropDirectives(u.Observed)
		}
		for _, directive := range u.Observed.Directives {
			if directive.Reason != "" {
				s.offered[directiveAllowance(directive)] = true
			}
		}
		for _, judged := range policies[u.config].Judge(u.Observed) {
			findings = append(findings, newFinding(u, judged))
			for _, entry := range judged.Partial {
				s.partlyUsed[entryAllowance(u.config, entry)] = true
			}
		}
		s.packages[u.Observed.Path] = true
		showGoTest(u.Dir)
		if err := s.pages.add(u); err != nil {
			return err
		}
		folder := leftout.Folder{Dir: u.Dir, ModuleDir: u.ModuleDir, Built: u.GoFiles, Ignored: u.IgnoredFiles, Tests: u.config.Tests, OverBudget: u.Observed.OverBudget}
		for _, branch := range u.Observed.Pruned {
			folder.Pruned = append(folder.Pruned, leftout.Branch{File: branch.Start.File, Line: branch.Start.Line})
		}
		folders = append(folders, folder)
		for _, call := range u.Observed.UnknownPrograms {
			s.programs[call.Start] = true
		}
	}
	if err := s.describe(ctx, units, findings); err != nil {
		return err
	}
	for _, f := range findings {
		s.addFinding(f, platform)
	}
	s.leftOut.Add(leftout.Build{GOOS: program.GOOS, GOARCH: program.GOARCH, Cgo: program.CgoEnabled, Modules: linkedModules(units)}, folders)
	return nil
}

// describe finds triggers and the places of imports. It goes program by program:
// a workspace may have been loaded twice.
func (s *survey) describe(ctx context.Context, units []unit, findings []Finding) error {
	var programs []*loader.Program
	programOf := map[string]*loader.Program{}
	for _, u := range units {
		programs, programOf[u.Observed.Module] = distinct.Append(programs, u.program), u.program
	}
	for _, program := range programs {
		own := findings
		if len(programs) > 1 {
			own = slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return programOf[f.Module] != program })
		}
		locateImports(program, own)
		if err := s.triggers.add(ctx, program, own); err != nil {
			return err
		}
	}
	return nil
}

func linkedModules(units []unit) []string {
	modules, seen := map[string]bool{}, map[string]bool{}
	var visit func(u unit, path string)
	visit = func(u unit, path string) {
		if seen[path] {
			return
		}
		seen[path] = true
		module, imports := u.program.Graph(path)
		if module != "" {
			modules[module] = true
		}
		for _, imported := range imports {
			visit(u, imported)
		}
	}
	for _, u := range units {
		for _, declared := range u.Observed.Imports {
			visit(u, declared.Path)
		}
	}
	return slices.Collect(maps.Keys(modules))
}

// showGoTest makes a folder an input of the test that called Run. go test does
// not see what the go command reads, and would replay a pass after a file is
// added.
func showGoTest(dir string) {
	if folder, err := os.Open(dir); err == nil {
		folder.Close()
	}
}

func (s *survey) addFinding(f Finding, platform string) {
	key := findingKey{f.Start, f.Kind, f.summary, len(f.AllowedBy) > 0}
	merged := s.findings[key]
	if merged == nil {
		merged = &f
		s.findings[key] = merged
	}
	if !slices.Contains(merged.Platforms, platform) {
		merged.Platforms = append(merged.Platforms, platform)
	}
	for _, allowance := range f.AllowedBy {
		if !slices.Contains(merged.AllowedBy, allowance) {
			merged.AllowedBy = append(merged.AllowedBy, allowance)
		}
	}
}

func (s *survey) result(accepted []baseline.Entry) Result {
	result := Result{Packages: slices.Sorted(maps.Keys(s.packages)), Platforms: s.platforms}
	unused := maps.Clone(s.offered)
	maps.DeleteFunc(unused, func(a Allowance, _ bool) bool { return s.partlyUsed[a] })
	occurrences := map[baseline.Entry]int{}
	var open []Finding
	for _, f := range slices.SortedFunc(maps.Values(s.findings), compareFindings) {
		f.ID = f.identity.ID(occurrences[f.identity])
		occurrences[f.identity]++
		f.unasked = f.isSend() && s.triggers.unasked[f.callSite()]
		for _, allowance := range f.AllowedBy {
			delete(unused, allowance)
		}
		if len(f.AllowedBy) > 0 {
			result.Allowed = append(result.Allowed, *f)
		} else {
			open = append(open, *f)
		}
	}
	result.Unused = slices.SortedFunc(maps.Keys(unused), func(a, b Allowance) int {
		return cmp.Or(comparePositions(a.Position, b.Position), strings.Compare(a.Rule, b.Rule), strings.Compare(a.Reason, b.Reason))
	})

	result.applyBaseline(accepted, open)
	for _, file := range s.leftOut.Files() {
		result.LeftOut = append(result.LeftOut, LeftOutFile{File: file.File, Cause: file.Cause, Constraint: file.Constraint, Line: file.Line})
	}
	result.Pages, result.UnreadPages = s.pages.merged()
	result.UnknownPrograms = len(s.programs)
	result.Sends = groupSends(result, s.triggers)
	return result
}

func compareFindings(a, b *Finding) int {
	return cmp.Or(
		comparePositions(a.Start, b.Start),
		cmp.Compare(a.Kind, b.Kind),
		strings.Compare(a.Message, b.Message),
		cmp.Compare(len(a.AllowedBy), len(b.AllowedBy)),
	)
}

func comparePositions(a, b Position) int {
	return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}
