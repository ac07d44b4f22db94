package egress

import (
	"math/bits"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// This file keeps a flow's visits, within the caps.

func (f *flow) add(v visit) {
	if v.at.ref == summary.None || f.lost {
		return
	}
	if f.track == nil {
		f.track = f.spareTracks.take()
	}
	if !f.seen.add(v.number()) {
		return
	}
	limit := tooLongAFlow
	if f.canSend {
		limit = tooLongASendersFlow
	} else if f.isCell() && f.cell.op().Class == summary.Object {
		limit = tooLongAStructFlow
	}
	length := len(f.trail) + 1
	if v.state&entered == 0 && v.at.body.hasHubs && f.hubs[f.hubAt(v)] {
		length += f.limits[limit]
	}
	if !f.spend(v.at.body) || f.exceeds(limit, length, f.starts[0].body) {
		f.noteHubs(f.limits[limit])
		f.dropTrail()
		f.lost, f.changed, f.passages = true, true, nil
		return
	}
	if len(f.trail) == shortTrail {
		f.moveTo(f.spareLongTracks.take())
	}
	if len(f.trail) == cap(f.trail) {
		f.trail = slices.Grow(f.trail, max(len(f.trail), 8)) // append would add only a quarter
	}
	f.trail = append(f.trail, footstep{v.at.body, v.handed.body, v.at.ref, v.handed.ref, int32(f.current), v.state})
}

// Most trails are shorter than this. The others swap their track for one that has been long before.
const shortTrail = 64

// A track holds a flow's visits.
type track struct {
	trail []footstep
	seen  numberSet
}

// spareTracks are empty, and keep their room.
type spareTracks []*track

func (s *spareTracks) take() (t *track) {
	last := len(*s) - 1
	if last < 0 {
		return new(track)
	}
	t, (*s)[last], *s = (*s)[last], nil, (*s)[:last]
	return t
}

func (s *spareTracks) put(t *track, most int) {
	if len(*s) < most {
		t.trail, *s = t.trail[:0], append(*s, t)
		t.seen.empty()
	}
}

func (f *flow) moveTo(long *track) {
	long.trail = append(long.trail, f.trail...)
	long.seen.addAll(f.seen.slots)
	f.spareTracks.put(f.track, 256)
	f.track = long
}

func (f *flow) dropTrail() {
	if f.track != nil && len(f.trail) > shortTrail {
		f.spareLongTracks.put(f.track, 16)
	} else if f.track != nil {
		f.spareTracks.put(f.track, 256)
	}
	f.track = nil
}

func (v visit) number() uint64 { return v.at.number()<<34 | v.handed.number()<<4 | uint64(v.state) }

// A footstep is a visit, packed, and the earlier one that led to it.
type footstep struct {
	in, handedIn *body
	at, handed   ref
	from         int32
	state        visitState
}

func (s *footstep) visit() visit {
	return visit{point{s.in, s.at}, point{s.handedIn, s.handed}, s.state}
}

// A numberSet holds any numbers but 0. Unlike a map, it tests and adds in one search.
type numberSet struct {
	slots []uint64
	count int
}

// add reports whether n is new.
func (s *numberSet) add(n uint64) bool {
	if 2*s.count >= len(s.slots) {
		s.grow()
	}
	for i := n * 0x9e3779b97f4a7c15 >> (65 - bits.Len(uint(len(s.slots)))); ; i++ {
		switch slot := &s.slots[i&uint64(len(s.slots)-1)]; *slot {
		case n:
			return false
		case 0:
			*slot, s.count = n, s.count+1
			return true
		}
	}
}

func (s *numberSet) grow() {
	old := s.slots
	s.slots, s.count = make([]uint64, max(4*len(old), 16)), 0
	s.addAll(old)
}

func (s *numberSet) addAll(slots []uint64) {
	for _, n := range slots {
		if n != 0 {
			s.add(n)
		}
	}
}

func (s *numberSet) empty() {
	clear(s.slots)
	s.count = 0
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
	if len(f.trail) <= limit/2 {
		return
	}
	beyond := make([]int32, len(f.trail))
	for i, step := range slices.Backward(f.trail) {
		if step.from >= 0 {
			beyond[step.from] += beyond[i] + 1
		}
		// Where an argument leads depends on the call.
		if int(beyond[i]) > limit/2 && step.state&entered == 0 {
			f.hubs[f.hubAt(step.visit())], step.in.hasHubs = true, true
		}
	}
}
