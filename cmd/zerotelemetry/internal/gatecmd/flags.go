package gatecmd

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
	"github.com/zerotelemetry/zerotelemetry/internal/static/report"
)

func declareDir(flags *flag.FlagSet, dir *string) {
	flags.StringVar(dir, "C", "", "start from `dir`, for packages and file names alike")
}

func declareConfig(flags *flag.FlagSet, file *string) {
	flags.StringVar(file, "config", "", "read the config from `file` instead of .zerotelemetry.yaml")
}

func splitList(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// from returns a file name of the command line as seen from dir.
func from(dir, name string) string {
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// declareTarget declares a flag that names a file to write. A flag left without
// its value swallows the next word, which must not cost the user a file.
func declareTarget(flags *flag.FlagSet, target *string, name, usage string) {
	flags.Func(name, usage, func(file string) error {
		base := strings.ToLower(filepath.Base(file))
		if strings.HasSuffix(base, ".go") || slices.Contains([]string{".", "...", "go.mod", "go.sum", "go.work", ".zerotelemetry.yaml", ".zerotelemetry.yml"}, base) ||
			len(file) > 1 && file[0] == '-' {
			return errors.New("name a file to write, not a package, a flag or a source file")
		}
		*target = file
		return nil
	})
}

// An output is where a report goes, and in which format.
type output struct {
	format, file string
	formats      map[string]func(*report.Report) string
}

func declareOutput(flags *flag.FlagSet, formats map[string]func(*report.Report) string) *output {
	o := &output{format: "text", formats: formats}
	names := strings.Join(slices.Sorted(maps.Keys(formats)), ", ")
	flags.Func("format", "`name` of the format: "+names+" (default text)", func(name string) error {
		if o.format = strings.ToLower(name); formats[o.format] == nil {
			return errors.New("the formats are " + names)
		}
		return nil
	})
	declareTarget(flags, &o.file, "o", "write the report to `file` instead of standard output")
	return o
}

// resolve settles the file's path, and refuses one that the run also uses.
func (o *output) resolve(dir string, inUse ...string) error {
	if o.file == "-" {
		o.file = ""
	}
	o.file = from(dir, o.file)
	for _, other := range inUse {
		if o.file != "" && other != "" && sameFile(o.file, from(dir, other)) {
			return usagef("-o would overwrite %s; name another file", other)
		}
	}
	return nil
}

// discardOld keeps an earlier "pass" from outliving a run that fails or is
// killed. A file that is reached through a link is emptied, so that the link
// still leads to it.
func (o *output) discardOld() error {
	if info, err := os.Stat(o.file); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	discard := os.Remove
	if info, err := os.Lstat(o.file); err == nil && !info.Mode().IsRegular() {
		discard = func(path string) error { return os.Truncate(path, 0) }
	}
	if err := discard(o.file); err != nil {
		return fmt.Errorf("discarding the old report: %w", err)
	}
	return nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return filepath.Clean(a) == filepath.Clean(b) || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func (o *output) write(r *report.Report, stdout io.Writer) error {
	r.Color = o.file == "" && o.format == "text" && wantsColor(stdout)
	text := o.formats[o.format](r)
	if o.file != "" {
		return files.Write(o.file, []byte(text))
	}
	_, err := io.WriteString(stdout, text)
	return err
}
