package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/allowlist"
	"github.com/zerotelemetry/zerotelemetry/internal/base/importpath"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// judgeImport adds one finding for each SDK that an import declaration links.
func (p *Policy) judgeImport(out *collapser, pkg *observed.Package, declared observed.Import) {
	start := p.node(declared.Path)
	if start == nil {
		return
	}
	// The module's own packages report for themselves.
	foreign := func(n *node) bool { return pkg.Module == "" || n.module != pkg.Module }
	for _, r := range routes(start, foreign) {
		if !foreign(r.node) && !deniedWithinModule(pkg, r) {
			continue
		}
		f, subject := p.importFinding(pkg, declared, r)
		out.add(r.root(), f)
		if len(f.Directives) > 0 || len(f.Entries) == 0 || slices.ContainsFunc(f.Entries, lacksVia) {
			continue
		}
		// Only the way was allowed, and there may be a longer one that is not.
		unexcused := func(n *node) bool {
			subject.Via = []string{n.path}
			return foreign(n) && len(p.cfg.Match(subject)) == 0
		}
		for _, detour := range routes(start, unexcused) {
			if detour.node == r.node {
				f, _ := p.importFinding(pkg, declared, detour)
				out.add(r.root(), f)
			}
		}
	}
}

// deniedWithinModule reports whether the config denies the module's own
// package r to pkg. The catalogue never does: an SDK may import itself.
func deniedWithinModule(pkg *observed.Package, r *route) bool {
	return r.denial != nil && !importpath.Covers(r.denial.Import, strings.TrimSuffix(pkg.Path, "_test"))
}

func lacksVia(entry allowlist.Entry) bool { return entry.Via == "" }

func (p *Policy) importFinding(pkg *observed.Package, declared observed.Import, r *route) (Finding, allowlist.Subject) {
	chain := r.chain()
	subject := allowlist.Subject{
		Analyzer: TelemetryImport,
		Import:   r.path,
		Category: r.category(),
		In:       []allowlist.Place{{Package: pkg.Path}},
		Via:      chain[:len(chain)-1],
	}
	f := Finding{
		Analyzer:    TelemetryImport,
		Span:        declared.Span,
		Package:     pkg.Path,
		Import:      r.path,
		SDK:         r.sdk,
		Denial:      r.denial,
		ImportChain: chain,
		Summary:     fmt.Sprintf("imports %s (%s)", r.path, r.listing),
		Entries:     p.cfg.Match(subject),
	}
	f.Message = f.Summary
	if len(subject.Via) > 0 {
		f.Message += " through " + strings.Join(subject.Via, " → ")
	}
	f.honour(declared.Directive)
	return f, subject
}
