package trigger

import (
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/framework"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/term"
)

// An access says how a key is asked for.
type access uint8

const (
	read    access = iota
	decoded        // only the keys that the library knows of have variables
	tested         // for having a value, which a flag's default does not give it
)

// settingValue reads a key, with the defaults, variables and flags that the
// program gives it in the same library.
func (p *program) settingValue(library, key string, kind sketch.Kind, fallback *term.Term, how access) *term.Term {
	if key == "" {
		return term.Unknown
	}
	if how == tested && len(p.callsNaming(framework.Default, key)) > 0 {
		return term.Unknown
	}
	fallback = p.settingDefault(library, key, kind, fallback, how)
	bound := p.callsNaming(framework.BindFlag, key)
	if len(bound) == 0 && len(p.callsNaming(framework.Flag, key)) > 0 {
		bound = slices.DeleteFunc(slices.Clone(p.callsNaming(framework.BindFlag, "")), func(c rowCall) bool { return c.row.Name != framework.None || c.row.Library != library })
	}
	for _, c := range bound {
		name := key
		if c.row.Name != framework.None {
			name = p.lookedUp(c)
		}
		flag, value, ok := p.definedFlag(p.scopeOf(c.inst), name, kind).Reads()
		if !ok {
			fallback = term.Unsure
			continue
		}
		// A default that the program sets outranks the flag's.
		if len(p.callsNaming(framework.Default, key)) == 0 && how != tested {
			fallback = value
		}
		fallback = term.Read(flag, typeOf(kind), fallback, 0)
	}
	isAutomatic := len(p.callsIn(library, framework.AutoEnv)) > 0 && (how != decoded || len(bound)+len(p.callsNaming(framework.Default, key)) > 0)
	for _, c := range p.callsNaming(framework.BindEnv, key) {
		isAutomatic = isAutomatic || len(c.call.Args) == c.row.Name+1
		for i := c.row.Name + 1; i < len(c.call.Args); i++ {
			fallback = p.envValue(p.nameIn(p.scopeOf(c.inst), c.call, i), typeOf(kind), fallback, 0)
		}
	}
	if isAutomatic {
		if variable := p.variableOf(library, key); variable != "" {
			fallback = p.envValue(variable, typeOf(kind), fallback, 0)
		}
	}
	return term.Read(term.Input{Kind: term.Config, Name: key}, typeOf(kind), fallback, 0)
}

func (p *program) callsIn(library string, role framework.Role) []rowCall {
	var calls []rowCall
	for _, c := range p.rowCalls[role] {
		if c.row.Library == library {
			calls = append(calls, c)
		}
	}
	return calls
}

// variableOf spells the variable that a library gives a key. It is "" if that is
// in doubt, as it is in a program with several sets of settings.
func (p *program) variableOf(library, key string) string {
	stores := len(p.callsIn(library, framework.Store))
	if slices.ContainsFunc(p.rowCalls[framework.Setting], func(c rowCall) bool {
		_, member := sketch.Split(c.call.Symbol)
		return c.row.Library == library && !strings.Contains(member, ".") // the library's own set
	}) {
		stores++
	}
	prefixes, spellings := p.callsIn(library, framework.EnvPrefix), p.callsIn(library, framework.EnvSpelling)
	if stores > 1 || len(prefixes) > 1 || len(spellings) > 1 {
		return ""
	}
	for _, c := range prefixes {
		prefix := p.nameIn(p.scopeOf(c.inst), c.call, c.row.Name)
		if prefix == "" {
			return ""
		}
		key = prefix + "_" + key
	}
	key = strings.ToUpper(key)
	for _, c := range spellings {
		pairs := p.value(p.scopeOf(c.inst), argument(c.call, c.row.From)).Elements()
		if len(pairs) == 0 || len(pairs)%2 != 0 {
			return ""
		}
		key = strings.NewReplacer(pairs...).Replace(key)
	}
	if strings.ContainsAny(key, ".-") {
		return "" // no shell can set it
	}
	return key
}

// lookedUp returns the name of the flag that a call binds.
func (p *program) lookedUp(c rowCall) string {
	if e := c.inst.expr(argument(c.call, c.row.From)); e.Op == sketch.OpResult {
		lookup := &c.inst.Calls[e.A]
		return p.nameIn(p.scopeOf(c.inst), lookup, framework.Of(lookup.Symbol).Name)
	}
	return ""
}

func (p *program) settingDefault(library, key string, kind sketch.Kind, fallback *term.Term, how access) *term.Term {
	var given []*term.Term
	isOpen := false // some default could not be read
	sameLibrary := func(c rowCall) bool { return strings.HasPrefix(c.row.Library, library) }
	for _, c := range p.callsNaming(framework.Default, key) {
		if sameLibrary(c) {
			given = append(given, p.orZero(p.value(p.scopeOf(c.inst), argument(c.call, c.row.Value)), kind))
		}
	}
	for _, c := range p.callsNaming(framework.Default, "") {
		isOpen = isOpen || sameLibrary(c)
	}
	for _, c := range p.rowCalls[framework.Defaults] {
		if !sameLibrary(c) || p.value(p.scopeOf(c.inst), argument(c.call, c.row.From)) == term.File {
			continue
		}
		for _, ref := range c.inst.elements(argument(c.call, c.row.From), nil) {
			switch entry := c.inst.expr(ref); {
			case entry.Op != sketch.OpEntry || strings.HasPrefix(key, entry.Text+"."):
				isOpen = true
			case strings.EqualFold(entry.Text, key):
				given = append(given, p.orZero(p.value(p.scopeOf(c.inst), ref), kind))
			}
		}
	}
	// A flag of the key's name may be bound with all of its set.
	if len(given) == 0 && how != tested {
		for _, c := range p.callsNaming(framework.Flag, key) {
			if _, value, ok := p.flagValue(p.scopeOf(c.inst), c.call, c.row, kind).Reads(); ok {
				given = append(given, value)
			}
		}
	}
	switch {
	case len(given) > 0:
		return term.Union(given...)
	case isOpen:
		return term.Unsure
	}
	return fallback
}
