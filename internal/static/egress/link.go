package egress

import (
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// A linker finds the code that a package can reach (R1). It holds the index's lock.
//
// Each package of a module links most of those below it again, so a function
// costs no more than a number here. It gets a body when something asks for it.
type linker struct {
	*program
	queue []int32 // in reached
}

// A member is a function of the program.
type member struct {
	*outline
	body *body
	// isSetup says that it runs only while a package of the module is initialised,
	// before the root can change what it sends.
	isSetup   bool
	isOwn     bool
	isScanned bool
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
	p := &program{root: root, importable: isImportable(root.Header), imported: imported, index: index, bySymbol: map[symbol]*name{}, tables: index.borrow()}
	p.isLauncher = root.Name == "main" && p.onlyLaunches()
	index.mu.Lock()
	l := linker{program: p}
	for b := range root.Bodies {
		p.roots = append(p.roots, l.reachBody(index.entry(summary.Named(root.Path, b.Name))))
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

// reach makes a function part of the program.
func (l *linker) reach(e *entry, isSetup bool) {
	known := l.about(e)
	if known.member > 0 && !isSetup && l.reached[known.member-1].isSetup {
		l.reached[known.member-1].isSetup, l.queue = false, append(l.queue, known.member-1)
	}
	if known.member != 0 {
		return
	}
	known.member = -1
	if pkg := l.declaring(e); pkg != nil {
		if o := l.index.outline(e, pkg); o != nil {
			l.queue = append(l.queue, int32(len(l.reached)))
			l.reached = append(l.reached, member{outline: o, isSetup: isSetup && !o.hasClosures, isOwn: pkg.Module == l.root.Module})
			l.about(e).member = int32(len(l.reached))
		}
	}
}

// reachBody also returns the function, if it has a summary.
func (l *linker) reachBody(e *entry) *body {
	l.reach(e, false)
	return l.bodyOf(e)
}

// isSetUpBefore reports whether a function initialises a package that answers
// for that itself. Main answers for all, as does a library for its internal ones.
func (l *linker) isSetUpBefore(e *entry) bool {
	if !e.isInit || l.root.Name == "main" {
		return false
	}
	pkg := l.declaring(e)
	return pkg != nil && pkg.Module == l.root.Module && (!l.importable || isImportable(pkg.Header))
}

func (l *linker) scan() {
	for i := 0; i < len(l.queue); i++ {
		b := l.reached[l.queue[i]]
		if !b.isSetup && !b.isScanned {
			l.reached[l.queue[i]].isScanned = true
			for _, sink := range b.sinks {
				l.sinks = append(l.sinks, point{l.bodyOf(b.entry), sink})
			}
		}
		for _, s := range b.steps {
			switch s.kind {
			case names:
				l.reach(s.target, false)
			case calls, callsForEffects:
				if s.kind == calls || !b.isOwn || !l.isOnlyForEffects(b.pkg, s.target) {
					l.reach(s.target, b.isSetup || l.isSetUpBefore(s.target))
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
	l.queue = l.queue[:0]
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
	if b := l.reachBody(m.body); b != nil && b.receiver == nil {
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
					} else if e := l.index.entry(summary.Named(pkg.Path, other.Name)); l.about(e).member == 0 {
						l.farStores = append(l.farStores, farStore{point{b, ref(r)}, l.reachBody(e)})
					}
				}
			}
		}
	}
}
