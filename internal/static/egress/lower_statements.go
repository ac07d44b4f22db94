package egress

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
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
	count := len(l.order)
	for _, s := range list {
		l.statement(s)
	}
	l.forget(count)
}

func (l *lowerer) statement(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.BlockStmt:
		l.statements(s.List)
	case *ast.ExprStmt:
		l.discard(s.X)
	case *ast.GoStmt:
		l.call(s.Call)
	case *ast.DeferStmt:
		l.call(s.Call)
	case *ast.AssignStmt:
		l.assignment(s)
	case *ast.IncDecStmt:
		l.store(l.place(s.X), s, numberNode, replace)
	case *ast.SendStmt:
		l.store(l.place(s.Chan), s, l.exprAs(s.Value, elementOf(l.Info.TypeOf(s.Chan))), extend)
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
		l.discard(s.Tag)
		l.cases(target, s.Body, nil)
	case *ast.TypeSwitchStmt:
		l.typeSwitch(s)
	case *ast.SelectStmt:
		l.cases(l.enter(false), s.Body, nil)
	case *ast.LabeledStmt:
		l.labeled(s)
	case *ast.BranchStmt:
		l.branch(s)
	}
}

// truth returns a condition's value, if it is constant.
func (l *lowerer) truth(e ast.Expr) (value, known bool) {
	if v := l.Info.Types[e].Value; v != nil && v.Kind() == constant.Bool {
		return constant.BoolVal(v), true
	}
	if binary, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && (binary.Op == token.LAND || binary.Op == token.LOR) {
		for _, operand := range []ast.Expr{binary.X, binary.Y} {
			if value, known := l.truth(operand); known && value == (binary.Op == token.LOR) {
				return value, true
			}
		}
	}
	return false, false
}

func (l *lowerer) ifStatement(s *ast.IfStmt) {
	count := len(l.order)
	l.statement(s.Init)
	l.discard(s.Cond)
	switch value, known := l.truth(s.Cond); {
	case known && value:
		l.statement(s.Body)
	case known:
		l.statement(s.Else)
	default:
		otherwise := l.env.clone()
		l.statement(s.Body)
		then := l.env
		l.env = otherwise
		l.statement(s.Else)
		l.env = then.merge(l.env)
	}
	l.forget(count)
}

func (l *lowerer) enter(isLoop bool) *jumpTarget {
	target := &jumpTarget{label: l.flow.label, isLoop: isLoop, breaks: deadEnv, continues: deadEnv}
	l.flow.label, l.flow.targets = "", append(l.flow.targets, target)
	return target
}

func (l *lowerer) leave(target *jumpTarget, exit env) {
	l.flow.targets = l.flow.targets[:len(l.flow.targets)-1]
	l.env = exit.merge(target.breaks)
}

func (l *lowerer) forStatement(s *ast.ForStmt) {
	target := l.enter(true)
	l.statement(s.Init)
	head := l.reopen()
	exit := deadEnv
	if s.Cond != nil {
		l.discard(s.Cond)
		exit = l.env.clone()
	}
	l.statement(s.Body)
	l.env = l.env.merge(target.continues)
	l.statement(s.Post)
	l.loopBack(head)
	l.leave(target, exit)
}

func (l *lowerer) rangeStatement(s *ast.RangeStmt) {
	target := l.enter(true)
	key, element := l.rangeValues(s)
	head := l.reopen()
	for i, variable := range []ast.Expr{s.Key, s.Value} {
		if variable != nil {
			l.assign(variable, []*node{key, element}[i], nil)
		}
	}
	l.statement(s.Body)
	l.env = l.env.merge(target.continues)
	l.loopBack(head)
	l.leave(target, head.clone())
}

func (l *lowerer) rangeValues(s *ast.RangeStmt) (key, element *node) {
	t := l.Info.TypeOf(s.X)
	if is[*types.Signature](t) {
		iterator := l.newSite(s.X)
		iterator.on, iterator.args = l.calledExpr(s.X, iterator), []*node{nil, inertNode}
		l.addSite(iterator)
		return l.yielded(iterator, 1), l.yielded(iterator, 2)
	}
	collection := l.expr(s.X)
	element = l.element(collection, t, destination.Anywhere)
	switch {
	case is[*types.Chan](t):
		return element, nil
	case is[*types.Map](t) && l.classOf(t) == text:
		key = l.mapped(collection, value.Keys)
		key.starved = func() string { return "a key of a map" }
		return key, element
	case is[*types.Map](t):
		return nil, element
	}
	return numberNode, element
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
	var subject *node
	if assertion, ok := ast.Unparen(guard).(*ast.TypeAssertExpr); ok {
		subject = l.expr(assertion.X)
	}
	l.cases(target, s.Body, subject)
}

// cases lowers the clauses of a switch or select.
func (l *lowerer) cases(target *jumpTarget, body *ast.BlockStmt, subject *node) {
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
				l.env, l.flow.falls = l.env.merge(*l.flow.falls), nil
			}
			l.rebind(l.declareLocal(l.Info.Implicits[clause]), subject)
			l.statements(clause.Body)
		}
		l.forget(count)
		exit = exit.merge(l.env)
	}
	if !exhaustive {
		exit = exit.merge(entry)
	}
	l.leave(target, exit)
}

func (l *lowerer) labeled(s *ast.LabeledStmt) {
	name := s.Label.Name
	if waiting, ok := l.flow.gotos[name]; ok {
		l.env = l.env.merge(waiting)
	}
	if l.flow.labels == nil {
		l.flow.labels = map[string]env{}
	}
	l.env.dead = false // a later goto may come back here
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
		if head, behind := l.flow.labels[s.Label.Name]; behind {
			l.loopBack(head)
			break
		}
		if waiting, ok := l.flow.gotos[s.Label.Name]; ok {
			here = here.merge(waiting)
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
				target.breaks = target.breaks.merge(here)
			} else {
				target.continues = target.continues.merge(here)
			}
			break
		}
	}
	l.env.dead = true
}

func (l *lowerer) returnStatement(s *ast.ReturnStmt) {
	results := l.fn.signature.Results()
	values := make([]*node, results.Len())
	if len(s.Results) == 1 && len(values) > 1 {
		nodes, from := l.tuple(s.Results[0], len(values))
		for i, n := range nodes {
			values[i] = l.convert(s, n, from[i], results.At(i).Type())
		}
	} else {
		for i, e := range s.Results[:min(len(s.Results), len(values))] {
			values[i] = l.convert(e, l.place(e).value, l.Info.TypeOf(e), results.At(i).Type())
		}
	}
	// What is returned beside an error is not used.
	last := len(values) - 1
	failed := last > 0 && len(s.Results) == len(values) && isNamed(results.At(last).Type(), "", "error") && !l.Info.Types[s.Results[last]].IsNil()
	for i, n := range values {
		if named := l.locals[results.At(i)]; named != nil && len(s.Results) == 0 {
			n, named.leaks = l.valueOf(named), true
		} else if named != nil {
			n = union(n, named.shared)
		}
		if result := l.fn.results[i]; result != nil && (!failed || n != zeroNode) {
			result.add(n)
		}
	}
	l.env.dead = true
}
