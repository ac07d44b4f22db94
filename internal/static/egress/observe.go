package egress

import (
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
)

// An observer lists the sends that the package must answer for.
type observer struct {
	*Analysis
	program    *program
	importable bool
	leads      map[string]bool // whether a slot receives what this package stores
	found      []finding
}

func (a *Analysis) observe() *observed.Package {
	o := &observer{Analysis: a, leads: map[string]bool{}, importable: isImportable(a.Pkg.Path(), a.Pkg.Name())}
	o.program = &program{a, map[traits]map[string][]store{}, map[string]map[string]bool{}, map[string][]*Facts{}}
	for _, imported := range a.imports {
		o.site(o.program.initSends(imported.site, imported.path))
	}
	for _, fn := range a.functions {
		for rest := slices.Clone(fn.local); len(rest) > 0; {
			count := 1
			for count < len(rest) && rest[count].at == rest[0].at {
				count++
			}
			o.site(rest[:count])
			rest = rest[count:]
		}
	}
	for _, fn := range a.functions {
		for _, s := range fn.obtained {
			o.site(a.neverCalled(s))
		}
	}
	o.joinBelow()

	pkg := &observed.Package{Path: a.Pkg.Path(), Module: a.Module, Sends: publish(o.found), Directives: a.directives}
	for _, imported := range a.imports {
		span := a.span(imported.pos, imported.end)
		pkg.Imports = append(pkg.Imports, observed.Import{Span: span, Path: imported.path, Directive: a.directiveAt(span.Start)})
	}
	return pkg
}

// neverCalled returns the sends of the functions that s obtains from another
// module, and that the package neither calls nor hands over.
func (a *Analysis) neverCalled(s *site) []placedSend {
	unused := a.solve(s.on).Filter(func(t destination.Term) bool { return t.Text.Leading() == destination.Code && !a.used[t.Text] })
	if len(unused) == 0 {
		return nil
	}
	var sends []placedSend
	a.solve(computed(func(self *node) value {
		sends = nil
		a.sendsAt(&site{in: s.in, on: fixed(unused), methods: s.methods, maybe: true}, self, func(one send) {
			if one.settled != a.Module {
				one.chain = one.chain.prepend(a.stepOf(s))
				sends = append(sends, placedSend{one, s})
			}
		})
		return nil
	}))
	for _, t := range unused {
		delete(a.used, t.Text) // another place may obtain it too
	}
	return sends
}

// site reports the sends of one site.
func (o *observer) site(sends []placedSend) {
	var unset []placedSend
	isSet := false
	for _, s := range sends {
		span := o.span(s.at.pos, s.at.end)
		depth, index, awaitsParam := s.awaitsParam()
		switch {
		case awaitsParam:
			owner := s.at.in.around(depth)
			if isSet = true; owner != nil && o.hasUnseenCallers(owner) && isSendByItself(s.send) {
				o.report(span, s.unproven(owner.describeParam(index)))
			}
		case !s.isPending():
			isSet = isSet || o.program.holds(s.guard, anywhere)
			o.report(span, s.send)
		case o.joinAt(s, span) || s.backed:
			isSet = true
			if key := s.verdict.Hole.Key; o.importable && isParamSlot(key) && strings.HasPrefix(key, o.Pkg.Path()+" ") && isSendByItself(s.send) {
				o.report(span, s.unproven(describeSlot(key)))
			}
		case isSendByItself(s.send):
			unset = append(unset, s)
		}
	}
	// A destination that nothing in sight sets is reported by the first
	// package that cannot leave it to its importers.
	for _, s := range unset {
		key := s.verdict.Hole.Key
		isFinal := isVariableSlot(key) || !isExportedSlot(key)
		mustReport := o.importable || !o.hasImporters() || isFinal
		isOwnParam := o.importable && isParamSlot(key) && strings.HasPrefix(key, o.Pkg.Path()+" ")
		if s.settled == o.Module && (isFinal || o.program.isReportedBelow(s.chain)) {
			continue
		}
		if isOwnParam || !isSet && mustReport {
			isSet = true
			o.report(o.span(s.at.pos, s.at.end), s.unproven(describeSlot(key)))
		}
	}
}

func (o *observer) hasUnseenCallers(fn *function) bool {
	if fn.shape == requestShape && (fn.parent != nil || strings.HasSuffix(fn.symbol, ".RoundTrip")) {
		return false // requests are reported where they are made
	}
	return fn.exported && o.importable || fn.isValue && fn.shape == plainShape
}

// isSendByItself reports whether a pending send is one whatever fills it.
func isSendByItself(s send) bool {
	return s.kind != invoke && s.kind != stubs.RawIP && s.kind != stubs.Syscall && (s.kind != stubs.Run || s.program != "")
}

func (s send) unproven(origin string) send {
	s.verdict = destination.Verdict{State: destination.Unproven, Origin: origin}
	return s
}

func (o *observer) report(span observed.Span, s send) {
	if !o.program.holds(s.guard, anywhere) {
		return
	}
	// A bare word that a dependency came up with is seldom really a host.
	if s.settled != "" && s.settled != o.Module && s.verdict.State == destination.Known && !isRaw(s.kind) && !strings.ContainsAny(s.verdict.Host, ".:") && s.verdict.Port == "" {
		s.verdict = destination.Verdict{State: destination.Unproven, Origin: "a computed value", Vague: true}
	}
	o.found = append(o.found, finding{span, s})
}
