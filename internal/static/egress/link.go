package egress

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// A linker finds the code that a package can reach (R1). It holds the index's lock.
type linker struct {
	*program
	module    int32
	isMain    bool
	isVariant bool
	queue     []int32 // in members

	// These are for [Prefetch].
	lower  func([]Lack)
	putOff []int32 // entries
}

// A member is a function of the program. It gets a body when something asks for it.
type member struct {
	id, outline int32
	body        int32 // in bodies, from 1
	receiver    int32 // in names, from 1, if it is reached as a method of that type
	isByName    bool
	// isSetup says that it runs only while a package of the module is initialised,
	// before the root can change what it sends.
	isSetup, isScanned bool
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

func newLinker(root *summary.Package, build Build) *linker {
	index := cmp.Or(build.Index, new(Index))
	p := &program{root: root, importable: isImportable(root.Header), imported: build.Import, index: index, bySymbol: map[symbol]*name{}, byPath: map[string]*summary.Package{}, tables: index.borrow()}
	return &linker{program: p, isMain: root.Name == "main", isVariant: build.IsVariant}
}

func link(root *summary.Package, build Build) *program {
	l := newLinker(root, build)
	l.isLauncher = l.isMain && l.onlyLaunches()
	l.locked(func() {
		for b := range root.Bodies {
			l.roots = append(l.roots, l.reachBody(l.index.entry(summary.Named(root.Path, b.Name))))
		}
		l.scan()
		l.findFarStores()
		l.scan()
	})
	l.reachReflected()
	return l.program
}

func (l *linker) locked(link func()) {
	l.index.mu.Lock()
	defer l.index.mu.Unlock()
	l.index.start()
	for i := range l.imports {
		l.imports[i].isSettled = false // another linker may have had the lock
	}
	l.outlines, l.module = l.index.outlines, l.index.module(l.root.Module)
	link()
	l.entries = l.index.byID
}

func isImportable(pkg summary.Header) bool {
	return pkg.Name != "main" && !strings.HasSuffix(pkg.Name, "_test") && !strings.Contains("/"+pkg.Path+"/", "/internal/")
}

// editionOf returns the package of a function, type or slot.
func (l *linker) editionOf(id int32) *edition {
	pathID := l.index.links[id].pathID
	current, known := &l.index.packages[pathID], l.importOf(pathID)
	if known.isSettled {
		return current
	} else if !known.isKnown && current.isUsual && !l.isVariant && l.asked >= MaxImported {
		known.pkg, known.isKnown = current.pkg, true
	} else {
		pkg := l.declaring(l.index.byID[id])
		l.index.settle(pathID, pkg, !l.isVariant && pkg != l.root)
	}
	known.isSettled = true
	return current
}

// reach makes a function part of the program.
func (l *linker) reach(id int32, isSetup bool) {
	known := l.about(id)
	if known.member > 0 && !isSetup && l.members[known.member-1].isSetup {
		l.members[known.member-1].isSetup, l.queue = false, append(l.queue, known.member-1)
	}
	if known.member != 0 {
		return
	}
	if known.member = -1; l.editionOf(id).number != l.index.links[id].edition {
		if l.isLacking(id) {
			return
		}
		l.index.refresh(id)
		l.outlines = l.index.outlines
	}
	if to := &l.index.links[id]; to.outline != 0 {
		l.queue = append(l.queue, int32(len(l.members)))
		l.members = append(l.members, member{id: id, outline: to.outline, isSetup: isSetup && !to.hasClosures})
		known.member = int32(len(l.members))
	}
}

// reachBody also returns the function, if it has a summary.
func (l *linker) reachBody(e *entry) *body {
	l.reach(e.id, false)
	return l.bodyOf(e)
}

// call reaches what one of the module's functions calls.
func (l *linker) call(caller member, s step) {
	in := l.editionOf(s.target)
	if s.kind == callsForEffects && in.module == l.module && in.pkg.IsCostly && l.isOnlyForEffects(l.outlines[caller.outline].pkg, l.index.byID[s.target]) {
		return
	}
	// A package answers for its own initialisation. Main answers for all, as
	// does a library for its internal ones.
	isSetup := l.index.links[s.target].isInit && in.module == l.module && !l.isMain && (!l.importable || in.isImportable)
	l.reach(s.target, caller.isSetup || isSetup)
}

func (l *linker) scan() {
	for i := 0; i < len(l.queue); i++ {
		m := l.members[l.queue[i]]
		if l.editionOf(m.id).number != l.index.links[m.id].edition {
			l.index.refresh(m.id)
		}
		from, isOwn := l.index.links[m.id], l.editionOf(m.id).module == l.module
		if from.hasSinks && !m.isSetup && !m.isScanned {
			l.members[l.queue[i]].isScanned = true
			for _, sink := range l.outlines[m.outline].sinks {
				l.sinks = append(l.sinks, point{l.bodyOf(l.index.byID[m.id]), sink})
			}
		}
		for _, s := range l.index.steps[from.first:from.end] {
			switch s.kind {
			case names:
				l.reach(s.target, false)
			case calls, callsForEffects:
				if isOwn {
					l.call(m, s)
				} else {
					l.reach(s.target, m.isSetup)
				}
			case boxes, boxesWritable:
				if t := l.typeOf(l.nameOf(l.index.byID[s.target])); t != nil {
					if s.kind == boxesWritable && !t.isWritable {
						l.writable, t.isWritable = append(l.writable, t), true
					}
					l.box(t)
					l.reachParts(t)
				}
			case invokes:
				l.invoke(l.index.byID[s.target])
			}
		}
	}
	if l.queue = l.queue[:0]; len(l.putOff) > 0 {
		l.fetch()
		l.scan()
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
			l.reachMethod(n, w, false)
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
			l.reachMethod(n, waitingMethod{t, m.body}, false)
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

func (l *linker) reachMethod(method *name, w waitingMethod, isByName bool) {
	l.reach(w.body.id, false)
	order := l.about(w.body.id).member - 1
	if order < 0 {
		return
	}
	m := &l.members[order]
	if m.isByName = m.isByName || isByName; m.receiver == 0 {
		m.receiver, method.asMethod().reached = l.about(w.typ.name.id).name, append(method.asMethod().reached, w.body)
	}
	if m.body != 0 {
		l.mark(l.bodies[m.body-1], m)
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
					} else if e := l.index.entry(summary.Named(pkg.Path, other.Name)); l.about(e.id).member == 0 {
						l.farStores = append(l.farStores, farStore{point{b, ref(r)}, l.reachBody(e)})
					}
				}
			}
		}
	}
}
