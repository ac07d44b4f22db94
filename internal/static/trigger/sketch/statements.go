package sketch

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/framework"
)

// An outcome says when control goes on to the next statement. A statement that
// ends the program with a failure counts as going on: that is no way to turn a
// send off, and a setting that a program insists on is not one that is left out.
type outcome struct {
	passes  Ref // or never
	exits   exits
	tested  token.Pos
	refused Ref // when a chain of tests ends in a failure
}

const never Ref = -1

type exits uint8

const (
	quietly exits = 1 << iota
	withError
	byBreak
	byContinue
	byExit
)

var goesOn = outcome{passes: True}

func (d *drawer) block(statements []ast.Stmt, end token.Pos) outcome {
	defer func(outer place) { d.place = outer }(d.place)
	start, all := d.region, goesOn
	for i, s := range statements {
		if _, ok := s.(*ast.LabeledStmt); ok && d.hasGoto {
			d.region, all.passes = start, True
			d.open(True, s.Pos(), s.Pos(), end, 0)
		}
		next := d.statement(s)
		all.exits, all.refused = all.exits|next.exits, next.refused
		if all.passes == never || next.passes == never {
			all.passes = never
			continue
		}
		all.passes = d.and(all.passes, next.passes)
		if next.passes > True && i+1 < len(statements) {
			marks := Rest
			if next.exits == withError {
				marks |= Failing
			} else if next.exits == byExit {
				marks |= Ending
			}
			d.open(next.passes, next.tested, s.End(), end, marks)
		}
		if d.inLoop && d.accepts(s) {
			d.marks &^= Repeats
			d.open(True, s.Pos(), s.End(), end, Accepted)
		}
	}
	return all
}

// branch draws statements that run under a condition, and says when they are
// both entered and passed.
func (d *drawer) branch(cond Ref, tested token.Pos, node ast.Node, statements []ast.Stmt, marks Marks) outcome {
	defer func(outer place) { d.place = outer }(d.place)
	d.open(cond, tested, node.Pos(), node.End(), marks)
	return d.block(statements, node.End())
}

// choose joins the outcomes of two branches.
func (d *drawer) choose(cond Ref, yes, no outcome) outcome {
	joined := outcome{exits: yes.exits | no.exits}
	switch {
	case yes.passes == no.passes && yes.passes <= True:
		joined.passes = yes.passes
	case yes.passes == never:
		joined.passes = d.and(d.not(cond), no.passes)
	case no.passes == never:
		joined.passes = d.and(cond, yes.passes)
	case yes.passes == True:
		joined.passes = d.or(cond, no.passes)
	case no.passes == True:
		joined.passes = d.or(d.not(cond), yes.passes)
	default:
		joined.passes = d.or(d.and(cond, yes.passes), d.and(d.not(cond), no.passes))
	}
	return joined
}

func (d *drawer) statement(s ast.Stmt) outcome {
	switch s := s.(type) {
	case *ast.BlockStmt:
		return d.block(s.List, s.End())
	case *ast.LabeledStmt:
		return d.statement(s.Stmt)
	case *ast.ExprStmt:
		if call, ok := s.X.(*ast.CallExpr); ok {
			if d.call(call, 0); d.endsQuietly(call) {
				if d.fn.Role == Init {
					return goesOn // nothing is left of the program
				}
				return outcome{passes: never, exits: byExit}
			}
		} else {
			d.expr(s.X)
		}
	case *ast.GoStmt:
		d.call(s.Call, Background)
	case *ast.DeferStmt:
		d.call(s.Call, 0)
	case *ast.AssignStmt:
		d.assignment(s)
	case *ast.IncDecStmt:
		d.store(d.placeOf(s.X), Unknown, s.End(), Changes)
	case *ast.SendStmt:
		if channel, ok := d.Info.TypeOf(s.Chan).Underlying().(*types.Chan); ok {
			d.store(d.expr(s.Chan), d.convert(s.Value, channel.Elem()), s.Pos(), Sends)
		}
	case *ast.DeclStmt:
		if decl := s.Decl.(*ast.GenDecl); decl.Tok == token.VAR {
			for _, spec := range decl.Specs {
				d.declare(spec.(*ast.ValueSpec))
			}
		}
	case *ast.ReturnStmt:
		if d.leave(s) {
			return outcome{passes: never, exits: withError}
		}
		return outcome{passes: never, exits: quietly}
	case *ast.BranchStmt:
		return d.jump(s)
	case *ast.IfStmt:
		return d.ifStatement(s)
	case *ast.SwitchStmt:
		return d.switchStatement(s)
	case *ast.TypeSwitchStmt:
		return d.typeSwitch(s)
	case *ast.SelectStmt:
		return d.selectStatement(s)
	case *ast.ForStmt:
		return d.forStatement(s)
	case *ast.RangeStmt:
		return d.rangeStatement(s)
	}
	return goesOn
}

