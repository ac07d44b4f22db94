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
	"github.com/zerotelemetry/zerotelemetry/internal/static/attempts"
	"github.com/zerotelemetry/zerotelemetry/internal/static/diff"
)

// formatVersion changes only when a JSON field is removed or changes meaning.
const formatVersion = 1

// A Report is a result, ready to render.
type Report struct {
	result     gate.Result
	comparison diff.Comparison
	tree       *tree

	Color  bool // use terminal colours in the text formats
	Traces bool // show every finding and chain in the text formats

	About
}

// About holds what a command knows beside the result.
type About struct {
	Module     *Module     // set if the code was fetched
	Importable []gate.Send // the sends of a library, without its programs
	Binary     *Binary
	Observed   map[string]attempts.Sighting // by the id of each send
	Notes      []string                     // what else the reader should know
	NotChecked []string                     // what was left out, beside the result's own list
}

// A Module is a version of a module that was fetched to be vetted.
type Module struct {
	Path    string `json:"path"`
	Version string `json:"version"`
	Library bool   `json:"library"`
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
	if n := len(r.result.Waived); n > 0 {
		accepted = append(accepted, fmt.Sprintf("%d passed by -unasked", n))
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
	return display.Count(len(r.result.Packages), "package") + " for " + display.Line(strings.Join(r.result.Platforms, ", "))
}

// onlyOn names a finding's platforms, or returns "" if it applies to all.
func (r *Report) onlyOn(platforms []string) string {
	if len(platforms) == len(r.result.Platforms) {
		return ""
	}
	return "only on " + strings.Join(platforms, ", ")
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

func filter[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !keep(item) })
}

// sendOf returns the send that each finding leads to, by the finding's id.
func (r *Report) sendOf() map[string]*gate.Send {
	sends := map[string]*gate.Send{}
	for i := range r.result.Sends {
		for _, f := range r.result.Sends[i].Findings {
			sends[f.ID] = &r.result.Sends[i]
		}
	}
	return sends
}

func encode[Document jsonReport | sarifLog | inventory | jsonDiff](document Document) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		panic(err) // these documents hold only strings, numbers and lists
	}
	return display.JSON(b.String())
}
