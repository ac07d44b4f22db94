package binary

import (
	"cmp"
	_ "embed"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/denylist"
)

// An SDK is an entry of the catalogue that has code in a program.
type SDK struct {
	denylist.Entry
	Module   Module   // zero if none is recorded
	Packages []string // those that are linked
}

// An Ability is a way in which a program's code could send. It says nothing of
// whether that code ever runs.
type Ability struct {
	Kind     AbilityKind
	Evidence string // a linked function, or a build setting
}

// An AbilityKind says what linked code can do.
type AbilityKind string

// The kinds of ability.
const (
	Dial    AbilityKind = "dial"    // open a socket, or look a name up
	Process AbilityKind = "process" // start another program
	Foreign AbilityKind = "foreign" // run code that is not in the function table
)

// packageOf returns the import path in a function's name, or "" if the
// compiler made the function up.
func packageOf(function string) string {
	if end := strings.IndexAny(function, "[("); end >= 0 {
		function = function[:end]
	}
	last := strings.LastIndexByte(function, '/') + 1
	dot := strings.IndexByte(function[last:], '.')
	if dot < 0 || strings.Contains(function, ":") || hasPrefix(function, "type..", "go.struct", "go.interface") {
		return ""
	}
	// The linker escapes the dots of the last element, as in yaml%2ev3.
	path, _ := url.PathUnescape(function[:last+dot])
	// Builds without modules keep the folder that a package was vendored in.
	if _, vendored, ok := strings.Cut(path, "/vendor/"); ok {
		return vendored
	}
	return path
}

func packagesOf(functions []string) []string {
	packages := map[string]bool{}
	for _, function := range functions {
		packages[packageOf(function)] = true
	}
	delete(packages, "")
	return slices.Sorted(maps.Keys(packages))
}

func (p *Program) linkedSDKs() []SDK {
	var sdks []SDK
	for _, pkg := range p.Packages {
		entry, ok := denylist.Lookup(pkg)
		if !ok {
			continue
		}
		// Two major versions of an SDK, or two of its modules, are listed apart.
		module := p.ModuleOf(pkg)
		i := slices.IndexFunc(sdks, func(s SDK) bool { return s.Path == entry.Path && s.Module.Path == module.Path })
		if i < 0 {
			i, sdks = len(sdks), append(sdks, SDK{Entry: entry, Module: module})
		}
		sdks[i].Packages = append(sdks[i].Packages, pkg)
	}
	slices.SortFunc(sdks, func(a, b SDK) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Module.Path, b.Module.Path))
	})
	return sdks
}

//go:embed abilities.txt
var abilityTable string

// A marker is one function of abilities.txt.
type marker struct {
	Ability
	unless string
}

func markers() []marker {
	var rows []marker
	for line := range strings.Lines(abilityTable) {
		row, unless, _ := strings.Cut(strings.TrimSpace(line), " unless ")
		fields := strings.Fields(row)
		if len(fields) == 0 || strings.HasPrefix(line, "#") {
			continue
		}
		for _, name := range fields[2:] {
			rows = append(rows, marker{Ability{AbilityKind(fields[0]), fields[1] + "." + name}, unless})
		}
	}
	return rows
}

func (p *Program) abilities(functions []string) []Ability {
	var found []Ability
	add := func(ability Ability) {
		if !slices.ContainsFunc(found, func(a Ability) bool { return a.Kind == ability.Kind }) {
			found = append(found, ability)
		}
	}
	for _, marker := range markers() {
		if contains(functions, marker.Evidence) && !contains(functions, marker.unless) {
			add(marker.Ability)
		}
	}
	for _, function := range functions {
		if strings.Contains(function, "._Cfunc_") || strings.Contains(function, "._C2func_") {
			if !isStandard(packageOf(function), p.Build) {
				add(Ability{Foreign, function})
			}
		}
	}
	// Such a file is only a part of the program that loads it.
	if slices.Contains([]string{"c-shared", "c-archive", "plugin", "shared"}, p.Mode) {
		add(Ability{Foreign, "-buildmode=" + p.Mode})
	}
	return found
}

// isStandard reports whether pkg is of the standard library, whose C is known.
func isStandard(pkg string, b Build) bool {
	first, _, _ := strings.Cut(pkg, "/")
	return pkg != "main" && !strings.Contains(first, ".") && b.ModuleOf(pkg).Path == ""
}
