// Package policy turns what a package is observed to do into findings, and
// marks those that the config or a directive allows. Every driver shares it,
// so they cannot disagree.
package policy

import (
	"sync"

	"github.com/zerotelemetry/zerotelemetry/allowlist"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/base/distinct"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// A Graph returns the module and the direct imports of a package, and nothing
// for the standard library.
type Graph func(path string) (module string, imports []string)

// Judge returns the findings of all three analyzers in pkg, allowed ones
// included, sorted by position. cfg may be nil.
func Judge(pkg *observed.Package, graph Graph, cfg *allowlist.Config) []Finding {
	return New(graph, cfg).Judge(pkg)
}

// A Policy judges many packages of one build, and walks each dependency once
// for all of them. It is safe for concurrent use, and calls its Graph from one
// goroutine at a time.
type Policy struct {
	graph Graph
	cfg   *allowlist.Config

	mu    sync.Mutex
	nodes map[string]*node
}

// New returns the policy that cfg, which may be nil, sets for one build.
func New(graph Graph, cfg *allowlist.Config) *Policy {
	return &Policy{graph: graph, cfg: cfg, nodes: map[string]*node{}}
}

// Judge is like the function [Judge].
func (p *Policy) Judge(pkg *observed.Package) []Finding {
	var out collapser
	for _, declared := range pkg.Imports {
		p.judgeImport(&out, pkg, declared)
	}
	for _, send := range pkg.Sends {
		out.add(send.Summary, p.judgeSend(pkg, send))
	}
	for _, directive := range pkg.Directives {
		if directive.Reason == "" {
			out.add("", badDirective(pkg, directive))
		}
	}
	return out.sorted()
}

func (p *Policy) judgeSend(pkg *observed.Package, send observed.Send) Finding {
	f := Finding{
		Analyzer: analyzerOf(send),
		Span:     send.Span,
		Package:  pkg.Path,
		Import:   pkg.Path,
		Host:     send.Host,
		Port:     send.Port,
		Origin:   send.Origin,
		Origins:  originsOf(send),
		Sink:     send.Sink,
		Chain:    send.Chain,
		Summary:  send.Summary,
		Message:  send.Message,
	}
	if len(send.Chain) > 0 {
		f.Symbol = send.Chain[0].Symbol
	}

	subject := allowlist.Subject{Analyzer: f.Analyzer, Host: send.Host, Port: send.Port}
	var foreign []string
	for _, step := range send.Chain {
		if step.Avoidable {
			continue
		} else if step.Module != pkg.Module {
			foreign = distinct.Append(foreign, step.Package)
			continue
		}
		subject.In = append(subject.In, allowlist.Place{Package: step.Package, Symbol: step.Symbol})
		f.honour(step.Directive)
	}
	subject.Via = append([]string{send.SinkPackage}, foreign...)
	subjects := []allowlist.Subject{subject}

	// Whoever accepts an SDK accepts what it sends.
	for _, path := range foreign {
		listed := p.lookup(path)
		if !listed.denied() {
			continue
		}
		if f.SDK == nil {
			f.SDK = listed.sdk
		}
		subject.Import, subject.Category = path, listed.category()
		subjects = append(subjects, subject)
	}
	p.allowSend(&f, subjects)
	return f
}

// originsOf gives every unproven destination an origin for "from" to match.
func originsOf(send observed.Send) []observed.Origin {
	if send.Host == "" && !send.Raw && len(send.Origins) == 0 {
		return []observed.Origin{{Kind: observed.Computed}}
	}
	return send.Origins
}

// allowSend records the entries that match one of the subjects, provided that
// they leave none of f's origins out.
func (p *Policy) allowSend(f *Finding, subjects []allowlist.Subject) {
	var matched []allowlist.Entry
	allows := func(origin string) (ok bool) {
		for _, subject := range subjects {
			subject.Origin = origin
			entries := p.cfg.Match(subject)
			matched, ok = distinct.Append(matched, entries...), ok || len(entries) > 0
		}
		return ok
	}
	if len(f.Origins) == 0 {
		allows("")
	}
	var open []string
	for _, origin := range f.Origins {
		if !allows(origin.String()) {
			open = distinct.Append(open, origin.String())
		}
	}
	switch {
	case len(open) == 0 || len(f.Directives) > 0:
		f.Entries = matched
	case len(matched) > 0:
		f.Partial = matched
		f.Message += "; no entry allows " + display.Either(open)
	}
}

func analyzerOf(send observed.Send) string {
	if send.Raw {
		return RawSocket
	}
	return OutboundDial
}

func badDirective(pkg *observed.Package, directive observed.Directive) Finding {
	const summary = "//zerotelemetry:allow has no reason"
	return Finding{
		Analyzer:     addressee(pkg, directive),
		Span:         directive.Span,
		Package:      pkg.Path,
		Import:       pkg.Path,
		BadDirective: true,
		Summary:      summary,
		Message:      summary + ", so it allows nothing; write the reason after it",
	}
}

// addressee returns the analyzer that a directive was meant to silence.
func addressee(pkg *observed.Package, directive observed.Directive) string {
	isIt := func(d *observed.Directive) bool { return d != nil && d.Start == directive.Start }
	for _, send := range pkg.Sends {
		for _, step := range send.Chain {
			if isIt(step.Directive) {
				return analyzerOf(send)
			}
		}
	}
	for _, declared := range pkg.Imports {
		if isIt(declared.Directive) {
			return TelemetryImport
		}
	}
	return OutboundDial
}
