package gatecmd

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/zerotelemetry/zerotelemetry/allowlist"
	"github.com/zerotelemetry/zerotelemetry/cmd/zerotelemetry/internal/source"
	"github.com/zerotelemetry/zerotelemetry/denylist"
	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/distinct"
	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
	"github.com/zerotelemetry/zerotelemetry/internal/static/binary"
	"github.com/zerotelemetry/zerotelemetry/internal/static/policy"
	"github.com/zerotelemetry/zerotelemetry/internal/static/report"
)

// binaryFile returns the file that -binary names. With the source in -C, the
// binary often lies in the working directory instead.
func (j *job) binaryFile() string {
	file := from(j.config.Dir, j.binary)
	if _, err := os.Stat(file); err != nil && j.binary != "" {
		if _, err := os.Stat(j.binary); err == nil {
			file, _ = filepath.Abs(j.binary)
		}
	}
	return file
}

func (j *job) analyseBinary(config gate.Config) (analysis, error) {
	file := j.binaryFile()
	programs, err := binary.Read(file)
	if err != nil {
		return analysis{}, err
	}
	build := programs[0].Build
	about := report.About{Binary: report.NewBinary(j.binary, programs)}
	root, inModule := files.Enclosing(config.Dir, "go.mod")
	_, inWorkspace := files.Enclosing(config.Dir, "go.work")
	switch {
	case j.hasDir && (inModule || inWorkspace):
		content, _ := os.ReadFile(filepath.Join(root, "go.mod"))
		if path := modfile.ModulePath(content); !inWorkspace && build.Main.Path != "" && path != build.Main.Path {
			return analysis{}, fmt.Errorf("%s was built from the module %s, and %s holds %s; name its source with -C, or drop -C", j.binary, build.Main.Path, root, path)
		}
		about.Binary.Source = config.Dir
		if head, err := source.Commit(j.ctx, config.Dir, "HEAD"); err == nil && build.Revision != "" && head != build.Revision {
			about.Notes = append(about.Notes, fmt.Sprintf("the binary was built at commit %.12s, and the source is at %.12s", build.Revision, head))
		}
		if build.Modified {
			about.Notes = append(about.Notes, "the binary was built with changes that were not committed, so the source may differ")
		}
	case semver.IsValid(build.Main.Version) && !build.Modified && build.Main.Replace == nil:
		fetched := config
		if err := j.fetchBuild(&fetched, build); j.ctx.Err() != nil {
			return analysis{}, j.ctx.Err()
		} else if err != nil {
			cause, _, _ := strings.Cut(err.Error(), "\n")
			about.Notes = append(about.Notes, "its source could not be fetched: "+cause)
		} else {
			config, about.Binary.Source = fetched, build.Main.Path+"@"+build.Main.Version
		}
	}
	if about.Binary.Source == "" {
		result, err := judgeLinked(config, file, programs)
		return analysis{result, config.Dir, about}, err
	}
	return j.analyseBuild(config, programs, about)
}

// fetchBuild points config at the recorded version, with the recorded dependencies.
func (j *job) fetchBuild(config *gate.Config, build binary.Build) error {
	m, err := j.fetch(config, build.Main.Path+"@"+build.Main.Version)
	if err != nil {
		return err
	}
	if build.Main.Sum != "" && build.Main.Sum != m.Sum {
		return fmt.Errorf("the published %s@%s has another checksum than the one that the binary records", m.Path, m.Version)
	}
	config.Patterns = nil
	builtFrom := map[module.Version]module.Version{}
	for _, dep := range build.Deps {
		required, actual := module.Version{Path: dep.Path, Version: dep.Version}, cmp.Or(dep.Replace, &dep)
		if module.Check(dep.Path, dep.Version) == nil && semver.IsValid(actual.Version) && module.CheckPath(actual.Path) == nil {
			builtFrom[required] = module.Version{Path: actual.Path, Version: actual.Version}
		}
	}
	return m.Pin(builtFrom)
}

