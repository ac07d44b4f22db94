package attempts

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/gate"
)

func TestJoin(t *testing.T) {
	root := t.TempDir()
	send := func(id, host, port, file string, line int, module string) gate.Send {
		at := gate.Position{File: filepath.Join(root, file), Line: line}
		f := gate.Finding{Module: "app", Start: at, End: at, Chain: []gate.Step{{Module: "app", Position: at}}}
		return gate.Send{ID: id, Kind: gate.OutboundDial, Host: host, Port: port, At: gate.Step{Module: module}, Findings: []gate.Finding{f}}
	}
	sends := []gate.Send{
		send("first", "api.vendor.test", "443", "main.go", 1, "app"),
		send("second", "api.vendor.test", "443", "main.go", 2, "app"),
		send("plain", "api.vendor.test", "80", "main.go", 3, "app"),
		send("bucket", "*.s3.vendor.test", "443", "main.go", 4, "app"),
		send("address", "2001:db8::1", "53", "main.go", 5, "app"),
		send("hook", "", "", "main.go", 6, "app"),
		send("sdk", "", "", "usage.go", 7, "sdk"),
	}
	for name, test := range map[string]struct {
		attempt
		want string
	}{
		"by line":            {attempt{Network: "tcp", Host: "api.vendor.test", Port: 443, File: "main.go", Line: 2}, "confirmed second"},
		"by port":            {attempt{Network: "tcp", Host: "API.vendor.test", Port: 80}, "confirmed plain"},
		"by wildcard":        {attempt{Network: "tcp", Host: "logs.s3.vendor.test", Port: 443}, "confirmed bucket"},
		"by address":         {attempt{Network: "udp", Host: "2001:db8:0::1", Port: 53}, "confirmed address"},
		"unproven, by line":  {attempt{Network: "tcp", Host: "x.test", File: "main.go", Line: 6}, "confirmed hook"},
		"an SDK's worker":    {attempt{Network: "tcp", Host: "x.test", File: "usage.go", Line: 2}, "confirmed sdk"},
		"unproven, no line":  {attempt{Network: "tcp", Host: "x.test"}, "possible hook, possible sdk"},
		"another host there": {attempt{Network: "tcp", Host: "x.test", File: "main.go", Line: 1}, "finding x.test"},
		"a raw socket":       {attempt{Network: "icmp", Host: "192.0.2.1"}, "finding 192.0.2.1"},
	} {
		result := gate.Result{Sends: sends}
		sightings := (&Run{Attempts: []attempt{test.attempt, test.attempt}}).Join(&result, root, nil)
		var got []string
		for _, s := range sends {
			if status := sightings[s.ID].Status; status != NotExercised {
				got = append(got, string(status)+" "+s.ID)
			}
		}
		for _, f := range result.Findings {
			got = append(got, "finding "+f.Host)
		}
		if strings.Join(got, ", ") != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
