package lower

import "github.com/zerotelemetry/zerotelemetry/internal/static/summary"

// Some values are reported where they get their address, and get their transport
// a line later (L9).

// route returns the transports of a value. They start as the default one.
func (l *lowerer) route(holder ref) ref {
	for l.routes[holder] == none && l.ops[holder].Code == summary.Union && len(l.ops[holder].Args) == 1 && l.ops[l.ops[holder].Args[0]].Code == summary.Union {
		holder = l.ops[holder].Args[0]
	}
	if l.routes[holder] == none || l.ops[holder].Code != summary.Union {
		l.routes[holder] = l.openUnion(summary.Anything, l.text(""))
	}
	return l.routes[holder]
}

// reroute adds a transport, which replaces the default if it surely follows.
func (l *lowerer) reroute(holder, transport ref) {
	all, added := l.route(holder), l.apply("dialer", summary.Anything, l.text(""), transport)
	if op := &l.ops[all]; op.Scope == l.ops[added].Scope && op.Depth == l.ops[added].Depth && op.Arg(0) == l.text("") {
		op.Args = op.Args[1:]
	}
	l.add(all, added)
}
