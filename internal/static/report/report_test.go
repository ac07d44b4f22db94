package report

import (
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/denylist"
	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/static/diff"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// sample returns a report with one of everything, on a module that lies below
// its repository's root.
func sample(t *testing.T) *Report {
	root := t.TempDir()
	dir := filepath.Join(root, "my service")
	main := filepath.Join(dir, "main.go")
	for path, content := range map[string]string{
		filepath.Join(root, ".git", "HEAD"): "",
		main:                                "package main\r\n\r\nimport \"sdk.example/track\"\r\n\r\nfunc main() {\r\n\t/* 世😀 */ track.Send()\r\n\topen()\r\n}\r\n",
	} {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	const app, track = "app.example/app", "sdk.example/track"
	both := []string{"linux/amd64", "windows/amd64"}
	sdk := &denylist.Entry{Path: track, Vendor: "Track", Category: "analytics", Hosts: []string{"a.vendor.test"}, OptOut: "TRACK_OFF=1"}
	at := func(line, column int) gate.Position { return gate.Position{File: main, Line: line, Column: column} }
	finding := func(id string, kind gate.Kind, start, end gate.Position, message string) gate.Finding {
		return gate.Finding{ID: id, Kind: kind, Start: start, End: end, Message: message, Module: app, Package: app, Import: app, Function: "main", Platforms: both}
	}
	send := func(id, host string) gate.Finding {
		f := finding(id, gate.OutboundDial, at(6, 16), at(6, 28), "connects to "+host+":443 through track.Send → net/http.Post")
		f.Host, f.Port, f.Symbol, f.SDK = host, "443", "net/http.Post", sdk
		f.Chain = []gate.Step{
			{Name: "main", Package: app, Module: app, Position: f.Start},
			{Name: "track.Send", Package: track, Module: track, Position: gate.Position{File: "/mod/track/track.go", Line: 9, Column: 2}},
		}
		return f
	}
	imported := finding("1", gate.TelemetryImport, at(3, 8), at(3, 27), "imports "+track+" (Track, usage analytics)")
	imported.Import, imported.Function, imported.SDK = track, "", sdk
	socket := finding("4", gate.RawSocket, at(7, 2), at(7, 8), "opens an AF_INET socket (syscall.Socket)")
	socket.Symbol, socket.Platforms = "syscall.Socket", both[:1]
	config := filepath.Join(dir, ".zerotelemetry.yaml")
	allowed := send("5", "docs.vendor.test")
	allowed.AllowedBy = []gate.Allowance{{Position: gate.Position{File: config, Line: 2}, Rule: "host: docs.vendor.test", Reason: "see <b>[here](https://a.test)"}}
	const hostile = "`[x](1){0}\x1b[2J\n::error::%0A"
	usage, odd := send("2", "a.vendor.test"), send("3", hostile)
	database := send("6", "")
	database.Port, database.Origin, database.Origins, database.SDK = "", "the setting db.host", []string{"the setting db.host"}, nil
	database.Message, database.AllowedBy = "connects to a host taken from the setting db.host (net.Dial)", allowed.AllowedBy
	socket.Chain = []gate.Step{{Name: "main", Package: app, Module: app, Position: socket.Start}}

	group := func(f gate.Finding, triggers ...gate.Trigger) gate.Send {
		return gate.Send{
			ID: "s" + f.ID, Kind: f.Kind, Host: f.Host, Port: f.Port, Origin: f.Origin, Origins: f.Origins, UserChosen: f.Origin != "",
			At: f.Chain[len(f.Chain)-1], Symbol: f.Symbol, SDK: f.SDK, Findings: []gate.Finding{f}, Allowed: len(f.AllowedBy) > 0,
			Triggers: triggers, Platforms: f.Platforms,
		}
	}
	trigger := func(kind gate.TriggerKind, name string, switches ...gate.Switch) gate.Trigger {
		return gate.Trigger{Kind: kind, Name: name, Position: at(5, 1), Default: gate.DefaultOn, Switches: switches}
	}
	daily := trigger(gate.TriggerStart, app,
		gate.Switch{Kind: gate.SwitchConfig, Name: "usage.enabled", Value: "false", Position: at(6, 2)},
		gate.Switch{Kind: gate.SwitchEnv, Name: "TRACK_OFF", Value: "1", Catalogue: true})
	daily.Background, daily.Repeats, daily.Route = true, true, usage.Chain
	return New(gate.Result{
		Findings: []gate.Finding{imported, usage, odd, socket},
		Allowed:  []gate.Finding{allowed, database},
		Sends: []gate.Send{
			group(usage, daily, trigger(gate.TriggerCommand, "report")),
			group(odd, trigger(gate.TriggerCommand, hostile, gate.Switch{Kind: gate.SwitchFlag, Name: hostile, Value: hostile, Position: at(6, 2)})),
			group(allowed, trigger(gate.TriggerCommand, "help"), trigger(gate.TriggerCommand, "docs open"), trigger(gate.TriggerCommand, "docs find")),
			group(database, trigger(gate.TriggerStart, app)),
			group(socket, trigger(gate.TriggerInit, app)),
		},
		UnknownPrograms: 2,
		Pages:           []gate.PageLoad{{Kind: "font", Host: "fonts.cdn.test", URL: "https://fonts.cdn.test/" + hostile, Position: at(7, 0)}},
		UnreadPages:     []gate.UnreadPage{{File: filepath.Join(dir, "dist.zip"), Cause: "an archive"}},
		Gone:            []gate.Finding{{Kind: gate.OutboundDial, Package: app, Function: "main", Message: "gone.vendor.test:443"}},
		Unused:          []gate.Allowance{{Position: gate.Position{File: config, Line: 4}, Rule: "host: old.vendor.test", Reason: "retired"}},
		LeftOut: []gate.LeftOutFile{
			{File: filepath.Join(dir, "a_darwin.go"), Cause: "platform", Constraint: "darwin"},
			{File: filepath.Join(dir, "linked"), Cause: "symlink"},
			{File: main, Cause: "branch", Line: 7},
			{File: filepath.Join(dir, "node_modules"), Cause: "ignore"},
		},
		Packages:  []string{app},
		Platforms: both,
	}, dir)
}

func TestFormats(t *testing.T) {
	r := sample(t)
	traced := *r
	traced.Traces = true
	changes := NewDiff(diff.Compare(diff.Side{Name: "v1", Platforms: r.result.Platforms}, named("v2", r.Side())))
	for name, got := range map[string]string{
		"check.traces":   traced.Text(),
		"explain.txt":    r.Explain(r.result.Sends[:2], r.result.Findings[:1]),
		"diff.txt":       changes.DiffText(),
		"diff.md":        changes.DiffMarkdown(),
		"diff.json":      changes.DiffJSON(),
		"check.txt":      r.Text(),
		"check.json":     r.JSON(),
		"check.github":   r.GitHub(),
		"inventory.txt":  r.InventoryText(),
		"inventory.md":   r.InventoryMarkdown(),
		"inventory.json": r.InventoryJSON(),
	} {
		golden := filepath.Join("testdata", name+".golden")
		if *update {
			if err := os.WriteFile(golden, []byte(got), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(golden); err != nil || got != string(want) {
			t.Errorf("%s differs (%v); if this is right, run go test -update:\n%s", golden, err, got)
		}
		if strings.Contains(got, "\x1b") || strings.Contains(got, "\n::error::") {
			t.Errorf("%s lets the analysed code's text act", name)
		}
	}
}

func named(name string, side diff.Side) diff.Side {
	side.Name = name
	return side
}

func TestSavedInventoryIsTheSameSide(t *testing.T) {
	r := sample(t)
	path := filepath.Join(t.TempDir(), "inventory.json")
	if err := os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(r.InventoryJSON(), "\n", "\r\n")), 0o666); err != nil {
		t.Fatal(err)
	}
	if saved, err := ReadInventory(path); err != nil || !reflect.DeepEqual(saved, r.Side()) {
		t.Errorf("got %+v, %v; want %+v", saved, err, r.Side())
	}

	if err := os.WriteFile(path, []byte(strings.ReplaceAll(r.InventoryJSON(), `"start"`, `"Start"`)), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadInventory(path); err == nil || !strings.Contains(err.Error(), `unknown kind "Start"`) {
		t.Errorf("got %v", err)
	}
}

func TestTriggersThatDifferOnlyInNameShareARow(t *testing.T) {
	r := sample(t)
	send := &r.result.Sends[0]
	send.Triggers = nil
	for _, name := range []string{"watch", "serve", "tail"} {
		send.Triggers = append(send.Triggers, gate.Trigger{Kind: gate.TriggerCommand, Name: name, Repeats: true, Default: gate.DefaultOn})
	}
	const want = "in 3 commands (serve, …), and repeats"
	for _, got := range []string{r.InventoryText(), r.Text(), r.Explain(r.result.Sends[:1], nil)} {
		if strings.Count(got, "and repeats") != 1 || !strings.Contains(got, want) {
			t.Errorf("want %q once:\n%s", want, got)
		}
	}
	if got := r.InventoryMarkdown(); !strings.Contains(got, "when you run `serve`, `tail` or `watch`, and repeats") {
		t.Errorf("got:\n%s", got)
	}
}

func TestBriefNamesAFileOfTheModuleCache(t *testing.T) {
	cache := t.TempDir()
	for file, want := range map[string]string{
		"corp.example/!kit@v1.2.0/log/log.go": "Kit@v1.2.0/log/log.go:3",
		"corp.example/kit/v3@v3.0.1/kit.go":   "kit/v3@v3.0.1/kit.go:3",
	} {
		if got := newTree(t.TempDir()).brief(gate.Position{File: filepath.Join(cache, file), Line: 3}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEmptyResultIsNoPass(t *testing.T) {
	r := New(gate.Result{}, t.TempDir())
	if !strings.Contains(r.JSON(), `"verdict": "fail"`) || !strings.HasPrefix(r.Summary(), "FAIL") {
		t.Errorf("got %s%s", r.JSON(), r.Summary())
	}
}
