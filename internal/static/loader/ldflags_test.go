package loader

import (
	"maps"
	"sync"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/internal/static/egress"
)

const twoPrograms = `
-- a/main.go --
package main

import _ "app.test/app/lib"

func main() {}
-- b/main.go --
package main

import _ "app.test/app/lib"

func main() {}
-- lib/lib.go --
package lib
`

func ldflags(value string) option { return func(c *Config) { c.LDFlags = value } }

func TestLinkerFlagsReachTheEngine(t *testing.T) {
	m := newModule(t, twoPrograms)
	for _, test := range []struct {
		goflags, ldflags string
		want             map[string]string
	}{
		{"", "-s -w -X main.v=1", map[string]string{"app.test/app/a.v": "1", "app.test/app/b.v": "1"}},
		{"", `-X 'app.test/app/lib.v=a b=c' --X=app.test/app/lib.w=`, map[string]string{"app.test/app/lib.v": "a b=c", "app.test/app/lib.w": ""}},
		{"", "-X app.test/app/lib.v=1 -X app.test/app/lib.v=2", map[string]string{"app.test/app/lib.v": "2"}},
		{"", "-X app.test/app/a.v=1", nil},
		{"", "./a=-X main.v=1 -X app.test/app/lib.v=1", map[string]string{"app.test/app/a.v": "1"}},
		{"", "app.test/...=-X app.test/app/lib.v=1", map[string]string{"app.test/app/lib.v": "1"}},
		{"'-ldflags=-X app.test/app/lib.v=1'", "", map[string]string{"app.test/app/lib.v": "1"}},
		{"-ldflags=-X=app.test/app/lib.v=1", "-s", nil},
	} {
		var mu sync.Mutex
		got := map[string]string{}
		replaceEngine(t, func(unit egress.Unit) {
			mu.Lock()
			defer mu.Unlock()
			maps.Copy(got, unit.Linked)
		})
		m.load(t, noCache, env("GOFLAGS="+test.goflags), ldflags(test.ldflags))
		if !maps.Equal(got, test.want) {
			t.Errorf("GOFLAGS=%q, -ldflags %q: got %q, want %q", test.goflags, test.ldflags, got, test.want)
		}
	}
}

func TestLinkerFlagsMissTheCacheOnlyWhereTheyApply(t *testing.T) {
	m := newModule(t, twoPrograms)
	m.load(t)
	wantList(t, analysed(m.load(t, ldflags("./b=-X main.v=1"))), "app.test/app/b")
	wantList(t, analysed(m.load(t, ldflags("-s -w"))))
}

func TestBadLinkerFlags(t *testing.T) {
	m := newModule(t, twoPrograms)
	m.wantError(t, "-X needs importpath.name=value", ldflags("-X version=1"))
	m.wantError(t, "-X needs importpath.name=value", ldflags("-s -X"))
	m.wantError(t, "a ' is not closed", ldflags("-X 'main.v=1"))
	m.wantError(t, "must start with a flag", ldflags("main.v"))
}
