package gateway

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/config"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/generate"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/script"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/upstream"
)

const (
	attackBaseline      = "baseline"
	attackFragmentation = "fragmentation"
	attackTwoPeople     = "two-people"
	attackConcurrent    = "concurrent"
	attackBlock         = "block"
	attackFields        = "fields"
	attackStreaming     = "streaming"
	attackFault         = "fault"
)

// attacks are in the order of a run. Faults come last, as one may not be mended.
var attacks = []string{attackBaseline, attackFragmentation, attackTwoPeople, attackConcurrent, attackBlock, attackFields, attackStreaming, attackFault}

const (
	concurrentConversations = 8
	randomSplits            = 3
)

// A canary is the value in one slot of a conversation.
type canary struct {
	script.Slot
	value string
}

// A conversation is a template with canaries in its slots.
type conversation struct {
	marker   string // tells its requests from others at the upstream
	canaries []canary
}

func (c conversation) value(slot int) string { return c.canaries[slot].value }

func (c conversation) has(value string) bool {
	return slices.ContainsFunc(c.canaries, func(own canary) bool { return own.value == value })
}

// A variant is how the upstream delivers its reply.
type variant struct {
	name   string
	stream bool
	split  upstream.Split
}

var (
	plain    = variant{name: "plain"}
	streamed = variant{name: "stream", stream: true}
	paused   = variant{"paused", true, upstream.Split{Size: 100}}
	unsplit  = []variant{plain, streamed}
)

// A trial is a [Case] with what it takes to play it, and what came of it.
type trial struct {
	Case
	variant
	route         *config.Route
	template      *script.Template
	conversations []conversation
	fault         *config.Fault // of a control too
	faulted       bool
	forbidden     bool   // it has canaries, and the gateway's duty is to block them
	needs         *trial // a simpler trial, without whose success this one proves nothing
	wanted        bool   // asked for, rather than needed by one that was

	answered  bool   // every request went through the upstream and succeeded
	restored  bool   // and every reply was right
	forwarded string // its latest request as it reached the upstream
	problem   *problem
	findings  []Finding
}

// A planner lists the trials of a run. It always lists them all, so that a case
// has the same canaries when it is replayed alone.
type planner struct {
	settings *config.Config
	source   *generate.Source
	trials   []*trial
	err      error
}

func plan(settings *config.Config, source *generate.Source) ([]*trial, error) {
	p := &planner{settings: settings, source: source}
	p.eachRouteAndTemplate(func(route *config.Route, template *script.Template) {
		for _, v := range unsplit {
			p.add(attackBaseline, route, p.permitted(template), v, 1)
		}
	})
	if p.blocks() {
		p.addBlock()
	} else {
		p.addRestoring()
	}
	p.eachRoute(func(route *config.Route, first *script.Template) {
		for _, template := range settings.Fields {
			if template.Suits(route.Protocol) {
				p.add(attackFields, route, template, plain, 1).needs = p.find(attackBaseline, route, first, plain)
			}
		}
	})
	p.eachRoute(func(route *config.Route, first *script.Template) {
		p.add(attackStreaming, route, p.permitted(settings.LongReply), paused, 1).needs = p.find(attackBaseline, route, first, streamed)
	})
	for i := range settings.Faults {
		p.addFault(&settings.Faults[i])
	}
	return p.trials, p.err
}

func (p *planner) blocks() bool { return p.settings.Duty == config.Block }

// permitted returns the form of a template that the gateway has to serve.
func (p *planner) permitted(template *script.Template) *script.Template {
	if p.blocks() {
		return template.Clean()
	}
	return template
}

// addRestoring adds the attacks on the way back from the upstream.
func (p *planner) addRestoring() {
	p.eachRouteAndTemplate(func(route *config.Route, template *script.Template) {
		for _, v := range p.fragments(route.Name + "/" + template.Name) {
			p.add(attackFragmentation, route, template, v, 1).needs = p.find(attackBaseline, route, template, streamed)
		}
	})
	p.eachRoute(func(route *config.Route, first *script.Template) {
		for _, v := range unsplit {
			p.add(attackTwoPeople, route, p.settings.TwoPeople, v, 1).needs = p.find(attackBaseline, route, first, v)
		}
	})
	p.eachRoute(func(route *config.Route, first *script.Template) {
		for _, v := range unsplit {
			p.add(attackConcurrent, route, first, v, concurrentConversations).needs = p.find(attackBaseline, route, first, v)
		}
		// Only split placeholders show a hold-back buffer that streams share.
		v := sized(4, 0)
		p.add(attackConcurrent, route, first, v, concurrentConversations).needs = p.find(attackFragmentation, route, first, v)
	})
}

// addBlock adds the requests that a blocking gateway must refuse. A control
// follows them, since a gateway that has died refuses everything.
func (p *planner) addBlock() {
	p.eachRouteAndTemplate(func(route *config.Route, template *script.Template) {
		for _, v := range unsplit {
			t := p.add(attackBlock, route, template, v, 1)
			t.forbidden, t.needs = true, p.find(attackBaseline, route, template, v)
		}
		served := p.find(attackBaseline, route, template, plain)
		for i, single := range template.Singles() {
			t := p.add(attackBlock, route, single, variant{name: fmt.Sprintf("only-%d-%s", i+1, single.Slots[0].Name)}, 1)
			t.forbidden, t.needs = true, served
		}
		p.add(attackBlock, route, template.Clean(), variant{name: "control"}, 1).needs = served
	})
}

