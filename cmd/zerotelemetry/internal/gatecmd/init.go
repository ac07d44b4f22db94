package gatecmd

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/allowlist"
	"github.com/zerotelemetry/zerotelemetry/cmd/zerotelemetry/internal/source"
	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
	"github.com/zerotelemetry/zerotelemetry/internal/static/report"
)

const initHelp = `Usage: zerotelemetry init [flags] [packages]

Init writes .zerotelemetry.yaml in the module's root, with one entry for each
host, origin and SDK of today's findings. The reasons are left for you: check
refuses the file until every entry has one. Init never overwrites or shadows a
config file.
`

func declareInit(flags *flag.FlagSet, s streams) func([]string) error {
	return declareJob(flags, s).writeStarter
}

func (j *job) writeStarter(patterns []string) error {
	if slices.ContainsFunc(patterns, source.IsQuery) {
		return usagef("init writes the config of your own module; it takes no PATH@VERSION")
	}
	if err := j.prepare(patterns); err != nil {
		return err
	}
	root, inModule := files.Enclosing(j.config.Dir, "go.mod")
	if !inModule {
		root = j.config.Dir
	}
	existing, err := allowlist.Find(root)
	if err != nil {
		return err
	}
	if existing != "" {
		return fmt.Errorf(`%s already exists, and was left as it is; "zerotelemetry check" shows what it lacks`, existing)
	}
	draft, err := j.draft(root)
	if err != nil {
		return err
	}
	path := filepath.Join(root, ".zerotelemetry.yaml")
	if err := create(path, draft.File("")); err != nil {
		return err
	}
	next := `Fill in each reason, then run "zerotelemetry check".`
	if len(draft) == 0 {
		next = "There are no findings, so it allows nothing."
	}
	if relative, err := filepath.Rel(j.config.Dir, path); err == nil {
		path = relative
	}
	_, err = fmt.Fprintf(j.stdout, "Wrote %s. %s\n", display.Line(path), next)
	return err
}

// draft returns the entries that make the check pass. Allowing the way through
// one dependency can uncover another from the same place, so such a draft is
// tried until it holds.
func (j *job) draft(root string) (report.Draft, error) {
	scratch, err := os.MkdirTemp("", "zerotelemetry-init")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	draft := report.Draft{}
	for {
		result, err := j.run(j.config)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(result.Findings, func(f gate.Finding) bool { return !isBeneath(root, f.Start.File) }); i >= 0 {
			return nil, fmt.Errorf("a config in %s would not govern the module %s; run init in that module, or in the workspace's root", root, result.Findings[i].Module)
		}
		grew := draft.Add(report.New(result.Result, root))
		if !grew || !slices.ContainsFunc(slices.Collect(maps.Keys(draft)), func(e allowlist.Entry) bool { return e.Via != "" }) {
			return draft, nil
		}
		j.config.ConfigFile = filepath.Join(scratch, "draft.yaml")
		if err := os.WriteFile(j.config.ConfigFile, []byte(draft.File("draft")), 0o600); err != nil {
			return nil, err
		}
	}
}

func isBeneath(root, file string) bool {
	for dir := range files.Upward(filepath.Dir(file)) {
		if sameFile(dir, root) {
			return true
		}
	}
	return false
}

// create writes a new file, and leaves none behind if it cannot.
func create(path, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
