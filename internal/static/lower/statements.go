package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

type controlFlow struct {
	label   string // of the statement about to be lowered
	targets []*jumpTarget
	labels  map[string]env // reopened at labels behind
	gotos   map[string]env // waiting for labels ahead
	falls   *env           // into the next case
}

type jumpTarget struct {
	label     string
	isLoop    bool
	breaks    env
	continues env
}

func (l *lowerer) statements(list []ast.Stmt) {
	count, guard := len(l.order), l.guard
	for i, s := range list {
		if l.env.dead && l.env.pruned {
			l.env.pruned = false
			l.setAside(&ast.BlockStmt{List: list[i:]})
		}
		if _, isLabeled := s.(*ast.LabeledStmt); isLabeled || !l.env.dead {
			l.statement(s)
		}
	}
	l.forget(count)
	l.guard = guard
}

// setAside lowers a branch for another system (L2).
func (l *lowerer) setAside(s ast.Stmt) {
	if s != nil && l.Reported {
		l.nested(summary.Pruned, l.signature, func() { l.statement(s) })
	}
}

func (l *lowerer) statement(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.BlockStmt:
		l.statements(s.List)
	case *ast.ExprStmt:
		if l.discard(s.X); l.exits(s.X) {
			l.env.dead = true
		}
	case *ast.GoStmt:
		l.call(s.Call)
	case *ast.DeferStmt:
		l.call(s.Call)
		l.defers = true
	case *ast.AssignStmt:
		l.assignment(s)
	case *ast.IncDecStmt:
		l.store(l.place(s.X), s, l.hole(destination.Number), replace)
	case *ast.SendStmt:
		channel, elem := l.place(s.Chan), elementOf(l.Info.TypeOf(s.Chan))
		l.store(channel, s, l.placed(l.exprAs(s.Value, elem), destination.Anywhere, l.isList(elem)), extend)
	case *ast.DeclStmt:
		if decl, ok := s.Decl.(*ast.GenDecl); ok && decl.Tok == token.VAR {
			for _, spec := range decl.Specs {
				l.valueSpec(spec.(*ast.ValueSpec))
			}
		}
	case *ast.ReturnStmt:
		l.returnStatement(s)
	case *ast.IfStmt:
		l.ifStatement(s)
	case *ast.ForStmt:
		l.forStatement(s)
	case *ast.RangeStmt:
		l.rangeStatement(s)
	case *ast.SwitchStmt:
		target := l.enter(false)
		l.statement(s.Init)
		if chain, ok := l.asConditions(s); ok {
			l.statement(chain)
			l.leave(target, l.env)
		} else {
			l.discard(s.Tag)
			l.cases(target, s.Body, place{})
		}
	case *ast.TypeSwitchStmt:
		l.typeSwitch(s)
	case *ast.SelectStmt:
		l.cases(l.enter(false), s.Body, place{})
	case *ast.LabeledStmt:
		l.labeled(s)
	case *ast.BranchStmt:
		l.branch(s)
	}
}

func (l *lowerer) ifStatement(s *ast.IfStmt) {
	defer l.forget(len(l.order))
	l.statement(s.Init)
	if value, known := l.truth(s.Cond); known {
		l.discard(s.Cond)
		taken, other := ast.Stmt(s.Body), s.Else
		if !value {
			taken, other = other, taken
		}
		bySystem := l.Reported && l.asksSystem(s.Cond)
		if bySystem {
			l.setAside(other)
		}
		l.statement(taken)
		l.env.pruned = l.env.dead && bySystem
		return
	}
	c, outer := l.condition(s.Cond), l.guard
	otherwise := l.env.clone()
	l.depth++
	l.assume(c)
	l.statement(s.Body)
	then := l.env
	l.env, l.guard = otherwise, outer
	l.assume(c.not())
	l.statement(s.Else)
	l.depth--
	switch l.guard = outer; {
	case !c.isKnown():
	case then.dead:
		l.guard = c.not()
	case l.env.dead:
		l.guard = c
	default:
		for i := range min(len(then.values), len(l.env.values)) {
			x, y := &then.values[i], &l.env.values[i]
			if l.isNarrowed(*x, c.subject) && l.isNarrowed(*y, c.subject) {
				*x, *y = c.subject, c.subject
			} else if *x != *y {
				*x, *y = l.when(c, *x), l.when(c.not(), *y)
			}
		}
	}
	l.env = l.merge(then, l.env)
}

func (l *lowerer) isNarrowed(r, from ref) bool {
	return l.ops[r].Code == summary.Narrow && l.ops[r].Args[0] == from
}

