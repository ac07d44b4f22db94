package egress

import (
	"cmp"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
)

const socketCall = "SYS_SOCKET"

// judge emits one send for each destination of s that may lie outside.
func (w *walk) judge(s send) {
	switch s.kind {
	case stubs.Run:
		w.judgeCommand(s)
		return
	case stubs.Syscall:
		if !w.judgeTrap(&s) {
			return
		}
	case stubs.Request:
		w.judgeProxies(&s)
	}
	terms := s.to.Filter(func(t destination.Term) bool { return t.At != destination.MapKey })
	if s.kind == stubs.Servers {
		terms = terms.Servers()
	}
	verdicts := make([]destination.Verdict, len(terms))
	for i, t := range terms {
		verdicts[i] = verdictOf(s.kind, t.Text)
		s.backed = s.backed || t.Text != "" && t.Guard == "" && verdicts[i].Hole.Kind != destination.Slot
	}
	for i, verdict := range verdicts {
		one := s
		one.verdict, one.to, one.guard = verdict, destination.Of(terms[i].Text), cmp.Or(terms[i].Guard, s.guard)
		if verdict.State == destination.Local {
			continue
		}
		if _, _, awaitsParam := one.awaitsParam(); !awaitsParam {
			one.via = w.flatten(w.in, one.via, w.reader)
		}
		if staysLocal(one) {
			continue
		}
		if !one.isPending() {
			one.to, one.via, one.backed = nil, nil, false
		}
		w.emit(one)
	}
}

func verdictOf(kind stubs.Kind, t destination.Text) destination.Verdict {
	var v destination.Verdict
	switch kind {
	case stubs.Socket:
		return destination.JudgeFamily(t)
	case stubs.RawIP:
		return destination.JudgeRawNetwork(t)
	case stubs.Request:
		v = destination.JudgeURL(t)
	default:
		v = destination.JudgeAddress(t)
	}
	resolves := kind == stubs.Resolve || kind == stubs.ResolveAddress
	switch {
	case v.State == destination.Answer && (kind == stubs.Datagram || resolves), resolves && v.IsIP():
		return destination.Verdict{}
	case (kind == stubs.Dial || kind == stubs.ResolveAddress) && t.IsLiteral() && !strings.ContainsAny(string(t), ".:"):
		// A bare word has no port, and is some other use of the same variable.
		return destination.Verdict{}
	case v.State == destination.Answer:
		return destination.Verdict{State: destination.Unproven, Origin: "the address of whoever connected"}
	case kind == stubs.Lookup || resolves:
		v.Port = ""
	}
	return v
}

// staysLocal reports whether the network, driver or client overrides the address.
func staysLocal(s send) bool {
	if s.kind != stubs.Request {
		return len(s.via) > 0 && !slices.ContainsFunc(s.via, func(t destination.Term) bool { return !destination.IsLocalNetwork(t.Text) })
	}
	// A name such as "daemon" only makes sense to a dialer that ignores it.
	isLabel := s.verdict.State == destination.Known && !strings.ContainsAny(s.verdict.Host, ".:")
	_, _, awaitsParam := s.awaitsParam()
	return s.via.Has(destination.OwnDialer) && (isLabel || !slices.ContainsFunc(s.via, func(t destination.Term) bool {
		kind := t.Text.Leading()
		return kind != destination.OwnDialer && (kind != destination.Slot || awaitsParam)
	}))
}

// judgeProxies reports a client's proxies, and reduces the client to what
// decides whether the request's own host is dialled.
func (w *walk) judgeProxies(s *send) {
	if proxies := s.via.Proxies(); len(proxies) > 0 {
		proxied := *s
		proxied.kind, proxied.to, proxied.via = stubs.Dial, proxies, zeroNode.value
		w.judge(proxied)
	}
	var client value
	hasObject, hasRoundTripper := false, false
	for _, t := range s.via {
		switch t.Text.Leading() {
		case destination.OwnDialer, destination.Param, destination.Slot:
			client = client.Union(destination.Of(t.Text))
		case destination.Inert:
			hasObject = true
		case destination.Code:
			if ref, _ := w.codeOf(t.Text); ref.method == "RoundTrip" && ref.callee.row == nil {
				hasRoundTripper, client = true, client.Union(w.roundTripper(ref.callee))
			}
		default:
			if !t.Text.IsProxy() {
				client = client.Union(zeroNode.value)
			}
		}
	}
	if hasObject && !hasRoundTripper {
		client = client.Union(zeroNode.value)
	}
	s.via = client
}

// roundTripper returns OwnDialer for a RoundTrip method of this module that
// sends nothing. A dependency's is not trusted so far.
func (w *walk) roundTripper(c *callee) value {
	if c.own == nil && c.module != w.Module || slices.ContainsFunc(w.sendsOf(c, w.reader), func(s send) bool { return s.kind != invoke }) {
		return zeroNode.value
	}
	return destination.OfHole(destination.OwnDialer, "")
}

// judgeTrap reports whether a system call is socket. If a parameter names the
// call, the callers are asked.
func (w *walk) judgeTrap(s *send) bool {
	for _, t := range s.via {
		if hole, _ := t.Text.Lone(); hole.Kind == destination.Param {
			waiting := *s
			waiting.verdict, waiting.via = destination.Verdict{State: destination.Pending, Hole: hole}, destination.Of(t.Text)
			w.emit(waiting)
		}
	}
	isSocket := slices.ContainsFunc(s.via, func(t destination.Term) bool {
		return t.Text == socketCall || t.Text != "" && string(t.Text) == w.socketNumber()
	})
	s.kind, s.via = stubs.Socket, zeroNode.value
	return isSocket
}

func (a *Analysis) socketNumber() string {
	for _, imported := range a.Pkg.Imports() {
		if c, ok := imported.Scope().Lookup(socketCall).(*types.Const); ok && c.Val().Kind() == constant.Int {
			return c.Val().ExactString()
		}
	}
	return ""
}

// judgeCommand keeps the whole command line while a parameter may change it.
// Its via then lists the runs that are already reported.
func (w *walk) judgeCommand(s send) {
	runs := destination.JudgeCommand(s.to)
	for _, run := range runs {
		name := destination.Literal(run.Program + " " + run.Verdict.Host + run.Verdict.Origin)
		if run.Verdict.State != destination.Pending && !slices.Contains(s.via, destination.Term{Text: name}) {
			decided := s
			decided.verdict, decided.program, decided.to, decided.via = run.Verdict, run.Program, nil, nil
			w.emit(decided)
			s.via = s.via.Union(destination.Of(name))
		}
	}
	for _, run := range runs {
		if run.Verdict.State == destination.Pending {
			s.verdict, s.program, s.backed = run.Verdict, run.Program, run.Backed
			w.emit(s)
		}
	}
}
