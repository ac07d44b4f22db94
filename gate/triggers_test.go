package gate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
)

// The header of each archive lists every way in which each destination is reached:
//
//	send: HOST|from:ORIGIN TRIGGER[:NAME] [background] [repeats] [KIND:SWITCH]... [default=off|unknown]
func TestTriggers(t *testing.T) { testArchives(t, "sends") }

// These archives use the real libraries, at the versions of the go.mod beside them.
func TestTriggersOfFrameworks(t *testing.T) {
	if testing.Short() {
		t.Skip("downloads many libraries")
	}
	testArchives(t, "frameworks")
}

var word = regexp.MustCompile(`"[^"]*"|\S+`)

func testArchives(t *testing.T, folder string) {
	t.Setenv(cache.EnvVar, t.TempDir())
	names, _ := filepath.Glob(filepath.Join("testdata", folder, "*.txtar"))
	if len(names) == 0 {
		t.Fatal("there are no archives")
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			config, header := unpack(t, name)
			var want, got []string
			for line := range strings.Lines(header) {
				key, rest, _ := strings.Cut(line, ": ")
				words := word.FindAllString(rest, -1)
				for i := range words {
					words[i] = strings.Trim(words[i], `"`)
				}
				switch key {
				case "send":
					want = append(want, sentence(words))
				case "flags":
					config.LDFlags = words[1]
				}
			}
			result := run(t, config)
			for _, send := range result.Sends {
				if folder == "frameworks" && send.At.Module != "app.example/app" {
					continue // what the libraries themselves can send is beside the point
				}
				for _, trigger := range send.Triggers {
					got = append(got, sentence(wordsOf(send, trigger)))
					checkRoute(t, send, trigger)
				}
			}
			for _, line := range want {
				if !slices.Contains(got, line) {
					t.Errorf("missed %s", line)
				}
			}
			for _, line := range got {
				if !slices.Contains(want, line) {
					t.Errorf("wrong  %s", line)
				}
			}
			if again := run(t, config); !reflect.DeepEqual(again.Sends, result.Sends) {
				t.Error("the cache gives other sends")
			}
		})
	}
}

func unpack(t *testing.T, name string) (config gate.Config, header string) {
	t.Helper()
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.ContainsFunc(archive.Files, func(f txtar.File) bool { return f.Name == "go.mod" }) {
		for shared, fallback := range map[string]string{"go.mod": "module app.example/app\n\ngo 1.26\n", "go.sum": ""} {
			data, err := os.ReadFile(filepath.Join(filepath.Dir(name), shared))
			if err != nil {
				data = []byte(fallback)
			}
			archive.Files = append(archive.Files, txtar.File{Name: shared, Data: data})
		}
	}
	dir := t.TempDir()
	files, err := txtar.FS(archive)
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return gate.Config{Dir: dir, Env: []string{"GOOS=linux", "CGO_ENABLED=0", "GOWORK=off", "GOFLAGS="}}, string(archive.Comment)
}

func sentence(words []string) string {
	slices.Sort(words[2:])
	return strings.Join(words, " ")
}

func wordsOf(send gate.Send, t gate.Trigger) []string {
	words := []string{send.Host, string(t.Kind)}
	if send.Host == "" {
		words[0] = "from:" + send.Origin
	}
	if t.Kind == gate.TriggerCommand || t.Kind == gate.TriggerHandler || t.Kind == gate.TriggerAPI {
		words[1] += ":" + t.Name
	}
	if t.Background {
		words = append(words, "background")
	}
	if t.Repeats {
		words = append(words, "repeats")
	}
	for _, s := range t.Switches {
		words = append(words, string(s.Kind)+":"+s.Name)
	}
	if t.Default != gate.DefaultOn {
		words = append(words, "default="+string(t.Default))
	}
	return words
}

func checkRoute(t *testing.T, send gate.Send, trigger gate.Trigger) {
	t.Helper()
	if trigger.Kind == gate.TriggerNone {
		return
	}
	if n := len(trigger.Route); n == 0 || trigger.Route[n-1].Position != send.At.Position || trigger.Route[0].Position != trigger.Position {
		t.Errorf("the route to %s does not lead from its trigger to its send: %v", send.Host, trigger.Route)
	}
}

