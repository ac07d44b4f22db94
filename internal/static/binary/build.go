package binary

import (
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/importpath"
)

// A Build is what the go command recorded. Other builders, such as Bazel, may
// leave all but GoVersion empty.
type Build struct {
	GoVersion string
	Package   string // the main package's path, or "command-line-arguments"
	Main      Module // its Version is "(devel)" or "" if unknown
	Deps      []Module

	GOOS, GOARCH string
	Tags         []string
	Cgo          bool
	Mode         string // of -buildmode
	Experiment   string // GOEXPERIMENT

	LDFlags       string
	LDFlagsHidden bool // -trimpath keeps the go command from recording them

	Revision string // of the main module's repository
	Modified bool   // the work tree differed from Revision

	levels []string // such as "GOAMD64=v3", which set build tags
}

// A Module is one version of a module.
type Module struct {
	Path, Version, Sum string
	Replace            *Module // what was built in its place; a folder has no Sum
}

// plainValue keeps whatever else a file may hold from reaching the go command.
var plainValue = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.,]*$`)

func newBuild(info *debug.BuildInfo) Build {
	b := Build{GoVersion: info.GoVersion, Package: info.Path, Main: newModule(&info.Main)}
	for _, dep := range info.Deps {
		b.Deps = append(b.Deps, newModule(dep))
	}
	for _, setting := range info.Settings {
		b.set(setting.Key, setting.Value)
	}
	b.LDFlagsHidden = b.LDFlagsHidden && b.LDFlags == ""
	return b
}

func (b *Build) set(key, value string) {
	switch key {
	case "-ldflags":
		b.LDFlags = value
	case "-buildmode":
		b.Mode = value
	case "-tags":
		b.Tags = append(b.Tags, slices.DeleteFunc(strings.Split(value, ","), func(tag string) bool { return !plainValue.MatchString(tag) })...)
	}
	if !plainValue.MatchString(value) {
		return
	}
	switch key {
	case "GOOS":
		b.GOOS = value
	case "GOARCH":
		b.GOARCH = value
	case "GOEXPERIMENT":
		b.Experiment = value
	case "GO386", "GOAMD64", "GOARM", "GOARM64", "GOMIPS", "GOMIPS64", "GOPPC64", "GORISCV64":
		b.levels = append(b.levels, key+"="+value)
	case "CGO_ENABLED":
		b.Cgo = value == "1"
	case "-race", "-msan", "-asan":
		b.Tags = append(b.Tags, key[1:])
	case "-trimpath":
		b.LDFlagsHidden = value == "true"
	case "vcs.revision":
		b.Revision = value
	case "vcs.modified":
		b.Modified = value == "true"
	}
}

func newModule(m *debug.Module) Module {
	module := Module{Path: m.Path, Version: m.Version, Sum: m.Sum}
	if m.Replace != nil {
		module.Replace = new(newModule(m.Replace))
	}
	return module
}

// Env returns the variables that make the go command choose this build's files,
// apart from Experiment, which another release of Go may refuse.
func (b Build) Env() []string {
	if b.GOOS == "" || b.GOARCH == "" {
		return nil
	}
	cgo := "CGO_ENABLED=0"
	if b.Cgo {
		cgo = "CGO_ENABLED=1"
	}
	return append([]string{"GOOS=" + b.GOOS, "GOARCH=" + b.GOARCH, cgo}, b.levels...)
}

// ModuleOf returns the recorded module that holds a package, or the zero Module.
func (b Build) ModuleOf(pkg string) Module {
	var best Module
	if importpath.Within(pkg, b.Main.Path) {
		best = b.Main
	}
	for _, m := range b.Deps {
		if len(m.Path) > len(best.Path) && importpath.Within(pkg, m.Path) {
			best = m
		}
	}
	return best
}
