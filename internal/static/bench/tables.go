package main

import (
	"fmt"
	"io"
	"strings"
)

// A ratio compares two steps on one module.
type ratio struct {
	label    string
	of, over step
	part     func(cost) float64
	target   float64 // the most that it should be; 0 if there is no target
}

var ratios = []ratio{
	{"first run ÷ stock floor, CPU", firstRun, floor, cpu, 0.6},
	{"first run ÷ stock floor, memory", firstRun, floor, memory, 0.25},
	{"empty `GOCACHE` ÷ first run, CPU", emptyCache, firstRun, cpu, 1.5},
	{"rerun ÷ `go list`, CPU", rerun, goList, cpu, 1.3},
	{"edit to a leaf ÷ rerun, CPU", leafEdit, rerun, cpu, leafTarget},
	{"edit to the top package ÷ rerun, CPU", topEdit, rerun, cpu, 0},
	{"`go vet -vettool` rerun ÷ `go vet` rerun, CPU", vettoolRerun, vetRerun, cpu, 0},
}

const leafTarget = 1.5

// scalingTarget is the most that ten times the packages should multiply a cost by.
const scalingTarget = 12

func printModules(w io.Writer, modules []*result) {
	var names []string
	for _, m := range modules {
		names = append(names, fmt.Sprintf("%s, %d packages", m.name, m.packages))
	}
	printHeader(w, append([]string{"Ratio", "Target"}, names...))
	for _, r := range ratios {
		if modules[0].costs[r.of] == nil {
			continue
		}
		row := []string{r.label, "none"}
		if r.target > 0 {
			row[1] = fmt.Sprint("≤ ", r.target)
		}
		for _, m := range modules {
			row = append(row, judged(medianRatio(m.costs[r.of], m.costs[r.over], r.part), r.target))
		}
		printRow(w, row)
	}

	fmt.Fprintln(w)
	printHeader(w, append([]string{costHeading}, names...))
	for _, name := range modules[0].steps {
		row := []string{string(name)}
		for _, m := range modules {
			row = append(row, median(m.costs[name]).String())
		}
		printRow(w, row)
	}
}

func printScaling(w io.Writer, small, large *result) {
	fmt.Fprintln(w)
	printHeader(w, []string{costHeading, small.name, large.name, fmt.Sprint("Ratio (target ≤ ", scalingTarget, ")")})
	for _, name := range small.steps {
		a, b := small.costs[name], large.costs[name]
		target := float64(scalingTarget)
		if name == goList {
			target = 0
		}
		printRow(w, []string{string(name), median(a).String(), median(b).String(), strings.Join([]string{
			judged(medianRatio(b, a, cpu), target), judged(medianRatio(b, a, wall), target), judged(medianRatio(b, a, memory), target),
		}, " / ")})
	}
	ofRerun := func(r *result) string {
		return judged(medianRatio(r.costs[leafEdit], r.costs[rerun], cpu), leafTarget)
	}
	printRow(w, []string{fmt.Sprint("edit to a leaf ÷ rerun, CPU (target ≤ ", leafTarget, ")"), ofRerun(small), ofRerun(large), ""})
}

const costHeading = "CPU s / wall s / peak MB"

func (c cost) String() string { return fmt.Sprintf("%.2f / %.2f / %.0f", c.cpu, c.wall, c.memory) }

func judged(value, target float64) string {
	switch {
	case value == 0:
		return "unknown"
	case target > 0 && value > target:
		return fmt.Sprintf("%.2f (missed)", value)
	}
	return fmt.Sprintf("%.2f", value)
}

func printHeader(w io.Writer, cells []string) {
	printRow(w, cells)
	fmt.Fprintln(w, strings.Repeat("|---", len(cells))+"|")
}

func printRow(w io.Writer, cells []string) { fmt.Fprintln(w, "|", strings.Join(cells, " | "), "|") }
