package report

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/denylist"
	"github.com/zerotelemetry/zerotelemetry/gate"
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
	return New(gate.Result{
		Findings:  []gate.Finding{imported, send("2", "a.vendor.test"), send("3", "`[x](1){0}\x1b[2J\n::error::%0A"), socket},
		Allowed:   []gate.Finding{allowed},
		Gone:      []gate.Finding{{Kind: gate.OutboundDial, Package: app, Function: "main", Message: "gone.vendor.test:443"}},
		Unused:    []gate.Allowance{{Position: gate.Position{File: config, Line: 4}, Rule: "host: old.vendor.test", Reason: "retired"}},
		LeftOut:   []gate.LeftOutFile{{File: filepath.Join(dir, "a_darwin.go"), Cause: "platform", Constraint: "darwin"}},
		Packages:  []string{app},
		Platforms: both,
	}, dir)
}

func TestFormats(t *testing.T) {
	r := sample(t)
	for name, got := range map[string]string{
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

func TestEmptyResultIsNoPass(t *testing.T) {
	r := New(gate.Result{}, t.TempDir())
	if !strings.Contains(r.JSON(), `"verdict": "fail"`) || !strings.HasPrefix(r.Summary(), "FAIL") {
		t.Errorf("got %s%s", r.JSON(), r.Summary())
	}
}
