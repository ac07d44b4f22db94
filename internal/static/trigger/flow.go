package trigger

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/framework"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
)

// flow is the state of rule 2.
type flow struct {
	slots       map[string]*node // fields and variables
	types       map[string]*atom
	listings    map[listingKey]*atom
	implemented map[[2]string]bool        // by type and methods
	methods     map[[2]string]foundMethod // by type and name
	funcs       []*atom                   // every function that is named, and every literal
	listedAtoms []*atom
	commands    []*command
	wrapped     []string           // the fields that embed one
	virtual     map[string][]*site // the calls of interfaces, by method
	hooks       []hook
	handed      []handedObject
	decoded     []decoding

	// loose holds the objects that code which is not followed has been given as
	// an "any", and so may give back as outside.
	loose   *node
	outside *atom

	crowd crowd
	idle  map[vertexID]bool // the bodies that only carriers hold, which nothing uses

	pending []*node
	wired   int // the instances before this have their nodes
}

func newFlow() flow {
	return flow{
		slots: map[string]*node{}, types: map[string]*atom{}, listings: map[listingKey]*atom{},
		implemented: map[[2]string]bool{}, methods: map[[2]string]foundMethod{},
		crowd: newCrowd(), idle: map[vertexID]bool{},
		virtual: map[string][]*site{}, loose: &node{}, outside: &atom{kind: outsideAtom},
	}
}

// An atom is one thing that a value can be.
type atom struct {
	kind   atomKind
	symbol string // of a function or a type
	inst   *instance
	body   int32    // of a literal
	maker  vertexID // where it is made
	pos    sketch.Pos

	command *command
	content *node   // of a channel
	senders []*site // on it

	// A listed atom is a copy of another, under a name or a key press.
	original *atom
	listedIn *instance
	listing  *sketch.Expr

	isCalled, isCarrier bool
}

type atomKind uint8

const (
	funcAtom atomKind = iota
	literalAtom
	objectAtom
	commandAtom
	actionAtom // whatever a command does
	channelAtom
	outsideAtom
	crowdAtom
)

type listingKey struct {
	original *atom
	inst     *instance
	listing  *sketch.Expr
}

// A node is a growing set of atoms. A nil node is one that stays empty.
type node struct {
	atoms     []*atom
	index     map[*atom]bool // once there are many
	told      int            // the atoms before this have been passed on
	isCrowded bool
	next      []*node
	watchers  []func(*atom)
}

// maxAtoms bounds a set. What does not fit is never seen to be called, and rule
// 10 takes it up.
const maxAtoms = 2000

func (f *flow) put(n *node, a *atom) {
	if n != nil && a.kind == objectAtom && a.listing == nil && n != f.crowd.objects && n != f.loose && f.overflows(n, a) {
		return
	}
	switch {
	case n == nil || n.index[a] || len(n.atoms) >= maxAtoms && n != f.crowd.objects && a != f.crowd.atom || n.index == nil && slices.Contains(n.atoms, a):
		return
	case n.index == nil && len(n.atoms) > 16:
		n.index = map[*atom]bool{}
		for _, held := range n.atoms {
			n.index[held] = true
		}
	}
	if n.index != nil {
		n.index[a] = true
	}
	if n.atoms = append(n.atoms, a); n.told == len(n.atoms)-1 {
		f.pending = append(f.pending, n)
	}
}

func (f *flow) pour(from, to *node) {
	if from == nil || to == nil || from == to {
		return
	}
	from.next = append(from.next, to)
	for _, a := range from.atoms[:from.told] {
		f.put(to, a)
	}
}

func (f *flow) watch(n *node, watcher func(*atom)) {
	if n == nil {
		return
	}
	n.watchers = append(n.watchers, watcher)
	for _, a := range n.atoms[:n.told] {
		watcher(a)
	}
}

// followValues runs until no set grows.
func (p *program) followValues() {
	for p.wired < len(p.instances) || len(p.pending) > 0 {
		for ; p.wired < len(p.instances); p.wired++ {
			p.wire(p.instances[p.wired])
		}
		batch := p.pending
		p.pending = nil
		for _, n := range batch {
			for n.told < len(n.atoms) {
				a := n.atoms[n.told]
				n.told++
				p.spend(len(n.next) + len(n.watchers))
				for _, to := range n.next {
					p.put(to, a)
				}
				for _, watcher := range n.watchers {
					watcher(a)
				}
			}
		}
	}
}

func (p *program) wire(inst *instance) {
	if inst.results == nil {
		inst.results = make([][]sketch.Ref, len(inst.Calls))
		for ref, e := range inst.Exprs {
			if e.Op == sketch.OpResult && e.Kind.HoldsCode() {
				inst.results[e.A] = append(inst.results[e.A], sketch.Ref(ref))
			}
		}
	}
	for ref, e := range inst.Exprs {
		if e.Op == sketch.OpFunc || e.Op == sketch.OpClosure {
			p.nodeOf(inst, sketch.Ref(ref)) // wherever it goes, rule 10 must know of it
		}
	}
	for i := range inst.Stores {
		p.wireStore(inst, &inst.Stores[i])
	}
	for i := range inst.Calls {
		p.wireCall(inst, int32(i))
	}
}

