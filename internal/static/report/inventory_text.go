package report

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/base/importpath"
)

const (
	unaskedTitle  = "Sends without being asked"
	askedTitle    = "Sends when asked"
	chosenTitle   = "Goes where you tell it"
	uncalledTitle = "Never called"
	sdkTitle      = "Telemetry SDKs"

	// Past this many rows, a part that needs no action only names the rest.
	maxRows = 12
)

// InventoryText returns the inventory for a person.
func (r *Report) InventoryText() string {
	var b strings.Builder
	r.writeHeading(&b)
	if r.lacksSource() {
		r.writeLinked(&b)
		r.writeLeftOut(&b)
		if len(r.Binary.Abilities) > 0 {
			fmt.Fprintf(&b, "%s %s\n", r.paint(yellow, "not checked:"), needsSource)
		}
		return b.String() + display.Count(len(r.sdks()), "SDK") + " in " + r.scope() + "\n"
	}
	view := r.overview()
	uncalled := table{title: uncalledTitle}
	uncalled.addWrapped("", convert(view.uncalled, func(row row) string { return row.label }))
	for _, t := range []table{
		r.unaskedTable(view.unasked),
		r.askedTable(askedTitle, view.asked),
		r.askedTable(chosenTitle, view.chosen),
		uncalled,
		r.exportedTable(),
		r.sdkTable(),
		r.pageTable(),
	} {
		r.writeTable(&b, t)
	}
	if r.Traces {
		for _, f := range r.allFindings() {
			r.writeFinding(&b, f, r.chainLines(f), allowedLines(f))
		}
	}
	r.writeLeftOut(&b)
	r.writeUnreadPages(&b)
	inv := r.inventory()
	fmt.Fprintf(&b, "%s, %s, %s and %s in %s\n", display.Count(len(inv.Hosts), "host"), display.Count(len(inv.Unproven), "unproven destination"),
		display.Count(len(inv.RawSockets), "raw socket"), display.Count(len(inv.SDKs), "SDK"), r.scope())
	return b.String()
}

func (r *Report) unaskedTable(rows []row) table {
	t := table{title: unaskedTitle}
	for _, row := range rows {
		first := row.sends[0]
		at := r.tree.brief(first.At.Position)
		if len(row.sends) > 1 {
			at += fmt.Sprintf(" and %d more", len(row.sends)-1)
		}
		t.add([]string{hostFrom(first, row.label), r.whenAndWhose(row.triggers), at, vendor(row.sdk)}, slices.Concat(r.switchLines(row.triggers[0]), r.rowNotes(row))...)
	}
	if len(rows) == 0 {
		t.add([]string{"nothing was found"})
	}
	return t
}

// whenAndWhose names the programs that start, where the reader could not guess.
func (r *Report) whenAndWhose(triggers []gate.Trigger) string {
	var all []gate.Trigger
	for _, s := range r.result.Sends {
		all = append(all, s.Triggers...)
	}
	programs := func(triggers []gate.Trigger) (names []string) {
		for _, t := range triggers {
			if t.Kind == gate.TriggerStart {
				names = appendNew(names, path.Base(importpath.Canonical(t.Name)))
			}
		}
		return names
	}
	text := whenAlike(triggers)
	if len(programs(all)) > 1 || r.Module != nil && r.Module.Library {
		text = strings.Replace(text, "at start", "at start of "+Some(programs(triggers)), 1)
	}
	return text
}

