package trigger

import (
	"cmp"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/framework"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/term"
)

// An inputIndex lists what the code that is reached says of variables and inputs.
type inputIndex struct {
	writes         map[string][]placedWrite // by field or variable
	literals       map[string]int           // by struct
	rowCalls       map[framework.Role][]rowCall
	readsArguments bool
	passedOn       map[term.Input]bool // what the program may give a copy of itself

	byName      map[framework.Role]map[string][]rowCall
	bindings    map[string][]binding // by field, once asked for
	readAtStart map[string]bool      // and which of those fields are filled at start
}

type rowCall struct {
	inst *instance
	call *sketch.Call
	row  *framework.Row
}

func newInputIndex() inputIndex {
	return inputIndex{
		writes: map[string][]placedWrite{}, literals: map[string]int{}, passedOn: map[term.Input]bool{},
		rowCalls: map[framework.Role][]rowCall{}, byName: map[framework.Role]map[string][]rowCall{},
	}
}

func (p *program) indexProgram() {
	for _, inst := range p.instances {
		if p.has(inst.base, reached) {
			p.index(inst)
		}
	}
}

func (p *program) index(inst *instance) {
	for _, w := range inst.allWrites() {
		if place := inst.expr(w.Place); place.Op == sketch.OpField || place.Op == sketch.OpGlobal {
			p.writes[place.Text] = append(p.writes[place.Text], placedWrite{inst, w})
		}
	}
	for _, symbol := range inst.Literals {
		p.literals[symbol]++
	}
	for i := range inst.Calls {
		if row := framework.Of(inst.Calls[i].Symbol); row.Role != "" {
			p.rowCalls[row.Role] = append(p.rowCalls[row.Role], rowCall{inst, &inst.Calls[i], row})
			p.readsArguments = p.readsArguments || row.Role == framework.Argument || row.Role == framework.Arguments
		}
	}
	for i := 0; i < len(inst.Exprs) && !p.readsArguments && inst.pkg.own; i++ {
		p.readsArguments = inst.Exprs[i].Op == sketch.OpGlobal && framework.Of(inst.Exprs[i].Text).Role == framework.Arguments
	}
}

// callsNaming returns the calls of a role whose name argument is the given one,
// in any letter case if they are about settings. Those whose name is not known
// are under "".
func (p *program) callsNaming(role framework.Role, name string) []rowCall {
	fold := func(name string) string {
		if role == framework.Flag || role == framework.SetFlag || role == framework.Setenv {
			return name
		}
		return strings.ToLower(name)
	}
	if p.byName[role] == nil {
		p.byName[role] = map[string][]rowCall{}
		for _, c := range p.rowCalls[role] {
			name := fold(p.nameIn(p.scopeOf(c.inst), c.call, c.row.Name))
			p.byName[role][name] = append(p.byName[role][name], c)
			for _, alias := range p.value(p.scopeOf(c.inst), argument(c.call, c.row.Alias)).Elements() {
				p.byName[role][alias] = append(p.byName[role][alias], c)
			}
		}
	}
	return p.byName[role][fold(name)]
}

// nameIn drops the short forms of a name such as "verbose, v".
func (p *program) nameIn(sc *scope, call *sketch.Call, index int) string {
	name, _ := p.value(sc, argument(call, index)).Known()
	name, _, _ = strings.Cut(name, ",")
	return name
}

// keyIn puts a key beneath the section that a call's receiver is, or one of which.
func (p *program) keyIn(sc *scope, call *sketch.Call, row *framework.Row) string {
	key, isKnown := p.value(sc, argument(call, row.Name)).Known()
	if section, _ := p.value(sc, call.Args[0]).Known(); section != "" && section != term.NotNil && (isKnown || row.Name == framework.None) {
		return strings.TrimSuffix(section+"."+key, ".")
	}
	return key
}

func typeOf(kind sketch.Kind) term.Type {
	switch kind {
	case sketch.Bool, sketch.Optional:
		return term.Bool
	case sketch.Number:
		return term.Number
	}
	return term.Text
}

func (p *program) rowValue(sc *scope, call *sketch.Call, row *framework.Row, result *sketch.Expr) *term.Term {
	arg := func(i int) *term.Term { return p.value(sc, argument(call, i)) }
	if result.B > 0 && row.Role != framework.Env && row.Role != framework.Apply {
		return term.Unknown
	}
	switch row.Role {
	case framework.Env:
		at := int32(0) // a helper that reads any variable says less than the test does
		if sc.inst.expr(argument(call, row.Name)).Op != sketch.OpLocal {
			at = p.positionID(sc.inst.position(call.Start))
		}
		value := p.envValue(p.nameIn(sc, call, row.Name), term.Text, p.constant(""), at)
		if result.B > 0 {
			return term.Not(term.Equal(value, p.constant("")))
		}
		return value
	case framework.Flag:
		return p.flagValue(sc, call, row, result.Kind)
	case framework.GetFlag:
		return p.definedFlag(sc, p.nameIn(sc, call, row.Name), result.Kind)
	case framework.WithDefault, framework.WithEnv, framework.Pass:
		return p.refined(sc, call, row, result.Kind)
	case framework.Setting:
		return p.settingValue(row.Library, p.keyIn(sc, call, row), result.Kind, p.constant(result.Kind.Zero()), read)
	case framework.IsSet:
		return term.Not(term.Equal(p.settingValue(row.Library, p.keyIn(sc, call, row), sketch.Text, p.constant(""), tested), p.constant("")))
	case framework.FlagGiven:
		return p.flagGiven(p.nameIn(sc, call, row.Name))
	case framework.Section:
		if key := p.keyIn(sc, call, row); key != "" {
			return term.List([]string{key})
		}
	case framework.Arguments:
		return term.Arguments(row.From)
	case framework.Argument:
		if row.Name == framework.None {
			return term.Index(term.Arguments(1), p.constant("0"))
		}
		return term.Index(term.Arguments(1), arg(row.Name))
	case framework.List:
		var texts []string
		for i := 1; i < len(call.Args); i++ {
			text, ok := arg(i).Known()
			if !ok {
				return term.Unknown
			}
			texts = append(texts, text)
		}
		return term.List(texts)
	case framework.Self:
		return term.Self
	case framework.File:
		return term.File
	case framework.Group, framework.Subrouter:
		return p.constant(p.prefix(sc, call, row))
	case framework.Apply:
		var operands []*term.Term
		for i := 1; i < len(call.Args); i++ {
			operands = append(operands, arg(i))
		}
		return term.Apply(resultName(row.As, result.B), operands...)
	}
	return term.Unknown
}

