package report

import (
	"fmt"
	"path"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

const unusedMessage = "allows nothing in the code that was checked"

var remedies = []struct{ cause, one, several, text string }{
	{"platform", "file", "files", "by platform (name more with -platforms)"},
	{"branch", "branch that sends", "branches that send", "by runtime.GOOS or GOARCH (name more with -platforms)"},
	{"tag", "file", "files", "by build tag (set others with -tags)"},
	{"cgo", "file", "files", "by cgo (change CGO_ENABLED)"},
	{"module", "nested module", "nested modules", "by the patterns (check each with -C)"},
	{"ignore", "folder", "folders", "by go.mod's ignore (name its packages to check them)"},
	{"budget", "package", "packages", "in part by the limit on steps (the rest of its destinations are unproven)"},
	{"symlink", "linked folder", "linked folders", "by the patterns (name its packages to check them)"},
}

// leftOutNotes returns one sentence for each cause of code not being checked.
// One that is wider than width names only its first file.
func (r *Report) leftOutNotes(width int) []string {
	var notes []string
	for _, remedy := range remedies {
		var files []string
		for _, file := range r.result.LeftOut {
			if file.Cause == remedy.cause {
				files = append(files, r.tree.position(gate.Position{File: file.File, Line: file.Line}))
			}
		}
		if len(files) == 0 {
			continue
		}
		lead, names := fmt.Sprintf("%s left out %s: ", count(len(files), remedy.one, remedy.several), remedy.text), Some(files)
		if cells(lead+names) > width {
			names = files[0] + andMore(len(files)-1)
		}
		if cells(lead+names) > width && path.Ext(files[0]) == ".go" {
			names = strings.Join(firstFew(convert(files, path.Base), 1), ", ")
		}
		notes = append(notes, lead+names)
	}
	if n := r.result.UnknownPrograms; n > 0 {
		notes = append(notes, count(n, "child process runs", "child processes run")+" a program that is not known (zerocanary run sees what it sends)")
	}
	return append(notes, r.NotChecked...)
}

// Some names the first few of a list, and counts the rest.
func Some(names []string) string {
	const named = 3
	list := strings.Join(names[:min(named, len(names))], ", ")
	if len(names) > named {
		list += fmt.Sprintf(" and %d more", len(names)-named)
	}
	return list
}

func count(n int, one, several string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, several)
}

func (r *Report) writeNotes(b *strings.Builder) {
	const namedGone = 10
	start := b.Len()
	for _, unused := range r.result.Unused {
		fmt.Fprintf(b, "%s %s: %s\n", r.paint(yellow, "unused:"), display.Line(r.tree.fileAndLine(unused.Position)), display.Line(unused.Rule+" "+unusedMessage))
	}
	gone := convert(r.result.Gone, func(f gate.Finding) string { return f.Message + " in " + owner(f) })
	if len(gone) > namedGone && !r.Traces {
		gone = []string{fmt.Sprintf("%d findings (-show traces lists them; -write-baseline drops them)", len(gone))}
	}
	for _, text := range gone {
		fmt.Fprintf(b, "%s %s\n", r.paint(green, "gone since the baseline:"), display.Line(text))
	}
	if n := r.result.Migrated; n > 0 {
		fmt.Fprintf(b, "%s an earlier release wrote the baseline, and worded or placed %s differently; -write-baseline makes the match exact\n", r.paint(yellow, "note:"), display.Count(n, "finding"))
	}
	r.writeLeftOut(b, anyWidth)
	if b.Len() > start {
		b.WriteByte('\n')
	}
}

func (r *Report) writeLeftOut(b *strings.Builder, width int) {
	const lead = "not checked:"
	for _, note := range r.Notes {
		fmt.Fprintf(b, "%s %s\n", r.paint(yellow, "note:"), display.Line(note))
	}
	for _, note := range r.leftOutNotes(width - len(lead+" ")) {
		fmt.Fprintf(b, "%s %s\n", r.paint(yellow, lead), display.Line(note))
	}
}
