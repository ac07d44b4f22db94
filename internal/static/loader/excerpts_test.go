package loader

import (
	"slices"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/internal/static/egress"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// published has a library with a version, whose bodies are cut.
const published = `
-- go.mod --
module app.test/app
go 1.26
require lib.test/lib v1.0.0
-- vendor/modules.txt --
# lib.test/lib v1.0.0
## explicit; go 1.26
lib.test/lib
-- vendor/lib.test/lib/lib.go --
package lib

import . "net"

type opener[T ~string] struct{ address T }

func (o opener[T]) Open() {
	Dial("tcp", string(o.address))
}

func Ping() {
	var o interface{ Open() } = opener[string]{"ping.test:1"}
	o.Open()
}

func Report() {
	Dial("tcp", "report.test:1")
}

func Broken() {
	missing()
}
-- main.go --
package main

import "lib.test/lib"

func main() { lib.Ping() }
`

const libraryFile = "vendor/lib.test/lib/lib.go"

func lacking(program *Program) []string {
	facts := program.run.graph.byID["lib.test/lib"].mustHaveFacts()
	return slices.DeleteFunc([]string{"opener.Open", "Ping", "Report", "Broken"}, func(name string) bool { return !facts.Lacks(name) })
}

func TestOnlyReachedFunctionsAreCheckedAndTheyAreKept(t *testing.T) {
	m := newModule(t, published)
	program := m.load(t)
	wantList(t, lacking(program), "Report", "Broken")
	chain := program.Packages[0].Observed.Sends[0].Chain
	if end := chain[len(chain)-1]; !strings.HasSuffix(end.File, "lib.go") || end.Line != 8 || end.Column != 2 || program.Packages[0].Observed.Sends[0].Host != "ping.test" {
		t.Errorf("got %v", program.Packages[0].Observed.Sends)
	}

	m.replace(t, "main.go", "Ping", "Report")
	program = m.load(t)
	wantList(t, analysed(program), "app.test/app")
	wantList(t, lacking(program), "Broken")
	wantSame(t, dump(program), dump(m.load(t, noCache)))

	m.replace(t, "main.go", "Report", "Broken")
	m.wantError(t, libraryFile+":21:2: undefined: missing")
}

func TestMovingAnExcerptMovesItsChains(t *testing.T) {
	m := newModule(t, published)
	before := dump(m.load(t))
	m.replace(t, libraryFile, "package lib", "package lib\n\n")
	if after := dump(m.load(t)); after == before {
		t.Error("nothing moved")
	} else {
		wantSame(t, after, dump(m.load(t, noCache)))
	}
}

func TestSolvingLowersWhatItLacks(t *testing.T) {
	m := newModule(t, published)
	t.Cleanup(func() { solvePackage = egress.Solve })
	solvePackage = func(_ *summary.Package, build egress.Build, _ func(int32) observed.Span, _ *observed.Package) {
		if build.Import("lib.test/lib").Body("Report") == nil {
			t.Error("Report has no summary")
		}
	}
	m.load(t)
	wantList(t, lacking(m.load(t)), "Broken")
}

func TestAnExcerptThatChangesDuringTheCheck(t *testing.T) {
	m := newModule(t, published)
	t.Cleanup(func() { solvePackage = egress.Solve })
	solvePackage = func(_ *summary.Package, build egress.Build, _ func(int32) observed.Span, _ *observed.Package) {
		m.replace(t, libraryFile, "report.test", "quiet.test")
		build.Import("lib.test/lib").Body("Report")
	}
	if _, err := Load(t.Context(), m.config(noCache)); err == nil || !strings.HasSuffix(err.Error(), "changed during the check; run it again") {
		t.Errorf("got the error %v", err)
	}
}

const resolvers = `
type resolver interface {
	LookupHost(context.Context, string) ([]string, error)
}

func First() resolver { return net.DefaultResolver }

func Second() resolver { return new(net.Resolver) }
`

// Two stand-ins would make two sends of one, and past a cap each gets a finding of its own.
func TestFunctionsShareAStandInForATypeOutOfSight(t *testing.T) {
	const imports = "\n\nimport (\n\t\"context\"\n\t\"net\"\n)\n"
	m := newModule(t, published+"-- own.go --\npackage main"+imports+resolvers+"-- vendor/lib.test/lib/more.go --\npackage lib"+imports+resolvers)
	m.replace(t, "main.go", "lib.Ping()", `lib.First().LookupHost(nil, "first.test")`)
	m.load(t)
	m.replace(t, "main.go", "lib.First()", `lib.Second().LookupHost(nil, "second.test"); lib.First()`)
	program := m.load(t)
	var hosts []string
	for _, send := range program.Packages[0].Observed.Sends {
		hosts = append(hosts, send.Host)
	}
	wantList(t, hosts, "second.test", "first.test")
	wantSame(t, dump(program), dump(m.load(t, noCache)))

	for _, path := range []string{"app.test/app", "lib.test/lib"} {
		boxed := func(function string) summary.Symbol {
			ops := program.run.graph.byID[path].mustHaveFacts().Body(function).Ops
			return ops[slices.IndexFunc(ops, func(op summary.Op) bool { return op.Code == summary.Box })].Sym
		}
		if first, second := boxed("First"), boxed("Second"); first != second {
			t.Errorf("%s has both %s and %s", path, first, second)
		}
	}
}

func TestAnExcerptKeepsTheImportsThatItUses(t *testing.T) {
	const header = "package p;net \"net\"\nos \"os\"\n. \"fmt\"\n_ \"embed\"\n"
	for functions, want := range map[string]string{
		"func f() { net.Dial() }":             "net \"net\"\n. \"fmt\"\n",
		"func f(...os .File) { cabinet.x() }": "os \"os\"\n. \"fmt\"\n",
		"func f() { os /* ! */ .Exit(1) }":    "net \"net\"\nos \"os\"\n. \"fmt\"\n",
	} {
		if got := string(headerFor([]byte(functions), []byte(header))); got != "package p;import("+want+")" {
			t.Errorf("the header for %q is %q", functions, got)
		}
	}
}

func TestADependencyChangesBesideAFolderOfTests(t *testing.T) {
	m := newModule(t, published+"-- tests/a_test.go --\npackage tests\n")
	inCache := cacheIn(t.TempDir())
	m.load(t, inCache)
	m.replace(t, libraryFile, "ping.test", "pong.test")
	wantList(t, sends(m.load(t, inCache)), "main.go:5 pong.test")
}