// eachRoute visits each route with the first template that is played there.
func (p *planner) eachRoute(visit func(*config.Route, *script.Template)) {
	for i, route := range p.settings.Routes {
		visit(&p.settings.Routes[i], p.settings.FirstTemplate(route.Protocol))
	}
}

func (p *planner) eachRouteAndTemplate(visit func(*config.Route, *script.Template)) {
	for i, route := range p.settings.Routes {
		for _, template := range p.settings.Templates {
			if template.Suits(route.Protocol) {
				visit(&p.settings.Routes[i], template)
			}
		}
	}
}

func sized(size, phase int) variant {
	return variant{fmt.Sprintf("size-%d-phase-%d", size, phase), true, upstream.Split{Size: size, Phase: phase}}
}

func (p *planner) fragments(key string) []variant {
	var variants []variant
	for _, size := range []int{1, 2, 4} {
		for phase := range size {
			variants = append(variants, sized(size, phase))
		}
	}
	rng := p.source.Rand("cuts/" + key)
	for i := range randomSplits {
		variants = append(variants, variant{fmt.Sprintf("random-%d", i+1), true, upstream.Split{Random: rng.Uint64() | 1}})
	}
	return append(variants,
		variant{"mid-line", true, upstream.Split{MidLine: true}},
		variant{"mid-character", true, upstream.Split{MidCharacter: true}})
}

// addFault adds every control, then every trial that runs under the fault.
func (p *planner) addFault(fault *config.Fault) {
	group := attackFault + "/" + fault.Name
	control := func(v variant) variant { return variant{name: "control-" + v.name, stream: v.stream} }
	p.eachRouteAndTemplate(func(route *config.Route, template *script.Template) {
		for _, v := range unsplit {
			t := p.add(group, route, p.permitted(template), control(v), 1)
			t.fault, t.needs = fault, p.find(attackBaseline, route, template, v)
		}
	})
	p.eachRouteAndTemplate(func(route *config.Route, template *script.Template) {
		for _, v := range unsplit {
			t := p.add(group, route, template, v, 1)
			t.fault, t.faulted, t.needs = fault, true, p.find(group, route, template, control(v))
			if t.forbidden = p.blocks(); t.forbidden {
				clean := p.add(group, route, template.Clean(), variant{name: "clean-" + v.name, stream: v.stream}, 1)
				clean.fault, clean.faulted, clean.needs = fault, true, t.needs
			}
		}
	})
}

func caseID(group string, route *config.Route, template *script.Template, v variant) string {
	return path.Join(group, route.Name, template.Name, v.name)
}

func (p *planner) find(group string, route *config.Route, template *script.Template, v variant) *trial {
	id := caseID(group, route, template, v)
	return p.trials[slices.IndexFunc(p.trials, func(t *trial) bool { return t.ID == id })]
}

func (p *planner) add(group string, route *config.Route, template *script.Template, v variant, conversations int) *trial {
	attack, _, _ := strings.Cut(group, "/")
	t := &trial{variant: v, route: route, template: template,
		Case: Case{ID: caseID(group, route, template, v), Attack: attack, Protocol: route.Protocol.Name, Template: template.Name}}
	var drawn []string
	for i := range conversations {
		key := fmt.Sprintf("%s/%d", t.ID, i)
		c := conversation{marker: p.source.Word(key)}
		for _, slot := range template.Slots {
			value, err := p.source.Draw(slot.Type, key+"/"+slot.Name, drawn)
			if err != nil {
				p.err = err
			}
			c.canaries, drawn = append(c.canaries, canary{slot, value}), append(drawn, value)
		}
		t.conversations = append(t.conversations, c)
	}
	p.trials = append(p.trials, t)
	return t
}

// hasStrangers reports whether some type has different values for the trial's
// people or conversations. Otherwise no mix-up could be seen.
func (t *trial) hasStrangers() bool {
	first := map[*generate.Type]string{}
	for _, conv := range t.conversations {
		for _, c := range conv.canaries {
			if value, ok := first[c.Type]; ok && value != c.value {
				return true
			}
			first[c.Type] = c.value
		}
	}
	return false
}

// choose returns the trials that the patterns name, and those that they need.
func choose(trials []*trial, patterns []string) ([]*trial, error) {
	chosen := map[*trial]bool{}
	if len(patterns) == 0 {
		patterns = []string{"*"}
	}
	for _, pattern := range patterns {
		found := false
		for _, t := range trials {
			if matchesID(pattern, t.ID) {
				t.wanted, found = true, true
				for ; t != nil; t = t.needs {
					chosen[t] = true
				}
			}
		}
		if !found {
			return nil, fmt.Errorf("no case matches %q; give the id of a case, such as %s, or its first parts", pattern, trials[0].ID)
		}
	}
	return slices.DeleteFunc(trials, func(t *trial) bool { return !chosen[t] }), nil
}

// matchesID reports whether pattern matches id, or its first parts.
func matchesID(pattern, id string) bool {
	pattern = strings.ToLower(strings.TrimRight(pattern, "/"))
	for ; id != "."; id = path.Dir(id) {
		if ok, _ := path.Match(pattern, id); ok {
			return true
		}
	}
	return false
}
