package lower

import "github.com/zerotelemetry/zerotelemetry/internal/static/summary"

// prune returns the operations that have an effect and those that they need,
// less the unions of a single value.
func prune(ops []summary.Op) []summary.Op {
	same := make([]ref, len(ops)) // what each union comes down to
	resolve := func(r ref) ref {
		for same[r] != none {
			r = same[r]
		}
		return r
	}
	for changed := true; changed; {
		changed = false
		for i := range ops {
			if op := &ops[i]; op.Code == summary.Union && op.Flags == 0 && same[i] == none {
				same[i] = soleArgument(ref(i), op.Args, resolve)
				changed = changed || same[i] != none
			}
		}
	}

	number := make([]ref, len(ops))
	var pending []ref
	count, args := 1, 0
	keep := func(r ref) {
		if r != none && number[r] == none {
			number[r], pending, count = -1, append(pending, r), count+1
		}
	}
	for i := range ops {
		if ops[i].Code.HasEffect() {
			keep(ref(i))
		}
	}
	for len(pending) > 0 {
		op := &ops[pending[len(pending)-1]]
		pending, args = pending[:len(pending)-1], args+len(op.Args)
		for _, arg := range op.Args {
			keep(resolve(arg))
		}
	}

	kept := make([]summary.Op, 1, count)
	for i := range ops {
		if number[i] != none {
			number[i], kept = ref(len(kept)), append(kept, ops[i])
		}
	}
	all := make([]ref, 0, args)
	for i := range kept {
		start := len(all)
		for _, arg := range kept[i].Args {
			all = append(all, number[resolve(arg)])
		}
		for len(all) > start && all[len(all)-1] == none {
			all = all[:len(all)-1]
		}
		kept[i].Args = all[start:len(all):len(all)]
	}
	return kept
}

func soleArgument(union ref, args []ref, resolve func(ref) ref) (sole ref) {
	for _, arg := range args {
		if arg = resolve(arg); arg != union && arg != sole {
			if sole != none {
				return none
			}
			sole = arg
		}
	}
	return sole
}
