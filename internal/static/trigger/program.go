package trigger

import (
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/trigger/sketch"
)

// A program is the sketches, linked, with all that has been worked out of them.
type program struct {
	Program
	budget
	graph
	flow
	values
	stopTable

	packages  map[string]*pkg // nil for one that cannot be had
	functions map[string]*function
	structs   map[string]*sketch.Struct
	files     map[string][]*function // in the order of the source
	instances []*instance
	clones    int
	uncopied  []string // see [overcopied]

	// How many of the module's functions its programs reach, and how many through
	// no command, once asked for.
	ownAtStart, ownInRoot int
}

type pkg struct {
	*sketch.Package
	own       bool
	followed  bool // its functions are in the graph
	functions []*function
	calls     int // the edges into them
}

type function struct {
	*sketch.Func
	pkg       *pkg
	shared    *instance
	instances []*instance
	calls     int // the edges into them

	name    string
	results [][]sketch.Ref    // by call, those that can hold code
	writes  []write           // its stores, and the flags that it binds
	byLocal map[int32][]write // the same
}

// An instance is a function as one call sees it, or as all the others do.
type instance struct {
	*function
	base    vertexID // that of its first region, or noVertex if it is outside the graph
	caller  *instance
	depth   int
	fixed   map[int32]bool // its parameters that the call gives a constant
	locals  []*node
	nodes   []*node    // by expression
	targets [][]target // by call
	scope   *scope
}

// A target is what a call runs: a body, or a function that is not followed.
type target struct {
	inst     *instance
	body     int32
	symbol   string
	isAction bool // those of a command
}

// The caps of rule 3. Past one, calls share an instance, and so their triggers.
const (
	maxDepth     = 4
	maxClones    = 50_000
	maxCloneSize = 600 // expressions
)

func link(source Program) *program {
	p := &program{
		Program: source, flow: newFlow(), values: newValues(), stopTable: newStopTable(),
		packages: map[string]*pkg{}, functions: map[string]*function{}, structs: map[string]*sketch.Struct{}, files: map[string][]*function{},
	}
	var all []*function
	for i, sketched := range slices.Concat(source.Own, source.Followed) {
		added := p.add(sketched)
		added.own, added.followed = i < len(source.Own), true
		all = append(all, added.functions...)
	}
	// Growing the graph would take longer than searching it.
	regions, calls := 0, 0
	for _, fn := range all {
		regions, calls = regions+len(fn.Regions), calls+len(fn.Calls)
	}
	p.vertices, p.edges = make([]vertex, 0, regions*5/4), make([]edge, 0, regions+calls)
	for _, fn := range all {
		if p.files[fn.File] = append(p.files[fn.File], fn); fn.pkg.own || fn.Role == sketch.Init {
			p.sharedInstance(fn)
		}
	}
	return p
}

func (p *program) add(sketched *sketch.Package) *pkg {
	added := &pkg{Package: sketched}
	p.packages[sketched.Path] = added
	functions := make([]function, len(sketched.Funcs))
	for i := range functions {
		functions[i] = function{Func: &sketched.Funcs[i], pkg: added}
		p.functions[sketched.Funcs[i].Symbol] = &functions[i]
		added.functions = append(added.functions, &functions[i])
	}
	p.addStructs(sketched)
	return added
}

func (p *program) addStructs(sketched *sketch.Package) {
	for i := range sketched.Structs {
		p.structs[sketched.Structs[i].Symbol] = &sketched.Structs[i]
	}
}

// complete returns a function with its body, which is drawn if it was cut.
func (p *program) complete(fn *function) *function {
	if fn.IsCut() {
		drawn := p.Draw(fn.Symbol)
		drawn.Funcs[0].Role, fn.Func = fn.Role, &drawn.Funcs[0]
		p.addStructs(drawn)
	}
	return fn
}

// packageOf returns the package of a symbol, if it is at hand.
func (p *program) packageOf(symbol string) *pkg {
	path, _ := sketch.Split(symbol)
	return p.packages[path]
}

func (p *program) isFollowed(symbol string) bool {
	owner := p.packageOf(symbol)
	return owner != nil && owner.followed
}

// fetch is packageOf, but loads a package for the sake of a condition.
func (p *program) fetch(symbol string) *pkg {
	path, _ := sketch.Split(symbol)
	if _, isAsked := p.packages[path]; !isAsked {
		p.packages[path] = nil
		if sketched := p.Other(path); sketched != nil {
			for _, fn := range p.add(sketched).functions {
				fn.shared = &instance{function: fn, base: noVertex}
				p.index(fn.shared)
			}
		}
	}
	return p.packages[path]
}

func (p *program) sharedInstance(fn *function) *instance {
	if fn.shared == nil {
		fn.shared = p.newInstance(p.complete(fn))
	}
	return fn.shared
}

