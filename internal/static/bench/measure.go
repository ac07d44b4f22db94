package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

type bench struct {
	options
	ctx     context.Context
	root    string // of the checkout
	scratch string
	nonces  int
}

// A cost is that of a command and all the processes that it starts.
type cost struct {
	cpu, wall float64 // seconds
	memory    float64 // the largest process at its peak, in MB; 0 if unknown
}

func median(costs []cost) cost {
	of := func(part func(cost) float64) float64 {
		var values []float64
		for _, c := range costs {
			values = append(values, part(c))
		}
		return middle(values)
	}
	return cost{of(cpu), of(wall), of(memory)}
}

// medianRatio divides each cost by that of the same round. A shared host's speed drifts
// by half within minutes, so two medians may come from unlike rounds. It is 0 if unknown.
func medianRatio(of, over []cost, part func(cost) float64) float64 {
	var values []float64
	for round := range of {
		if part(over[round]) == 0 {
			return 0
		}
		values = append(values, part(of[round])/part(over[round]))
	}
	return middle(values)
}

func middle(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func cpu(c cost) float64    { return c.cpu }
func wall(c cost) float64   { return c.wall }
func memory(c cost) float64 { return c.memory }

// A command is one run of a tool.
type command struct {
	args     []string
	env      []string
	findings int // the exit code that means findings, if they are expected
}

func (b *bench) prepare(dir string, c command) *exec.Cmd {
	cmd := exec.CommandContext(b.ctx, c.args[0], c.args[1:]...)
	cmd.Dir = dir
	cmd.Env = slices.Concat(cmd.Environ(), []string{"CGO_ENABLED=0", "GOWORK=off"}, c.env)
	return cmd
}

// measure refuses a failed run, which would pass for a fast one.
func (b *bench) measure(dir string, c command) (cost, error) {
	cmd := b.prepare(dir, c)
	output := new(head)
	cmd.Stdout, cmd.Stderr = output, output
	start := time.Now()
	err := cmd.Run()
	elapsed := time.Since(start)
	state := cmd.ProcessState
	if err != nil && (state == nil || state.ExitCode() != c.findings) {
		return cost{}, fmt.Errorf("%s: %w\n%s", cmd, err, output.kept)
	}
	return cost{(state.UserTime() + state.SystemTime()).Seconds(), elapsed.Seconds(), peakMemory(state) / (1 << 20)}, nil
}

// head keeps the start of an output. Linux counts a parent's peak memory toward
// its child's, so this program has to stay small.
type head struct{ kept []byte }

func (h *head) Write(p []byte) (int, error) {
	h.kept = append(h.kept, p[:min(len(p), 4096-len(h.kept))]...)
	return len(p), nil
}

func (b *bench) goOutput(dir string, args ...string) (string, error) {
	cmd := b.prepare(dir, command{args: append([]string{"go"}, args...)})
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return string(out), nil
}

func (b *bench) tool(name string) string { return filepath.Join(b.scratch, name+".exe") }

// nonce returns a word that no earlier run has put into a cache's key.
func (b *bench) nonce() string {
	b.nonces++
	return "n" + strconv.FormatInt(time.Now().Unix(), 36) + "x" + strconv.Itoa(b.nonces)
}

// unused returns a path where nothing is yet.
func (b *bench) unused() string { return filepath.Join(b.scratch, b.nonce()) }

func (b *bench) buildTools() error {
	type source struct{ name, module, pkg string }
	sources := []source{{"zerotelemetry", ".", "./cmd/zerotelemetry"}, {"floor", ".", "./internal/static/bench/floor"}}
	if b.rivals {
		sources = append(sources, source{"staticcheck", ".", "honnef.co/go/tools/cmd/staticcheck"}, source{"golangci-lint", "testdata/golangci", "."})
	}
	for _, s := range sources {
		log.Println("building", s.name)
		if _, err := b.goOutput(filepath.Join(b.root, s.module), "build", "-o", b.tool(s.name), s.pkg); err != nil {
			return err
		}
	}
	return nil
}
