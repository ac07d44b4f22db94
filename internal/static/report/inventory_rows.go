package report

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/importpath"
)

// Fewer hosts than this are each worth an entry of their own.
const minSharedHosts = 3

// unaskedTable names each destination. Those of which all else is the same share an entry.
func (r *Report) unaskedTable(rows []row, l layout) table {
	t := table{title: unaskedTitle}
	label := func(row row) string { return hostFrom(row.sends[0], row.label) }
	look := func(row row) string { return fmt.Sprint(row.isHost, r.unaskedEntry("", row, l).rows) }
	sizes := map[string]int{}
	for _, row := range rows {
		sizes[look(row)]++
	}
	for _, group := range alike(rows, func(row row) string {
		if row.isHost && sizes[look(row)] < minSharedHosts {
			return row.label
		}
		return look(row)
	}) {
		entry := r.unaskedEntry(label(group[0]), group[0], l)
		entry.rows[0].below = append(nameLines("and", convert(group[1:], label), math.MaxInt), entry.rows[0].below...)
		t.rows, t.isCut = append(t.rows, entry.rows...), t.isCut || entry.isCut
	}
	if len(rows) == 0 {
		t.add([]string{"nothing was found"})
	}
	return t
}

func (r *Report) unaskedEntry(label string, whole row, l layout) (t table) {
	sdk := vendor(whole.sdk)
	for _, part := range whole.parts(l.parts) {
		others := len(part.places()) - 1
		t.isCut = t.isCut || others > 0
		where := r.tree.brief(ownSteps(part)[0].Position) + andMore(others)
		t.add([]string{label, r.whenAndWhose(part.triggers), where, sdk}, slices.Concat(r.howToStop(part, l), r.rowNotes(part))...)
		label, sdk = "  and also", ""
	}
	return t
}

func andMore(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" and %d more", n)
}

// howToStop gives the switches that stop all of a row, or else a line to patch.
func (r *Report) howToStop(row row, l layout) []string {
	switches := commonSwitches(row.triggers)
	if len(switches) > l.switches {
		shown := max(1, l.switches-1)
		return append(r.switchLines(together(row.triggers, switches[:shown])), "other switches: "+strings.Join(switchNames(switches[shown:]), ", "))
	}
	if len(switches) > 0 {
		return r.switchLines(together(row.triggers, switches))
	}
	text := "no switch found"
	if slices.ContainsFunc(row.triggers, func(t gate.Trigger) bool { return len(t.Switches) > 0 }) {
		text = "no one switch stops it all"
	}
	steps, start := ownSteps(row), row.triggers[0].Position
	caller := slices.IndexFunc(steps, func(step gate.Step) bool { return step.Name != steps[0].Name })
	switch at := row.sends[0].At.Position; {
	case row.sdk == nil && at != steps[0].Position:
		text += "; sends at " + r.tree.brief(at)
	case caller >= 0 && steps[caller].Position != start:
		text += "; called at " + r.tree.brief(steps[caller].Position)
	case start.File != "":
		text += "; starts at " + r.tree.brief(start)
	}
	return []string{text}
}

// ownSteps returns the lines that one could patch: those of the module on a row's
// first route, from the last on. There is at least one.
func ownSteps(row row) []gate.Step {
	first := row.sends[0].Findings[0]
	steps := filter(row.triggers[0].Route, func(step gate.Step) bool { return step.Module == first.Module })
	if slices.Reverse(steps); len(steps) == 0 {
		return []gate.Step{{Position: first.Start}}
	}
	return steps
}

// whenAndWhose names the programs that start, where the reader could not guess.
func (r *Report) whenAndWhose(triggers []gate.Trigger) string {
	programs := func(names []string, triggers []gate.Trigger) []string {
		for _, t := range triggers {
			if t.Kind == gate.TriggerStart {
				names = appendNew(names, path.Base(importpath.Canonical(t.Name)))
			}
		}
		return names
	}
	var all []string
	isNamesake := false // of the module, and so the program that the reader has in mind
	own := programs(nil, triggers)
	for _, s := range r.result.Sends {
		all = programs(all, s.Triggers)
		isNamesake = isNamesake || slices.Contains(own, path.Base(importpath.Canonical(s.Findings[0].Module)))
	}
	text := whenTogether(triggers)
	if len(all) > 1 && !isNamesake || r.Module != nil && r.Module.Library {
		text = strings.Replace(text, "at start", "at start of "+Some(own), 1)
	}
	return text
}

