package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/denylist"
	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// How the kinds of trigger that have a name are called.
var triggerNouns = map[gate.TriggerKind]string{
	gate.TriggerCommand: "command",
	gate.TriggerHandler: "handler",
	gate.TriggerAPI:     "exported function",
}

// when words a trigger, as in "on import, in the background".
func when(t gate.Trigger) string {
	text := "at a time that is not known"
	switch t.Kind {
	case gate.TriggerInit:
		text = "on import"
	case gate.TriggerStart:
		text = "at start"
	case gate.TriggerNone:
		return "never called"
	case gate.TriggerCommand, gate.TriggerHandler, gate.TriggerAPI:
		if text = "in the " + triggerNouns[t.Kind] + " " + t.Name; t.Name == "" {
			text = "in one " + triggerNouns[t.Kind]
		}
	}
	return text + marks(t)
}

// marks words what any of some triggers does, and whether all are off.
func marks(triggers ...gate.Trigger) (text string) {
	switch {
	case slices.ContainsFunc(triggers, func(t gate.Trigger) bool { return t.Repeats }):
		text = ", and repeats"
	case slices.ContainsFunc(triggers, func(t gate.Trigger) bool { return t.Background }):
		text = ", in the background"
	}
	if isOff(triggers) {
		text += ", off by default"
	}
	return text
}

func isOff(triggers []gate.Trigger) bool {
	return !slices.ContainsFunc(triggers, func(t gate.Trigger) bool { return t.Default != gate.DefaultOff })
}

func isNamed(t gate.Trigger) bool { return triggerNouns[t.Kind] != "" }

// whenTogether words triggers as one, as in "on import and at start, and repeats".
// What repeats from the start needs no list of the handlers that set it going again.
func whenTogether(triggers []gate.Trigger) string {
	var parts, kinds []string
	own := filter(triggers, func(t gate.Trigger) bool { return !isNamed(t) })
	for _, kind := range []gate.TriggerKind{gate.TriggerInit, gate.TriggerStart, gate.TriggerUnknown, gate.TriggerNone} {
		if slices.ContainsFunc(own, func(t gate.Trigger) bool { return t.Kind == kind }) {
			kinds = append(kinds, when(gate.Trigger{Kind: kind}))
		}
	}
	if len(own) > 0 && own[0].Kind == gate.TriggerNone {
		return kinds[0]
	} else if len(own) > 0 {
		parts = append(parts, strings.Join(kinds, " and ")+marks(own...))
	}
	if !slices.ContainsFunc(own, func(t gate.Trigger) bool { return t.Repeats }) {
		for _, group := range alike(filter(triggers, isNamed), func(t gate.Trigger) string { return string(t.Kind) }) {
			parts = append(parts, whenAlike(group))
		}
	}
	return strings.Join(parts, "; ")
}

// manner is equal for triggers that differ only in their names.
func manner(t gate.Trigger) string {
	t.Name = ""
	return when(t) + "\n" + switchesKey(t)
}

func switchesKey(t gate.Trigger) string {
	return strings.Join(slices.Sorted(slices.Values(switchNames(t.Switches))), "\n")
}

// alike groups items by key, in the order of each group's first.
func alike[T any](items []T, keyOf func(T) string) (groups [][]T) {
	index := map[string]int{}
	for _, item := range items {
		key := keyOf(item)
		at, ok := index[key]
		if !ok {
			at, index[key], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], item)
	}
	return groups
}

// whenAlike words triggers of one manner, as in "in 3 commands (log, …), and repeats".
func whenAlike(triggers []gate.Trigger) string {
	t := triggers[0]
	names := appendNew(nil, convert(triggers, func(t gate.Trigger) string { return t.Name })...)
	noun := triggerNouns[t.Kind]
	if slices.Sort(names); noun == "" || len(names) < 2 {
		return when(t)
	}
	t.Name = ""
	return strings.Replace(when(t), "one "+noun, display.Count(len(names), noun)+" ("+strings.Join(firstFew(names, 1), ", ")+")", 1)
}

// whenAll words several triggers in one line, with at most named names, of
// the first kind, as in "at start; 41 commands: apps create, apps list, …".
func whenAll(triggers []gate.Trigger, named int) string {
	var parts []string
	names := map[gate.TriggerKind][]string{}
	var rest []gate.Trigger
	for _, t := range triggers {
		if isNamed(t) && t.Name != "" && !t.Unasked() {
			names[t.Kind] = append(names[t.Kind], t.Name)
		} else {
			rest = append(rest, t)
		}
	}
	if !isOff(rest) {
		rest = filter(rest, func(t gate.Trigger) bool { return t.Default != gate.DefaultOff })
	}
	if len(rest) > 0 {
		parts = append(parts, whenTogether(rest))
		if common := keepOff(rest); isOff(rest) && len(common) > 0 {
			parts[0] += " (see " + strings.Join(switchNames(common), ", ") + ")"
		}
	}
	for _, kind := range []gate.TriggerKind{gate.TriggerCommand, gate.TriggerHandler, gate.TriggerAPI} {
		if list := slices.Compact(slices.Sorted(slices.Values(names[kind]))); len(list) > 0 && named > 0 {
			parts = append(parts, display.Count(len(list), triggerNouns[kind])+": "+strings.Join(firstFew(list, named), ", "))
			named = 0
		} else if len(list) > 0 {
			parts = append(parts, display.Count(len(list), triggerNouns[kind]))
		}
	}
	return strings.Join(parts, "; ")
}

func firstFew(list []string, n int) []string {
	if len(list) > n {
		return append(list[:n:n], "…")
	}
	return list
}

