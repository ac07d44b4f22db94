package term

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

// A world gives each variable a text, and each run-time test an outcome.
type world struct {
	env   map[string]string
	coins uint64
}

var (
	names = []string{"A", "B", "C"}
	texts = []string{"", "1", "true", "false", "0", "off", "OFF"}
)

// condition makes a term together with the Go function that it stands for.
func condition(r *rand.Rand, depth int) (*Term, func(world) bool) {
	if depth == 0 {
		name, text, coin := names[r.IntN(len(names))], texts[r.IntN(len(texts))], r.IntN(64)
		read := Read(Input{Env, name}, Text, Constant(""), 0)
		switch r.IntN(4) {
		case 0:
			return Unknown, func(w world) bool { return w.coins>>coin&1 == 1 }
		case 1:
			return Equal(Apply("lower", read), Constant(text)), func(w world) bool { return strings.ToLower(w.env[name]) == text }
		case 2:
			return Apply("parsebool", read), func(w world) bool { return w.env[name] == "1" || w.env[name] == "true" }
		}
		return Equal(read, Constant(text)), func(w world) bool { return w.env[name] == text }
	}
	a, f := condition(r, r.IntN(depth))
	b, g := condition(r, r.IntN(depth))
	c, h := condition(r, r.IntN(depth))
	switch r.IntN(5) {
	case 0:
		return Not(a), func(w world) bool { return !f(w) }
	case 1:
		return And(a, b), func(w world) bool { return f(w) && g(w) }
	case 2:
		return Or(a, b), func(w world) bool { return f(w) || g(w) }
	case 3:
		return Union(If(a, b, Never), If(Not(a), c, Never)), func(w world) bool { return f(w) && g(w) || !f(w) && h(w) }
	}
	return If(a, b, c), func(w world) bool { return f(w) && g(w) || !f(w) && h(w) }
}

func TestNoStopIsFalse(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	stops, off := 0, 0
	for range 2000 {
		cond, holds := condition(r, 4)
		verdict := cond.Judge()
		for range 20 {
			if verdict.Off {
				if off++; holds(world{coins: r.Uint64()}) {
					t.Fatal("a condition that is off by default holds")
				}
			}
			for _, stop := range verdict.Stops {
				w := world{map[string]string{}, r.Uint64()}
				for _, name := range names {
					w.env[name] = texts[r.IntN(len(texts))]
				}
				w.env[stop.Name] = stop.Text
				if stops++; holds(w) {
					t.Fatalf("%s=%q is said to stop a condition that holds in %v", stop.Name, stop.Text, w)
				}
			}
		}
	}
	if stops == 0 || off == 0 {
		t.Fatalf("only %d stops and %d defaults were tried", stops, off)
	}
}

// onVariables makes conditions that share variables, some of which hold others.
func onVariables(seed uint64) (conditions []*Term) {
	r := rand.New(rand.NewPCG(seed, 3))
	variables := []*Term{False}
	for range 6 {
		test, _ := condition(r, 2)
		other := variables[r.IntN(len(variables))]
		variables = append(variables, Slot(other, []*Term{If(test, Not(Previous), Previous), And(test, other)}))
	}
	for range 12 {
		test, _ := condition(r, 1)
		conditions = append(conditions, And(Or(variables[r.IntN(len(variables))], test), variables[r.IntN(len(variables))]))
	}
	return conditions
}

func TestAVerdictOwesNothingToEarlierOnes(t *testing.T) {
	stops := 0
	for seed := range uint64(100) {
		for i, cond := range onVariables(seed) {
			got, want := cond.Judge(), onVariables(seed)[i].Judge()
			if stops += len(want.Stops); !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d, condition %d: %+v after the others, but %+v alone", seed, i, got, want)
			}
		}
	}
	if stops == 0 {
		t.Fatal("no condition had a stop")
	}
}
