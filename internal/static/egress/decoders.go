package egress

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/distinct"
	"github.com/zerotelemetry/zerotelemetry/internal/static/destination"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// A holder is a field that holds structs of some type.
type holder struct {
	owner *dynamicType
	field summary.Field
}

// holdersOf returns the fields through which a decoder can reach a type.
func (e *evaluator) holdersOf(t *dynamicType) []holder {
	if e.holders == nil {
		e.holders = map[*dynamicType][]holder{}
		seen := map[*dynamicType]bool{}
		for pending := slices.Clone(e.writable); len(pending) > 0; pending = pending[1:] {
			if owner := pending[0]; !seen[owner] {
				seen[owner] = true
				for _, field := range owner.Fields {
					if inner := e.typeNamed(field.Type); inner != nil {
						e.holders[inner], pending = append(e.holders[inner], holder{owner, field}), append(pending, inner)
					}
				}
			}
		}
	}
	return e.holders[t]
}

// isSettingsTree reports whether a type is the node of some library's tree, which decoders build.
func (e *evaluator) isSettingsTree(t *dynamicType) bool {
	return e.packages(t.path).Module != e.root.Module && slices.ContainsFunc(e.holdersOf(t), func(h holder) bool { return h.owner == t })
}

func (e *evaluator) mayBeDecoded(t *dynamicType) bool {
	return t != nil && (t.isWritable || len(e.holdersOf(t)) > 0)
}

// decoded returns what decoders store in a field (R8).
func (e *evaluator) decoded(t *dynamicType, load *summary.Op, reader *node) value {
	if t == nil {
		return nil
	}
	i := slices.IndexFunc(t.Fields, func(f summary.Field) bool { return f.Slot == load.Sym })
	if i < 0 || load.Class == summary.Callable {
		return nil
	}
	key := t.Fields[i].Key
	isTagged := t.isTagged(load)
	if !isTagged && e.isSettingsTree(t) {
		key = ""
	}
	v := beneath(e.sourcesOf(t, t.Fields[i].Hidden, reader), key)
	// With no source in sight, only a tag says that the field is a setting.
	if slices.ContainsFunc(v, isVague) && key != "" && isTagged && holdsText(load) {
		if v = v.Filter(func(t destination.Term) bool { return !isVague(t) }); !v.Has(destination.Input) && e.hasSettled(reader) {
			v = v.Union(beneath(valueFrom(observed.Setting, ""), key))
		} else if !v.Has(destination.Input) {
			v = v.Union(nilValue) // it is decoded, as will show
		}
	}
	if len(v) > 0 && t.Fields[i].Default != "" {
		v = v.Union(destination.Of(destination.Literal(t.Fields[i].Default)))
	}
	return v
}

func isVague(t destination.Term) bool {
	return t == computedValue[0] || t == lostValue[0] || t.Leading() == destination.Words
}

func (t *dynamicType) isTagged(load *summary.Op) bool {
	return slices.ContainsFunc(t.Fields, func(f summary.Field) bool {
		return f.Slot == load.Sym && !strings.HasSuffix(string(f.Slot), "."+f.Key)
	})
}

// sourcesOf returns the origins from which structs of a type are decoded, each
// with the key of the whole struct. It leaves out the decoders of some formats.
func (e *evaluator) sourcesOf(t *dynamicType, except string, reader *node) value {
	if !e.mayBeDecoded(t) {
		return nil
	}
	return e.read(e.memo(memoKey{question: askDecoded, typ: t, slot: e.name(symbol(except))}, e.roots[0], func(self *node) (v value) {
		for i, h := range e.holdersOf(t) {
			if e.exceeds(tooManyHolders, i+1, self.in) {
				v = v.Union(lostValue)
				break
			} else if h.owner != t {
				v = v.Union(beneath(e.sourcesOf(h.owner, cmp.Or(h.field.Hidden, except), self), h.field.Key))
			}
		}
		if !t.isWritable {
			return v
		}
		followed := e.follow(flowKey{typ: t}, self)
		for _, u := range followed.uses {
			if u.escapes {
				v = v.Union(u.unknown())
			} else if op := u.at.op(); op.Code == summary.Fill && !decodesAny(op.Sym, except) {
				v = v.Union(keyed(e.sourceOf(u.at, self), u.at))
			}
		}
		for _, h := range followed.fields {
			v = v.Union(beneath(e.sourcesOf(h.owner, cmp.Or(h.field.Hidden, except), self), h.field.Key))
		}
		if followed.lost {
			v = v.Union(lostValue)
		}
		if followed.passesSink && (followed.lost || slices.Contains(v, computedValue[0])) {
			v = v.Union(replyValue) // whoever was given it to fill made a request
		}
		return v
	}), reader)
}