// analyseBuild analyses the source with the binary's settings, and no others.
func (j *job) analyseBuild(config gate.Config, programs []*binary.Program, about report.About) (analysis, error) {
	build := programs[0].Build
	switch named := module.CheckImportPath(build.Package) == nil && build.Package != "command-line-arguments"; {
	case named && len(config.Patterns) > 0:
		return analysis{}, usagef("the binary names its own package, %s; drop the others", build.Package)
	case named:
		config.Patterns = []string{build.Package}
	}
	if build.LDFlagsHidden && config.LDFlags == "" {
		about.Notes = append(about.Notes, "the binary was built with -trimpath, which hides its -ldflags; if they set variables, give them with -ldflags")
	}
	config.LDFlags, config.Tags = cmp.Or(config.LDFlags, build.LDFlags, noLDFlags), build.Tags
	flags, err := source.GoFlags(j.ctx, config.Dir)
	if err != nil {
		return analysis{}, err
	}
	for _, setting := range config.Env {
		if value, ok := strings.CutPrefix(setting, "GOFLAGS="); ok {
			flags = value
		}
	}
	config.Env = slices.Concat(config.Env, build.Env(), []string{"GOFLAGS=" + flags + " -tags="})
	if len(programs) > 1 {
		config.Platforms = platformsOf(programs)
	}
	if build.Experiment != "" {
		about.Notes = append(about.Notes, "the binary was built with GOEXPERIMENT="+build.Experiment+"; set that too if its source depends on it")
	}
	a, err := j.run(config)
	if err != nil {
		return a, fmt.Errorf("the source of %s: %w", j.binary, err)
	}
	versions, err := source.Linked(j.ctx, config.Dir, config.Env, config.Tags, config.Patterns)
	if differences := compareDependencies(build, versions); len(differences) > 0 {
		about.Notes = append(about.Notes, "the source's dependencies differ from the binary's, so this report may not hold for it: "+report.Some(differences))
	}
	// What other builds would include is not in this binary.
	a.LeftOut, a.about = nil, about
	return a, err
}

func compareDependencies(build binary.Build, inSource map[string]string) (differences []string) {
	delete(inSource, build.Main.Path)
	for _, dep := range build.Deps {
		built := dep.Version
		if dep.Replace != nil {
			built = strings.TrimPrefix(dep.Replace.Path+" "+dep.Replace.Version, dep.Path+" ")
		}
		if !semver.IsValid(cmp.Or(dep.Replace, &dep).Version) {
			built = ""
		}
		version, ok := inSource[dep.Path]
		switch delete(inSource, dep.Path); {
		case !ok:
			differences = append(differences, strings.TrimSpace(dep.Path+" "+built)+" is only in the binary")
		case version != built:
			differences = append(differences, fmt.Sprintf("%s is %s in the binary and %s in the source", dep.Path, cmp.Or(built, "a folder"), cmp.Or(version, "a folder")))
		}
	}
	for path := range inSource {
		if build.Main.Path != "" {
			differences = append(differences, path+" is only in the source")
		}
	}
	slices.Sort(differences)
	return differences
}

func platformsOf(programs []*binary.Program) (platforms []string) {
	for _, p := range programs {
		platforms = distinct.Append(platforms, cmp.Or(p.GOOS, "unknown")+"/"+cmp.Or(p.GOARCH, "unknown"))
	}
	return platforms
}

// judgeLinked gives a finding for each SDK, or denied package, that has code in
// a binary whose source is not at hand.
func judgeLinked(config gate.Config, file string, programs []*binary.Program) (result gate.Result, err error) {
	if config.Baseline != "" || len(config.Patterns) > 0 {
		return result, fmt.Errorf("packages and baselines need the source of %s; name it with -C", file)
	}
	rules, err := allowlist.Load(cmp.Or(config.ConfigFile, os.DevNull))
	if err != nil {
		return result, err
	}
	result.Platforms = platformsOf(programs)
	for _, p := range programs {
		result.Packages = append(result.Packages, p.Packages...)
	}
	slices.Sort(result.Packages)
	result.Packages = slices.Compact(result.Packages)

	type outcome struct {
		path    string
		allowed bool
	}
	seen := map[outcome]bool{}
	for _, pkg := range result.Packages {
		f := gate.Finding{Kind: gate.TelemetryImport, Start: gate.Position{File: file}, Package: programs[0].Package, Import: pkg, Platforms: result.Platforms}
		subject := allowlist.Subject{Analyzer: policy.TelemetryImport, Import: pkg}
		denial, denied := rules.Denied(pkg)
		path, what := denial.Import, "denied: "+denial.Reason
		if sdk, listed := denylist.Lookup(pkg); listed {
			f.SDK, subject.Category = &sdk, string(sdk.Category)
			path, what = sdk.Path, sdk.Vendor+", "+sdk.Category.Description()
		} else if !denied {
			continue
		}
		f.ID = fmt.Sprintf("%.8x", sha256.Sum256([]byte(pkg)))
		f.Message = fmt.Sprintf("links %s (%s)", strings.TrimSpace(pkg+" "+report.VersionOf(programs[0].ModuleOf(pkg))), what)
		for _, entry := range rules.Match(subject) {
			f.AllowedBy = append(f.AllowedBy, gate.Allowance{Position: gate.Position{File: rules.Path, Line: entry.Line}, Rule: entry.String(), Reason: entry.Reason})
		}
		key := outcome{path, len(f.AllowedBy) > 0}
		switch {
		case seen[key]:
		case key.allowed:
			result.Allowed = append(result.Allowed, f)
		default:
			result.Findings = append(result.Findings, f)
		}
		seen[key] = true
	}
	return result, nil
}
