package gatecmd

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
	"github.com/zerotelemetry/zerotelemetry/internal/static/attempts"
	"github.com/zerotelemetry/zerotelemetry/internal/static/report"
)

const checkHelp = `Usage: zerotelemetry check [flags] [packages]
       zerotelemetry check [flags] PATH@VERSION
       zerotelemetry check [flags] -binary FILE

Check fails if the packages (./... by default), or the packages of their module
that they import, can send anything that the config does not allow. It honours
GOOS, GOARCH, GOFLAGS, CGO_ENABLED, vendor folders and workspaces. For a
program whose job is the network, -unasked fails only on what it sends by itself.

Exit codes: 0 clean, 3 findings, 1 could not verify, 2 bad usage.
`

type check struct {
	*job
	*output
	newBaseline string
	observed    string
}

func declareCheck(flags *flag.FlagSet, s streams) func([]string) error {
	c := &check{job: declareJob(flags, s), output: declareOutput(flags, map[string]func(*report.Report) string{
		"text":   (*report.Report).Text,
		"json":   (*report.Report).JSON,
		"sarif":  (*report.Report).SARIF,
		"github": (*report.Report).GitHub,
	})}
	declareConfig(flags, &c.config.ConfigFile)
	flags.StringVar(&c.config.Baseline, "baseline", "", "fail only on findings that are not in `file`")
	declareTarget(flags, &c.newBaseline, "write-baseline", "accept today's findings by writing them to `file`")
	flags.BoolVar(&c.config.Unasked, "unasked", false, "fail only on what is sent without being asked, to a host that the user does not choose")
	flags.StringVar(&c.observed, "observed", "", "compare with the attempts in `file`, an artifact of zerocanary run")
	c.declareShow(flags)
	c.declareBinary(flags)
	return c.main
}

func (c *check) main(patterns []string) error {
	if err := c.prepare(patterns); err != nil {
		return err
	}
	if err := c.checkFiles(); err != nil {
		return err
	}
	if err := c.discardOld(); err != nil {
		return err
	}
	defer c.close()
	result, err := c.judge()
	if err != nil {
		return err
	}
	if c.newBaseline != "" {
		if err := result.WriteBaseline(from(c.config.Dir, c.newBaseline)); err != nil {
			return err
		}
		result.Findings, result.Baselined = nil, slices.Concat(result.Baselined, result.Findings)
		fmt.Fprintf(c.stderr, "Wrote %[1]s. Commit it, and check with -baseline %[1]s.\n", display.Line(c.newBaseline))
	}
	r := c.report(result)
	if err := c.write(r, c.stdout); err != nil {
		return err
	}
	if c.file != "" {
		// The log of a CI job should say why it failed.
		r.Color = wantsColor(c.stderr)
		if c.format == "text" {
			fmt.Fprint(c.stderr, r.Summary())
		} else {
			fmt.Fprint(c.stderr, r.Text())
		}
	}
	if !result.Passed() {
		return errFindings
	}
	return nil
}

// judge returns the analysis, joined with what the canary observed.
func (c *check) judge() (a analysis, err error) {
	var run *attempts.Run
	if c.observed != "" {
		if run, err = attempts.Read(from(c.config.Dir, c.observed)); err != nil {
			return a, err
		}
	}
	if a, err = c.analyse(); err != nil {
		return a, err
	}
	if built := a.about.Binary; built != nil && built.Source == "" {
		if run != nil || c.newBaseline != "" {
			return a, fmt.Errorf("-observed and -write-baseline need the source of %s; name it with -C", c.binary)
		}
		if len(a.Findings) == 0 && len(built.Abilities) > 0 {
			return a, errors.New(c.report(a).Unverifiable())
		}
	}
	if run == nil {
		return a, nil
	}
	file := from(c.config.Dir, c.config.ConfigFile)
	if a.dir != c.config.Dir {
		file = cmp.Or(file, os.DevNull) // fetched code has no say
	}
	rules, err := loadConfig(a.dir, file)
	if err != nil {
		return a, err
	}
	if len(run.Errors) > 0 {
		a.about.Notes = append(a.about.Notes, "the canary's run had errors, so it may not have shown all: "+report.Some(run.Errors))
	}
	root, _ := files.Enclosing(a.dir, "go.mod")
	a.about.Observed = run.Join(&a.Result, cmp.Or(root, a.dir), rules)
	return a, nil
}

func (c *check) checkFiles() error {
	dir := c.config.Dir
	switch {
	case c.newBaseline == "":
	case c.newBaseline == "-":
		return usagef("-write-baseline needs a file")
	case c.config.Baseline != "":
		return usagef("use -baseline or -write-baseline, not both")
	case c.observed != "":
		return usagef("a baseline holds no attempts; use -observed or -write-baseline, not both")
	case c.binary != "" && sameFile(from(dir, c.newBaseline), c.binaryFile()):
		return usagef("-write-baseline would overwrite %s; name another file", c.binary)
	case c.config.ConfigFile != "" && sameFile(from(dir, c.newBaseline), from(dir, c.config.ConfigFile)):
		return usagef("-write-baseline would overwrite %s; name another file", c.config.ConfigFile)
	}
	return c.resolve(dir, c.config.ConfigFile, c.config.Baseline, c.newBaseline, c.observed, c.binaryFile())
}