// decodesAny reports whether a decoder heeds the tags of one of the formats. Its
// path names the format; viper uses mapstructure, and reflection may read any tag.
func decodesAny(decoder symbol, formats string) bool {
	path, _ := decoder.Split()
	return slices.ContainsFunc(strings.Fields(formats), func(format string) bool {
		return strings.Contains(path, format) || path == "reflect" || format == "mapstructure" && strings.HasSuffix(path, "viper")
	})
}

// The search for what a decoder reads looks at this many operations.
const maxSourceSearch = 96

func firstFew(points []point) []point { return points[:min(len(points), maxSourceSearch/8)] }

// sourceOf returns the origins of what a Fill reads. They only name a value
// that is unproven in any case, so a short search does, with no frames.
func (e *evaluator) sourceOf(fill point, reader *node) (v value) {
	seen, isCallers := append(make([]point, 0, maxSourceSearch+maxSourceSearch/8), fill.arg(1)), false
	next := make([]point, 0, maxSourceSearch/8)
	for i := 0; i < min(len(seen), maxSourceSearch); i++ {
		at, op := seen[i], seen[i].op()
		next = next[:0]
		switch {
		case op.Code == summary.Apply && destination.Functions[string(op.Sym)].IsOrigin:
			v = v.Union(e.valueAnywhere(at, reader).Decoded())
		case op.Has(summary.Incoming) && len(v) == 0:
			v = valueFrom(observed.Request, "")
		case op.Code == summary.Param:
			isCallers = isCallers || at.body.isRoot && at.function().Is(summary.Visible)
			for _, call := range firstFew(e.usesOf(at.function(), summary.Call)) {
				next = append(next, call.arg(int(op.N)))
			}
		case op.Code == summary.Result && at.arg(0).op().Code == summary.Call && e.named(at.arg(0)) != nil:
			fn := e.named(at.arg(0))
			for _, r := range fn.returns {
				next = append(next, point{fn.body, r}.arg(0))
			}
		case op.Code == summary.Load && !op.Has(summary.Foreign):
			for _, store := range firstFew(e.mentions(e.nameAt(at), summary.Store)) {
				next = append(next, store.arg(1))
			}
		default:
			for arg := range op.Args {
				next = append(next, at.arg(arg))
			}
		}
		if len(seen) < maxSourceSearch {
			seen = distinct.Append(seen, firstFew(next)...)
		}
	}
	if len(v) == 0 && isCallers {
		return aboveValue
	} else if len(v) == 0 {
		return computedValue
	}
	return v
}

// keyed turns a decoder's sources into origins that a key can follow. What a
// program decodes from a file is its settings.
func keyed(sources value, fill point) (v value) {
	decoder, _ := fill.op().Sym.Split()
	for _, t := range sources {
		hole, _ := t.Text().Lone()
		switch o := hole.Origin(); {
		case hole.Kind == destination.Above || t == computedValue[0]:
			v = v.Union(value{t})
		case o.Kind == observed.Environment && o.Name != "" && fill.arg(1).op().Sym != variablesFunction:
			if decoder == "reflect" { // a loader reads variables of its own, too
				v = v.Union(valueFrom(observed.Setting, ""))
			} else {
				v = v.Union(value{t}.Blurred())
			}
		case o.Kind == observed.Reply || o.Kind == observed.Request || len(sources) == 1 && (o.Kind == observed.Setting || o.Kind == observed.Flag || o.Kind == observed.Environment):
			v = v.Union(valueFrom(o.Kind, o.Name))
		default:
			v = v.Union(valueFrom(observed.Setting, ""))
		}
	}
	return v
}

// Keys are cut short at this depth, since types may hold themselves.
const maxKeyParts = 5

// beneath returns the origins of a field, given those of its struct.
func beneath(sources value, key string) (v value) {
	for _, t := range sources {
		hole, _ := t.Text().Lone()
		o := hole.Origin()
		variable, isVariable := strings.CutPrefix(key, "$")
		flag, isFlag := strings.CutPrefix(key, "-")
		switch {
		case hole.Kind != destination.Input || key == "" || o.Kind == observed.Reply || o.Kind == observed.Request:
			v = v.Union(value{t})
			continue
		case strings.Count(o.Name, ".")+strings.Count(o.Name, "_")/2 >= maxKeyParts:
		case o.Kind == observed.Environment && (o.Name != "" || !isVariable):
			o.Name = strings.TrimPrefix(strings.ToUpper(o.Name+"_"+variable), "_")
		case isVariable:
			o = observed.Origin{Kind: observed.Environment, Name: variable}
		case isFlag || o.Kind == observed.Flag:
			o = observed.Origin{Kind: observed.Flag, Name: strings.ToLower(flag)}
		default:
			o.Name = strings.TrimPrefix(o.Name+"."+strings.TrimPrefix(key, "."), ".")
		}
		v = v.Union(valueFrom(o.Kind, o.Name))
	}
	return v
}
