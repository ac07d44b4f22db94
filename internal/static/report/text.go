package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

// Text returns the report for a person.
func (r *Report) Text() string {
	var b strings.Builder
	for _, f := range r.result.Findings {
		fmt.Fprintf(&b, "%s: %s\n", r.paint(bold, r.tree.position(f.Start)), display.Line(f.Message))
		r.writeSource(&b, f)
		for _, step := range r.chainLines(f) {
			fmt.Fprintf(&b, "    %s\n", r.paint(faint, step))
		}
		if only := r.onlyOn(f.Platforms); only != "" {
			fmt.Fprintf(&b, "    %s\n", r.paint(yellow, only))
		}
		b.WriteByte('\n')
	}
	r.writeNotes(&b)
	r.writeAdvice(&b)
	return b.String() + r.Summary()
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
	var lines []string
	arrow := " "
	for _, step := range f.Chain {
		line := arrow + " " + step.Name
		if step.Position.File != "" {
			line += " at " + r.tree.fileAndLine(step.Position)
		}
		lines, arrow = append(lines, line), "→"
	}
	if f.Symbol != "" {
		lines = append(lines, arrow+" "+f.Symbol)
	}
	return lines
}

func (r *Report) writeNotes(b *strings.Builder) {
	start := b.Len()
	for _, unused := range r.result.Unused {
		fmt.Fprintf(b, "%s %s: %s\n", r.paint(yellow, "unused:"), display.Line(r.tree.fileAndLine(unused.Position)), display.Line(unused.Rule+" "+unusedMessage))
	}
	for _, gone := range r.result.Gone {
		fmt.Fprintf(b, "%s %s\n", r.paint(green, "gone since the baseline:"), display.Line(gone.Message+" in "+owner(gone)))
	}
	r.writeLeftOut(b)
	if b.Len() > start {
		b.WriteByte('\n')
	}
}

func (r *Report) writeLeftOut(b *strings.Builder) {
	for _, note := range r.leftOutNotes() {
		fmt.Fprintf(b, "%s %s\n", r.paint(yellow, "not checked:"), display.Line(note))
	}
}

func (r *Report) writeAdvice(b *strings.Builder) {
	first := slices.IndexFunc(r.result.Findings, func(f gate.Finding) bool { return !f.BadDirective })
	if first < 0 {
		return
	}
	b.WriteString("To allow a finding, end its line with \"//zerotelemetry:allow REASON\", or add an entry to .zerotelemetry.yaml:\n\n    allow:\n")
	for line := range strings.Lines(YAML(EntryFor(r.result.Findings[first]))) {
		b.WriteString("    " + line)
	}
	b.WriteString("\n\"zerotelemetry init\" starts that file from all the findings; -write-baseline accepts them for now.\n\n")
}
