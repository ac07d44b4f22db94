package loader

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// sends lists each destination as "file:line host", where the host may be empty.
func sends(program *Program) []string {
	var all []string
	for _, pkg := range program.Packages {
		for _, send := range pkg.Observed.Sends {
			all = append(all, strings.TrimSpace(fmt.Sprintf("%s:%d %s", filepath.Base(send.Start.File), send.Start.Line, send.Host)))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func TestFactsCrossPackagesAndEditsReachTheTop(t *testing.T) {
	m := newModule(t, app)
	wantList(t, sends(m.load(t)), "main.go:8 first.test")
	m.replace(t, "config/config.go", "first.test", "other.test")
	wantList(t, sends(m.load(t)), "main.go:8 other.test")
	m.replace(t, "_lib/wire/wire.go", `"tcp"`, `"unix"`)
	wantList(t, sends(m.load(t)))
}

// The package in the middle only passes a type on, so nothing that it offers
// changes with the edit.
func TestEditBehindAnUnchangedPackage(t *testing.T) {
	m := newModule(t, withLibrary+`
-- main.go --
package main
import "lib.test/lib"
func main() { lib.Client{}.Send() }
-- _lib/lib.go --
package lib
import "lib.test/lib/inner"
type Client struct{ inner.Sender }
-- _lib/inner/inner.go --
package inner
import "net"
type Sender struct{}
func (Sender) Send() { net.Dial("tcp", "localhost:1") }
`)
	wantList(t, sends(m.load(t)))
	m.replace(t, "_lib/inner/inner.go", "localhost", "late.test")
	wantList(t, sends(m.load(t)), "main.go:3 late.test")
}

func TestTestFiles(t *testing.T) {
	m := newModule(t, `
-- p/p.go --
package p
import "net"
func dial(address string) { net.Dial("tcp", address) }
-- p/p_test.go --
package p
func Exported(address string) { dial(address) }
func init() { dial("inside.test:1") }
-- p/outside_test.go --
package p_test
import ("app.test/app/helper"; "app.test/app/p")
var _ p.T = helper.Make()
func init() { p.Exported("outside.test:1") }
-- p/t.go --
package p
type T struct{}
-- helper/helper.go --
package helper
import ("net"; "app.test/app/p")
func Make() p.T { return p.T{} }
func init() { net.Dial("tcp", "helper.test:1") }
`)
	wantList(t, sends(m.load(t, patterns("./p"))))
	for _, pattern := range []string{"./p", "./..."} {
		program := m.load(t, patterns(pattern), withTests)
		wantList(t, reported(program), "app.test/app/helper", "app.test/app/p", "app.test/app/p_test")
		known := slices.DeleteFunc(sends(program), func(send string) bool { return !strings.HasSuffix(send, ".test") })
		wantList(t, known, "helper.go:4 helper.test", "outside_test.go:4 outside.test", "p_test.go:3 inside.test")
		_, imports := program.Graph("app.test/app/p")
		wantList(t, imports, "net")
	}
}

func TestWorkspace(t *testing.T) {
	m := newModule(t, `
-- go.work --
go 1.26
use (
	./a
	./b
)
-- a/go.mod --
module a.test/a
go 1.26
-- a/a.go --
package a
import "b.test/b"
func init() { b.Send() }
-- b/go.mod --
module b.test/b
go 1.26
-- b/b.go --
package b
import "net"
func Send() { net.Dial("tcp", "b.test:1") }
`)
	program := m.load(t, patterns("./a/..."))
	wantList(t, reported(program), "a.test/a")
	wantList(t, sends(program), "a.go:3 b.test")

	program = m.load(t, patterns("work"))
	wantList(t, sends(program), "a.go:3 b.test", "b.go:3 b.test")
	wantList(t, []string{program.Packages[1].ModuleDir}, filepath.Join(m.dir, "b"))
}

func TestGOPATH(t *testing.T) {
	root := newModule(t, `
-- go.txt --
-- src/a.test/a/a.go --
package a
import "b.test/b"
func init() { b.Send() }
-- src/a.test/a/vendor/b.test/b/b.go --
package b
import "net"
func Send() { net.Dial("tcp", "b.test:1") }
`)
	m := fixture{filepath.Join(root.dir, "src", "a.test", "a")}
	wantList(t, sends(m.load(t, env("GO111MODULE=off", "GOPATH="+root.dir))), "a.go:3 b.test")
}

func TestOverlay(t *testing.T) {
	m := newModule(t, app+`
-- my overlay.json --
{"Replace": {"config/config.go": "config.txt"}}
-- config.txt --
package config
func Address() string { return "overlaid.test:443" }
`)
	wantList(t, sends(m.load(t)), "main.go:8 first.test")
	wantList(t, sends(m.load(t, env("GOFLAGS=-trimpath '-overlay=my overlay.json'"))), "main.go:8 overlaid.test")
}

func TestMovedCheckoutReportsItsOwnFiles(t *testing.T) {
	for range 2 {
		m := newModule(t, app)
		wantList(t, []string{m.load(t).Packages[0].Observed.Sends[0].Start.File}, filepath.Join(m.dir, "cmd", "app", "main.go"))
	}
}

func TestCgo(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles C")
	}
	if _, err := exec.LookPath("gcc"); err != nil {
		t.Skip("needs gcc")
	}
	m := newModule(t, `
-- c/c.go --
package c
// #include "host.h"
import "C"
import "net"
func Port() C.int { return C.port() }
func init() { net.Dial("tcp", C.HOST) }
-- c/host.h --
#define HOST "header.test:1"
static int port(void) { return 1; }
-- c/c_test.go --
package c
var _ = Port()
-- c/plain.go --
package c
-- user/user.go --
package user
import "app.test/app/c"
var _ = int(c.Port())
`)
	cgo := env("CGO_ENABLED=1")
	for _, options := range [][]option{{cgo}, {cgo, withTests}, {cgo, patterns("c/c.go")}, {cgo, env("GOFLAGS=-cover -trimpath")}} {
		wantList(t, sends(m.load(t, options...)), "c.go:6 header.test")
	}
	wantList(t, m.load(t, cgo).analysed)
	wantList(t, m.load(t, patterns("./c")).Packages[0].IgnoredFiles, filepath.Join(m.dir, "c", "c.go"))
	m.wantError(t, "set CGO_ENABLED=0", cgo, env("CC=no-such-compiler"))

	m.replace(t, "c/host.h", "header.test", "edited.test")
	wantList(t, sends(m.load(t, cgo)), "c.go:6 edited.test")
	m.replace(t, "c/c.go", "C.port()", "C.port(1)")
	m.wantError(t, "c/c.go:5:", cgo)
	m.replace(t, "c/c.go", "host.h", "missing.h")
	m.wantError(t, "missing.h", cgo)
}