func (r *Report) askedTable(title string, rows []row) table {
	// What happens by itself comes first, even if the user says where to.
	slices.SortStableFunc(rows, func(a, b row) int {
		return trueFirst(slices.ContainsFunc(a.triggers, gate.Trigger.Unasked), slices.ContainsFunc(b.triggers, gate.Trigger.Unasked))
	})
	t := table{title: title}
	shown := len(rows)
	if shown > maxRows+1 && !r.Traces {
		shown = maxRows
	}
	for _, row := range rows[:shown] {
		where := r.tree.brief(row.sends[0].At.Position)
		if through := dependencies(row.findings()); len(through) > 0 {
			where = "through " + strings.Join(firstFew(through, 1), ", ")
		} else if len(row.sends) > 1 {
			where += fmt.Sprintf(" and %d more", len(row.sends)-1)
		}
		notes := r.rowNotes(row)
		if triggers := leading(row.triggers); triggers[0].Default != gate.DefaultOff {
			if common := commonSwitches(triggers); len(common) > 0 {
				notes = append(r.switchLines(gate.Trigger{Switches: common}), notes...)
			}
		}
		label := row.label
		if title != chosenTitle {
			label = hostFrom(row.sends[0], label)
		}
		t.add([]string{label, whenAll(row.triggers, 2), where, vendor(row.sdk)}, notes...)
	}
	t.addWrapped("and also", convert(rows[shown:], func(row row) string { return row.label }))
	return t
}

func (r *Report) rowNotes(row row) []string {
	return append(allowedLines(row.findings()...), r.onlyOn(row.platforms()))
}

func allowedLines(findings ...gate.Finding) []string {
	why := reasons(findings...)
	if len(why) == 0 {
		return nil
	}
	lead := "allowed: "
	if slices.ContainsFunc(findings, func(f gate.Finding) bool { return len(f.AllowedBy) == 0 }) {
		lead = "allowed in part: "
	}
	return []string{lead + strings.Join(firstFew(why, 3), "; ")}
}

// exportedTable names every function through which a library sends.
func (r *Report) exportedTable() table {
	t := table{title: "Exported functions that send"}
	if r.Module == nil || !r.Module.Library {
		return t
	}
	var names []string
	for _, s := range r.result.Sends {
		for _, trigger := range s.Triggers {
			if trigger.Kind == gate.TriggerAPI {
				names = append(names, trigger.Name)
			}
		}
	}
	slices.Sort(names)
	t.addWrapped("", slices.Compact(names))
	return t
}

func (r *Report) sdkTable() table {
	t := table{title: sdkTitle}
	for _, sdk := range r.sdks() {
		what, where := "denied by the config", "this module itself"
		if r.lacksSource() {
			where = r.linkedVersion(sdk.path)
		} else if len(sdk.findings) > 0 {
			where = r.tree.brief(sdk.findings[0].Start)
		}
		var facts []string
		if sdk.entry != nil {
			what, facts = vendor(sdk.entry), sdkFacts(*sdk.entry, display.Line)
		}
		t.add([]string{sdk.path, what, where}, append([]string{strings.Join(facts, "; ")}, allowedLines(sdk.findings...)...)...)
	}
	return t
}

// writeHeading names a binary, or a module that was fetched, and answers the
// first question about a library.
func (r *Report) writeHeading(b *strings.Builder) {
	if r.Binary != nil {
		fmt.Fprintf(b, "%s %s\n\n", r.paint(bold, r.Binary.File), display.Line(r.binaryHeading()))
	}
	if r.Module == nil {
		return
	}
	heading := r.paint(bold, r.Module.Path+"@"+r.Module.Version)
	if r.Module.Library {
		heading += " is a library. " + display.Line(r.onImport())
	}
	fmt.Fprintf(b, "%s\n\n", heading)
}

func (r *Report) onImport() string {
	var destinations []string
	doubt := false
	for _, s := range r.Importable {
		for _, t := range filter(s.Triggers, gate.Trigger.Unasked) {
			if doubt = doubt || t.Kind == gate.TriggerUnknown; t.Kind == gate.TriggerInit {
				theirs, users := labels(s)
				for _, label := range slices.Concat(theirs, users) {
					destinations = appendNew(destinations, hostFrom(s, label))
				}
			}
		}
	}
	switch {
	case len(destinations) > 0:
		return "Importing it sends to " + strings.Join(destinations, ", ") + "."
	case doubt:
		return "Importing it may send: not every route could be followed."
	}
	return "Importing it sends nothing."
}