func (d *drawer) endsQuietly(call *ast.CallExpr) bool {
	if len(call.Args) != 1 || d.rowOf(call).Role != framework.Exit {
		return false
	}
	code := d.Info.Types[call.Args[0]].Value
	return code != nil && constant.Sign(code) == 0
}

// endsFatally reports whether the last of some statements ends the program with a failure.
func (d *drawer) endsFatally(statements []ast.Stmt) bool {
	if len(statements) == 0 {
		return false
	}
	last, _ := statements[len(statements)-1].(*ast.ExprStmt)
	if last == nil {
		return false
	}
	for call, ok := last.X.(*ast.CallExpr); ok; {
		role := d.rowOf(call).Role
		if role == framework.Fatal || role == framework.Exit && !d.endsQuietly(call) || typeutil.Callee(d.Info, call) == types.Universe.Lookup("panic") {
			return true
		}
		method, isMethod := call.Fun.(*ast.SelectorExpr)
		if ok = isMethod; ok {
			call, ok = method.X.(*ast.CallExpr)
		}
	}
	return false
}

// accepts reports whether a statement waits for a connection.
func (d *drawer) accepts(s ast.Stmt) bool {
	assign, ok := s.(*ast.AssignStmt)
	if !ok {
		return false
	}
	call, ok := assign.Rhs[0].(*ast.CallExpr)
	return ok && d.rowOf(call).Role == framework.Accept
}

func (d *drawer) jump(s *ast.BranchStmt) outcome {
	switch {
	case s.Tok == token.GOTO:
		d.hasGoto = true
	case s.Tok == token.FALLTHROUGH:
	case s.Label != nil: // where it leads is not followed, so neither mark is taken off
		return outcome{passes: never, exits: byBreak | byContinue}
	case s.Tok == token.BREAK:
		return outcome{passes: never, exits: byBreak}
	default:
		return outcome{passes: never, exits: byContinue}
	}
	return goesOn
}

func (d *drawer) ifStatement(s *ast.IfStmt) outcome {
	d.statement(s.Init)
	cond := d.expr(s.Cond)
	if d.passesErrorOn(s, cond) {
		cond = Unknown
	}
	first := len(d.fn.Regions)
	yes, no := d.branch(cond, s.Cond.Pos(), s.Body, s.Body.List, 0), goesOn
	refused := Unknown
	if s.Else != nil {
		second := len(d.fn.Regions)
		no = d.branch(d.not(cond), s.Cond.Pos(), s.Else, []ast.Stmt{s.Else}, 0)
		// A chain of tests that ends in a failure is like such a switch.
		if block, isLast := s.Else.(*ast.BlockStmt); isLast && d.endsFatally(block.List) {
			refused = d.not(cond)
		} else if !isLast && no.refused != Unknown {
			refused = d.and(d.not(cond), no.refused)
			for i := range d.fn.Regions[second:] {
				if region := &d.fn.Regions[second+i]; region.Refused == no.refused {
					region.Refused = refused
				}
			}
		}
		d.fn.Regions[first].Refused = refused
	}
	joined := d.choose(cond, yes, no)
	joined.refused = refused
	joined.tested = s.Cond.Pos()
	return joined
}