// instanceFor applies rule 3.
func (p *program) instanceFor(fn *function, s *site) *instance {
	if !p.complete(fn).Bodies[0].Adapts || s.call == noCall || s.inst.depth >= maxDepth || p.clones >= maxClones || len(fn.Exprs) > maxCloneSize || slices.Contains(p.uncopied, fn.Symbol) {
		return p.sharedInstance(fn)
	}
	for caller := s.inst; caller != nil; caller = caller.caller {
		if caller.function == fn {
			return caller
		}
	}
	var fixed map[int32]bool
	isGivenCode := false
	for i, param := range fn.Bodies[0].Params[1:] {
		arg := argument(&s.inst.Calls[s.call], i+1)
		isGivenCode = isGivenCode || s.inst.expr(arg).Kind.HoldsCode()
		if value, ok := s.inst.decide(arg); ok && param != sketch.NoLocal && len(fn.writesTo(param)) == 0 {
			if fixed == nil {
				fixed = map[int32]bool{}
			}
			fixed[param] = value
		}
	}
	if !isGivenCode && fixed == nil {
		return p.sharedInstance(fn)
	}
	for _, known := range s.inst.targets[s.call] {
		if known.inst != nil && known.inst.function == fn {
			return known.inst
		}
	}
	p.clones++
	clone := p.newInstance(fn)
	clone.caller, clone.depth, clone.fixed = s.inst, s.inst.depth+1, fixed
	for i, region := range fn.Regions {
		if holds, ok := clone.decide(region.Cond); ok && !holds && region.Parent != sketch.NoRegion {
			p.edges[p.vertices[clone.vertex(int32(i))].firstIn-1].isCut = true
		}
	}
	return clone
}

// decide works out a condition from the constants that an instance was called with.
func (inst *instance) decide(cond sketch.Ref) (holds, isKnown bool) {
	switch e := inst.expr(cond); {
	case e.Kind != sketch.Bool:
	case e.Op == sketch.OpConst:
		return e.Text == "true", true
	case e.Op == sketch.OpLocal:
		holds, isKnown = inst.fixed[e.A]
	case e.Op == sketch.OpNot:
		holds, isKnown = inst.decide(e.A)
		holds = !holds
	case e.Op == sketch.OpAnd || e.Op == sketch.OpOr:
		decisive := e.Op == sketch.OpOr
		a, isAKnown := inst.decide(e.A)
		if isAKnown && a == decisive {
			return a, true
		}
		b, isBKnown := inst.decide(e.B)
		return b, isBKnown && (isAKnown || b == decisive)
	}
	return holds, isKnown
}

func (p *program) newInstance(fn *function) *instance {
	inst := &instance{function: fn, base: vertexID(len(p.vertices)), locals: make([]*node, fn.Locals), targets: make([][]target, len(fn.Calls))}
	for i, region := range fn.Regions {
		v := p.addVertex(vertex{inst: inst, region: int32(i)})
		if region.Parent != sketch.NoRegion {
			p.connect(edge{from: inst.vertex(region.Parent), to: v, needs: noVertex, isNesting: true})
		}
	}
	fn.instances = append(fn.instances, inst)
	p.instances = append(p.instances, inst)
	return inst
}

func (inst *instance) vertex(region int32) vertexID { return inst.base + vertexID(region) }

func (fn *function) expr(ref sketch.Ref) *sketch.Expr { return &fn.Exprs[max(ref, sketch.Unknown)] }

// argument returns a call's argument, or NotGiven.
func argument(call *sketch.Call, i int) sketch.Ref {
	if i < 0 || i >= len(call.Args) {
		return sketch.NotGiven
	}
	return call.Args[i]
}

// display names a function as chains do, such as "text.remote.load".
func (fn *function) display() string {
	if fn.name == "" {
		_, member := sketch.Split(fn.Symbol)
		fn.name = fn.pkg.Name + "." + member
	}
	return fn.name
}

func (fn *function) position(pos sketch.Pos) observed.Position {
	return observed.Position{File: fn.File, Line: pos.Line(), Column: pos.Column()}
}

func (fn *function) step(pos sketch.Pos) Step {
	return Step{fn.display(), fn.pkg.Path, fn.pkg.Module, fn.position(pos)}
}

func (k *pkg) isImportable() bool {
	return k.Name != "main" && !slices.Contains(strings.Split(k.Path, "/"), "internal")
}

// A location is a place in a function.
type location struct {
	fn     *function
	region int32
	pos    sketch.Pos
}

// locate finds the innermost region around a position.
func (p *program) locate(position observed.Position) (location, bool) {
	pos := sketch.At(position.Line, position.Column)
	functions := p.files[position.File]
	i, _ := slices.BinarySearchFunc(functions, pos+1, func(fn *function, pos sketch.Pos) int { return int(fn.Regions[0].Start - pos) })
	if i == 0 || pos > p.complete(functions[i-1]).Regions[0].End {
		return location{}, false
	}
	at := location{fn: functions[i-1], pos: pos}
	for i, region := range at.fn.Regions {
		best := at.fn.Regions[at.region]
		switch {
		case pos < region.Start || pos >= region.End || region.Start < best.Start:
		case region.Parent == sketch.NoRegion && pos == region.Start: // a call of the literal
		case region.Start == best.Start && region.Body != best.Body && at.region > 0 && best.Parent == sketch.NoRegion: // its go statement
		default:
			at.region = int32(i)
		}
	}
	return at, true
}
