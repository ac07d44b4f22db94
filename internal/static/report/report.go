// Package report renders the gate's result for people and for other programs.
// Text from the analysed code stays inert in every format.
package report

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

// formatVersion changes only when a JSON field is removed or changes meaning.
const formatVersion = 1

// A Report is a result, ready to render.
type Report struct {
	result gate.Result
	tree   *tree

	Color bool // use terminal colours in the text formats
}

// New returns the report of a check that ran in dir, an absolute path.
func New(result gate.Result, dir string) *Report {
	return &Report{result: result, tree: newTree(dir)}
}

// Summary returns the verdict in one line.
func (r *Report) Summary() string {
	verdict, findings := r.paint(red, "FAIL"), display.Count(len(r.result.Findings), "finding")
	if r.result.Passed() {
		verdict, findings = r.paint(green, "PASS"), "no findings"
	}
	var accepted []string
	if n := len(r.result.Allowed); n > 0 {
		accepted = append(accepted, fmt.Sprintf("%d allowed", n))
	}
	if n := len(r.result.Baselined); n > 0 {
		accepted = append(accepted, fmt.Sprintf("%d in the baseline", n))
		findings = strings.Replace(findings, " ", " new ", 1)
	}
	line := fmt.Sprintf("%s: %s in %s", verdict, findings, r.scope())
	if len(accepted) > 0 {
		line += " (" + strings.Join(accepted, ", ") + ")"
	}
	return line + "\n"
}

// Describe returns a finding as go vet would print it, not yet escaped.
func (r *Report) Describe(f gate.Finding) string {
	return r.tree.position(f.Start) + ": " + f.Message
}

func (r *Report) scope() string {
	return display.Count(len(r.result.Packages), "package") + " for " + strings.Join(r.result.Platforms, ", ")
}

// onlyOn names a finding's platforms, or returns "" if it applies to all.
func (r *Report) onlyOn(platforms []string) string {
	if len(platforms) == len(r.result.Platforms) {
		return ""
	}
	return "only on " + strings.Join(platforms, ", ")
}

const unusedMessage = "allows nothing in the code that was checked"

var remedies = []struct{ cause, noun, text string }{
	{"platform", "file", "by platform (name more with -platforms)"},
	{"tag", "file", "by build tag (set others with -tags)"},
	{"cgo", "file", "by cgo (change CGO_ENABLED)"},
	{"module", "nested module", "by the patterns (check each with -C)"},
}

// leftOutNotes returns one sentence for each cause of files not being checked.
func (r *Report) leftOutNotes() []string {
	const named = 3
	var notes []string
	for _, remedy := range remedies {
		var files []string
		for _, file := range r.result.LeftOut {
			if file.Cause == remedy.cause {
				files = append(files, r.tree.shown(file.File))
			}
		}
		if len(files) == 0 {
			continue
		}
		list := strings.Join(files[:min(named, len(files))], ", ")
		if len(files) > named {
			list += fmt.Sprintf(" and %d more", len(files)-named)
		}
		notes = append(notes, fmt.Sprintf("%s left out %s: %s", display.Count(len(files), remedy.noun), remedy.text, list))
	}
	return notes
}

type color string

const (
	bold   color = "1"
	faint  color = "2"
	red    color = "1;31"
	green  color = "1;32"
	yellow color = "33"
)

// paint returns text made inert and, if wanted, coloured.
func (r *Report) paint(c color, text string) string {
	if text = display.Line(text); r.Color {
		return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
	}
	return text
}

// owner returns the function that holds a finding, as an in key spells it.
func owner(f gate.Finding) string {
	if f.Function == "" {
		return f.Package
	}
	return f.Package + "." + f.Function
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if item != "" && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// convert maps a list. The result is never nil, which JSON would spell null.
func convert[From, To any](list []From, f func(From) To) []To {
	out := make([]To, len(list))
	for i, item := range list {
		out[i] = f(item)
	}
	return out
}

func encode[Document jsonReport | sarifLog | inventory](document Document) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		panic(err) // these documents hold only strings, numbers and lists
	}
	return display.JSON(b.String())
}
