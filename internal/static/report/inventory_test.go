package report

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/gate"
)

func sendAt(line int, host, origin string, triggers ...gate.Trigger) gate.Send {
	const app = "app.example/app"
	at := gate.Step{Name: "main.send", Package: app, Module: app, Position: gate.Position{File: "main.go", Line: line}}
	for i := range triggers {
		triggers[i].Position, triggers[i].Route = at.Position, []gate.Step{at}
	}
	s := gate.Send{ID: fmt.Sprint(line), Kind: gate.OutboundDial, Host: host, Origin: origin, At: at, Triggers: triggers}
	s.Findings = []gate.Finding{{Module: app, Start: at.Position, Chain: []gate.Step{at}}}
	if origin != "" {
		s.Origins = []string{origin}
	}
	return s
}

func reportOf(sends ...gate.Send) *Report { return New(gate.Result{Sends: sends}, "") }

func TestAHostHasOneEntryAndNoSwitchSeemsToStopMore(t *testing.T) {
	off := gate.Switch{Kind: gate.SwitchEnv, Name: "APP_OFF", Value: "1", Position: gate.Position{File: "main.go", Line: 1}}
	quit := gate.Switch{Kind: gate.SwitchFlag, Name: "stay", Value: "true"}
	r := reportOf(
		sendAt(2, "api.vendor.test", "", gate.Trigger{Kind: gate.TriggerStart}),
		sendAt(3, "api.vendor.test", "",
			gate.Trigger{Kind: gate.TriggerInit, Switches: []gate.Switch{off}},
			gate.Trigger{Kind: gate.TriggerStart, Repeats: true, Switches: []gate.Switch{off}},
			gate.Trigger{Kind: gate.TriggerHandler, Name: "q", Repeats: true, Switches: []gate.Switch{off, quit}}),
		sendAt(4, "", "a value computed in main.a", gate.Trigger{Kind: gate.TriggerStart, Switches: []gate.Switch{off}}),
		sendAt(5, "", "a value computed in main.b", gate.Trigger{Kind: gate.TriggerStart, Background: true}),
	)
	const want = `Sends without being asked
  api.vendor.test           on import and at start, and repeats   main.go:3
      switch: $APP_OFF (main.go:1), set to 1
    and also                at start                              main.go:2
      no switch found; starts at main.go:2
  a host that it computes   at start, in the background           main.go:4 and 1 more
      no one switch stops it all; starts at main.go:4
`
	if got, _, _ := strings.Cut(r.InventoryText(), "\n\n"); got+"\n" != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	page := r.InventoryMarkdown()
	if strings.Count(page, "api.vendor.test") != 1 || strings.Contains(page, "Turn it off") || !strings.Contains(page, "No way to turn the rest off was found.") {
		t.Errorf("the page does not say that the switch stops only a part:\n%s", page)
	}
}

func TestALargeProgramFitsOneScreen(t *testing.T) {
	var sends []gate.Send
	for i := range 300 {
		var triggers []gate.Trigger
		for j := range 1 + i%40 {
			triggers = append(triggers, gate.Trigger{Kind: gate.TriggerCommand, Name: fmt.Sprint("repository settings change ", j)})
		}
		switch host := fmt.Sprintf("service%d.region.vendor.test", i); {
		case i < 10:
			sends = append(sends, sendAt(i, host, "", append([]gate.Trigger{{Kind: gate.TriggerStart}}, triggers...)...))
		case i < 150:
			sends = append(sends, sendAt(i, host, "", triggers...))
		default:
			sends = append(sends, sendAt(i, "", fmt.Sprint("the setting services.endpoint", i), triggers...))
		}
	}
	r := reportOf(sends...)
	text := r.InventoryText()
	unasked, _, _ := strings.Cut(text, askedTitle)
	if strings.Count(text, "\n") > screenLines || strings.Count(unasked, ".vendor.test") != 10 || !strings.Contains(text, "zerotelemetry explain") {
		t.Errorf("want one screen, with all 10 unasked hosts and the way to the rest; got\n%s", text)
	}
	for line := range strings.SplitSeq(text, "\n") {
		if cells(line) > screenWidth {
			t.Errorf("too wide: %s", line)
		}
	}
	r.Traces = true
	text = r.InventoryText()
	for _, s := range sends {
		if !strings.Contains(text, Destination(s)) {
			t.Errorf("-show traces leaves out %s", Destination(s))
		}
	}

	var saved inventory
	if err := json.Unmarshal([]byte(r.InventoryJSON()), &saved); err != nil {
		t.Fatal(err)
	}
	for i, trigger := range saved.Sends[9].Triggers {
		if hasRoute := len(trigger.Route) > 0; hasRoute != (i < 2) {
			t.Errorf("trigger %d has the route %v; want one for the first of each kind", i, trigger.Route)
		}
	}
}

func TestUnaskedDestinationsThatAreAlikeShareAnEntry(t *testing.T) {
	start := func(switches ...gate.Switch) gate.Trigger {
		return gate.Trigger{Kind: gate.TriggerStart, Default: gate.DefaultOn, Switches: switches}
	}
	server := gate.Switch{Kind: gate.SwitchFlag, Name: "server", Position: gate.Position{File: "main.go", Line: 1}}
	r := reportOf(
		sendAt(2, "a.vendor.test", "", start()), sendAt(2, "c.vendor.test", "", start()), sendAt(2, "e.vendor.test", "", start()),
		sendAt(3, "b.vendor.test", "", start(server)), sendAt(3, "d.vendor.test", "", start(server)),
	)
	const want = `Sends without being asked
  a.vendor.test   at start   main.go:2
      and c.vendor.test, e.vendor.test
      no switch found; starts at main.go:2
  b.vendor.test   at start   main.go:3
      switch: the flag -server (main.go:1), set to ""
  d.vendor.test   at start   main.go:3
      switch: the flag -server (main.go:1), set to ""`
	if got, _, _ := strings.Cut(r.InventoryText(), "\n\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