func (l *lowerer) enter(isLoop bool) *jumpTarget {
	target := &jumpTarget{label: l.flow.label, isLoop: isLoop, breaks: deadEnv, continues: deadEnv}
	l.flow.label, l.flow.targets = "", append(l.flow.targets, target)
	l.depth++
	return target
}

func (l *lowerer) leave(target *jumpTarget, exit env) {
	l.flow.targets = l.flow.targets[:len(l.flow.targets)-1]
	l.env = l.merge(exit, target.breaks)
	l.depth--
}

func (l *lowerer) inLoop() bool {
	for _, target := range l.flow.targets {
		if target.isLoop {
			return true
		}
	}
	return false
}

func (l *lowerer) forStatement(s *ast.ForStmt) {
	target := l.enter(true)
	l.statement(s.Init)
	head := l.reopen()
	exit := deadEnv
	if s.Cond != nil {
		l.discard(s.Cond)
		exit = l.env.clone()
		if value, known := l.truth(s.Cond); known && !value && !(l.Reported && l.asksSystem(s.Cond)) {
			l.env.dead = true
		}
	}
	l.statement(s.Body)
	if l.env = l.merge(l.env, target.continues); !l.env.dead {
		l.statement(s.Post)
	}
	l.loopBack(head)
	l.leave(target, exit)
}

func (l *lowerer) rangeStatement(s *ast.RangeStmt) {
	values := l.rangeValues(s)
	target := l.enter(true)
	head := l.reopen()
	for i, variable := range []ast.Expr{s.Key, s.Value} {
		if variable != nil {
			l.assign(variable, values[i].value, values[i].typ)
		}
	}
	l.statement(s.Body)
	l.env = l.merge(l.env, target.continues)
	l.loopBack(head)
	l.leave(target, head.clone())
}

func (l *lowerer) rangeValues(s *ast.RangeStmt) (values [2]place) {
	t, collection := l.Info.TypeOf(s.X), l.expr(s.X)
	if sig := signatureOf(t); sig != nil && sig.Params().Len() == 1 {
		return l.yielded(s.X, collection, signatureOf(sig.Params().At(0).Type()))
	}
	element := place{value: l.element(collection, t, destination.Anywhere), typ: elementOf(t)}
	if l.ops[element.value].Code == summary.Elem {
		l.ops[element.value].Flags = summary.Each
	}
	switch t := coreOf(t).(type) {
	case *types.Chan:
		return [2]place{element}
	case *types.Map:
		key := place{typ: t.Key()}
		if class := l.classOf(t.Key()); l.tracksKeys(t) {
			key.value = l.apply(map[bool]string{false: "keys", true: "members"}[l.isSet(t)], class, collection)
		} else if class > summary.Number {
			key.value = l.derived(collection)
		}
		return [2]place{key, element}
	}
	return [2]place{{value: l.hole(destination.Number)}, element}
}

// yielded calls an iterator with a function whose parameters are the loop's
// variables. The iterators of the standard library stand for their collections.
func (l *lowerer) yielded(at ast.Node, iterator ref, yield *types.Signature) (values [2]place) {
	scope := l.nested(summary.Synthetic, yield, func() {
		for i := range min(yield.Params().Len(), len(values)) {
			t := yield.Params().At(i).Type()
			values[i] = place{value: l.param(i+1, t), typ: t}
		}
	})
	body := l.emit(summary.Op{Code: summary.Func, Class: summary.Callable, N: scope})
	l.emitAt(at, summary.Op{Code: summary.Invoke, Args: []ref{l.orUnknown(iterator), body}})
	for i, v := range values {
		if v.value != none {
			values[i].value = l.union(v.value, l.apply("yielded", l.classOf(v.typ), iterator))
		}
	}
	return values
}

func (l *lowerer) typeSwitch(s *ast.TypeSwitchStmt) {
	target := l.enter(false)
	l.statement(s.Init)
	var guard ast.Expr
	switch assign := s.Assign.(type) {
	case *ast.AssignStmt:
		guard = assign.Rhs[0]
	case *ast.ExprStmt:
		guard = assign.X
	}
	var subject place
	if assertion, ok := ast.Unparen(guard).(*ast.TypeAssertExpr); ok {
		subject.value = l.expr(assertion.X)
	}
	l.cases(target, s.Body, subject)
}

