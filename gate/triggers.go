package gate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/loader"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger"
)

// triggerTable holds what is known of the sends on all the platforms so far.
type triggerTable struct {
	triggers map[sendKey][]Trigger
	unasked  map[callSite]bool // an unasked route may pass there
	escapes  map[callSite]bool // code other than an importer's may call there unseen
}

// A callSite is one line that leads to one send.
type callSite struct {
	send  sendKey
	start Position
}

func (f *Finding) callSite() callSite { return callSite{f.sendKey(), f.Start} }

func (f *Finding) source() trigger.Source {
	switch {
	case !f.userChosen:
		return trigger.Code
	case !f.fromCaller:
		return trigger.User
	case len(f.Origins) > 1:
		return trigger.UserOrCaller
	}
	return trigger.Caller
}

func newTriggerTable() triggerTable {
	return triggerTable{map[sendKey][]Trigger{}, map[callSite]bool{}, map[callSite]bool{}}
}

// add finds the triggers of one program's findings.
func (table triggerTable) add(ctx context.Context, program *loader.Program, findings []Finding) error {
	var sites [][]callSite // by send and chain
	var sends []trigger.Send
	index := map[sendKey]int{}
	for _, f := range findings {
		if !f.isSend() {
			continue
		}
		key := f.sendKey()
		if _, ok := index[key]; !ok {
			index[key], sites, sends = len(sites), append(sites, nil), append(sends, trigger.Send{Source: f.source()})
		}
		chain := make([]trigger.Step, len(f.Chain))
		for i, step := range f.Chain {
			chain[i] = trigger.Step{Name: step.Name, Package: step.Package, Module: step.Module, Position: observed.Position(step.Position)}
		}
		send := &sends[index[key]]
		if send.Chains = append(send.Chains, chain); f.source() == trigger.Code {
			send.Source = trigger.Code
		}
		sites[index[key]] = append(sites[index[key]], f.callSite())
	}
	found, err := program.Triggers(ctx, sends)
	for i, answer := range found {
		key, isUnasked := sites[i][0].send, false
		earlier := len(table.triggers[key])
		for _, found := range answer.Triggers {
			t := newTrigger(found)
			table.triggers[key], isUnasked = mergeTrigger(table.triggers[key], earlier, t), isUnasked || t.Unasked()
		}
		// If it is not known which lines the unasked routes take, it may be any.
		isKnown := slices.Contains(answer.Asked, false)
		for j, site := range sites[i] {
			if isUnasked && (!isKnown || !answer.Asked[j]) {
				table.unasked[site] = true
			}
			table.escapes[site] = table.escapes[site] || !answer.Seen[j]
		}
	}
	return err
}

func newTrigger(found trigger.Trigger) Trigger {
	t := Trigger{Kind: TriggerKind(found.Kind), Name: found.Name, Background: found.Background, Repeats: found.Repeats, Default: Default(found.Default)}
	for _, s := range found.Switches {
		t.Switches = append(t.Switches, Switch{Kind: SwitchKind(s.Kind), Name: s.Name, Position: Position(s.Position), Value: s.Value})
	}
	if len(found.Route) > 0 {
		t.Position, t.Route = Position(found.Route[0].Position), make([]Step, len(found.Route))
	}
	for i, step := range found.Route {
		t.Route[i] = Step{step.Name, step.Package, step.Module, Position(step.Position)}
	}
	return t
}

// mergeTrigger joins a trigger with its like among the first of a list, which
// are those of other platforms. A switch must work on all of them.
func mergeTrigger(all []Trigger, earlier int, t Trigger) []Trigger {
	i := slices.IndexFunc(all[:earlier], func(other Trigger) bool { return other.Kind == t.Kind && other.Name == t.Name })
	if i < 0 {
		return append(all, t)
	}
	merged := &all[i]
	merged.Background, merged.Repeats = merged.Background || t.Background, merged.Repeats || t.Repeats
	if merged.Default == DefaultOff || t.Default == DefaultOn {
		merged.Default = t.Default
	}
	merged.Switches = slices.DeleteFunc(merged.Switches, func(s Switch) bool {
		return !slices.ContainsFunc(t.Switches, func(other Switch) bool { return other.Kind == s.Kind && other.Name == s.Name && other.Value == s.Value })
	})
	return all
}

// of returns a send's triggers, the unasked ones first.
func (table triggerTable) of(s Send) []Trigger {
	triggers := table.triggers[s.Findings[0].sendKey()]
	if len(triggers) == 0 {
		triggers = []Trigger{{Kind: TriggerUnknown, Default: DefaultUnknown}}
	}
	if isNone := func(t Trigger) bool { return t.Kind == TriggerNone }; len(triggers) > 1 {
		triggers = slices.DeleteFunc(triggers, isNone) // on some platforms only
	}
	for i := range triggers {
		if t := &triggers[i]; t.Kind != TriggerNone {
			for _, optOut := range s.optOuts() {
				if !slices.ContainsFunc(t.Switches, func(s Switch) bool { return s.Kind == SwitchEnv && s.Name == optOut.Name }) {
					t.Switches = append(t.Switches, optOut)
				}
			}
		}
	}
	asked := func(t Trigger) int {
		if t.Unasked() {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(triggers, func(a, b Trigger) int { return cmp.Compare(asked(a), asked(b)) })
	return triggers
}

// optOuts returns what the catalogue says turns off the SDK that all of the
// send's findings pass through. One that the SDK reads only if the program asks
// it to is not known to be a switch.
func (s Send) optOuts() []Switch {
	if s.SDK == nil || s.SDK.OptOut == "" || s.SDK.OptOutNeeds != "" ||
		slices.ContainsFunc(s.Findings, func(f Finding) bool { return f.SDK == nil || f.SDK.Path != s.SDK.Path }) {
		return nil
	}
	var switches []Switch
	for setting := range strings.SplitSeq(s.SDK.OptOut, ",") {
		name, value, _ := strings.Cut(strings.TrimSpace(setting), "=")
		switches = append(switches, Switch{Kind: SwitchEnv, Name: name, Value: cmp.Or(value, "1"), Catalogue: true})
	}
	return switches
}
