package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

// Text returns the report for a person: one entry for each send or import that
// fails, with the unasked sends first.
func (r *Report) Text() string {
	var b strings.Builder
	r.writeHeading(&b)
	entries := r.entries()
	for _, e := range entries {
		if e.send == nil {
			f := e.findings[0]
			below := r.chainLines(f)
			if r.lacksSource() && f.SDK != nil {
				below = sdkFacts(*f.SDK, display.Line)
			}
			r.writeFinding(&b, f, below)
			continue
		}
		facts := []string{triggerSentence(*e.send), r.callSiteLine(e)}
		if !r.Traces {
			r.writeFinding(&b, e.findings[0], facts)
			continue
		}
		for _, f := range e.findings {
			r.writeFinding(&b, f, r.chainLines(f), facts)
			facts = nil
		}
	}
	r.writeTable(&b, r.observedTable())
	if r.lacksSource() {
		r.writeTable(&b, r.abilityTable())
	}
	r.writeNotes(&b)
	r.writeAdvice(&b, entries)
	return b.String() + r.Summary()
}

// An entry is a send with those of its findings that fail, or one other finding.
type entry struct {
	send     *gate.Send
	findings []gate.Finding
}

func (e entry) isUnasked() bool { return e.send != nil && e.send.Unasked() && !e.send.UserChosen }

func (r *Report) entries() []entry {
	var entries []entry
	sendOf, index := r.sendOf(), map[*gate.Send]int{}
	for _, f := range r.result.Findings {
		send := sendOf[f.ID]
		at, ok := index[send]
		if !ok || send == nil {
			at, index[send] = len(entries), len(entries)
			entries = append(entries, entry{send: send})
		}
		entries[at].findings = append(entries[at].findings, f)
	}
	for _, e := range entries {
		if e.isUnasked() {
			// Of many call sites, the one to see is the one that nobody asked for.
			onRoute := func(f gate.Finding) bool {
				return slices.ContainsFunc(e.send.Triggers[0].Route, func(s gate.Step) bool {
					return s.Position.File == f.Start.File && s.Position.Line == f.Start.Line
				})
			}
			slices.SortStableFunc(e.findings, func(a, b gate.Finding) int { return trueFirst(onRoute(a), onRoute(b)) })
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int {
		return cmp.Or(trueFirst(a.isUnasked(), b.isUnasked()), trueFirst(a.isUnasked() && a.send.Host != "", b.isUnasked() && b.send.Host != ""))
	})
	return entries
}

func (r *Report) callSiteLine(e entry) string {
	failing, all := callSites(e.findings), callSites(e.send.Findings)
	line := display.Count(failing, "call site")
	if all > failing {
		line += fmt.Sprintf(", and %d accepted", all-failing)
	}
	if len(e.findings[0].Chain) > 1 {
		line += "; sends at " + r.tree.brief(e.send.At.Position)
	}
	return line
}

func (r *Report) writeFinding(b *strings.Builder, f gate.Finding, below ...[]string) {
	fmt.Fprintf(b, "%s: %s\n", r.paint(bold, r.tree.position(f.Start)), display.Line(f.Message))
	r.writeSource(b, f)
	if only := r.onlyOn(f.Platforms); only != "" {
		fmt.Fprintf(b, "    %s\n", r.paint(yellow, only))
	}
	for _, line := range slices.Concat(below...) {
		fmt.Fprintf(b, "    %s\n", display.Line(line))
	}
	b.WriteByte('\n')
}

// writeSource shows a finding's first line, and underlines the finding.
func (r *Report) writeSource(b *strings.Builder, f gate.Finding) {
	const keptBefore, keptMarked, keptAfter = 60, 120, 40
	line, ok := r.tree.line(f.Start)
	if !ok {
		return
	}
	start, end := min(max(f.Start.Column-1, 0), len(line)), len(line)
	if f.End.Line == f.Start.Line && f.End.Column > f.Start.Column {
		end = min(f.End.Column-1, end)
	}
	line = strings.ReplaceAll(line, "\t", " ")
	before := clipStart(strings.TrimLeft(line[:start], " "+byteOrderMark), keptBefore)
	marked, after := clipEnd(line[start:end], keptMarked), clipEnd(line[end:], keptAfter)

	number := strconv.Itoa(f.Start.Line)
	fmt.Fprintf(b, "    %s %s\n", r.paint(faint, number+" |"), display.Line(before+marked+after))
	fmt.Fprintf(b, "    %s %s%s\n", r.paint(faint, strings.Repeat(" ", len(number))+" |"),
		strings.Repeat(" ", cells(before)), r.paint(red, strings.Repeat("^", max(1, cells(marked)))))
}

func clipStart(s string, keep int) string {
	if runes := []rune(s); len(runes) > keep {
		return "…" + string(runes[len(runes)-keep:])
	}
	return s
}

func clipEnd(s string, keep int) string {
	if runes := []rune(s); len(runes) > keep {
		return string(runes[:keep]) + "…"
	}
	return s
}

// cells returns how wide a terminal shows s.
func cells(s string) int {
	s = display.Line(s)
	n := utf8.RuneCountInString(s)
	for _, r := range s {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n++
		}
	}
	return n
}

// chainLines lists the steps of a finding. A direct call or import has none
// worth listing.
func (r *Report) chainLines(f gate.Finding) []string {
	if len(f.Chain) < 2 {
		return nil
	}
	return r.stepLines(f.Chain, f.Symbol, r.tree.fileAndLine)
}

func (r *Report) stepLines(steps []gate.Step, symbol string, place func(gate.Position) string) []string {
	var lines []string
	arrow := " "
	for _, step := range steps {
		line := arrow + " " + step.Name
		if step.Position.File != "" {
			line += " at " + place(step.Position)
		}
		lines, arrow = append(lines, line), "→"
	}
	if symbol != "" {
		lines = append(lines, arrow+" "+symbol)
	}
	return lines
}

func (r *Report) writeAdvice(b *strings.Builder, entries []entry) {
	first := slices.IndexFunc(entries, func(e entry) bool { return !e.findings[0].BadDirective && e.findings[0].Kind != gate.Unpredicted })
	if first < 0 {
		return
	}
	start := b.Len()
	if r.Module == nil && r.Binary == nil {
		b.WriteString("To allow a finding, end its line with \"//zerotelemetry:allow REASON\", or add an entry to .zerotelemetry.yaml:\n\n    allow:\n")
		for _, entry := range entriesFor(entries[first].findings[0]) {
			for line := range strings.Lines(YAML(entry)) {
				b.WriteString("    " + line)
			}
		}
		b.WriteString("\n\"zerotelemetry init\" starts that file from all the findings; -write-baseline accepts them for now.\n")
	}
	if !r.Traces && slices.ContainsFunc(entries, func(e entry) bool { return e.send != nil }) {
		b.WriteString("-show traces gives every call site and chain; \"zerotelemetry explain HOST\" gives a send's routes.\n")
	}
	if b.Len() > start {
		b.WriteByte('\n')
	}
	// A terminal shows the end of a long report.
	if unasked := filter(entries, entry.isUnasked); len(unasked) > 0 && len(entries) > 3 {
		list := appendNew(nil, convert(unasked, func(e entry) string { return e.send.Host })...)
		if unproven := len(filter(unasked, func(e entry) bool { return e.send.Host == "" })); unproven > 0 {
			list = append(list, display.Count(unproven, "unproven send"))
		}
		fmt.Fprintf(b, "%s %s\n", r.paint(red, "Without being asked:"), display.Line(strings.Join(list, ", ")))
	}
}
