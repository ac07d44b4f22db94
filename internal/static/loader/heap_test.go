package loader

import (
	"math"
	"testing"
)

func TestTheHeapFillsItsRoomAndThenGrowsByAShare(t *testing.T) {
	const mb = 1 << 20
	for _, test := range []struct {
		name         string
		live, source int64
		want         int
	}{
		{"before the first collection", 0, mb, 2300},
		{"a small program", 24 * mb, mb, 300},
		{"a large program", 100 * mb, 100 * mb, 450},
		{"nearly full", 90 * mb, mb, minPercent},
		{"past its room", 900 * mb, 100 * mb, minPercent},
	} {
		if got := new(pacer).nextPercent(test.live, math.MaxInt64, test.source); got != test.want {
			t.Errorf("%s: the heap grows by %d%%, want %d%%", test.name, got, test.want)
		}
	}
}

func TestTheCollectorLearnsItsGoalOnlyOnceThatIsReached(t *testing.T) {
	const mb = 1 << 20
	for _, test := range []struct {
		size int64
		want int
	}{{24 * mb, 450}, {95 * mb, 450}, {96 * mb, 300}, {200 * mb, 300}} {
		if got := new(pacer).nextPercent(24*mb, test.size, mb); got != test.want {
			t.Errorf("at %d MB the heap may grow by %d%%, want %d%%", test.size/mb, got, test.want)
		}
	}
}

func TestTheHeapKeepsTheRoomThatItHasFilled(t *testing.T) {
	const mb = 1 << 20
	var p pacer
	p.nextPercent(50*mb, 100*mb, 200*mb) // room that is not filled
	p.nextPercent(50*mb, 230*mb, 40*mb)  // 220 MB of room that is
	p.nextPercent(500*mb, 800*mb, mb)    // growth past it
	if got := p.nextPercent(55*mb, 220*mb, mb); got != 300 {
		t.Errorf("the heap grows by %d%%, want 300%%", got)
	}
}