func (p *program) wireStore(inst *instance, store *sketch.Store) {
	if store.How == sketch.Equips || store.How == sketch.Fits {
		s := p.siteAt(inst, store.Region, store.Pos)
		s.stored = store
		p.handOver(s, store.Value, true)
	}
	place := inst.expr(store.Place)
	isCommands := place.Op == sketch.OpField && place.A != sketch.Unknown
	if !place.Kind.HoldsCode() && !isCommands {
		return
	}
	value := p.nodeOf(inst, store.Value)
	at := func() *site { return p.siteAt(inst, store.Region, store.Pos) }
	switch {
	case store.How == sketch.Sends:
		sender := at()
		p.watch(p.nodeOf(inst, store.Place), func(a *atom) {
			if a.kind == channelAtom {
				a.senders = append(a.senders, sender)
				p.pour(value, a.content)
			}
		})
	case isCommands:
		p.storeInCommand(at(), store)
	case value == nil:
	case isUnwrapping(place):
		p.pour(value, p.slot(place.Text))
		p.pour(value, p.inEvery(place.Text))
	case framework.Of(place.Text).Role == framework.Table:
		p.storeTable(at(), value)
	default:
		p.pour(value, p.nodeOf(inst, store.Place))
		if place.Op != sketch.OpLocal && !p.isFollowed(place.Text) {
			p.handOver(at(), store.Value, true)
		}
	}
}

func (inst *instance) local(index int32) *node {
	if index == sketch.NoLocal {
		return nil
	}
	if inst.locals[index] == nil {
		inst.locals[index] = &node{}
	}
	return inst.locals[index]
}

func (p *program) slot(symbol string) *node {
	if p.slots[symbol] == nil {
		p.slots[symbol] = &node{}
	}
	return p.slots[symbol]
}

func (p *program) nodeOf(inst *instance, ref sketch.Ref) *node {
	e := inst.expr(ref)
	if !e.Kind.HoldsCode() {
		return nil
	}
	switch e.Op {
	case sketch.OpLocal:
		return inst.local(e.A)
	case sketch.OpAs, sketch.OpNew, sketch.OpEntry, sketch.OpIndex, sketch.OpSlice, sketch.OpAddress:
		return p.nodeOf(inst, e.A)
	case sketch.OpGlobal, sketch.OpField:
		if e.A == sketch.Unknown && !isUnwrapping(e) {
			return p.slot(e.Text)
		}
	}
	if inst.nodes == nil {
		inst.nodes = make([]*node, len(inst.Exprs))
	}
	if inst.nodes[ref] == nil {
		inst.nodes[ref] = &node{}
		p.fill(inst, e, inst.nodes[ref])
	}
	return inst.nodes[ref]
}

func (p *program) fill(inst *instance, e *sketch.Expr, n *node) {
	switch e.Op {
	case sketch.OpFunc, sketch.OpClosure:
		a := &atom{kind: funcAtom, symbol: e.Text, inst: inst, maker: inst.vertex(e.B), pos: e.Pos}
		if e.Op == sketch.OpClosure {
			a.kind, a.body, a.pos = literalAtom, e.A, inst.Regions[inst.Bodies[e.A].Region].Start
		}
		p.funcs = append(p.funcs, a)
		p.put(n, a)
	case sketch.OpBox:
		p.pour(p.nodeOf(inst, e.A), n)
		object := p.objectOf(e.Text)
		p.connect(edge{from: inst.vertex(e.B), to: object.maker, needs: noVertex, pos: inst.Regions[e.B].Start, marks: p.timingOf(inst.vertex(e.B))})
		p.put(n, object)
	case sketch.OpCommand:
		p.put(n, p.newCommand(inst, e.B, framework.Of(e.Text).Root))
	case sketch.OpField:
		if isUnwrapping(e) {
			p.unwrap(inst, e, n)
		} else {
			p.loadFromCommand(inst, e, n)
		}
	case sketch.OpChannel:
		a := &atom{kind: channelAtom, content: &node{}}
		p.put(n, a)
	case sketch.OpReceive:
		p.watch(p.nodeOf(inst, e.A), func(a *atom) { p.pour(a.content, n) })
	case sketch.OpBoth:
		p.pour(p.nodeOf(inst, e.A), n)
		p.pour(p.nodeOf(inst, e.B), n)
	case sketch.OpKeyed, sketch.OpBound:
		if symbol := inst.expr(e.B).Text; e.Op == sketch.OpBound && symbol != "" && (p.packageOf(symbol) == nil || !slices.Contains(p.packageOf(symbol).Keys, symbol)) {
			p.pour(p.nodeOf(inst, e.A), n)
			return
		}
		p.watch(p.nodeOf(inst, e.A), func(a *atom) { p.put(n, p.listed(a, inst, e)) })
	}
}

func (p *program) objectOf(symbol string) *atom {
	if p.types[symbol] == nil {
		p.types[symbol] = &atom{kind: objectAtom, symbol: symbol, maker: p.addVertex(vertex{}), isCarrier: framework.Of(symbol).Role == framework.Carrier}
	}
	return p.types[symbol]
}

// listed keeps an atom's first listing, unless that is a name and this a key press.
func (p *program) listed(a *atom, inst *instance, listing *sketch.Expr) *atom {
	if a.kind > objectAtom || a.listing != nil && (a.listing.Op == sketch.OpBound || listing.Op == sketch.OpKeyed) {
		return a
	}
	key := listingKey{a.unlisted(), inst, listing}
	if p.listings[key] == nil {
		listed := *key.original
		listed.original, listed.listedIn, listed.listing = key.original, inst, listing
		p.listings[key] = &listed
		p.listedAtoms = append(p.listedAtoms, &listed)
	}
	return p.listings[key]
}

func (a *atom) unlisted() *atom {
	if a.original != nil {
		return a.original
	}
	return a
}
