package gatecmd

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/cmd/zerotelemetry/internal/source"
	"github.com/zerotelemetry/zerotelemetry/internal/static/diff"
	"github.com/zerotelemetry/zerotelemetry/internal/static/report"
)

const diffHelp = `Usage: zerotelemetry diff [flags] OLD NEW [packages]

Diff shows what NEW sends that OLD did not: a new host, SDK or origin, a send
that became unasked or lost a switch, or a new third party in its pages. Each
side is a folder, a git revision, PATH@VERSION, or a file that was written by
"zerotelemetry inventory -format json". Your work tree is left alone.

Exit codes: 0 no new sends, 3 something is new, 1 could not verify, 2 bad usage.
`

func declareDiff(flags *flag.FlagSet, s streams) func([]string) error {
	j := declareJob(flags, s)
	declareConfig(flags, &j.config.ConfigFile)
	o := declareOutput(flags, map[string]func(*report.Report) string{
		"text":     (*report.Report).DiffText,
		"markdown": (*report.Report).DiffMarkdown,
		"json":     (*report.Report).DiffJSON,
	})
	return func(operands []string) error {
		if len(operands) < 2 || slices.ContainsFunc(operands[2:], source.IsQuery) {
			return usagef("name two sides, OLD and NEW, such as: zerotelemetry diff origin/main .")
		}
		if err := j.prepare(operands[2:]); err != nil {
			return err
		}
		if err := o.resolve(j.config.Dir, j.config.ConfigFile, operands[0], operands[1]); err != nil {
			return err
		}
		if err := o.discardOld(); err != nil {
			return err
		}
		j.catchInterrupts()
		defer j.close()
		sides, err := j.readSides(operands[0], operands[1])
		if err != nil {
			return err
		}
		comparison := diff.Compare(sides[0], sides[1])
		r := report.NewDiff(comparison)
		if err := o.write(r, j.stdout); err != nil {
			return err
		}
		if o.file != "" {
			fmt.Fprint(j.stderr, r.DiffText())
		}
		if len(comparison.Changes) > 0 {
			return errFindings
		}
		return nil
	}
}

// readSides makes sure of both names before it spends time on either.
func (j *job) readSides(names ...string) ([]diff.Side, error) {
	var readers []func() (diff.Side, error)
	for _, name := range names {
		read, err := j.sideReader(name)
		if err != nil {
			return nil, err
		}
		readers = append(readers, read)
	}
	var sides []diff.Side
	for i, read := range readers {
		side, err := read()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", names[i], err)
		}
		side.Name = names[i]
		sides = append(sides, side)
	}
	return sides, nil
}

func (j *job) sideReader(name string) (func() (diff.Side, error), error) {
	config := j.config
	// What a side's own config allows changes nothing, and it may be out of date.
	config.ConfigFile = cmp.Or(from(config.Dir, config.ConfigFile), os.DevNull)
	inventory := func(a analysis, err error) (diff.Side, error) {
		if err != nil {
			return diff.Side{}, err
		}
		return j.report(a).Side(), nil
	}
	path := from(config.Dir, name)
	info, missing := os.Stat(path)
	commit, unknown := source.Commit(j.ctx, config.Dir, name)
	switch {
	case missing == nil && unknown == nil:
		return nil, usagef("%[1]s is both a git revision and a file or folder; write %[1]s~0 for the revision, or ./%[1]s", name)
	case missing == nil && info.IsDir():
		config.Dir = path
		return func() (diff.Side, error) { return inventory(j.run(config)) }, nil
	case missing == nil:
		side, err := report.ReadInventory(path)
		return func() (diff.Side, error) { return side, nil }, err
	case unknown == nil:
		return func() (diff.Side, error) {
			tree, err := source.Revision(j.ctx, config.Dir, commit)
			if err != nil {
				return diff.Side{}, err
			}
			defer tree.Remove()
			config.Dir = tree.Dir
			return inventory(j.run(config))
		}, nil
	case source.IsQuery(name) && len(config.Patterns) > 0:
		return nil, usagef("%s takes no packages; put the package's path before the @", name)
	case source.IsQuery(name):
		return func() (diff.Side, error) { return inventory(j.analyseModule(config, name)) }, nil
	}
	return nil, fmt.Errorf("%s is not a file, a folder, PATH@VERSION or a git revision (git: %w)\ncheck the spelling; in a shallow clone, fetch the revision first", name, unknown)
}
