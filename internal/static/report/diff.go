package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/static/diff"
)

// NewDiff returns a report for the Diff methods.
func NewDiff(c diff.Comparison) *Report { return &Report{comparison: c, tree: newTree("")} }

var changeNames = map[diff.Kind]string{
	diff.BecameUnasked: "became unasked",
	diff.LostSwitch:    "lost a switch",
	diff.NewHost:       "new host",
	diff.NewSDK:        "new SDK",
	diff.NewOrigin:     "new origin",
	diff.NewPageLoad:   "new page load",
}

// changeFacts returns where a change stands, and what else is known of it.
func (r *Report) changeFacts(c diff.Change) (where string, facts []string) {
	switch {
	case c.Page != nil:
		return r.tree.brief(c.Page.Position), []string{c.Page.Kind + " " + c.Page.URL}
	case c.SDK != nil && c.SDK.SDK == nil:
		return r.tree.brief(c.SDK.Start), []string{"denied by the config"}
	case c.SDK != nil:
		return r.tree.brief(c.SDK.Start), []string{strings.Join(append([]string{vendor(c.SDK.SDK)}, sdkFacts(*c.SDK.SDK, display.Line)...), "; ")}
	}
	sends := slices.Clone(c.Sends)
	slices.SortStableFunc(sends, func(a, b gate.Send) int { return trueFirst(a.Unasked(), b.Unasked()) })
	all := sends[0]
	for _, s := range sends[1:] {
		all.Triggers, all.SDK = slices.Concat(all.Triggers, s.Triggers), cmp.Or(all.SDK, s.SDK)
	}
	places := appendNew(nil, convert(sends, func(s gate.Send) string { return r.tree.brief(s.At.Position) })...)
	if where = strings.Join(places[:min(1, len(places))], ""); len(places) > 1 {
		where += fmt.Sprintf(" and %d more", len(places)-1)
	}
	if len(c.Lost) > 0 {
		facts = append(facts, "no longer stopped by "+display.Either(switchNames(c.Lost)))
	}
	return where, appendNew(facts, strings.Join(appendNew(nil, vendor(all.SDK), triggerSentence(all)), "; "))
}

func (r *Report) diffNotes() (notes []string) {
	c := r.comparison
	for _, side := range []diff.Side{c.Old, c.New} {
		if side.Released {
			notes = append(notes, side.Name+" was saved by an earlier release, with no triggers, switches or pages, so those were not compared")
		}
	}
	if !slices.Equal(c.Old.Platforms, c.New.Platforms) {
		notes = append(notes, fmt.Sprintf("%s is for %s and %s for %s; give the same -platforms to both", c.Old.Name, strings.Join(c.Old.Platforms, ", "), c.New.Name, strings.Join(c.New.Platforms, ", ")))
	}
	return notes
}

func (r *Report) diffVerdict() string {
	if n := len(r.comparison.Changes); n > 0 {
		return display.Count(n, "change")
	}
	return "no new sends"
}

// DiffText returns the comparison for a person.
func (r *Report) DiffText() string {
	var b strings.Builder
	c := r.comparison
	t := table{title: "New in " + c.New.Name}
	for _, change := range c.Changes {
		where, facts := r.changeFacts(change)
		t.add([]string{changeNames[change.Kind], change.Name, where}, facts...)
	}
	r.writeTable(&b, t)
	if len(c.Gone) > 0 {
		fmt.Fprintf(&b, "%s %s\n", r.paint(green, "gone:"), display.Line(Some(c.Gone)))
	}
	r.About = About{Notes: r.diffNotes(), NotChecked: c.New.NotChecked}
	r.writeLeftOut(&b, anyWidth)
	colour := green
	if len(c.Changes) > 0 {
		colour = red
	}
	fmt.Fprintf(&b, "%s %s\n", r.paint(colour, r.diffVerdict()), display.Line("from "+c.Old.Name+" to "+c.New.Name))
	return b.String()
}

// DiffMarkdown returns the comparison as a comment on a pull request.
func (r *Report) DiffMarkdown() string {
	var b strings.Builder
	c := r.comparison
	fmt.Fprintf(&b, "### zerotelemetry: %s from %s to %s\n", r.diffVerdict(), display.CodeSpan(c.Old.Name), display.CodeSpan(c.New.Name))
	if len(c.Changes) > 0 {
		b.WriteByte('\n')
	}
	for _, change := range c.Changes {
		where, facts := r.changeFacts(change)
		head := "**" + changeNames[change.Kind] + "** " + display.CodeSpan(change.Name)
		if where != "" {
			head += " at " + display.CodeSpan(where)
		}
		b.WriteString(markdownItem(head, convert(facts, display.Markdown)))
	}
	if len(c.Gone) > 0 {
		fmt.Fprintf(&b, "\nGone: %s.\n", Some(convert(c.Gone, display.CodeSpan)))
	}
	for _, note := range r.diffNotes() {
		fmt.Fprintf(&b, "\nNote: %s.\n", display.Markdown(note))
	}
	for _, note := range c.New.NotChecked {
		fmt.Fprintf(&b, "\nNot checked: %s.\n", display.Markdown(note))
	}
	return b.String()
}

type jsonDiff struct {
	Version    int          `json:"version"`
	Verdict    string       `json:"verdict"`
	Old        string       `json:"old"`
	New        string       `json:"new"`
	Changes    []jsonChange `json:"changes"`
	Gone       []string     `json:"gone"`
	Notes      []string     `json:"notes"`
	NotChecked []string     `json:"notChecked"`
}

type jsonChange struct {
	Kind    diff.Kind    `json:"kind"`
	Name    string       `json:"name"`
	Unasked bool         `json:"unasked"`
	Sends   []jsonSend   `json:"sends,omitempty"`
	Lost    []jsonSwitch `json:"lost,omitempty"`
	SDK     *jsonSDK     `json:"sdk,omitempty"`
	Page    *jsonPage    `json:"page,omitempty"`
}

// DiffJSON returns the comparison for a program.
func (r *Report) DiffJSON() string {
	c := r.comparison
	changes := convert(c.Changes, func(change diff.Change) jsonChange {
		out := jsonChange{Kind: change.Kind, Name: change.Name, Unasked: change.Unasked(), Sends: convert(change.Sends, r.jsonSend), Lost: convert(change.Lost, r.jsonSwitch)}
		if change.SDK != nil && change.SDK.SDK != nil {
			out.SDK = new(newJSONSDK(*change.SDK.SDK))
		}
		if change.Page != nil {
			out.Page = new(r.jsonPage(*change.Page))
		}
		return out
	})
	verdict := "pass"
	if len(changes) > 0 {
		verdict = "fail"
	}
	list := func(items []string) []string { return append([]string{}, items...) }
	return encode(jsonDiff{formatVersion, verdict, c.Old.Name, c.New.Name, changes, list(c.Gone), list(r.diffNotes()), list(c.New.NotChecked)})
}
