package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/denylist"
	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/base/importpath"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/origin"
)

// InventoryMarkdown returns the inventory as a PRIVACY.md. It holds no lines,
// counts, function names or major versions, so that it changes only when what
// is sent changes.
func (r *Report) InventoryMarkdown() string {
	if r.lacksSource() {
		return r.linkedMarkdown()
	}
	var b strings.Builder
	fmt.Fprintf(&b, "# Network use\n\n`zerotelemetry inventory` made this list from the source code, as built for %s.", strings.Join(r.result.Platforms, ", "))
	b.WriteString(" It shows what the code can do, not what every run does.\n")
	// A nested module is another program, with a list of its own.
	if slices.ContainsFunc(r.result.LeftOut, func(f gate.LeftOutFile) bool { return f.Cause != "module" }) || len(r.NotChecked) > 0 {
		b.WriteString("Code that this build leaves out is not covered.\n")
	}
	if r.result.UnknownPrograms > 0 {
		b.WriteString("The code can also start programs whose names are not known; what those send is not covered.\n")
	}
	if r.Module != nil && r.Module.Library {
		fmt.Fprintf(&b, "\nThis is a library. %s\n", display.Markdown(r.onImport()))
	}

	view := r.overview()
	unasked := convert(view.unasked, r.markdownRow)
	if len(unasked) == 0 {
		unasked = []string{"Nothing was found.\n"}
	}
	writeSection(&b, unaskedTitle, "", unasked)
	writeSection(&b, askedTitle, "These happen only when you use a feature, or turn it on.", convert(view.asked, r.markdownRow))
	writeSection(&b, chosenTitle, "You choose where these go.", convert(view.chosen, r.markdownRow))
	writeSection(&b, uncalledTitle, "The source holds these sends, and nothing calls them.", convert(view.uncalled, func(row row) string { return "- " + row.markdownLabel() + "\n" }))
	writeSection(&b, sdkTitle, "These libraries are linked in. They are known to send data, or the config denies them.", convert(r.sdks(), markdownSDK))
	writeSection(&b, pagesTitle, "A browser that shows the program's pages fetches these from other hosts.", convert(r.pagesByHost(), markdownPage))
	return b.String()
}

func writeSection(b *strings.Builder, title, meaning string, items []string) {
	if len(items) == 0 {
		return
	}
	fmt.Fprintf(b, "\n## %s\n\n", title)
	if meaning != "" {
		fmt.Fprintf(b, "%s\n\n", meaning)
	}
	b.WriteString(strings.Join(items, ""))
}

func markdownItem(head string, facts []string) string {
	return "- " + strings.Join(append([]string{head}, appendNew(nil, facts...)...), "\n  - ") + "\n"
}

func (row row) markdownLabel() string {
	switch o := origin.Parse(row.label); {
	case row.isHost:
		return display.CodeSpan(row.label)
	case row.sends[0].Kind == gate.RawSocket:
		return "A raw socket"
	case o.Kind == observed.Computed:
		return "A host that the code computes"
	case o.Name == "":
		return "A host from " + row.label
	case o.Kind == observed.Environment:
		return "A host from " + display.CodeSpan(row.label)
	case o.Kind == observed.Flag:
		return "A host from the flag " + display.CodeSpan("-"+o.Name)
	default:
		o.Name = display.CodeSpan(o.Name)
		return "A host from " + o.String()
	}
}

func (r *Report) markdownRow(row row) string {
	head := row.markdownLabel()
	if row.sdk != nil {
		head += " (" + display.Markdown(vendor(row.sdk)) + ")"
	}
	facts := markdownReasons(row.findings())
	triggers := leading(row.triggers)
	switches := markdownSwitches(triggers)
	slices.Sort(switches)
	for _, text := range switches {
		if triggers[0].Default == gate.DefaultOff {
			facts = append(facts, "It stays off with "+text+".")
		} else {
			facts = append(facts, "Turn it off with "+text+".")
		}
	}
	if triggers[0].Unasked() && !row.sends[0].UserChosen {
		facts = append(facts, markdownParts(row, switches)...)
	}
	if only := r.onlyOn(row.platforms()); only != "" {
		facts = append(facts, "It happens "+only+".")
	}
	return markdownItem(head+": "+markdownWhen(row.triggers), append(facts, markdownThrough(row.findings())))
}

