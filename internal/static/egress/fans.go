package egress

import "slices"

// A fan joins many operations to the same frames. In an interpreter, thousands of
// calls may each reach hundreds of functions, and an edge for each pair is too many.
type fan struct {
	frames   []*frame
	expanded int // of frames
	callers  []edge

	isUnderRoot bool // as of a vertex

	// These hold for one walk of the placer, by the state of the arrival.
	routes    [arrivalStates]routeSet
	isRefined [arrivalStates]bool
}

// A fanKey names the frames that an operation leads to whatever its value is.
type fanKey struct {
	at     point
	how    approach
	method string
	mode   mode
}

// fanEnds tells most fans apart.
type fanEnds struct {
	first, last *frame
	size        int
}

// fanOut connects an operation to frames, which are listed once for each key.
func (c *collector) fanOut(e edge, key fanKey, list func() []*frame) {
	f, isKnown := c.fans[key]
	if !isKnown {
		f = c.fanOf(list())
		c.fans[key] = f
	}
	if f == nil {
		return
	}
	f.callers, e.from.fansOut = append(f.callers, e), append(e.from.fansOut, f)
	// Expanding one frame may come back to this fan, and go on with the next.
	for c.edges += f.expanded; f.expanded < len(f.frames); c.edges++ {
		f.expanded++
		v := c.vertex(f.frames[f.expanded-1])
		v.fansIn = append(v.fansIn, f)
	}
}

func (c *collector) fanOf(frames []*frame) *fan {
	if len(frames) == 0 {
		return nil
	}
	ends := fanEnds{frames[0], frames[len(frames)-1], len(frames)}
	i := slices.IndexFunc(c.alike[ends], func(f *fan) bool { return slices.Equal(f.frames, frames) })
	if i < 0 {
		i, c.alike[ends] = len(c.alike[ends]), append(c.alike[ends], &fan{frames: frames})
	}
	return c.alike[ends][i]
}
