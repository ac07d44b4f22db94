package egress

import (
	"slices"
	"strings"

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

func (e *evaluator) holdsItself(t *dynamicType) bool {
	return slices.ContainsFunc(e.holdersOf(t), func(h holder) bool { return h.owner == t })
}

// decoded returns what decoders store in a field (R8).
func (e *evaluator) decoded(owner symbol, load *summary.Op, reader *node) value {
	t := e.typeNamed(owner)
	if t == nil {
		return nil
	}
	i := slices.IndexFunc(t.Fields, func(f summary.Field) bool { return f.Slot == load.Sym })
	if i < 0 {
		return nil
	}
	key := t.Fields[i].Key
	if strings.HasSuffix(load.Sym.String(), "."+key) && e.packages(t.path).Module != e.root.Module && e.holdsItself(t) {
		key = "" // a node of some library's tree of settings
	}
	v := beneath(e.sourcesOf(t, reader), key)
	if len(v) > 0 && t.Fields[i].Default != "" {
		v = v.Union(destination.Of(destination.Literal(t.Fields[i].Default)))
	}
	return v
}

// sourcesOf returns the origins from which structs of a type are decoded, each
// with the key of the whole struct.
func (e *evaluator) sourcesOf(t *dynamicType, reader *node) value {
	isWritable := slices.ContainsFunc(t.boxes, func(box point) bool { return box.op().Has(summary.Writable) })
	if !isWritable && len(e.holdersOf(t)) == 0 {
		return nil
	}
	return e.read(e.memo(memoKey{question: askDecoded, typ: t}, e.roots[0], func(self *node) (v value) {
		for _, h := range e.holdersOf(t) {
			if h.owner != t {
				v = v.Union(beneath(e.sourcesOf(h.owner, self), h.field.Key))
			}
		}
		if !isWritable {
			return v
		}
		followed := e.follow(flowKey{typ: t}, self)
		for _, u := range followed.uses {
			if u.escapes {
				v = v.Union(u.unknown())
			} else if op := u.at.op(); op.Code == summary.Fill {
				if sources := e.value(e.anywhere(u.at), op.Arg(1), self); e.hasSettled(self) {
					v = v.Union(keyed(sources))
				}
			}
		}
		if followed.lost {
			v = v.Union(lostValue)
		}
		return v
	}), reader)
}

// keyed turns a decoder's sources into origins that a key can follow. What a
// program decodes from a file, or from no known source, is its settings.
func keyed(sources value) (v value) {
	for _, t := range sources.Decoded() {
		hole, _ := t.Text.Lone()
		switch o := hole.Origin(); {
		case o.Kind == observed.Reply || o.Kind == observed.Request || o.Kind == observed.Setting || o.Kind == observed.Flag || o.Kind == observed.Environment && hole.Kind == destination.Input:
			v = v.Union(valueFrom(o.Kind, o.Name))
		case o.Kind == observed.File || o.Kind == observed.Argument:
			v = v.Union(valueFrom(observed.Setting, ""))
		}
	}
	if len(v) == 0 {
		return valueFrom(observed.Setting, "")
	}
	return v
}

// Keys are cut short at this depth, since types may hold themselves.
const maxKeyParts = 5

// beneath returns the origins of a field, given those of its struct.
func beneath(sources value, key string) (v value) {
	for _, t := range sources {
		hole, _ := t.Text.Lone()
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
			o.Name = strings.TrimPrefix(o.Name+"."+key, ".")
		}
		v = v.Union(valueFrom(o.Kind, o.Name))
	}
	return v
}
