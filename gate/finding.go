package gate

import (
	"net"
	"path/filepath"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/allowlist"
	"github.com/zerotelemetry/zerotelemetry/gate/internal/baseline"
	"github.com/zerotelemetry/zerotelemetry/internal/base/distinct"
	"github.com/zerotelemetry/zerotelemetry/internal/base/importpath"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/policy"
)

var kinds = map[string]Kind{
	policy.TelemetryImport: TelemetryImport,
	policy.OutboundDial:    OutboundDial,
	policy.RawSocket:       RawSocket,
}

func newFinding(u unit, judged policy.Finding) Finding {
	f := Finding{
		Kind:         kinds[judged.Analyzer],
		Start:        Position(judged.Start),
		End:          Position(judged.End),
		Message:      judged.Message,
		Module:       u.Observed.Module,
		Package:      judged.Package,
		Function:     judged.Symbol,
		Import:       judged.Import,
		Symbol:       judged.Sink,
		Host:         judged.Host,
		Port:         judged.Port,
		Origin:       judged.Origin,
		SDK:          judged.SDK,
		BadDirective: judged.BadDirective,
		denied:       judged.Denial != nil,
		summary:      judged.Summary,
		identity:     identify(u.Observed.Module, judged),
	}
	f.userChosen = judged.Host == "" && len(judged.Origins) > 0
	for _, origin := range judged.Origins {
		isCallers := origin == observed.Origin{Kind: observed.Caller}
		f.Origins = distinct.Append(f.Origins, origin.String())
		f.userChosen, f.fromCaller = f.userChosen && (origin.IsUsers() || isCallers), f.fromCaller || isCallers
	}
	for _, step := range judged.Chain {
		f.Chain = append(f.Chain, Step{step.Name, step.Package, step.Module, Position(step.Position)})
	}
	for _, path := range judged.ImportChain {
		module, _ := u.program.Graph(path)
		f.Chain = append(f.Chain, Step{Name: path, Package: path, Module: module})
	}
	for _, directive := range judged.Directives {
		f.AllowedBy = append(f.AllowedBy, directiveAllowance(directive))
	}
	for _, entry := range judged.Entries {
		f.AllowedBy = append(f.AllowedBy, entryAllowance(u.config, entry))
	}
	return f
}

// identify leaves out whatever a harmless edit changes: the line, the call that
// sends, and the chain.
func identify(module string, f policy.Finding) baseline.Entry {
	entry := baseline.Entry{
		Kind:     string(kinds[f.Analyzer]),
		Package:  f.Package,
		Function: f.Symbol,
		File:     filepath.Base(f.Start.File),
	}
	switch {
	case len(f.ImportChain) > 0:
		entry.Target = f.Import
	case f.Host != "":
		entry.Target = strings.TrimSuffix(net.JoinHostPort(strings.ToLower(f.Host), f.Port), ":")
	default:
		// With no host to tell them apart, one dependency's send must not
		// pass for another's.
		entry.Target = f.Summary
		for _, step := range f.Chain {
			if step.Module != module {
				entry.Via = importpath.Canonical(step.Module)
				break
			}
		}
	}
	return entry
}

func entryAllowance(config *allowlist.Config, entry allowlist.Entry) Allowance {
	return Allowance{Position{File: config.Path, Line: entry.Line}, entry.String(), entry.Reason}
}

func directiveAllowance(directive observed.Directive) Allowance {
	return Allowance{Position(directive.Start), "//zerotelemetry:allow", directive.Reason}
}