func (d *drawer) switchStatement(s *ast.SwitchStmt) outcome {
	d.statement(s.Init)
	tag := d.expr(s.Tag)
	matches := make([]Ref, len(s.Body.List))
	reached := make([]Ref, len(s.Body.List))
	none := True
	for i, clause := range s.Body.List {
		for j, e := range clause.(*ast.CaseClause).List {
			match := d.expr(e)
			if s.Tag != nil {
				match = d.compare(OpEqual, tag, match)
			}
			if j > 0 {
				match = d.or(matches[i], match)
			}
			matches[i] = match
		}
		if clause.(*ast.CaseClause).List != nil {
			// The values of a tag exclude each other, but for a few odd switches.
			if reached[i] = matches[i]; s.Tag == nil {
				reached[i] = d.and(none, matches[i])
			}
			none = d.and(none, d.not(matches[i]))
		}
	}
	outcomes := make([]outcome, len(s.Body.List))
	regions := make([]int, len(s.Body.List))
	rest, fallsFrom, refused := goesOn, never, Unknown
	for i, clause := range s.Body.List {
		clause := clause.(*ast.CaseClause)
		if clause.List == nil {
			reached[i] = none
		}
		if fallsFrom != never {
			reached[i] = d.or(fallsFrom, reached[i])
		}
		regions[i] = len(d.fn.Regions)
		outcomes[i], fallsFrom = leaveSwitch(d.branch(reached[i], clause.Pos(), bodyOf(clause, clause.Colon), clause.Body, 0)), never
		if n := len(clause.Body); n > 0 {
			if jump, ok := clause.Body[n-1].(*ast.BranchStmt); ok && jump.Tok == token.FALLTHROUGH {
				fallsFrom = reached[i]
			}
		}
		if clause.List == nil {
			if rest = outcomes[i]; rest.passes == never && rest.exits == withError || d.endsFatally(clause.Body) {
				rest, refused = goesOn, none
			}
		}
	}
	for i := len(outcomes) - 1; i >= 0; i-- {
		if s.Body.List[i].(*ast.CaseClause).List != nil {
			rest, d.fn.Regions[regions[i]].Refused = d.choose(matches[i], outcomes[i], rest), refused
		}
	}
	rest.tested = s.Pos()
	return rest
}

// leaveSwitch lets a break go on after its switch.
func leaveSwitch(o outcome) outcome {
	if o.exits&byBreak != 0 {
		o.passes = True
	}
	return o
}

// A span is a part of a node.
type span struct{ start, end token.Pos }

func (s span) Pos() token.Pos { return s.start }
func (s span) End() token.Pos { return s.end }

func bodyOf(clause ast.Node, colon token.Pos) span { return span{colon, clause.End()} }

func (d *drawer) typeSwitch(s *ast.TypeSwitchStmt) outcome {
	d.statement(s.Init)
	var value Ref
	switch guard := s.Assign.(type) {
	case *ast.AssignStmt:
		value = d.expr(guard.Rhs[0])
	case *ast.ExprStmt:
		value = d.expr(guard.X)
	}
	all := goesOn
	for _, clause := range s.Body.List {
		clause := clause.(*ast.CaseClause)
		if v, ok := d.Info.Implicits[clause].(*types.Var); ok && d.kind(v.Type()) != Opaque {
			d.store(d.variable(v, clause.Pos()), value, clause.Pos(), Defines)
		}
		var marks Marks
		if len(clause.List) == 1 && d.of(d.Info.TypeOf(clause.List[0])).row.Role == framework.Keypress {
			marks = Keypress
		}
		all.exits |= d.branch(Unknown, clause.Pos(), bodyOf(clause, clause.Colon), clause.Body, marks).exits
	}
	return all
}
