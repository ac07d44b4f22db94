package gate

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/gate/internal/baseline"
	"github.com/zerotelemetry/zerotelemetry/internal/base/importpath"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/origin"
)

// applyBaseline sorts the findings that nothing allows into old and new.
func (r *Result) applyBaseline(accepted []baseline.Entry, open []Finding) {
	if len(accepted) == 0 {
		r.Findings = open
		return
	}
	found := make([]baseline.Finding, len(open))
	for i := range open {
		found[i] = open[i].forBaseline()
	}
	pairing := baseline.Match(accepted, found)
	for i, f := range open {
		if pairing.Known[i] {
			r.Baselined = append(r.Baselined, f)
		} else {
			r.Findings = append(r.Findings, f)
		}
	}
	for _, entry := range pairing.Gone {
		r.Gone = append(r.Gone, Finding{Kind: Kind(entry.Kind), Package: entry.Package, Function: entry.Function, Message: entry.Target})
	}
	r.Migrated = pairing.Migrated
}

func identities(findings []Finding) []baseline.Entry {
	entries := make([]baseline.Entry, len(findings))
	for i := range findings {
		entries[i] = findings[i].forBaseline().Entry
	}
	return entries
}

func (f *Finding) forBaseline() baseline.Finding {
	out := baseline.Finding{Entry: f.identity, Place: f.Start.String(), SpellsHost: f.spellsHost}
	switch {
	case f.BadDirective:
		out.Directive = true
	case f.Kind == TelemetryImport:
		out.SDK = f.Import
	case f.Host != "":
		out.Host = f.Host
	case f.Kind == RawSocket:
		out.Socket = f.summary
	default:
		for _, wording := range f.Origins {
			out.Origins = append(out.Origins, origin.Parse(wording))
		}
	}
	out.To = out.Key()
	if !f.isSend() {
		return out
	}
	out.Send, out.Sender = fmt.Sprint(f.sendKey()), f.Chain[len(f.Chain)-1].Position.String()
	for _, step := range f.Chain {
		_, function, _ := strings.Cut(step.Name, ".")
		out.Through = append(out.Through, step.Package+"."+function)
		if out.Dependency == "" && step.Module != f.Module {
			out.Dependency = importpath.Canonical(step.Module)
		}
	}
	return out
}

// spellsHost reports whether the finding's own lines hold its host, or cannot
// be read.
func (f *Finding) spellsHost() bool {
	content, err := os.ReadFile(f.Start.File)
	lines := strings.Split(strings.ToLower(string(content)), "\n")
	if err != nil || f.Start.Line < 1 || max(f.Start.Line, f.End.Line) > len(lines) {
		return true
	}
	host := strings.ToLower(strings.TrimPrefix(f.Host, "*"))
	return slices.ContainsFunc(lines[f.Start.Line-1:max(f.Start.Line, f.End.Line)], func(line string) bool { return strings.Contains(line, host) })
}

// narrow applies [Config.Unasked] to a result whose triggers are known.
func (c Config) narrow(r Result) Result {
	if !c.Unasked {
		return r
	}
	fails := map[string]bool{}
	for _, send := range r.Sends {
		if !send.Unasked() || send.UserChosen {
			continue
		}
		// The lines that only a command or a handler reaches are asked for.
		failing := slices.DeleteFunc(slices.Clone(send.Findings), func(f Finding) bool { return !f.unasked })
		if len(failing) == 0 {
			failing = send.Findings
		}
		for _, f := range failing {
			fails[f.ID] = true
		}
	}
	open := r.Findings
	r.Findings = nil
	for _, f := range open {
		if fails[f.ID] || f.denied {
			r.Findings = append(r.Findings, f)
		} else {
			r.Waived = append(r.Waived, f)
		}
	}
	failed := map[string]bool{}
	for _, f := range r.Findings {
		failed[f.ID] = true
	}
	for i := range r.Sends {
		r.Sends[i].Passed = !slices.ContainsFunc(r.Sends[i].Findings, func(f Finding) bool { return failed[f.ID] })
	}
	return r
}

// dropDirectives applies [Config.IgnoreDirectives].
func dropDirectives(pkg *observed.Package) {
	pkg.Directives = nil
	for i := range pkg.Imports {
		pkg.Imports[i].Directive = nil
	}
	for _, send := range pkg.Sends {
		for i := range send.Chain {
			send.Chain[i].Directive = nil
		}
	}
}
