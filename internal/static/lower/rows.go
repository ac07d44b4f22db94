package lower

import (
	"go/ast"
	"go/constant"
	"go/types"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/stubs"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

var noRow = &stubs.Row{}

// performOutOfSight lowers a call of code that has no summary (L5).
func (l *lowerer) performOutOfSight(c call) []ref {
	row := c.callee.row
	if row == nil {
		row = noRow
	}
	// A row says what becomes of a text's builder. Any other writer is called.
	isSet := func(index int, o operand) bool {
		return row.Sets[index] != nil && (index == 0 || l.isAddress(o.from) || !is[*types.Interface](c.signature.Params().At(index-1).Type()) || l.methodsOf(c.signature.Params().At(index-1).Type()) == "")
	}
	args := l.arguments(c, func(index int, o operand, to types.Type) ref {
		r := o.value
		switch {
		case isSet(index, o):
			return r
		case l.lendsWriter(o.from, to):
			l.lendAsWriter(o)
		case len(row.Fills) > 0 || len(row.Keeps) > 0 || len(row.Sets) > 0 || row.Holds:
			r = l.pass(o)
		}
		switch r = l.convert(o.syntax, r, o.from, to); {
		case index == 0 || row.Holds:
		case l.classOf(to) == summary.Anything && l.table(c.callee.pkg).Inspects:
			l.handAsData(c.at, r, len(row.Fills) > 0)
		default:
			l.handOver(c.at, r, to, c.callee.pkg)
		}
		return r
	})
	l.operands = c.operands
	defer func() { l.operands = nil }()
	l.effects(c.at, c.callee, args)
	sent := ref(len(l.ops) - 1)
	for i, o := range c.operands {
		if isSet(i, o) && l.classOf(o.typ) > summary.Number {
			args[i] = l.set(o, i, row.Sets[i], args)
		}
	}
	results := make([]ref, c.signature.Results().Len())
	for i := range results {
		results[i] = l.resultOutOfSight(c, row, i, args)
	}
	l.noteListening(row, sent, args, results)
	if op := l.ops[sent]; len(row.Sends) == 1 && row.Sends[0].Via != nil && row.Sends[0].Via.Function == stubs.Route {
		l.routes[results[0]] = op.Args[1]
	}
	if row.Reflects {
		l.noteType(c.at, args)
	}
	return results
}

// set stores what a row says that an argument holds after the call.
func (l *lowerer) set(o operand, index int, e *stubs.Expr, args []ref) ref {
	class := l.classOf(o.typ)
	changed := l.evaluate(e, max(class, summary.Mutable), args)
	if class == summary.Text && o.local != nil && o.local.pointers == none {
		l.store(o.place, o.syntax, changed, replace)
	} else if class == summary.Text || class == summary.Object {
		l.store(o.place, o.syntax, changed, extend)
	} else {
		l.store(o.place, o.syntax, changed, updateOf(e))
	}
	if index == 0 {
		return l.cell(class, summary.Writable, changed)
	}
	return changed
}

func (l *lowerer) resultOutOfSight(c call, row *stubs.Row, i int, args []ref) ref {
	t := c.signature.Results().At(i).Type()
	class := l.classOf(t)
	switch {
	case row.Results[i] != nil && class != summary.Untracked:
		r := l.evaluate(row.Results[i], class, args)
		if class == summary.Mutable && (c.operands[0].from == nil && !row.Aliases || row.Copies) {
			return l.cell(class, summary.Fresh|writable(t), r)
		}
		return r
	case class <= summary.Number:
		return l.opaque(t)
	case l.isFluent(c, t):
		return args[0]
	case class == summary.Mutable:
		return l.cell(class, summary.Fresh|writable(t), l.derived(args...))
	}
	return l.derived(args...)
}

// isFluent reports whether a modelled method hands its receiver's address on.
func (l *lowerer) isFluent(c call, result types.Type) bool {
	return l.table(c.callee.pkg).Modelled && l.isAddress(c.operands[0].from) && l.isAddress(result) && deref(result).(*types.Named).Obj().Pkg() == c.callee.pkg
}

// noteListening drops the lookup of an address that is then listened on, as
// net.Listen makes the same one.
func (l *lowerer) noteListening(row *stubs.Row, sent ref, args, results []ref) {
	if len(row.Sends) == 1 && len(results) > 0 && (row.Sends[0].Kind == stubs.Resolve || row.Sends[0].Kind == stubs.ResolveAddress) {
		if l.lookups == nil {
			l.lookups = map[ref]ref{}
		}
		l.lookups[results[0]] = sent
	}
	for _, i := range row.Listens {
		address := args[i]
		for l.lookups[address] == none && len(l.ops[address].Args) == 1 {
			address = l.ops[address].Args[0]
		}
		if lookup := l.lookups[address]; lookup != none {
			l.ops[lookup].Code = summary.Union
		}
	}
}

// effects emits what a row does, other than to set its arguments. Its sends come last.
func (l *lowerer) effects(at ast.Node, c *callee, args []ref) {
	if c.row == nil {
		return
	}
	value := func(e *stubs.Expr) ref { return l.evaluate(e, summary.Anything, args) }
	for _, fill := range c.row.Fills {
		l.emit(summary.Op{Code: summary.Fill, Sym: c.symbol, Args: []ref{value(fill.Target), value(fill.Source)}})
	}
	for _, keep := range c.row.Keeps {
		if stubs.Of(l.Pkg.Path()).Modelled {
			break // its rows say what becomes of what it registers
		}
		slots, key := []string{keep.Registry}, value(keep.Key)
		if keep.Key.Function == stubs.TypeOf {
			slots = []string{keep.Registry + l.keyType(keep.Key), keep.Registry + everyKey}
		}
		for _, slot := range slots {
			l.emitAt(at, summary.Op{Code: summary.Store, Flags: summary.Keyed, Sym: summary.Named("", slot), Args: []ref{key, value(keep.Value)}})
		}
	}
	for _, called := range c.row.Calls {
		l.hand(at, value(called.Target), called.Methods, value(called.With))
	}
	for _, send := range c.row.Sends {
		via := value(send.Via)
		if send.Kind == stubs.Syscall && l.ops[via].Code == summary.Const && string(l.ops[via].Sym) == l.socketNumber() {
			via = l.text(destination.SocketCall)
		}
		l.emitAt(at, summary.Op{Code: summary.Send, Sym: c.symbol, N: int32(send.Kind), Args: []ref{value(send.To), via}})
	}
}

// A registry that is keyed by types has a slot for each, one for the keys whose
// type is not known, and one for all.
const everyKey = ":*"

func (l *lowerer) keyType(key *stubs.Expr) string {
	if t := l.operands[key.Operands[0].Arg].from; !types.IsInterface(t) {
		switch t := deref(types.Default(t)).(type) {
		case *types.Named:
			return ":" + string(l.typeSymbol(t))
		case *types.Basic:
			return ":" + types.Typ[t.Kind()].Name()
		}
	}
	return ""
}

func (p *packageLowerer) socketNumber() string {
	for _, imported := range p.importedTypes {
		if c, ok := imported.Scope().Lookup(destination.SocketCall).(*types.Const); ok && c.Val().Kind() == constant.Int {
			return c.Val().ExactString()
		}
	}
	return "none"
}

// evaluate lowers a row's expression, whose value is of the given class.
func (l *lowerer) evaluate(e *stubs.Expr, class summary.Class, args []ref) ref {
	if e == nil {
		return none
	}
	operands := make([]ref, len(e.Operands))
	for i, operand := range e.Operands {
		operands[i] = l.evaluate(operand, class, args)
	}
	switch e.Function {
	case stubs.Literal:
		return l.text(e.Text)
	case stubs.Argument:
		if e.Arg == stubs.LastArg && len(args) > 0 {
			return l.orUnknown(args[len(args)-1])
		} else if e.Arg >= 0 && e.Arg < len(args) {
			return l.orUnknown(args[e.Arg])
		}
		return l.unknown()
	case stubs.Kept:
		load := func(slot string) ref {
			return l.emit(summary.Op{Code: summary.Load, Class: class, Flags: summary.Keyed, Sym: summary.Named("", slot), Args: operands})
		}
		if e.Operands[0].Function != stubs.TypeOf {
			return load(e.Text)
		} else if key := l.keyType(e.Operands[0]); key != "" {
			return l.union(load(e.Text+key), load(e.Text))
		}
		return load(e.Text + everyKey)
	case stubs.Route:
		return l.route(operands[0])
	case stubs.Typed:
		return l.reflected
	case stubs.TypeOf:
		if l.ops[operands[0]].Code == summary.Const { // constants of one type are keys apart
			return operands[0]
		}
		return l.unknown()
	case stubs.Printed:
		return l.emit(summary.Op{Code: summary.Printed, Class: summary.Text, Args: operands})
	case stubs.Written:
		return l.emit(summary.Op{Code: summary.Written, Class: summary.Text, Args: operands})
	case stubs.ResultOf:
		called := l.emit(summary.Op{Code: summary.Invoke, Args: []ref{operands[0], l.hole(destination.Relay)}})
		return l.emit(summary.Op{Code: summary.Result, Class: class, Args: []ref{called}})
	case "command":
		// Command(words[0], words[1:]...) runs the words.
		if name, rest := l.ops[operands[0]], l.ops[operands[1]]; name.Code == summary.Elem && rest.Code == summary.Drop && name.N == 1 && rest.N == 1 && name.Args[0] == rest.Args[0] {
			return name.Args[0]
		}
	case "flatten", "firstset":
		if lists := l.ops[operands[0]]; lists.Code == summary.Union && lists.Flags == summary.Fresh {
			all, step := lists.Args[0], map[string]string{"flatten": "append", "firstset": "default"}[e.Function]
			for _, list := range lists.Args[1:] {
				all = l.apply(step, class, all, list)
			}
			if step == "default" {
				return l.apply("element", class, all)
			}
			return all
		}
	case "element":
		if of := e.Operands[0]; of.Function == stubs.Argument && of.Arg > 0 && of.Arg < len(l.operands) && l.holdsMaps(l.operands[of.Arg].from) {
			return l.apply("inner", class, operands...)
		}
	case "sprintf":
		if pieces := l.formatPieces(operands[0], operands[1]); pieces != nil {
			return l.apply("concat", summary.Text, pieces...)
		}
	case "unknown":
		return l.derived(operands...)
	}
	if destination.Functions[e.Function].Builds && class != summary.Mutable {
		class = summary.Text
	}
	return l.apply(e.Function, class, operands...)
}

// formatPieces cuts a plain format at its verbs, and puts the arguments between
// the pieces. Those that end up in a URL's path are then never worked out.
func (l *lowerer) formatPieces(format, printed ref) (pieces []ref) {
	list := l.ops[printed].Arg(0)
	if l.ops[format].Code != summary.Const || l.ops[printed].Code != summary.Printed || l.ops[list].Flags != summary.Fresh {
		return nil
	}
	args := l.ops[list].Args
	for rest := string(l.ops[format].Sym); rest != ""; args = args[1:] {
		before, after, found := strings.Cut(rest, "%")
		if before != "" {
			pieces = append(pieces, l.share(sharedOp{code: summary.Const, text: before}))
		}
		if !found {
			break
		} else if after == "" || !strings.Contains("svd", after[:1]) || len(args) == 0 || l.ops[args[0]].Code != summary.Place {
			return nil
		}
		arg := l.ops[args[0]].Args[0]
		if after[0] == 'd' && l.ops[arg].Code != summary.Const {
			arg = l.hole(destination.Number)
		} else if l.classAt(arg) >= summary.Callable {
			arg = l.emit(summary.Op{Code: summary.Printed, Class: summary.Text, Args: []ref{arg}})
		}
		pieces, rest = append(pieces, arg), after[1:]
	}
	return pieces
}
