package trigger

import "slices"

// A crowd stands for the objects of every set that has grown too large. Calls of
// one method on it share one vertex, so that n decorators of one interface make
// n edges and not n².
type crowd struct {
	atom    *atom
	objects *node
	calls   map[[2]string]*crowdCall // by method, and those of its interface
}

type crowdCall struct {
	vertex          vertexID
	params, results map[int]*node
}

// crowdSize is the most that a set tells apart.
const crowdSize = 160

func newCrowd() crowd {
	return crowd{atom: &atom{kind: crowdAtom}, objects: &node{}, calls: map[[2]string]*crowdCall{}}
}

// overflows reports whether an object has gone to the crowd in place of a set.
func (f *flow) overflows(n *node, object *atom) bool {
	if !n.isCrowded {
		if len(n.atoms) < crowdSize || n.index[object] {
			return false
		}
		n.isCrowded = true
		untold := slices.Clone(n.atoms[n.told:])
		n.atoms = n.atoms[:n.told]
		for _, a := range untold {
			delete(n.index, a)
			f.put(n, a)
		}
		f.put(n, f.crowd.atom)
	}
	f.put(f.crowd.objects, object)
	return true
}

func nodeAt(nodes map[int]*node, i int) *node {
	if nodes[i] == nil {
		nodes[i] = &node{}
	}
	return nodes[i]
}

func (p *program) callCrowd(s *site) {
	if s.method == "" {
		return
	}
	key := [2]string{s.method, s.methods}
	call := p.crowd.calls[key]
	if call == nil {
		call = &crowdCall{p.addVertex(vertex{}), map[int]*node{}, map[int]*node{}}
		p.crowd.calls[key] = call
		p.watch(p.crowd.objects, func(object *atom) {
			if fn, _, _ := p.findMethod(object.symbol, key[0]); fn != nil && p.implements(object.symbol, key[1]) {
				p.enterFromCrowd(call, p.sharedInstance(fn), object)
			}
		})
	}
	p.connect(edge{from: s.vertex, to: call.vertex, needs: noVertex, pos: s.pos, marks: s.marks})
	if s.addTarget(target{}); s.call != noCall {
		for i, arg := range s.inst.Calls[s.call].Args[1:] {
			p.pour(p.nodeOf(s.inst, arg), nodeAt(call.params, i))
		}
		for _, ref := range s.inst.results[s.call] {
			p.pour(nodeAt(call.results, int(s.inst.Exprs[ref].B)), p.nodeOf(s.inst, ref))
		}
	}
}

func (p *program) enterFromCrowd(call *crowdCall, inst *instance, object *atom) {
	p.connect(edge{from: call.vertex, to: inst.base, needs: object.maker})
	p.giveAnyReceiver(inst, &inst.Bodies[0])
	for i, param := range inst.Bodies[0].Params[1:] {
		p.pour(nodeAt(call.params, i), inst.local(param))
	}
	for i, result := range inst.Bodies[0].Results {
		p.pour(inst.local(result), nodeAt(call.results, i))
	}
}
