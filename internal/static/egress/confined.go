package egress

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// A holding is an operation that holds a struct, and the way that it came there.
type holding struct {
	at    point
	frame *frame   // if it is in the struct's maker or above
	given *holding // or else the call that passed it down
}

// A struct with more holders than this is treated like any of its type.
const maxHoldings = 48

// confined returns the stores to a struct that only direct calls ever see: it is
// put in no field, collection or interface, so nothing else can change it (R7).
// Those that [evaluator.initial] accounts for are left out.
func (e *evaluator) confined(id int32) (stores []holding, ok bool) {
	made := &e.things[id]
	if made.hasConfinement {
		return made.confinement, made.confinement != nil
	}
	made.hasConfinement = true
	stores = []holding{}
	held := append(make([]holding, 0, 8), holding{at: made.at(), frame: made.frame})
	add := func(h holding) {
		if h.at.ref != summary.None && !slices.Contains(held, h) {
			held = append(held, h)
		}
	}
	// One frame may stand for several calls, so what a function keeps running
	// after it has returned the struct must see the stores of all its callers.
	var lenders, returners []*frame
	for i := 0; i < len(held); i++ {
		h := held[i]
		for _, r := range h.at.body.Users(h.at.ref) {
			user := holding{point{h.at.body, r}, h.frame, h.given}
			op := user.at.op()
			if h.given == nil && (op.Code == summary.Call || op.Scope != h.frame.fn.scope) {
				lenders = append(lenders, h.frame)
			}
			switch {
			case op.Code == summary.Load && !op.Has(summary.Keyed), op.Code == summary.Alloc:
			case op.Code == summary.Store && op.Arg(1) != h.at.ref && !op.Has(summary.Keyed):
				if i > 0 && (h.at.op().Code != summary.Param || h.given.at.arg(int(h.at.op().N)) != made.at()) {
					stores = append(stores, user)
				}
			case op.Code == summary.Union && op.Flags == 0, op.Code == summary.Narrow:
				add(user)
			case op.Code == summary.When && op.Arg(1) != h.at.ref:
			case op.Code == summary.Call && op.N == 0 && e.named(user.at) != nil:
				for j, arg := range op.Args {
					if fn := e.named(user.at); arg == h.at.ref {
						add(holding{at: point{fn.body, fn.param(j)}, given: new(user)})
					}
				}
			case op.Code == summary.Return && op.Scope == 0 && (h.given != nil || h.frame.fn.scope == 0 && h.frame.mode == oneCall):
				call := h.given
				if call == nil {
					call = &holding{at: point{h.frame.caller.fn.body, h.frame.call}, frame: h.frame.caller}
					returners = append(returners, h.frame)
				}
				if code := call.at.op().Code; code != summary.Call && code != summary.Invoke {
					return nil, false
				}
				for _, result := range call.at.body.Users(call.at.ref) {
					if call.at.body.Ops[result].N == op.N {
						add(holding{point{call.at.body, result}, call.frame, call.given})
					}
				}
			default:
				return nil, false
			}
		}
		if len(held) > maxHoldings {
			return nil, false
		}
	}
	if slices.ContainsFunc(returners, func(f *frame) bool { return slices.Contains(lenders, f) }) {
		return nil, false
	}
	made.confinement = stores
	return stores, true
}

func (e *evaluator) frameOf(h holding) *frame {
	if h.given == nil {
		return h.frame
	}
	call := h.given.at
	return e.enter(e.around(e.frameOf(*h.given), call.op().Scope), call.ref, target{fn: e.named(call)})
}
