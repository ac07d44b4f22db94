package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/static/origin"
)

const (
	unaskedTitle  = "Sends without being asked"
	askedTitle    = "Sends when asked"
	chosenTitle   = "Goes where you tell it"
	uncalledTitle = "Never called"
	sdkTitle      = "Telemetry SDKs"
)

// screenLines is what an inventory is cut to, as far as it can be: every
// destination that is sent to unasked keeps its entry.
const screenLines = 60

// A layout says how much of each part an inventory shows.
type layout struct {
	rows     int // of a part that needs no action
	named    int // lines that name the rest of those rows
	parts    int // of a host whose sends have different switches
	switches int // that get a line each
}

var (
	layouts     = []layout{{12, 3, 3, 6}, {8, 2, 3, 6}, {6, 2, 3, 6}, {4, 2, 3, 3}, {3, 1, 2, 2}}
	wholeLayout = layout{math.MaxInt, math.MaxInt, math.MaxInt, math.MaxInt}
)

// InventoryText returns the inventory for a person.
func (r *Report) InventoryText() string {
	var b strings.Builder
	r.writeHeading(&b)
	if r.lacksSource() {
		r.writeLinked(&b)
		r.writeLeftOut(&b, anyWidth)
		if len(r.Binary.Abilities) > 0 {
			fmt.Fprintf(&b, "%s %s\n", r.paint(yellow, "not checked:"), needsSource)
		}
		return b.String() + display.Count(len(r.sdks()), "SDK") + " in " + r.scope() + "\n"
	}
	view := r.overview()
	if r.Traces {
		return b.String() + r.inventoryIn(view, wholeLayout)
	}
	var text string
	for _, l := range layouts {
		if text = b.String() + r.inventoryIn(view, l); strings.Count(text, "\n") <= screenLines {
			break
		}
	}
	return text
}

func (r *Report) inventoryIn(view overview, l layout) string {
	var b strings.Builder
	uncalled := table{title: uncalledTitle}
	uncalled.addNames("", convert(view.uncalled, func(row row) string { return row.label }), l.named)
	isCut := false
	for _, t := range []table{
		r.unaskedTable(view.unasked, l),
		r.askedTable(askedTitle, view.asked, l),
		r.askedTable(chosenTitle, view.chosen, l),
		uncalled,
		r.exportedTable(l),
		r.sdkTable(),
		r.pageTable(),
	} {
		r.writeTable(&b, t)
		isCut = isCut || t.isCut
	}
	if r.Traces {
		for _, f := range r.allFindings() {
			r.writeFinding(&b, f, r.chainLines(f), allowedLines(f))
		}
	}
	r.writeLeftOut(&b, screenWidth)
	r.writeUnreadPages(&b)
	if isCut {
		b.WriteString("\"zerotelemetry explain HOST\" gives the routes of a host or origin; -show traces lists them all.\n")
	}
	hosts, unproven, raw := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, s := range r.result.Sends {
		switch {
		case s.Host != "":
			hosts[Destination(s)] = true
		case s.Kind == gate.RawSocket:
			raw[s.Symbol] = true
		default:
			unproven[origin.Stable(origin.Parse(s.Origin)).String()] = true
		}
	}
	fmt.Fprintf(&b, "%s, %s, %s and %s in %s\n", display.Count(len(hosts), "host"), display.Count(len(unproven), "unproven destination"),
		display.Count(len(raw), "raw socket"), display.Count(len(r.sdks()), "SDK"), r.scope())
	return b.String()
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
func (r *Report) exportedTable(l layout) table {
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
	t.addNames("", slices.Compact(names), l.rows)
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
