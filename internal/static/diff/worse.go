package diff

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/importpath"
)

// worsened compares the sends to one destination.
func worsened(name string, before, after []Send) (changes []Change) {
	old, open := byPlace(before), byPlace(after)
	noWorse := func(a, b gate.Send) bool { return (a.Unasked() || !b.Unasked()) && len(lost(a, b)) == 0 }
	sameName := func(a, b gate.Send) bool { return a.At.Name == b.At.Name }
	unasked, switchless := Change{Kind: BecameUnasked, Name: name}, Change{Kind: LostSwitch, Name: name}
	for _, pairs := range []func(a, b gate.Send) bool{
		func(a, b gate.Send) bool { return sameName(a, b) && a.Unasked() == b.Unasked() && noWorse(a, b) },
		sameName,
		func(a, b gate.Send) bool { return a.Unasked() == b.Unasked() && noWorse(a, b) },
		func(a, b gate.Send) bool { return a.Unasked() == b.Unasked() },
	} {
		open = slices.DeleteFunc(open, func(s gate.Send) bool {
			i := slices.IndexFunc(old, func(o gate.Send) bool { return pairs(o, s) })
			switch {
			case i < 0:
				return false
			case s.Unasked() && !old[i].Unasked():
				unasked.Sends = append(unasked.Sends, s)
			case !noWorse(old[i], s):
				switchless.Sends = append(switchless.Sends, s)
				switchless.Lost = append(switchless.Lost, missing(lost(old[i], s), switchless.Lost, switchKey)...)
			}
			old = slices.Delete(old, i, i+1)
			return true
		})
	}
	for _, s := range open {
		if s.Unasked() {
			unasked.Sends = append(unasked.Sends, s)
		}
	}
	return slices.DeleteFunc([]Change{unasked, switchless}, func(c Change) bool { return len(c.Sends) == 0 })
}

// byPlace merges the sends that differ only in their port or other origins.
func byPlace(sends []Send) (merged []gate.Send) {
	for _, s := range sends {
		if i := slices.IndexFunc(merged, func(m gate.Send) bool { return m.At == s.At }); i >= 0 {
			merged[i].Triggers = slices.Concat(merged[i].Triggers, s.Triggers)
		} else {
			merged = append(merged, s.Send)
		}
	}
	return merged
}

// lost returns the switches of a that no longer stop b.
func lost(a, b gate.Send) (switches []gate.Switch) {
	if b.Unasked() {
		return missing(stopping(a.Triggers, gate.Trigger.Unasked), stopping(b.Triggers, gate.Trigger.Unasked), switchKey)
	}
	for _, t := range b.Triggers {
		same := func(o gate.Trigger) bool {
			return o.Kind == t.Kind && (o.Name == t.Name || t.Kind == gate.TriggerInit || t.Kind == gate.TriggerStart)
		}
		// What is off by default needs no way to turn it off.
		if t.Default != gate.DefaultOff {
			switches = append(switches, missing(stopping(a.Triggers, same), t.Switches, switchKey)...)
		}
	}
	return switches
}

// stopping returns the switches that all the chosen triggers have.
func stopping(triggers []gate.Trigger, chosen func(gate.Trigger) bool) (common []gate.Switch) {
	first := true
	for _, t := range triggers {
		if !chosen(t) {
			continue
		}
		if first {
			common, first = slices.Clone(t.Switches), false
		}
		common = slices.DeleteFunc(common, func(s gate.Switch) bool {
			return !slices.ContainsFunc(t.Switches, func(o gate.Switch) bool { return switchKey(o) == switchKey(s) })
		})
	}
	return common
}

func switchKey(s gate.Switch) string {
	if s.Kind == gate.SwitchLinker {
		return string(s.Kind) + " " + importpath.Canonical(s.Name)
	}
	return string(s.Kind) + " " + s.Name
}