// markdownParts gives the switches that stop only some of a row's triggers.
func markdownParts(row row, common []string) (facts []string) {
	isStopped := true
	for _, part := range row.parts(math.MaxInt) {
		switches := markdownSwitches(part.triggers)
		isStopped = isStopped && len(switches) > 0
		for _, text := range filter(switches, func(text string) bool { return !slices.Contains(common, text) }) {
			facts = append(facts, "Turn a part of it off ("+markdownWhen(part.triggers)+") with "+text+".")
		}
	}
	switch slices.Sort(facts); {
	case isStopped || len(common) > 0:
		return facts
	case len(facts) > 0:
		return append(facts, "No way to turn the rest off was found.")
	}
	return []string{"No way to turn it off was found."}
}

// markdownSwitches words those that stop all of some triggers.
func markdownSwitches(triggers []gate.Trigger) []string {
	t := together(triggers, commonSwitches(triggers))
	return convert(t.Switches, func(s gate.Switch) string {
		noun, name := switchParts(s)
		text := noun + display.CodeSpan(name) + " " + stopsIt(s, t.Default == gate.DefaultOn, display.CodeSpan)
		if s.Catalogue {
			text += " (" + fromCatalogue + ")"
		}
		return text
	})
}

// markdownWhen names commands, which users type, and no function or handler.
func markdownWhen(triggers []gate.Trigger) string {
	const named = 6
	var parts, commands []string
	repeats := true // in every command
	for _, group := range alike(filter(triggers, func(t gate.Trigger) bool { return !isNamed(t) }), func(t gate.Trigger) string { return fmt.Sprint(t.Default == gate.DefaultOff) }) {
		parts = append(parts, whenTogether(group))
	}
	for _, t := range filter(triggers, isNamed) {
		text := ""
		switch {
		case t.Kind == gate.TriggerAPI:
			text = "when a program calls it as a library"
		case t.Kind == gate.TriggerHandler && len(t.Name) > 1 && strings.ContainsAny(t.Name, "/*"):
			text = "while it serves a request"
		case t.Kind == gate.TriggerHandler:
			text = "on a request or a key press"
		}
		switch {
		case t.Kind == gate.TriggerCommand && t.Name != "":
			commands, repeats = appendNew(commands, display.CodeSpan(t.Name)), repeats && t.Repeats
		case text != "" && t.Repeats:
			parts = appendNew(parts, text+", and repeats")
		case text != "":
			parts = appendNew(parts, text)
		default:
			parts = appendNew(parts, when(t))
		}
	}
	if slices.Contains(parts, "on a request or a key press") {
		parts = slices.DeleteFunc(parts, func(part string) bool { return part == "while it serves a request" })
	}
	slices.Sort(parts)
	slices.Sort(commands)
	switch {
	case len(commands) > named:
		parts = append(parts, "in many commands")
	case len(commands) > 0:
		parts = append(parts, "when you run "+display.Either(commands))
	}
	if len(commands) > 0 && repeats {
		parts[len(parts)-1] += ", and repeats"
	}
	return strings.Join(parts, "; ")
}

func markdownReasons(findings []gate.Finding) []string {
	return convert(slices.Sorted(slices.Values(reasons(findings...))), func(reason string) string { return "Why: " + display.Markdown(reason) })
}

func markdownThrough(findings []gate.Finding) string {
	modules := convert(dependencies(findings), func(path string) string { return display.CodeSpan(importpath.Canonical(path)) })
	if slices.Sort(modules); len(modules) == 0 {
		return ""
	}
	return "Through " + strings.Join(slices.Compact(modules), ", ") + "."
}

func markdownSDK(sdk linkedSDK) string {
	head, facts := display.CodeSpan(importpath.Canonical(sdk.path)), markdownReasons(sdk.findings)
	if sdk.entry != nil {
		head = display.CodeSpan(sdk.path) + " (" + display.Markdown(vendor(sdk.entry)) + ")"
		for _, fact := range sdkFacts(*sdk.entry, display.CodeSpan) {
			facts = append(facts, strings.ToUpper(fact[:1])+fact[1:]+".")
		}
	}
	return markdownItem(head, append(facts, markdownThrough(sdk.findings)))
}

// sdkFacts returns what the catalogue knows. quote marks up literal values.
func sdkFacts(sdk denylist.Entry, quote func(string) string) (facts []string) {
	known := newJSONSDK(sdk)
	if len(known.DefaultHosts) > 0 {
		facts = append(facts, "default hosts: "+strings.Join(convert(known.DefaultHosts, quote), ", "))
	}
	if len(known.OptOuts) > 0 {
		fact := "opt-outs: " + strings.Join(convert(known.OptOuts, quote), ", ")
		if sdk.OptOutNeeds != "" {
			fact += ", only if the program uses " + quote(sdk.OptOutNeeds)
		}
		facts = append(facts, fact)
	}
	return facts
}
