// Floor is the least that a whole-program analysis costs under the stock
// driver: one analyzer that declares a fact and does nothing.
package main

import (
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/multichecker"
)

type fact struct{}

func (*fact) AFact() {}

func main() {
	multichecker.Main(&analysis.Analyzer{
		Name:      "floor",
		Doc:       "declare one fact and do nothing",
		FactTypes: []analysis.Fact{new(fact)},
		Run:       func(*analysis.Pass) (any, error) { return nil, nil },
	})
}
