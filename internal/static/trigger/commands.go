package trigger

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/framework"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
)

// This file has rule 6.

// A command is one that a library dispatches to.
type command struct {
	made   *site
	runs   vertexID // leads to its actions, and is its label unless it is a root
	action *atom
	fields map[string]*node

	words      []stored
	parent     *command
	added      []adoption // each instance of a function that adds it does so
	executed   []*site
	isRootType bool
}

type adoption struct {
	site   *site
	parent *command
}

type stored struct {
	inst  *instance
	value sketch.Ref
}

// A hook is a function that runs with every root command.
type hook struct {
	site *site
	runs vertexID
}

func (p *program) newCommand(inst *instance, region int32, isRootType bool) *atom {
	c := &command{made: p.siteAt(inst, region, inst.Regions[region].Start), runs: p.addVertex(vertex{}), fields: map[string]*node{}, isRootType: isRootType}
	c.action = &atom{kind: actionAtom, command: c}
	p.commands = append(p.commands, c)
	return &atom{kind: commandAtom, command: c}
}

func (c *command) field(symbol string) *node {
	if c.fields[symbol] == nil {
		c.fields[symbol] = &node{}
	}
	return c.fields[symbol]
}

func (p *program) eachCommand(inst *instance, ref sketch.Ref, visit func(*command)) {
	p.watch(p.nodeOf(inst, ref), func(a *atom) {
		if a.kind == commandAtom {
			visit(a.command)
		}
	})
}

func (p *program) storeInCommand(s *site, store *sketch.Store) {
	place := s.inst.expr(store.Place)
	row := framework.Of(place.Text)
	if row.Role == framework.Action {
		p.handOver(p.under(s, named(Command, row.As), noVertex), store.Value, false)
		return
	}
	isWrapper := s.inst.rewraps(place)
	p.eachCommand(s.inst, place.A, func(c *command) {
		if !isWrapper {
			p.pour(p.nodeOf(s.inst, store.Value), c.field(place.Text))
		}
		switch {
		case row.Role == framework.Words:
			c.words = append(c.words, stored{s.inst, store.Value})
		case row.Role == framework.Children:
			p.adopt(s, c, store.Value)
		case place.Kind == sketch.Function || place.Kind == sketch.Any:
			action := *s
			action.vertex, action.marks, action.isLabel = c.runs, 0, true
			p.handOver(&action, store.Value, true)
		}
	})
}

// loadFromCommand gives a function that wraps each command's action something
// that leads back under that command, so that the commands do not run together.
func (p *program) loadFromCommand(inst *instance, field *sketch.Expr, n *node) {
	wraps := inst.rewraps(field)
	p.eachCommand(inst, field.A, func(c *command) {
		if wraps {
			p.put(n, c.action)
		} else {
			p.pour(c.field(field.Text), n)
		}
	})
}

// rewraps reports whether a function both reads and assigns a command's action.
func (fn *function) rewraps(field *sketch.Expr) bool {
	if field.Kind != sketch.Function && field.Kind != sketch.Any {
		return false
	}
	mentions, assigns := 0, false
	for _, e := range fn.Exprs {
		if e.Op == sketch.OpField && e.Text == field.Text {
			mentions++
		}
	}
	for _, s := range fn.Stores {
		if fn.expr(s.Place).Text == field.Text {
			mentions, assigns = mentions-1, assigns || s.How == sketch.Assigns
		}
	}
	return assigns && mentions > 0
}

func (p *program) adopt(s *site, parent *command, children sketch.Ref) {
	p.eachCommand(s.inst, children, func(child *command) {
		if !parent.isWithin(child) {
			child.parent, child.added = cmp.Or(child.parent, parent), append(child.added, adoption{s, parent})
		}
	})
}

// isWithin reports whether a command is another, or under it.
func (c *command) isWithin(other *command) bool {
	for c != nil && c != other {
		c = c.parent
	}
	return c != nil
}

func (p *program) wireCommandCall(s *site, index int32, row *framework.Row) {
	call := &s.inst.Calls[index]
	switch row.Role {
	case framework.Create:
		for _, ref := range s.inst.results[index] {
			p.put(p.nodeOf(s.inst, ref), p.newCommand(s.inst, call.Region, row.Root))
		}
	case framework.Children:
		p.eachCommand(s.inst, call.Args[0], func(parent *command) {
			for _, arg := range call.Args[1:] {
				p.adopt(s, parent, arg)
			}
		})
	case framework.Action:
		p.handAll(p.under(s, named(Command, row.As), noVertex), call)
	case framework.Execute:
		p.eachCommand(s.inst, argument(call, max(row.From, 0)), func(c *command) { c.executed = append(c.executed, s) })
	case framework.Hook:
		inner := *s
		inner.vertex, inner.marks = p.addVertex(vertex{}), 0
		p.hooks = append(p.hooks, hook{s, inner.vertex})
		p.handAll(&inner, call)
	}
}

