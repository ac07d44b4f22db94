package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

type section struct {
	title, meaning string
	groups         []group
}

// sections returns the parts of the inventory that are not empty.
func (inv inventory) sections() []section {
	return slices.DeleteFunc([]section{
		{"Hosts", "The code can contact these hosts.", inv.Hosts},
		{"Unproven destinations", "The analysis could not name these hosts. Each heading says where the address comes from.", inv.Unproven},
		{"Raw sockets", "These calls open network sockets whose traffic the analysis cannot follow.", inv.RawSockets},
		{"SDKs", "These libraries are linked in. They are known to send data, or the config denies them.", inv.SDKs},
	}, func(s section) bool { return len(s.groups) == 0 })
}

// facts returns what is known of a group. quote marks up literal values.
func (g group) facts(quote func(string) string) []string {
	var facts []string
	add := func(label string, values []string) {
		if len(values) > 0 {
			facts = append(facts, label+": "+strings.Join(convert(values, quote), ", "))
		}
	}
	add("Ports", g.Ports)
	for _, sdk := range g.SDKs {
		facts = appendNew(facts, "Vendor: "+sdk.Vendor+" ("+sdk.Category.Description()+")")
		if g.findings[0].Kind == gate.TelemetryImport {
			add("Default hosts", sdk.DefaultHosts)
		}
	}
	add("Opt-outs", g.OptOuts)
	return facts
}

func reasons(f gate.Finding) string {
	return strings.Join(appendNew(nil, convert(f.AllowedBy, func(a gate.Allowance) string { return a.Reason })...), "; ")
}

// InventoryText returns the inventory for a person.
func (r *Report) InventoryText() string {
	var b strings.Builder
	inv := r.inventory()
	for _, s := range inv.sections() {
		fmt.Fprintf(&b, "%s\n\n", r.paint(bold, s.title))
		for _, g := range s.groups {
			fmt.Fprintf(&b, "  %s\n", r.paint(bold, g.Name))
			for _, fact := range g.facts(display.Line) {
				fmt.Fprintf(&b, "    %s\n", fact)
			}
			for _, f := range g.findings {
				fmt.Fprintf(&b, "    %s\n", display.Line(r.Describe(f)))
				if only := r.onlyOn(f.Platforms); only != "" {
					fmt.Fprintf(&b, "      %s\n", r.paint(yellow, only))
				}
				if len(f.AllowedBy) > 0 {
					fmt.Fprintf(&b, "      %s\n", r.paint(green, "allowed: "+reasons(f)))
				}
			}
			b.WriteByte('\n')
		}
	}
	r.writeLeftOut(&b)
	fmt.Fprintf(&b, "%s, %s, %s and %s in %s\n", display.Count(len(inv.Hosts), "host"), display.Count(len(inv.Unproven), "unproven destination"),
		display.Count(len(inv.RawSockets), "raw socket"), display.Count(len(inv.SDKs), "SDK"), r.scope())
	return b.String()
}

// InventoryMarkdown returns the inventory as a PRIVACY.md. It holds no line
// numbers and no counts, so that it changes only when what is sent changes.
func (r *Report) InventoryMarkdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "# Network use\n\n`zerotelemetry inventory` made this list from the source code, as built for %s.", strings.Join(r.result.Platforms, ", "))
	b.WriteString(" It shows what the code can do, not what every run does.\n")
	causes := appendNew(nil, convert(r.result.LeftOut, func(f gate.LeftOutFile) string { return f.Cause })...)
	// A nested module is another program, with a list of its own.
	if causes = slices.DeleteFunc(causes, func(cause string) bool { return cause == "module" }); len(causes) > 0 {
		slices.Sort(causes)
		fmt.Fprintf(&b, "Files that only other builds include (%s) are not covered.\n", strings.Join(causes, ", "))
	}
	sections := r.inventory().sections()
	if len(sections) == 0 {
		b.WriteString("\nNo connection to another machine and no telemetry SDK was found.\n")
	}
	for _, s := range sections {
		fmt.Fprintf(&b, "\n## %s\n\n%s\n", s.title, s.meaning)
		for _, g := range s.groups {
			fmt.Fprintf(&b, "\n### %s\n\n", display.CodeSpan(g.Name))
			uses := convert(g.findings, r.markdownUse)
			slices.Sort(uses)
			for _, item := range slices.Concat(g.facts(display.CodeSpan), slices.Compact(uses)) {
				fmt.Fprintf(&b, "- %s\n", item)
			}
		}
	}
	return b.String()
}

func (r *Report) markdownUse(f gate.Finding) string {
	use := "Used by " + display.CodeSpan(owner(f))
	if dependency := Dependency(f); dependency != "" {
		use += " through " + display.CodeSpan(dependency)
	}
	if only := r.onlyOn(f.Platforms); only != "" {
		use += ", " + only
	}
	if len(f.AllowedBy) == 0 {
		return use + " (no reason is recorded)"
	}
	return use + ": " + display.Markdown(reasons(f))
}
