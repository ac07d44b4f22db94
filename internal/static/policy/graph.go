package policy

import (
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/allowlist"
	"github.com/zerotelemetry/zerotelemetry/denylist"
)

// A listing says why a package is denied. The zero listing denies nothing.
type listing struct {
	sdk    *denylist.Entry
	denial *allowlist.Denial
}

func (p *Policy) lookup(path string) listing {
	var l listing
	if sdk, ok := denylist.Lookup(path); ok {
		l.sdk = new(sdk)
	}
	if denial, ok := p.cfg.Denied(path); ok {
		l.denial = new(denial)
	}
	return l
}

func (l listing) denied() bool { return l.sdk != nil || l.denial != nil }

// root is the path under which the package is listed. It names the SDK.
func (l listing) root() string {
	switch {
	case l.denial != nil:
		return l.denial.Import
	case l.sdk != nil:
		return l.sdk.Path
	}
	return ""
}

func (l listing) category() string {
	if l.sdk == nil {
		return ""
	}
	return string(l.sdk.Category)
}

// includes reports whether inner, imported by the SDK l, is a mere part of it.
// Vendors split one product over several paths.
func (l listing) includes(inner listing) bool {
	if l.root() == inner.root() {
		return true
	}
	return inner.denial == nil && l.sdk != nil && inner.sdk != nil &&
		l.sdk.Vendor == inner.sdk.Vendor && l.sdk.Category == inner.sdk.Category
}

func (l listing) String() string {
	var parts []string
	if l.sdk != nil {
		parts = append(parts, l.sdk.Vendor+", "+l.sdk.Category.Description())
	}
	if l.denial != nil {
		parts = append(parts, "denied: "+l.denial.Reason)
	}
	return strings.Join(parts, "; ")
}

// A node is a package in the part of the import graph that leads to a denied
// one. Most builds have no such part, so most searches end at once.
type node struct {
	path, module string
	listing
	imports []*node // sorted by path
}

// node returns nil if path neither is nor imports a denied package.
func (p *Policy) node(path string) *node {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.visit(path)
}

func (p *Policy) visit(path string) *node {
	if n, ok := p.nodes[path]; ok {
		return n
	}
	p.nodes[path] = nil // ends an import cycle, which only broken code has
	module, imports := p.graph(path)
	var leads []*node
	for _, imported := range imports {
		if n := p.visit(imported); n != nil {
			leads = append(leads, n)
		}
	}
	listed := p.lookup(path)
	if len(leads) == 0 && !listed.denied() {
		return nil
	}
	slices.SortFunc(leads, func(a, b *node) int { return strings.Compare(a.path, b.path) })
	n := &node{path, module, listed, leads}
	p.nodes[path] = n
	return n
}

// A route is a chain of imports, held by its last package.
type route struct {
	*node
	from   *route
	inside *node // the last denied package before this one, or nil
}

func (r *route) chain() []string {
	var chain []string
	for ; r != nil; r = r.from {
		chain = append(chain, r.path)
	}
	slices.Reverse(chain)
	return chain
}

// routes returns the chains from start that enter an SDK, shortest first and
// alphabetically among equals. It goes on from a package only if open says so.
func routes(start *node, open func(*node) bool) []*route {
	type state struct {
		at     *node
		inside string
	}
	var found []*route
	seen := map[state]bool{}
	for queue := []*route{{node: start}}; len(queue) > 0; queue = queue[1:] {
		r := queue[0]
		next := route{from: r, inside: r.inside}
		if r.denied() && (r.inside == nil || !r.inside.includes(r.listing)) {
			found = append(found, r)
			next.inside = r.node
		}
		if !open(r.node) {
			continue
		}
		for _, next.node = range r.imports {
			key := state{at: next.node}
			if next.inside != nil {
				key.inside = next.inside.root()
			}
			if !seen[key] {
				seen[key] = true
				queue = append(queue, new(next))
			}
		}
	}
	return found
}