// placeCommands connects each command to what runs it. A program may execute
// its root out of sight: then every command with no parent is taken for one.
func (p *program) placeCommands() {
	var executions []*site
	for _, c := range p.commands {
		if c.parent == nil {
			executions = append(executions, c.executed...)
		}
	}
	runFrom := func(sites []*site, to, needs vertexID) {
		for _, s := range sites {
			p.connect(edge{from: s.vertex, to: to, needs: needs, pos: s.pos, marks: s.marks})
		}
	}
	for _, c := range p.commands {
		switch {
		case c.parent == nil && len(c.executed) > 0:
			runFrom(c.executed, c.runs, noVertex)
		case c.parent == nil && (c.isRootType || len(executions) == 0 && c.made.inst.pkg.own):
			runFrom([]*site{c.made}, c.runs, noVertex)
		case c.parent == nil:
			p.vertices[c.runs].label = p.labelOf(c)
			runFrom([]*site{c.made}, c.runs, noVertex)
		default:
			p.vertices[c.runs].label = p.labelOf(c)
			for _, added := range c.added {
				runFrom([]*site{added.site}, c.runs, c.made.vertex)
			}
		}
	}
	for _, h := range p.hooks {
		if len(executions) == 0 {
			runFrom([]*site{h.site}, h.runs, noVertex)
		}
		runFrom(executions, h.runs, h.site.vertex)
	}
}

func (p *program) labelOf(c *command) *label {
	return &label{Command, func() []string {
		var words []string
		for above := c; above != nil && p.vertices[above.runs].label != nil && len(words) <= maxNesting; above = p.parentOf(above) {
			words = slices.Insert(words, 0, p.wordOf(above))
		}
		return []string{strings.Join(words, " ")}
	}}
}

// parentOf prefers a parent that the program is seen to give a command.
func (p *program) parentOf(c *command) *command {
	for _, added := range c.added {
		if p.has(added.site.vertex, reached) && p.has(added.parent.made.vertex, reached) {
			return added.parent
		}
	}
	return c.parent
}

func (p *program) wordOf(c *command) string {
	for _, use := range c.words {
		if words := strings.Fields(p.wording(p.scopeOf(use.inst), use.value)); len(words) > 0 {
			return words[0]
		}
	}
	return "*"
}

// storeTable runs each factory of a table, and the command that it returns,
// under the name that it is listed by.
func (p *program) storeTable(from *site, table *node) {
	p.watch(table, func(a *atom) {
		s := p.under(from, &label{Command, func() []string { return []string{p.nameOf(a)} }}, noVertex)
		s.isOutside, s.then = true, "Run"
		p.invoke(s, a)
	})
}

func (p *program) nameOf(a *atom) string {
	if a.listing == nil || a.listing.Op != sketch.OpKeyed {
		return "*"
	}
	return p.wording(p.scopeOf(a.listedIn), a.listing.B)
}

// maxNesting bounds the walk through a struct's structs.
const maxNesting = 6

// commandsIn finds the commands of a library that reads them from struct tags.
func (p *program) commandsIn(from *site, symbol string, format *framework.Row, words []string) {
	if format.CommandTag == "" || len(words) > maxNesting {
		return
	}
	s := from
	if len(words) > 0 {
		s = p.under(from, named(Command, strings.Join(words, " ")), noVertex)
	}
	for _, method := range format.Run {
		if fn, _, _ := p.findMethod(symbol, method); fn != nil {
			p.enter(s, p.sharedInstance(fn), 0, nil)
		}
	}
	p.subcommandsIn(from, symbol, format, words, 0)
}

func (p *program) subcommandsIn(from *site, symbol string, format *framework.Row, words []string, depth int) {
	if p.structs[symbol] == nil || depth > maxNesting {
		return
	}
	for _, field := range p.structs[symbol].Fields {
		word, isCommand := lookUpTag(field, format.CommandTag)
		_, isArgument := lookUpTag(field, "arg")
		switch name, _ := lookUpTag(field, "name"); {
		case isCommand:
			if word = cmp.Or(name, word); word == "" {
				word = spell(field.Name, format.Spell)
			}
			p.commandsIn(from, field.Type, format, append(slices.Clip(words), word))
			if _, isDefault := lookUpTag(field, format.DefaultTag); isDefault && len(words) == 0 && field.Type != symbol {
				p.commandsIn(from, field.Type, format, nil) // it runs when no command is named
			}
		case isArgument && p.structs[field.Type] != nil:
			p.commandsIn(from, field.Type, format, append(slices.Clip(words), "<"+spell(field.Name, format.Spell)+">"))
		default:
			p.subcommandsIn(from, field.Type, format, words, depth+1)
		}
	}
}

// lookUpTag also reads tags that are gathered in one, as in kong:"cmd,name='x'".
func lookUpTag(field sketch.Field, key string) (string, bool) {
	tag := reflect.StructTag(field.Tag)
	if value, ok := tag.Lookup(key); ok || key == "" {
		return value, ok
	}
	gathered, ok := tag.Lookup("kong")
	items := strings.Split(gathered, ",")
	if !ok {
		items = strings.Fields(field.Tag) // bare words
	}
	for _, item := range items {
		if name, value, _ := strings.Cut(strings.TrimSpace(item), "="); name == key && (ok || item == key && strings.HasPrefix(field.Tag, key)) {
			return strings.Trim(value, "'"), true
		}
	}
	return "", false
}
