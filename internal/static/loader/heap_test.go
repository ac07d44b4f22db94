package loader

import "testing"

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
		if got := growthPercent(test.live, test.source); got != test.want {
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
		if got := nextPercent(24*mb, test.size, mb); got != test.want {
			t.Errorf("at %d MB the heap may grow by %d%%, want %d%%", test.size/mb, got, test.want)
		}
	}
}
