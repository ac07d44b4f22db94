// Bench measures zerotelemetry beside other tools, and prints the tables of
// docs/performance.md:
//
//	go run ./internal/static/bench
//
// It only reports. A missed target does not change its exit code.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
)

type options struct {
	runs    int
	rivals  bool
	scale   int
	modules []string
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	var o options
	flag.IntVar(&o.runs, "runs", 3, "take the median of this many `runs`")
	flag.BoolVar(&o.rivals, "rivals", true, "also measure go vet, staticcheck and golangci-lint, which takes most of the time")
	flag.IntVar(&o.scale, "scale", 500, "generate modules of this many `packages` and ten times as many; 0 for none")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: go run ./internal/static/bench [flags] [module folders]\n\nThe default modules are those in testdata/bench. Only copies are edited.")
		flag.PrintDefaults()
	}
	flag.Parse()
	if o.modules = flag.Args(); o.runs < 1 || o.scale < 0 {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o, os.Stdout)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, o options, out io.Writer) error {
	scratch, err := os.MkdirTemp("", "zerotelemetry-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	b := &bench{ctx: ctx, options: o, scratch: scratch}
	root, err := b.goOutput("", "list", "-m", "-f", "{{.Dir}}", "github.com/zerotelemetry/zerotelemetry")
	if err != nil {
		return fmt.Errorf("run this in a checkout of zerotelemetry: %w", err)
	}
	b.root = strings.TrimSpace(root)
	if len(b.modules) == 0 {
		for _, name := range []string{"cli", "server", "kube", "rpc"} {
			b.modules = append(b.modules, filepath.Join(b.root, "testdata", "bench", name))
		}
	}
	if err := b.buildTools(); err != nil {
		return err
	}

	var modules []*result
	for _, dir := range b.modules {
		r, err := b.measureModule(dir)
		if err != nil {
			return err
		}
		modules = append(modules, r)
	}
	printModules(out, modules)
	if o.scale == 0 {
		return nil
	}
	small, large, err := b.measureScaling()
	if err == nil {
		printScaling(out, small, large)
	}
	return err
}
