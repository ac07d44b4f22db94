package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/static/attempts"
)

// observedTable gives every send, allowed or not, its status in the canary's run.
func (r *Report) observedTable() table {
	t := table{title: "In the canary's run"}
	if r.Observed == nil {
		return t
	}
	order := []attempts.Status{attempts.Confirmed, attempts.Possible, attempts.NotExercised}
	sends := slices.Clone(r.result.Sends)
	slices.SortStableFunc(sends, func(a, b gate.Send) int {
		return cmp.Compare(slices.Index(order, r.Observed[a.ID].Status), slices.Index(order, r.Observed[b.ID].Status))
	})
	for _, s := range sends {
		seen, tried := r.Observed[s.ID], ""
		if len(seen.Addresses) > 0 && !slices.Equal(seen.Addresses, []string{strings.ToLower(s.Host)}) {
			tried = "tried " + Some(seen.Addresses)
		}
		t.add([]string{string(seen.Status), Destination(s), r.tree.brief(s.At.Position), tried})
	}
	if len(sends) == 0 {
		t.add([]string{"the analysis predicts no send"})
	}
	return t
}
