package gatecmd

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/zerotelemetry/zerotelemetry/cmd/zerotelemetry/internal/source"
	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/static/report"
)

// A job is the analysis that the commands have in common.
type job struct {
	streams
	config gate.Config
	binary string // the value of -binary
	hasDir bool   // -C was given
	traces bool

	ctx      context.Context
	cleanups []func()
}

// An analysis is a result, with what its report needs.
type analysis struct {
	gate.Result
	dir   string
	about report.About
}

func declareJob(flags *flag.FlagSet, s streams) *job {
	j := &job{streams: s, ctx: context.Background()}
	declareDir(flags, &j.config.Dir)
	flags.Func("tags", "comma-separated `list` of build tags", func(list string) error {
		j.config.Tags = append(j.config.Tags, splitList(list)...)
		return nil
	})
	flags.Func("platforms", "comma-separated `list` of GOOS/GOARCH pairs to merge in one report", func(list string) error {
		if len(splitList(list)) == 0 {
			return errors.New("name at least one, such as linux/amd64")
		}
		j.config.Platforms = append(j.config.Platforms, splitList(list)...)
		return nil
	})
	flags.Func("ldflags", "linker `flags`, as for go build; -X sets a variable", func(value string) error {
		j.config.LDFlags = cmp.Or(value, noLDFlags)
		return nil
	})
	return j
}

// noLDFlags sets no variable. Unlike "", it takes the place of those in GOFLAGS.
const noLDFlags = "-w"

func (j *job) declareShow(flags *flag.FlagSet) {
	flags.Func("show", "add `traces` to the text: every finding, with its chain", func(what string) error {
		if j.traces = strings.EqualFold(what, "traces"); !j.traces {
			return errors.New("write -show traces")
		}
		return nil
	})
}

func (j *job) declareBinary(flags *flag.FlagSet) {
	flags.Func("binary", "vet the built Go program in `file`, without running it", func(file string) error {
		if j.binary = file; file == "" {
			return errors.New("name a file")
		}
		return nil
	})
}

// prepare takes the operands, and makes the directory and the files absolute.
func (j *job) prepare(patterns []string) (err error) {
	switch versioned := slices.ContainsFunc(patterns, source.IsQuery); {
	case versioned && (len(patterns) > 1 || j.binary != ""):
		return usagef("PATH@VERSION stands alone; vet one module at a time")
	case j.binary != "" && len(j.config.Tags)+len(j.config.Platforms) > 0:
		return usagef("a binary brings its own tags and platform; drop -tags and -platforms")
	}
	j.config.Patterns, j.hasDir = patterns, j.config.Dir != ""
	j.config.Dir, err = filepath.Abs(j.config.Dir)
	return err
}

// analyse runs the job. Its report can be made until close is called.
func (j *job) analyse() (analysis, error) {
	config := j.config
	config.ConfigFile, config.Baseline = from(config.Dir, config.ConfigFile), from(config.Dir, config.Baseline)
	switch {
	case j.binary != "":
		return j.analyseBinary(config)
	case len(config.Patterns) == 1 && source.IsQuery(config.Patterns[0]):
		return j.analyseModule(config, config.Patterns[0])
	}
	return j.run(config)
}

func (j *job) run(config gate.Config) (analysis, error) {
	if isTerminal(j.stderr) {
		bar := &progress{w: j.stderr}
		config.Progress = bar.update
		defer bar.clear()
	}
	result, err := gate.Run(j.ctx, config)
	return analysis{Result: result, dir: config.Dir}, err
}

func (j *job) report(a analysis) *report.Report {
	r := report.New(a.Result, a.dir)
	r.About, r.Traces = a.about, j.traces
	return r
}

// catchInterrupts lets a job that makes temporary folders remove them, also
// when its output goes to a program such as head.
func (j *job) catchInterrupts() {
	ctx, stop := signal.NotifyContext(j.ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE)
	j.ctx, j.cleanups = ctx, append(j.cleanups, stop)
}

func (j *job) close() {
	for _, cleanup := range slices.Backward(j.cleanups) {
		cleanup()
	}
}

// fetch points config at a copy of PATH@VERSION. The module has no say in its
// own verdict: neither its config file nor its directives count.
func (j *job) fetch(config *gate.Config, query string) (*source.Module, error) {
	j.catchInterrupts()
	m, err := source.Fetch(j.ctx, query)
	if err != nil {
		return nil, err
	}
	j.cleanups = append(j.cleanups, m.Remove)
	config.Dir, config.Patterns, config.Env = m.Dir, []string{m.Pattern}, slices.Concat(config.Env, m.Env)
	config.ConfigFile, config.IgnoreDirectives = cmp.Or(config.ConfigFile, os.DevNull), true
	return m, nil
}

func (j *job) analyseModule(config gate.Config, query string) (analysis, error) {
	m, err := j.fetch(&config, query)
	if err != nil {
		return analysis{}, err
	}
	about := report.About{Module: &report.Module{Path: m.Path, Version: m.Version, Library: m.Library}}
	note := func(list *[]string, format string, names []string) {
		if len(names) > 0 {
			*list = append(*list, fmt.Sprintf(format, report.Some(names)))
		}
	}
	note(&about.NotChecked, "examples and tools (name one as PATH/FOLDER@VERSION): %s", m.Examples)
	note(&about.NotChecked, "nested modules, which have versions of their own: %s", m.Nested)
	note(&about.Notes, "the published versions were used in place of go.mod's replacements for %s", m.Replaced)

	a, err := j.run(config)
	leftOut := m.Examples
	about.Importable = a.Sends
	if m.Library && len(m.Programs) > 0 {
		// The programs hide which exported functions send, and one that does
		// not load is of no concern to whoever imports the library.
		if err := m.LeaveOutPrograms(); err != nil {
			return a, err
		}
		library, libraryErr := j.run(config)
		if about.Importable = library.Sends; err == nil {
			addExported(a.Sends, library.Sends)
			note(&about.Notes, "a start or a command is that of a program which comes with the library: %s", m.Programs)
		} else {
			a, leftOut = library, slices.Concat(leftOut, m.Programs)
			note(&about.NotChecked, "its programs, since not all of them load (name one as PATH/FOLDER@VERSION): %s", m.Programs)
		}
		err = libraryErr
	}
	if err != nil {
		return a, fmt.Errorf("%s@%s: %s", m.Path, m.Version, strings.ReplaceAll(err.Error(), m.Dir+string(filepath.Separator), ""))
	}
	a.LeftOut = slices.DeleteFunc(a.LeftOut, func(file gate.LeftOutFile) bool {
		return slices.ContainsFunc(leftOut, func(folder string) bool {
			return strings.HasPrefix(file.File+string(filepath.Separator), filepath.Join(m.Dir, folder)+string(filepath.Separator))
		})
	})
	a.about = about
	return a, nil
}

// addExported gives sends the exported functions that reach them in library.
func addExported(sends, library []gate.Send) {
	for _, same := range library {
		i := slices.IndexFunc(sends, func(s gate.Send) bool {
			return s.At.Position == same.At.Position && s.Host == same.Host && s.Port == same.Port && s.Origin == same.Origin
		})
		for _, t := range same.Triggers {
			isIt := func(known gate.Trigger) bool { return known.Kind == t.Kind && known.Name == t.Name }
			if i >= 0 && t.Kind == gate.TriggerAPI && !slices.ContainsFunc(sends[i].Triggers, isIt) {
				sends[i].Triggers = append(sends[i].Triggers, t)
			}
		}
	}
}
