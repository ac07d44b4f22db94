package canary_test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/zerotelemetry/zerotelemetry/internal/testenv/nstest"
)

// A sample is the medians of one command's runs.
type sample struct {
	wall     float64 // seconds
	reported float64 // the first number that it printed
}

// race runs the commands in turn, so that a busy machine slows them alike.
func race(b *testing.B, commands ...[]string) []sample {
	walls, reports := make([][]float64, len(commands)), make([][]float64, len(commands))
	for b.Loop() {
		for i, args := range commands {
			cmd := exec.Command(args[0], args[1:]...)
			start := time.Now()
			out, err := cmd.Output()
			if err != nil && cmd.ProcessState.ExitCode() != 3 {
				b.Fatalf("%v: %v", args, err)
			}
			var reported float64
			fmt.Sscan(string(out), &reported)
			walls[i], reports[i] = append(walls[i], time.Since(start).Seconds()), append(reports[i], reported)
		}
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	var samples []sample
	for i := range commands {
		samples = append(samples, sample{median(walls[i]), median(reports[i])})
	}
	b.ReportMetric(0, "ns/op")
	return samples
}

func watched(b *testing.B, args ...string) []string {
	return append([]string{program(b, "zerocanary"), "run", "--"}, args...)
}

// BenchmarkStartUp includes the control attempt and the tear-down.
func BenchmarkStartUp(b *testing.B) {
	s := race(b, []string{"true"}, watched(b, "true"))
	b.ReportMetric(1000*(s[1].wall-s[0].wall), "added-ms")
}

// BenchmarkWork compares work that makes no connections, as it times itself.
func BenchmarkWork(b *testing.B) {
	work := []string{program(b, "probe"), "work"}
	s := race(b, work, watched(b, work...))
	b.ReportMetric(s[1].reported/s[0].reported, "canary/bare")
}

func BenchmarkConnect(b *testing.B) {
	nstest.RequireProgram(b, "strace")
	const connects = 20_000
	for _, c := range []struct {
		name, address string
		goroutines    int
	}{{"loopback", "127.0.0.1:1", 1}, {"outward", nstest.IPv4 + ":1", 1}, {"outward-100", nstest.IPv4 + ":1", 100}} {
		b.Run(c.name, func(b *testing.B) {
			storm := []string{program(b, "probe"), "storm", c.address, strconv.Itoa(c.goroutines), strconv.Itoa(connects / c.goroutines)}
			traced := append([]string{"strace", "-f", "--seccomp-bpf", "-e", "trace=connect", "-e", "signal=none", "-o", os.DevNull}, storm...)
			s := race(b, storm, watched(b, storm...), traced)
			for i, unit := range []string{"bare-µs", "canary-µs", "strace-µs"} {
				b.ReportMetric(1e6*s[i].wall/connects, unit)
			}
			b.ReportMetric(s[1].wall/s[2].wall, "canary/strace")
		})
	}
}
