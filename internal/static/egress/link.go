package egress

import (
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// A linker finds the code that a package can reach (R1). It holds the index's lock.
type linker struct {
	*program
	reached []reached
	scanned int

	spareBodies batch[body]
}

type reached struct {
	*body
	outline *outline
}

type waitingMethod struct {
	typ  *dynamicType
	body *entry
}

// A farStore sets a variable of another package of the module, which only code
// that the root does not reach reads.
type farStore struct {
	at     point
	loader *body
}

func link(root *summary.Package, imported func(path string) *summary.Package, index *Index) *program {
	p := &program{root: root, importable: isImportable(root.Header), imported: imported, index: index, bySymbol: map[symbol]*name{}}
	p.isLauncher = root.Name == "main" && p.onlyLaunches()
	index.mu.Lock()
	p.numbers = make([]int32, len(index.entries))
	l := linker{program: p}
	for b := range root.Bodies {
		p.roots = append(p.roots, l.reach(index.entry(summary.Named(root.Path, b.Name))))
	}
	l.scan()
	l.findFarStores()
	l.scan()
	index.mu.Unlock()
	l.reachReflected()
	return p
}

func isImportable(pkg summary.Header) bool {
	return pkg.Name != "main" && !strings.HasSuffix(pkg.Name, "_test") && !strings.Contains("/"+pkg.Path+"/", "/internal/")
}

// reach makes a function part of the program, and returns it if it has a summary.
func (l *linker) reach(e *entry) *body {
	n := l.nameOf(e)
	if n.isLive {
		return n.body
	}
	n.isLive = true
	if pkg := l.declaring(e); pkg != nil {
		if o := l.index.outline(e, pkg); o != nil {
			n.body = l.spareBodies.take()
			*n.body = body{Body: o.Body, pkg: pkg, name: n, isRoot: pkg == l.root, isOwn: pkg.Module == l.root.Module, order: int32(len(l.reached))}
			l.reached = append(l.reached, reached{n.body, o})
		}
	}
	return n.body
}

func (l *linker) scan() {
	for ; l.scanned < len(l.reached); l.scanned++ {
		b := l.reached[l.scanned]
		for _, sink := range b.outline.sinks {
			l.sinks = append(l.sinks, point{b.body, sink})
		}
		for _, s := range b.outline.steps {
			switch s.kind {
			case reaches, reachesForEffects:
				if s.kind == reaches || !l.isOnlyForEffects(b.body, s.target) {
					l.reach(s.target)
				}
			case boxes, boxesWritable:
				if t := l.typeOf(l.nameOf(s.target)); t != nil {
					if s.kind == boxesWritable && !t.isWritable {
						l.writable, t.isWritable = append(l.writable, t), true
					}
					l.box(t)
					l.reachParts(t)
				}
			case invokes:
				l.invoke(s.target)
			}
		}
	}
}

// invoke notes that the methods in a list are called.
func (l *linker) invoke(list *entry) {
	if l.nameOf(list).isInvoked {
		return
	}
	for _, method := range l.index.listed(list) {
		n := l.nameOf(method)
		for _, w := range n.asMethod().waiting {
			l.reachMethod(n, w)
		}
		n.isInvoked, n.methods.waiting = true, nil
	}
	l.nameOf(list).isInvoked = true
}

func (l *linker) box(t *dynamicType) {
	if t.isBoxed {
		return
	}
	t.isBoxed = true
	for _, m := range l.index.methodsOf(t) {
		if n := l.nameOf(m.name); n.isInvoked {
			l.reachMethod(n, waitingMethod{t, m.body})
		} else {
			n.asMethod().waiting = append(n.asMethod().waiting, waitingMethod{t, m.body})
		}
	}
	for _, field := range t.Embedded {
		if inner := l.typeOf(l.nameOf(l.index.entry(field.Type))); inner != nil {
			inner.embedders = append(inner.embedders, t)
			l.box(inner)
		}
	}
}

func (l *linker) reachMethod(method *name, m waitingMethod) {
	if b := l.reach(m.body); b != nil && b.receiver == nil {
		b.receiver, method.asMethod().reached = m.typ, append(method.asMethod().reached, b)
	}
}

// findFarStores is for libraries: no main brings a store and its send together.
func (l *linker) findFarStores() {
	for _, b := range l.roots {
		for r := 0; r < len(b.Ops) && l.root.Name != "main"; r++ {
			op := &b.Ops[r]
			if op.Code != summary.Store || op.Arg(0) != summary.None || op.Site == 0 {
				continue
			}
			if pkg := l.declaring(l.index.entry(op.Sym)); pkg != nil && pkg != l.root && pkg.Module == l.root.Module {
				for other := range pkg.Bodies {
					if !slices.ContainsFunc(other.Ops, func(o summary.Op) bool { return o.Code == summary.Load && o.Sym == op.Sym }) {
						continue
					} else if e := l.index.entry(summary.Named(pkg.Path, other.Name)); !l.nameOf(e).isLive {
						l.farStores = append(l.farStores, farStore{point{b, ref(r)}, l.reach(e)})
					}
				}
			}
		}
	}
}
