package egress

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// This file keeps a flow's visits, within the caps.

func (f *flow) add(v visit) {
	if v.at.ref == summary.None || f.lost || f.hasSeen(v) {
		return
	}
	limit := tooLongAFlow
	if f.canSend {
		limit = tooLongASendersFlow
	} else if f.isCell() && f.cell.op().Class == summary.Object {
		limit = tooLongAStructFlow
	}
	length := len(f.trail) + 1
	if v.state&entered == 0 && f.hubs[f.hubAt(v)] {
		length += f.limits[limit]
	}
	if !f.spend(v.at.body) || f.exceeds(limit, length, f.starts[0].body) {
		f.noteHubs(f.limits[limit])
		f.dropTrail()
		f.lost, f.changed, f.passages = true, true, nil
		return
	}
	switch f.trail = append(f.trail, footstep{v, int32(f.current)}); {
	case len(f.trail) == shortTrail:
		f.moveTo(track{f.trail[:0], make(map[uint64]struct{}, 4*shortTrail)})
	case len(f.trail) == longTrail && len(f.spare) > 0:
		f.moveTo(f.spare[len(f.spare)-1])
		f.spare = f.spare[:len(f.spare)-1]
	case f.seen != nil:
		f.seen[v.number()] = struct{}{}
	}
}

const (
	shortTrail = 24  // most trails are shorter, and need no map
	longTrail  = 256 // these are worth reusing
)

// A track holds a flow's visits.
type track struct {
	trail []footstep          // all that was seen
	seen  map[uint64]struct{} // once the trail is not short
}

func (f *flow) moveTo(empty track) {
	f.track = track{append(empty.trail, f.trail...), empty.seen}
	for _, step := range f.trail {
		f.seen[step.number()] = struct{}{}
	}
}

func (f *flow) dropTrail() {
	// A few are enough, as one is dropped for each that is taken.
	if len(f.trail) >= longTrail && len(f.spare) < 8 {
		clear(f.seen)
		f.spare = append(f.spare, track{f.trail[:0], f.seen})
	}
	f.track = track{}
}

func (f *flow) hasSeen(v visit) bool {
	if f.seen == nil {
		return slices.ContainsFunc(f.trail, func(step footstep) bool { return step.visit == v })
	}
	_, seen := f.seen[v.number()]
	return seen
}

func (v visit) number() uint64 { return v.at.number()<<34 | v.handed.number()<<4 | uint64(v.state) }

// A footstep is a visit, and the earlier one that led to it.
type footstep struct {
	visit
	from int32
}

// A hub numbers a place from which a flow of some sort is too long. Hundreds of
// values may meet there, and only the first is followed any further.
type hub uint64

func (f *flow) hubAt(v visit) hub {
	var sort uint64
	if f.canSend {
		sort = 1
	} else if f.isCell() {
		sort = uint64(f.cell.op().Flags&summary.Writable)<<4 | uint64(f.cell.op().Class)<<1
	}
	return hub(v.at.number()<<34 | sort<<4 | uint64(v.state))
}

func (f *flow) noteHubs(limit int) {
	beyond := make([]int, len(f.trail))
	for i, step := range slices.Backward(f.trail) {
		if step.from >= 0 {
			beyond[step.from] += beyond[i] + 1
		}
		// Where an argument leads depends on the call.
		if beyond[i] > limit/2 && step.state&entered == 0 {
			f.hubs[f.hubAt(step.visit)] = true
		}
	}
}