// switchParts returns what a switch is, and its name as the user types it.
func switchParts(s gate.Switch) (noun, name string) {
	switch s.Kind {
	case gate.SwitchEnv:
		return "", "$" + s.Name
	case gate.SwitchFlag:
		return "the flag ", "-" + s.Name
	case gate.SwitchConfig:
		return "the setting ", s.Name
	case gate.SwitchLinker:
		return "the linker variable ", s.Name
	}
	return "the build tag ", s.Name
}

func switchNames(switches []gate.Switch) []string {
	return appendNew(nil, convert(switches, func(s gate.Switch) string {
		noun, name := switchParts(s)
		return noun + name
	})...)
}

// stopsIt says what to do with a switch. quote marks up the value.
func stopsIt(s gate.Switch, isOn bool, quote func(string) string) string {
	switch {
	case s.Kind == gate.SwitchTag && s.Value == "":
		return "left out"
	case s.Kind == gate.SwitchTag:
		return "set"
	case s.Value == "" && isOn: // so it is not empty by default
		return "set to " + quote(`""`)
	case s.Value == "":
		return "left empty"
	}
	return "set to " + quote(s.Value)
}

const fromCatalogue = "the SDK's opt-out, from the catalogue"

// switchLines says how to stop a trigger, or failing that where to patch it out.
func (r *Report) switchLines(t gate.Trigger) []string {
	lines := convert(t.Switches, func(s gate.Switch) string {
		noun, name := switchParts(s)
		where := fromCatalogue
		if !s.Catalogue {
			where = r.tree.brief(s.Position)
		}
		return fmt.Sprintf("switch: %s%s (%s), %s", noun, name, where, stopsIt(s, t.Default == gate.DefaultOn, display.Line))
	})
	if len(lines) == 0 {
		lines = []string{"no switch found"}
		if t.Position.File != "" {
			lines[0] += "; starts at " + r.tree.brief(t.Position)
		}
	}
	return appendNew(nil, lines...)
}

// together stands for some triggers, with some of their switches.
func together(triggers []gate.Trigger, switches []gate.Switch) gate.Trigger {
	t := gate.Trigger{Switches: switches, Default: gate.DefaultUnknown}
	if slices.ContainsFunc(triggers, func(t gate.Trigger) bool { return t.Default == gate.DefaultOn }) {
		t.Default = gate.DefaultOn
	}
	return t
}

// commonSwitches returns the switches that stop all of the triggers.
func commonSwitches(triggers []gate.Trigger) []gate.Switch {
	var common []gate.Switch
	for i, t := range triggers {
		if i == 0 {
			common = slices.Clone(t.Switches)
		}
		common = slices.DeleteFunc(common, func(s gate.Switch) bool {
			return !slices.ContainsFunc(t.Switches, func(other gate.Switch) bool { return s.Kind == other.Kind && s.Name == other.Name && agree(s, other) })
		})
	}
	return common
}

// keepOff returns the switches that stop all of the triggers by being left out.
func keepOff(triggers []gate.Trigger) []gate.Switch {
	return filter(commonSwitches(triggers), func(s gate.Switch) bool { return s.Value == "" })
}

// agree reports whether two values say the same.
func agree(a, b gate.Switch) bool {
	isUnset := func(s gate.Switch) bool { return s.Value == "" || s.Value == "false" || s.Value == "0" }
	return a.Value == b.Value || isUnset(a) && isUnset(b) || a.Value+b.Value == "1true" || a.Value+b.Value == "true1"
}

// leading returns the unasked triggers, if there are any, and else all.
func leading(triggers []gate.Trigger) []gate.Trigger {
	if unasked := filter(triggers, gate.Trigger.Unasked); len(unasked) > 0 {
		return unasked
	}
	return triggers
}

// triggerSentence says in one line when a send happens, and what stops it.
func triggerSentence(s gate.Send) string {
	triggers := leading(s.Triggers)
	text := whenAll(triggers, 3)
	switch {
	case len(triggers) == 0 || triggers[0].Kind == gate.TriggerNone:
		return text
	case s.Unasked():
		text = "sent without being asked: " + text
	default:
		text = "sent when asked: " + text
	}
	if names := switchNames(commonSwitches(triggers)); len(names) > 0 {
		return text + "; switch: " + strings.Join(names, ", ")
	}
	if !s.Unasked() {
		return text
	}
	if slices.ContainsFunc(triggers, func(t gate.Trigger) bool { return len(t.Switches) > 0 }) {
		return text + "; no one switch stops it all"
	}
	return text + "; no switch found"
}

// Destination returns a send's host, or where its destination comes from.
func Destination(s gate.Send) string {
	if s.Host == "" && s.Kind == gate.RawSocket {
		return "a raw socket"
	}
	return cmp.Or(strings.ToLower(s.Host), s.Origin, observed.Origin{}.String())
}

// hostFrom words one of a send's destinations where a reader expects a host.
func hostFrom(s gate.Send, destination string) string {
	switch {
	case s.Host != "" || s.Kind == gate.RawSocket:
		return destination
	case destination == (observed.Origin{}).String():
		return "a host that it computes"
	}
	return "a host from " + destination
}

func vendor(sdk *denylist.Entry) string {
	if sdk == nil {
		return ""
	}
	return sdk.Vendor + ", " + sdk.Category.Description()
}

// callSites counts the places in the module that lead to a send.
func callSites(findings []gate.Finding) int {
	places := map[gate.Position]bool{}
	for _, f := range findings {
		places[f.Start] = true
	}
	return len(places)
}

func reasons(findings ...gate.Finding) []string {
	var all []string
	for _, f := range findings {
		all = appendNew(all, convert(f.AllowedBy, func(a gate.Allowance) string { return a.Reason })...)
	}
	return all
}
