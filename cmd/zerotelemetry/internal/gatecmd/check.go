package gatecmd

import (
	"flag"
	"fmt"
	"os"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/static/report"
)

const checkHelp = `Usage: zerotelemetry check [flags] [packages]

Check fails if the packages (./... by default), or the packages of their module
that they import, can send anything that the config does not allow. It honours
GOOS, GOARCH, GOFLAGS, CGO_ENABLED, vendor folders and workspaces.

Exit codes: 0 clean, 3 findings, 1 could not verify, 2 bad usage.
`

type check struct {
	*job
	*output
	newBaseline string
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
	return c.main
}

func (c *check) main(patterns []string) error {
	if err := c.prepare(patterns); err != nil {
		return err
	}
	if err := c.checkFiles(); err != nil {
		return err
	}
	// An earlier "pass" must not outlive a run that fails or is killed.
	if info, err := os.Stat(c.file); err == nil && info.Mode().IsRegular() {
		if err := discard(c.file); err != nil {
			return fmt.Errorf("discarding the old report: %w", err)
		}
	}
	result, err := c.run()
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
	r := report.New(result, c.config.Dir)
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

func (c *check) checkFiles() error {
	dir := c.config.Dir
	switch {
	case c.newBaseline == "":
	case c.newBaseline == "-":
		return usagef("-write-baseline needs a file")
	case c.config.Baseline != "":
		return usagef("use -baseline or -write-baseline, not both")
	case c.config.ConfigFile != "" && sameFile(from(dir, c.newBaseline), from(dir, c.config.ConfigFile)):
		return usagef("-write-baseline would overwrite %s; name another file", c.config.ConfigFile)
	}
	return c.resolve(dir, c.config.ConfigFile, c.config.Baseline, c.newBaseline)
}

// discard removes a file. One that is reached through a link is emptied
// instead, so that the link still leads to it.
func discard(path string) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return os.Truncate(path, 0)
	}
	return os.Remove(path)
}