func TestSwitchesSayWhatToSetAndWhere(t *testing.T) {
	t.Setenv(cache.EnvVar, t.TempDir())
	config, _ := unpack(t, filepath.Join("testdata", "sends", "startup.txtar"))
	var got []string
	for _, send := range run(t, config).Sends {
		for _, s := range send.Triggers[0].Switches {
			s.Position.File, s.Position.Column = filepath.Base(s.Position.File), 0
			got = append(got, s.Name+"="+s.Value+" "+s.Position.String())
		}
	}
	want := []string{"report-crashes= main.go:46", "APP_NO_UPDATE=1 update.go:9", "DO_NOT_TRACK=1 main.go:17", "APP_NO_USAGE=1 main.go:20"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestASwitchMustWorkOnEveryPlatform(t *testing.T) {
	t.Setenv(cache.EnvVar, t.TempDir())
	config, _ := unpack(t, filepath.Join("testdata", "sends", "platforms.txtar"))
	config.Platforms = []string{"linux/amd64", "windows/amd64"}
	sends := run(t, config).Sends
	if len(sends) != 1 || len(sends[0].Triggers) != 1 {
		t.Fatalf("got %v, want one send with one trigger", sends)
	}
	if got, want := sentence(wordsOf(sends[0], sends[0].Triggers[0])), "update.vendor.test start background env:APP_OFFLINE"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Past a cap, objects are no longer told apart, but none is dropped.
func TestTriggersThroughManyDecorators(t *testing.T) {
	t.Setenv(cache.EnvVar, t.TempDir())
	source := `-- main.go --
package main

import ("net/http"; "os")

type runner interface{ run() }
type last struct{}

func (last) run() { http.Get("https://last.vendor.test/") }
func main() {
	var r runner
	if os.Args[1] == "go" { wrap(r).run() }
}
`
	var cases strings.Builder
	for i := range 300 {
		source += fmt.Sprintf("type d%d struct{ next runner }\nfunc (d d%[1]d) run() { d.next.run() }\n", i)
		fmt.Fprintf(&cases, "r = d%d{r}\n", i)
	}
	name := filepath.Join(t.TempDir(), "case.txtar")
	if err := os.WriteFile(name, []byte(source+"func wrap(r runner) runner {\n"+cases.String()+"r = last{}\nreturn r\n}\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	config, _ := unpack(t, name)
	var got []string
	for _, send := range run(t, config).Sends {
		for _, trigger := range send.Triggers {
			got = append(got, sentence(wordsOf(send, trigger)))
		}
	}
	if want := []string{"last.vendor.test command:go"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// A subcommand that does the same work does not make a mode a switch.
func TestAModeBesideACommandIsNoSwitch(t *testing.T) {
	t.Setenv(cache.EnvVar, t.TempDir())
	source := `-- main.go --
package main

import ("net/http"; "os")

func main() {
	if os.Args[1] == "serve" { work0(); return }
	if os.Getenv("APP_MIGRATE") != "" { return }
	work0()
}
func work60() { http.Get("https://update.vendor.test/") }
`
	for i := range 60 {
		source += fmt.Sprintf("func work%d() { work%d() }\n", i, i+1)
	}
	name := filepath.Join(t.TempDir(), "case.txtar")
	if err := os.WriteFile(name, []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	config, _ := unpack(t, name)
	send := run(t, config).Sends[0]
	if got, want := sentence(wordsOf(send, send.Triggers[0])), "update.vendor.test start"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// What keeps the whole program from running is of no use to someone who wants it quiet.
func TestAModeIsNoSwitch(t *testing.T) {
	t.Setenv(cache.EnvVar, t.TempDir())
	source := `-- main.go --
package main

import ("net/http"; "os")

func main() {
	if os.Getenv("APP_HELPER") != "" { return }
	prepare0()
	if os.Getenv("APP_PRINT") != "" { os.Exit(0) }
	if os.Getenv("APP_NO_UPDATE") == "" { http.Get("https://update.vendor.test/") }
	work0()
}
func work60() {}
func prepare120() {}
`
	for i := range 60 {
		source += fmt.Sprintf("func work%d() { work%d() }\n", i, i+1)
	}
	for i := range 120 {
		source += fmt.Sprintf("func prepare%d() { prepare%d() }\n", i, i+1)
	}
	name := filepath.Join(t.TempDir(), "case.txtar")
	if err := os.WriteFile(name, []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	config, _ := unpack(t, name)
	send := run(t, config).Sends[0]
	if got, want := sentence(wordsOf(send, send.Triggers[0])), "update.vendor.test start env:APP_NO_UPDATE"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUnaskedTellsImportersFromUnseenCallers(t *testing.T) {
	t.Setenv(cache.EnvVar, t.TempDir())
	config, _ := unpack(t, filepath.Join("testdata", "sends", "importers.txtar"))
	config.Unasked = true
	if found := run(t, config).Findings; len(found) > 0 {
		t.Errorf("the user gives every destination, but it fails on %v", found)
	}
	page := `package api

import ("net/http"; "os"; "text/template")

func init() { Render() }

func Render() {
	get := func(url string) string { http.Get(url); return "" }
	template.Must(template.New("").Funcs(template.FuncMap{"get": get}).ParseFiles("page")).Execute(os.Stdout, nil)
}
`
	if err := os.WriteFile(filepath.Join(config.Dir, "api", "page.go"), []byte(page), 0o666); err != nil {
		t.Fatal(err)
	}
	if found := run(t, config).Findings; len(found) != 1 || filepath.Base(found[0].Start.File) != "page.go" {
		t.Errorf("got %v, want the function that a template calls on import", found)
	}
}

func TestUnaskedFailsWhereTheCallerStandsForASharedHost(t *testing.T) {
	t.Setenv(cache.EnvVar, t.TempDir())
	config, _ := unpack(t, filepath.Join("testdata", "unasked", "shared.txtar"))
	config.Unasked = true
	if found := run(t, config).Findings; len(found) != 1 {
		t.Errorf("got %v, want one finding, for the timer", found)
	}
}
