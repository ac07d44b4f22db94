// Package drivers runs the analyzers on their own and for go vet.
package drivers

import (
	"flag"
	"io"
	"strconv"

	"golang.org/x/tools/go/analysis"

	"github.com/zerotelemetry/zerotelemetry/analyzers"
	"github.com/zerotelemetry/zerotelemetry/internal/static/policypass"
)

// options are the flags that both drivers take.
type options struct {
	flags   *flag.FlagSet
	config  string
	json    bool
	enabled map[string]bool // the analyzers that a flag names
}

func newOptions() *options {
	o := &options{flags: flag.NewFlagSet("zerotelemetry", flag.ContinueOnError), enabled: map[string]bool{}}
	o.flags.SetOutput(io.Discard)
	o.flags.StringVar(&o.config, "config", "", policypass.ConfigUsage)
	o.flags.BoolVar(&o.json, "json", false, "print go/analysis JSON to standard output")
	for _, a := range analyzers.Suite {
		o.flags.BoolFunc(a.Name, "run only the analyzers so named; with =false, all but those", func(value string) (err error) {
			o.enabled[a.Name], err = strconv.ParseBool(value)
			return err
		})
	}
	return o
}

// analyzers follows go vet: naming one analyzer turns the others off.
func (o *options) analyzers() []*analysis.Analyzer {
	var on, notOff []*analysis.Analyzer
	for _, a := range analyzers.Suite {
		enabled, named := o.enabled[a.Name]
		if enabled {
			on = append(on, a)
		}
		if !named {
			notOff = append(notOff, a)
		}
	}
	if len(on) > 0 {
		return on
	}
	return notOff
}
