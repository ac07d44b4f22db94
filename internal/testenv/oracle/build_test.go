package oracle

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// code is a program whose names are still marks: ‹Name3@5› is declared in
// place 5, ‹Name3› is a field or method, and ‹Name3!› must be exported.
type code struct {
	decls      map[place][]string
	start      start
	startPlace place
	first      string   // what the start runs
	later      []string // what main runs then
}

var (
	markPattern  = regexp.MustCompile(`‹(\w+)(?:@(\d)|(!))?›`)
	templateName = regexp.MustCompile(`\$([.!]?)([A-Z]\w*)`)
)

const senderType = "interface{ ‹Send›() }"

// value is a variable that holds what the program carries.
type value struct {
	name, typ string
	kind      kind
	boxes     []box // that it is in, the outermost last
}

type box struct {
	use   use
	inner value
}

// use is a route with names of its own.
type use struct {
	*route
	n     int
	place place
}

// limit is the last place from which v can be taken out and used.
func (v value) limit() place {
	limit := inDeep
	for _, m := range markPattern.FindAllStringSubmatch(v.typ, -1) {
		if m[2] != "" {
			limit = min(limit, place(m[2][0]-'0'))
		}
	}
	for _, b := range v.boxes {
		if limit = min(limit, b.inner.limit()); b.use.decl != "" {
			limit = min(limit, b.use.place)
		}
	}
	return limit
}

type builder struct {
	program
	code code
	id   int
	uses int
}

func hostOf(id int) string { return fmt.Sprintf("h%d.vendor.test", id) }

// build spells the program out. Its host is hostOf(id).
func (p program) build(id int) code {
	b := &builder{program: p, id: id, code: code{decls: map[place][]string{}, start: p.start}}
	at := p.startPlace
	if p.variant == withAllowedRoutes {
		at = min(at, inKit)
	}
	b.code.startPlace = at
	steps := p.steps
	statements, v := b.yield(b.use(p.source.route, p.source.place, at, inDeep), p.source.helper, value{})
	switch p.variant {
	case withAllowedRoutes:
		steps = slices.Insert(slices.Clone(steps), 0, b.fork(at, v))
	case withLocalClients:
		steps = slices.Insert(slices.Clone(steps), 0, step{role: passing, route: localTwin(v), place: at})
	}
	b.code.first = statements + b.rest(steps, v, at)
	return b.code
}

func (b *builder) use(r *route, wanted, from, to place) use {
	b.uses++
	return use{r, b.uses, max(from, min(wanted, to))}
}

func (b *builder) declare(at place, decl string) {
	if decl != "" {
		b.code.decls[at] = append(b.code.decls[at], decl)
	}
}

// expand fills a template in, all but %N.
func (b *builder) expand(u use, template string, v value) string {
	n := strconv.Itoa(u.n)
	zero := "*new(" + v.typ + ")"
	if v.typ == "string" {
		zero = `"localhost"`
	}
	template = templateName.ReplaceAllStringFunc(template, func(name string) string {
		switch m := templateName.FindStringSubmatch(name); {
		case m[2] == "Send":
			return "‹Send›"
		case m[1] == "":
			return fmt.Sprintf("‹%s%s@%d›", m[2], n, u.place)
		default:
			return "‹" + m[2] + n + strings.Trim(m[1], ".") + "›"
		}
	})
	template = strings.NewReplacer(
		"%V", v.name, "%T", v.typ, "%Z", zero, "%R", "v"+n, "%a", "a"+n, "%b", "b"+n, "%c", "c"+n,
		"%H", hostOf(b.id), "%K", fmt.Sprintf("k%dx%s_", b.id, n),
	).Replace(template)
	if strings.Contains(template, "%S") {
		template = strings.ReplaceAll(template, "%S", b.send(value{name: "to", typ: "string"}, u.place))
	}
	return template
}

// yield applies a source, a conversion or a box.
func (b *builder) yield(u use, helper bool, v value) (string, value) {
	b.declare(u.place, b.expand(u, u.decl, v))
	out := value{name: fmt.Sprint("v", u.n), typ: b.expand(u, u.typ, v), kind: u.gives}
	return b.assign(out, b.expand(u, u.body, v), v, helper, u.place), out
}

// assign declares out as what body makes of in, through a helper or inline.
func (b *builder) assign(out value, body string, in value, helper bool, at place) string {
	statements, result, _ := strings.Cut(body, "=> ")
	if helper {
		b.uses++
		name, param := fmt.Sprintf("‹Helper%d@%d›", b.uses, at), strings.TrimSpace(in.name+" "+in.typ)
		b.declare(at, fmt.Sprintf("func %s(%s) %s {\n%sreturn %s\n}", name, param, out.typ, statements, result))
		statements, result = "", name+"("+in.name+")"
	} else if in.name != "" && !strings.Contains(body, in.name) {
		statements = "_ = " + in.name + "\n" + statements
	}
	return fmt.Sprintf("%svar %s %s = %s\n", statements, out.name, out.typ, result)
}

// rest returns the statements that take v through steps, and use it.
func (b *builder) rest(steps []step, v value, at place) string {
	if len(steps) == 0 {
		return b.finish(v, at)
	}
	var statements string
	switch s := steps[0]; {
	case s.role == passing:
		return b.pass(b.use(s.route, s.place, at, v.limit()), steps[1:], v, at)
	case s.role == opening:
		if len(v.boxes) > 0 {
			statements, v = b.open(v, s.helper, max(at, min(s.place, v.limit())))
		}
	case s.route.takes != anyKind && (s.route.takes != v.kind || len(v.boxes) > 0):
	case s.role == converting:
		statements, v = b.yield(b.use(s.route, s.place, at, v.limit()), s.helper, v)
	default:
		u, inner := b.use(s.route, s.place, at, v.limit()), v
		statements, v = b.yield(u, s.helper, v)
		if u.erases && inner.kind == object && len(inner.boxes) == 0 {
			inner.typ = senderType
		}
		v.kind, v.boxes = inner.kind, append(slices.Clone(inner.boxes), box{u, inner})
	}
	return statements + b.rest(steps[1:], v, at)
}

