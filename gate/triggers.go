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

// triggerTable holds each send's triggers, on all the platforms so far.
type triggerTable map[sendKey][]Trigger

// add finds the triggers of one program's findings.
func (table triggerTable) add(ctx context.Context, program *loader.Program, findings []Finding) error {
	var keys []sendKey
	var sends []trigger.Send
	index := map[sendKey]int{}
	for _, f := range findings {
		if !f.isSend() {
			continue
		}
		key := f.sendKey()
		if _, ok := index[key]; !ok {
			index[key], keys, sends = len(keys), append(keys, key), append(sends, trigger.Send{})
		}
		chain := make([]trigger.Step, len(f.Chain))
		for i, step := range f.Chain {
			chain[i] = trigger.Step{Name: step.Name, Package: step.Package, Module: step.Module, Position: observed.Position(step.Position)}
		}
		sends[index[key]].Chains = append(sends[index[key]].Chains, chain)
	}
	found, err := program.Triggers(ctx, sends)
	for i, triggers := range found {
		earlier := len(table[keys[i]])
		for _, t := range triggers {
			table[keys[i]] = mergeTrigger(table[keys[i]], earlier, newTrigger(t))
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
	triggers := table[s.Findings[0].sendKey()]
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