// askedTable has a row for each destination. If they are too many, those that are
// reached alike share one, and the last are only named.
func (r *Report) askedTable(title string, rows []row, l layout) (t table) {
	// What happens by itself comes first, even if the user says where to.
	slices.SortStableFunc(rows, func(a, b row) int {
		return trueFirst(slices.ContainsFunc(a.triggers, gate.Trigger.Unasked), slices.ContainsFunc(b.triggers, gate.Trigger.Unasked))
	})
	groups := convert(rows, func(only row) []row { return []row{only} })
	isCrowded := len(rows)-1 > l.rows
	if isCrowded {
		groups = alike(rows, func(row row) string {
			return fmt.Sprint(row.isHost, whenBriefly(row.triggers, 0), r.where(row, false), vendor(row.sdk), switchNames(commonSwitches(row.triggers)), r.rowNotes(row))
		})
	}
	shown := len(groups)
	if isCrowded {
		shown = min(shown, l.rows)
	}
	label := func(row row) string {
		if title == chosenTitle {
			return row.label
		}
		return hostFrom(row.sends[0], row.label)
	}
	labelWidth, whereWidth := 0, 0
	for _, group := range groups[:shown] {
		labelWidth, whereWidth = widen(labelWidth, label(group[0]), maxLabel), max(whereWidth, cells(r.where(group[0], true)))
	}
	room := screenWidth - len(margin+gap+gap) - labelWidth - min(whereWidth, maxLabel)
	for _, briefly := range []bool{false, true} {
		t = table{title: title, isCut: isCrowded}
		for _, group := range groups[:shown] {
			row := group[0]
			cells := []string{label(row), whenWithin(row.triggers, room), r.where(row, briefly), vendor(row.sdk)}
			if r.Traces {
				cells[1] = whenAll(row.triggers, 2)
			}
			t.add(cells, slices.Concat(nameLines("and", convert(group[1:], label), 1), r.askedSwitches(row), r.rowNotes(row))...)
		}
		if t.fits() || r.Traces {
			break
		}
	}
	t.addNames("and also", convert(slices.Concat(groups[shown:]...), label), l.named)
	return t
}

// whenWithin words triggers as fully as a column has room for.
func whenWithin(triggers []gate.Trigger, room int) string {
	texts := []string{whenAll(triggers, 2), whenBriefly(triggers, 2), whenBriefly(triggers, 1), whenBriefly(triggers, 0)}
	if run := filter(triggers, func(t gate.Trigger) bool { return t.Kind != gate.TriggerAPI }); len(run) > 0 && !isOff(run) {
		texts = append(texts, whenBriefly(run, 0)+"; …")
	}
	for _, text := range texts {
		if cells(text) <= room {
			return text
		}
	}
	if isOff(triggers) {
		return whenBriefly(triggers, 0)
	}
	first, _, isCut := strings.Cut(whenBriefly(triggers, 0), "; ")
	if isCut {
		first += "; …"
	}
	return first
}

// whenBriefly leaves out what is off by default or, if all is, says only that and
// where to look.
func whenBriefly(triggers []gate.Trigger, named int) string {
	if isOff(triggers) {
		if switches := keepOff(triggers); len(switches) > 0 {
			_, name := switchParts(switches[0])
			return "off by default (see " + name + ")"
		}
		return whenAll(triggers, named)
	}
	if unasked := filter(triggers, gate.Trigger.Unasked); len(unasked) > 0 && named == 0 {
		return whenTogether(unasked)
	}
	return whenAll(filter(triggers, func(t gate.Trigger) bool { return t.Default != gate.DefaultOff }), named)
}

// where names the dependency that a row's sends go through, or else their place.
func (r *Report) where(row row, briefly bool) string {
	shorten := func(name string) string {
		if briefly {
			return path.Base(importpath.Canonical(name))
		}
		return name
	}
	if through := dependencies(row.findings()); len(through) > 0 {
		return "through " + strings.Join(firstFew(convert(through, shorten), 1), ", ")
	}
	places := row.places()
	return shorten(r.tree.brief(places[0])) + andMore(len(places)-1)
}

func (r *Report) askedSwitches(row row) []string {
	triggers := leading(row.triggers)
	switches := commonSwitches(triggers)
	switch {
	case isOff(triggers) || len(switches) == 0:
		return nil
	case len(switches) > 1 && !r.Traces:
		return []string{"switches: " + strings.Join(switchNames(switches), ", ")}
	}
	return r.switchLines(together(triggers, switches))
}