func (b *builder) open(v value, helper bool, at place) (string, value) {
	outer := v.boxes[len(v.boxes)-1]
	b.uses++
	out := outer.inner
	out.name = fmt.Sprint("v", b.uses)
	body := strings.NewReplacer("%a", out.name+"a", "%b", out.name+"b").Replace(outer.use.open)
	return b.assign(out, b.expand(outer.use, body, value{name: v.name, typ: out.typ}), v, helper, at), out
}

// pass hands v to the rest of the program, which runs wherever %N stands.
func (b *builder) pass(u use, steps []step, v value, at place) string {
	decl, body, later := b.expand(u, u.decl, v), b.expand(u, u.body, v), b.expand(u, u.later, v)
	switch {
	case strings.Contains(decl, "%N"):
		at = u.place
	case strings.Contains(later, "%N"):
		at = inMain
	}
	slot := len(b.code.later)
	b.code.later = append(b.code.later, "")
	v.name = fmt.Sprint("v", u.n)
	fill := strings.NewReplacer("%N", strings.TrimSpace(b.rest(steps, v, at)))
	b.declareSplit(u.place, fill.Replace(decl))
	b.code.later[slot] = fill.Replace(later)
	return fill.Replace(body) + "\n"
}

// declareSplit declares decl, but for the parts after a line such as "@4",
// which go to that place.
func (b *builder) declareSplit(at place, decl string) {
	for i, part := range strings.Split(decl, "\n@") {
		if i > 0 {
			at, part = place(part[0]-'0'), part[1:]
		}
		b.declare(at, part)
	}
}

func (b *builder) finish(v value, at place) string {
	var statements string
	for len(v.boxes) > 0 {
		var opened string
		opened, v = b.open(v, false, at)
		statements += opened
	}
	if v.kind == text {
		return statements + b.send(v, at) + "\n"
	}
	if v.kind == object && b.call == calls[0] {
		return statements + v.name + ".‹Send›()\n"
	}
	if v.kind == object {
		v.name += ".‹Send›"
	}
	u := b.use(b.call, at, at, at)
	b.declare(at, b.expand(u, u.decl, v))
	b.code.later = append(b.code.later, b.expand(u, u.later, v))
	return statements + b.expand(u, u.body, v) + "\n"
}

func (b *builder) send(host value, at place) string {
	u := b.use(b.sink, at, at, at)
	b.declare(at, b.expand(u, u.decl, host))
	if b.variant == withLocalClients {
		return b.expand(u, unixClient+"\n%c.Get(\"http://daemon/v1\")\n"+u.local+"\n"+u.body, host)
	}
	return b.expand(u, u.body, host)
}

// fork leads on by up to five routes that are allowed, and one that is not.
// The allowed ones also send on their own account.
func (b *builder) fork(at place, v value) step {
	const own = `http.Get(os.Getenv("OTHER")); `
	r := &route{name: "fork", decl: "func $Next(%R %T) {\n%N\n}"}
	forkPlace, hopPlace, directive := max(at, place(b.salt%2)*inKit), inAllowed, ""
	if v.limit() < inSub {
		forkPlace = at
	}
	switch {
	case forkPlace < inKit && (v.limit() < inSub || b.salt%4 == 0):
		hopPlace, directive = forkPlace, " //zerotelemetry:allow asked for"
	case v.limit() < inSub: // no package can lie between, so nothing is allowed
		return step{role: passing, route: passes[0], place: at}
	}
	var hops []string
	for i := range 1 + b.salt%5 {
		hop := fmt.Sprintf("‹Allowed%d@%d›", i, hopPlace)
		r.decl += fmt.Sprintf("\n@%d\nfunc %s(v %%T) {\nfunc() { %s$Next(v) }()%s\n}", hopPlace, hop, own, directive)
		hops = append(hops, hop+"(v)")
	}
	hops = slices.Insert(hops, b.salt/8%(len(hops)+1), fmt.Sprintf("‹Unasked@%d›(v)", forkPlace))
	r.decl += fmt.Sprintf("\n@%d\nfunc ‹Unasked@%[1]d›(v %%T) { ‹Further@%[1]d›(v) }\n\nfunc ‹Further@%[1]d›(v %%T) { $Next(v) }", forkPlace)
	r.decl += fmt.Sprintf("\n\nfunc ‹Fork@%d›(v %%T) {\n%s\n}", forkPlace, strings.Join(hops, "\n"))
	r.body = fmt.Sprintf("‹Fork@%d›(%%V)", forkPlace)
	return step{role: passing, route: r, place: inSub}
}

// localTwin sends a local value down the same routes as v.
func localTwin(v value) *route {
	r := &route{name: "twin", decl: "func $Next(%R %T) {\n%N\n}", body: "$Next(%V)"}
	switch {
	case v.kind == text:
		r.body = "$Next(\"localhost\")\n" + r.body
	case v.kind == function:
		r.body = "$Next(func() { net.Dial(\"unix\", \"/run/daemon.sock\") })\n" + r.body
	case v.typ == senderType:
		r.decl += "\n\ntype $Local struct{}\n\nfunc ($Local) $.Send() { http.Get(\"http://localhost:1/\") }"
		r.body = "$Next($Local{})\n" + r.body
	}
	return r
}