// cases lowers the clauses of a switch or select.
func (l *lowerer) cases(target *jumpTarget, body *ast.BlockStmt, subject place) {
	entry, exit, exhaustive := l.env, deadEnv, false
	count := len(l.order)
	for _, clause := range body.List {
		l.env = entry.clone()
		switch clause := clause.(type) {
		case *ast.CommClause:
			exhaustive = true
			l.statement(clause.Comm)
			l.statements(clause.Body)
		case *ast.CaseClause:
			exhaustive = exhaustive || clause.List == nil
			for _, e := range clause.List {
				l.discard(e)
			}
			if l.flow.falls != nil {
				l.env, l.flow.falls = l.merge(l.env, *l.flow.falls), nil
			}
			if v := l.declareLocal(l.Info.Implicits[clause]); v != nil {
				v.isShared = true
				l.rebind(v, l.assert(subject.value, v.typ))
			}
			l.statements(clause.Body)
		}
		l.forget(count)
		exit = l.merge(exit, l.env)
	}
	if !exhaustive {
		exit = l.merge(exit, entry)
	}
	l.leave(target, exit)
}

func (l *lowerer) labeled(s *ast.LabeledStmt) {
	name := s.Label.Name
	if waiting, ok := l.flow.gotos[name]; ok {
		l.env = l.merge(l.env, waiting)
	}
	if l.flow.labels == nil {
		l.flow.labels = map[string]env{}
	}
	l.env.dead, l.guard = false, condition{} // a later goto may come back here
	l.flow.labels[name], l.flow.label = l.reopen(), name
	l.statement(s.Stmt)
	l.flow.label = ""
}

func (l *lowerer) branch(s *ast.BranchStmt) {
	here := l.env.clone()
	switch s.Tok {
	case token.FALLTHROUGH:
		l.flow.falls = &here
	case token.GOTO:
		l.mayBeOver = true
		if head, behind := l.flow.labels[s.Label.Name]; behind {
			l.loopBack(head)
			break
		}
		if waiting, ok := l.flow.gotos[s.Label.Name]; ok {
			here = l.merge(here, waiting)
		} else if l.flow.gotos == nil {
			l.flow.gotos = map[string]env{}
		}
		l.flow.gotos[s.Label.Name] = here
	default:
		for i := len(l.flow.targets) - 1; i >= 0; i-- {
			target := l.flow.targets[i]
			if s.Label != nil && s.Label.Name != target.label || s.Tok == token.CONTINUE && !target.isLoop {
				continue
			}
			if s.Tok == token.BREAK {
				target.breaks = l.merge(target.breaks, here)
			} else {
				target.continues = l.merge(target.continues, here)
			}
			break
		}
	}
	l.env.dead = true
}

func (l *lowerer) returnStatement(s *ast.ReturnStmt) {
	results := l.signature.Results()
	values := make([]ref, results.Len())
	if len(s.Results) == 1 && len(values) > 1 {
		for i, p := range l.tuple(s.Results[0], len(values)) {
			values[i] = l.convert(s, p.value, p.typ, results.At(i).Type())
		}
	} else {
		for i, e := range s.Results[:min(len(s.Results), len(values))] {
			values[i] = l.exprAs(e, results.At(i).Type())
		}
	}
	// A zero value that is returned beside an error only makes defaults apply.
	last := len(values) - 1
	failed := last >= 0 && len(s.Results) == len(values) && isNamed(results.At(last).Type(), "", "error") && !l.Info.Types[s.Results[last]].IsNil()
	for i, r := range values {
		if named := l.locals[results.At(i)]; named != nil && len(s.Results) == 0 {
			r = l.valueOf(named)
		} else if named != nil && l.defers {
			// Deferred calls see the result, and may change it.
			l.storeLocal(place{local: named}, r, replace)
			r = l.valueOf(named)
		} else if named != nil {
			r = l.union(r, named.assigned) // a loop may have deferred a call
		}
		if l.classOf(results.At(i).Type()) > summary.Number && !(failed && l.isZero(r)) {
			l.emit(summary.Op{Code: summary.Return, N: int32(i), Args: []ref{l.when(l.guard, l.orUnknown(r))}})
		} else if l.classOf(results.At(i).Type()) == summary.Text {
			l.emit(summary.Op{Code: summary.Return, N: int32(i), Flags: summary.Nilable})
		}
	}
	l.env.dead, l.mayBeOver = true, l.mayBeOver || !failed
}

// recovered notes what the named results hold if a deferred call stops a panic here.
func (l *lowerer) recovered() {
	for i := range l.signature.Results().Len() {
		if v := l.locals[l.signature.Results().At(i)]; l.defers && v != nil && v.class > summary.Number && l.env.at(v.index) != none {
			l.emit(summary.Op{Code: summary.Return, N: int32(i), Args: []ref{l.valueOf(v)}})
		}
	}
}

func (l *lowerer) isZero(r ref) bool {
	op := &l.ops[r]
	return op.Code == summary.Const && op.Sym == "" || op.Code == summary.Hole && destination.Kind(op.N) == destination.Nil
}