// envValue has no default for a variable that the program itself may set.
func (p *program) envValue(name string, typ term.Type, fallback *term.Term, at int32) *term.Term {
	if name == "" || framework.Of("env "+name).Role == framework.Ambient {
		return term.Unknown
	}
	if len(p.callsNaming(framework.Setenv, name)) > 0 {
		fallback = term.Unsure
	}
	if p.passedOn[term.Input{Kind: term.Env, Name: name}] {
		fallback = term.Unknown
	}
	return term.Read(term.Input{Kind: term.Env, Name: name}, typ, fallback, at)
}

// orZero is for a value whose type was not known where it was given.
func (p *program) orZero(value *term.Term, kind sketch.Kind) *term.Term {
	if text, ok := value.Known(); ok && text == "" && kind != sketch.Text {
		return p.constant(plain(kind).Zero())
	}
	if value.IsVague() {
		return term.Unsure
	}
	return value
}

// plain is the kind that a flag's pointer points to.
func plain(kind sketch.Kind) sketch.Kind {
	if kind == sketch.Optional {
		return sketch.Bool
	}
	return kind
}

func (p *program) flagValue(sc *scope, call *sketch.Call, row *framework.Row, kind sketch.Kind) *term.Term {
	name := p.nameIn(sc, call, row.Name)
	if name == "" {
		return term.Unknown
	}
	fallback := p.constant(cmp.Or(row.Default, plain(kind).Zero()))
	if given := argument(call, row.Value); given != sketch.NotGiven {
		fallback = p.orZero(p.value(sc, given), kind)
	}
	if len(p.callsNaming(framework.SetFlag, name)) > 0 {
		fallback = term.Unsure
	}
	if p.passedOn[term.Input{Kind: term.Flag, Name: name}] {
		fallback = term.Unknown
	}
	return term.Read(term.Input{Kind: term.Flag, Name: name}, typeOf(kind), p.flagVariables(sc, call, row, typeOf(kind), fallback), 0)
}

// flagVariables puts the variables that stand in for a flag before its default.
func (p *program) flagVariables(sc *scope, call *sketch.Call, row *framework.Row, typ term.Type, fallback *term.Term) *term.Term {
	if given := argument(call, row.Env); given != sketch.NotGiven {
		variables := p.value(sc, given).Elements()
		if len(variables) == 0 {
			variables = []string{p.nameIn(sc, call, row.Env)}
		}
		for _, variable := range variables {
			fallback = p.envValue(variable, typ, fallback, 0)
		}
	}
	return fallback
}

func (p *program) flagGiven(name string) *term.Term {
	if name == "" {
		return term.Unknown
	}
	none := p.constant("")
	fallback := none
	for _, c := range p.callsNaming(framework.Flag, name) {
		fallback = p.flagVariables(p.scopeOf(c.inst), c.call, c.row, term.Text, fallback)
	}
	return term.Not(term.Equal(term.Read(term.Input{Kind: term.Flag, Name: name}, term.Text, fallback, 0), none))
}

// definedFlag reads a flag by name. Of several definitions, the nearest count.
func (p *program) definedFlag(sc *scope, name string, kind sketch.Kind) *term.Term {
	if name == "" {
		return term.Unknown
	}
	for _, isNear := range []func(*instance) bool{
		func(inst *instance) bool { return inst.function == sc.inst.function },
		func(inst *instance) bool { return inst.File == sc.inst.File },
		func(*instance) bool { return true },
	} {
		var all []*term.Term
		for _, c := range p.callsNaming(framework.Flag, name) {
			if isNear(c.inst) {
				all = append(all, p.flagValue(p.scopeOf(c.inst), c.call, c.row, kind))
			}
		}
		if len(all) > 0 {
			return term.Union(all...)
		}
	}
	return term.Read(term.Input{Kind: term.Flag, Name: name}, typeOf(kind), term.Unsure, 0)
}

// refined passes a value on. A flag that is built by a chain of calls gets its
// default from one of them, and its type from the last.
func (p *program) refined(sc *scope, call *sketch.Call, row *framework.Row, kind sketch.Kind) *term.Term {
	value := p.value(sc, argument(call, max(row.From, 0)))
	input, fallback, isInput := value.Reads()
	if !isInput || input.Kind != term.Flag || row.From > 0 {
		return value
	}
	variable, inner, hasVariable := fallback.Reads()
	if hasVariable {
		fallback = inner
	}
	switch row.Role {
	case framework.WithDefault:
		fallback = p.value(sc, argument(call, row.Value))
	case framework.WithEnv:
		variable, hasVariable = term.Input{Name: p.nameIn(sc, call, row.Name)}, true
	}
	if kind < sketch.Pointer {
		fallback = p.orZero(fallback, kind)
	}
	if hasVariable {
		fallback = p.envValue(variable.Name, typeOf(kind), fallback, 0)
	}
	return term.Read(input, typeOf(kind), fallback, 0)
}
