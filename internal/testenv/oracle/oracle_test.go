package oracle

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
	"github.com/zerotelemetry/zerotelemetry/internal/testenv/nstest"
)

var (
	count    = flag.Int("programs", 150, "how many programs to generate")
	seed     = flag.Uint64("seed", 1, "which programs to generate")
	toShrink = flag.Int("shrink", 3, "how many failing programs to shrink and print")
	saveTo   = flag.String("save", "", "a `folder` for the failing programs, instead of printing them")
)

// batchSize keeps a run within the canary's limit on addresses.
const batchSize = 400

func TestMain(m *testing.M) { nstest.Main(m) }

type failure struct {
	program
	outcome
}

func TestEveryAttemptIsPredicted(t *testing.T) {
	if testing.Short() {
		t.Skip("builds and analyses many programs")
	}
	nstest.Require(t)
	nstest.RequireProgram(t, "curl")
	t.Setenv(cache.EnvVar, t.TempDir())

	r := rand.New(rand.NewPCG(*seed, 0))
	programs := make([]program, *count)
	for i := range programs {
		programs[i] = generate(r)
	}
	var failures []failure
	named, allowed, faults := 0, 0, map[fault]int{}
	for batch := range slices.Chunk(programs, batchSize) {
		run(t, batch)
		for i := range batch {
			batch[i].variant = renamed + variant(i%3)
		}
		for i, o := range check(t, batch) {
			if o.plain.named {
				named++
			}
			if o.varied.allowed {
				allowed++
			}
			if o.fault == missed || o.fault == inventedHost {
				batch[i].variant = plain
			}
			if o.fault != "" {
				failures = append(failures, failure{batch[i], o})
				faults[o.fault]++
			}
		}
	}
	t.Logf("seed %d: %d programs sent; the host was named for %d; %d variants had an allowed finding", *seed, *count, named, allowed)
	if *count >= 100 && allowed == 0 {
		t.Error("no route was allowed, so nothing was learnt about allowing")
	}
	if len(failures) > 0 {
		t.Errorf("%d programs failed: %v", len(failures), faults)
		report(t, shrink(t, varied(failures, *toShrink)))
	}
}

// varied picks up to n small failures, first those that share no route.
func varied(failures []failure, n int) []failure {
	slices.SortStableFunc(failures, func(a, b failure) int { return cmp.Compare(len(a.steps), len(b.steps)) })
	var fresh, others []failure
	seen := map[string]bool{}
	for _, f := range failures {
		keys := []string{string(f.fault) + f.sink.name + f.call.name}
		for _, s := range f.steps {
			if s.route != nil {
				keys = append(keys, string(f.fault)+s.route.name)
			}
		}
		if slices.ContainsFunc(keys, func(key string) bool { return seen[key] }) {
			others = append(others, f)
			continue
		}
		fresh = append(fresh, f)
		for _, key := range keys {
			seen[key] = true
		}
	}
	return slices.Concat(fresh, others)[:min(n, len(failures))]
}

// shrink simplifies the failures side by side, with one analysis a round.
func shrink(t *testing.T, failures []failure) []failure {
	var done []failure
	for len(failures) > 0 {
		var candidates []program
		var parents []int
		for i, f := range failures {
			for _, p := range f.simpler() {
				candidates, parents = append(candidates, p), append(parents, i)
			}
		}
		var outcomes []outcome
		for batch := range slices.Chunk(candidates, batchSize) {
			outcomes = append(outcomes, check(t, batch)...)
		}
		var smaller []failure
		shrunk := map[int]bool{}
		for i, o := range outcomes {
			if parent := parents[i]; !shrunk[parent] && o.fault == failures[parent].fault {
				smaller, shrunk[parent] = append(smaller, failure{candidates[i], o}), true
			}
		}
		for i, f := range failures {
			if !shrunk[i] {
				done = append(done, f)
			}
		}
		failures = smaller
	}
	return done
}

func report(t *testing.T, failures []failure) {
	slices.SortFunc(failures, func(a, b failure) int {
		return cmp.Or(cmp.Compare(a.fault, b.fault), cmp.Compare(len(a.steps), len(b.steps)), cmp.Compare(a.String(), b.String()))
	})
	failures = slices.CompactFunc(failures, func(a, b failure) bool { return a.fault == b.fault && a.String() == b.String() })
	var shrunk []program
	for _, f := range failures {
		f.variant = plain
		shrunk = append(shrunk, f.program)
	}
	if len(shrunk) > 0 {
		run(t, shrunk) // what is left must still send
	}
	for i, f := range failures {
		title := fmt.Sprintf("%s: %s", f.fault, f.program)
		if f.fault == inventedHost {
			title += ": " + f.plain.invented
		}
		if *saveTo == "" {
			t.Errorf("%s\n%s", title, f.archive())
			continue
		}
		path := filepath.Join(*saveTo, fmt.Sprintf("%d-%02d.txtar", *seed, i))
		if err := os.WriteFile(path, []byte(title+"\n"+f.archive()), 0o666); err != nil {
			t.Fatal(err)
		}
		t.Errorf("%s: %s", path, title)
	}
}

// A check that cannot fail proves nothing.
func TestFaultsAreRecognised(t *testing.T) {
	named, unproven, silent := verdict{named: true}, verdict{unproven: true}, verdict{}
	for _, test := range []struct {
		variant       variant
		plain, varied verdict
		want          fault
	}{
		{plain, silent, silent, missed},
		{plain, verdict{named: true, invented: "hosts"}, silent, inventedHost},
		{renamed, named, unproven, namesDecide},
		{renamed, unproven, unproven, ""},
		{withAllowedRoutes, named, verdict{allowed: true}, hiddenByAllow},
		{withLocalClients, named, silent, hiddenByClient},
		{withLocalClients, named, unproven, ""},
	} {
		if got := judge(test.variant, test.plain, test.varied).fault; got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
