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
		{"a large program", 100 * mb, 100 * mb, 500},
		{"nearly full", 90 * mb, mb, minPercent},
		{"past its room", 900 * mb, 100 * mb, minPercent},
	} {
		if got := growthPercent(test.live, test.source); got != test.want {
			t.Errorf("%s: the heap grows by %d%%, want %d%%", test.name, got, test.want)
		}
	}
}
