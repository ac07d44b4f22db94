package loader

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// A listing is what go list says of one package. The go command skips the work
// behind the fields that are not asked for.
type listing struct {
	ImportPath string // with " [p.test]" after it in a copy made for p's tests
	Name       string
	Dir        string
	ForTest    string
	Standard   bool
	DepOnly    bool
	Module     *module
	Imports    []string
	ImportMap  map[string]string
	Error      *listError

	GoFiles, IgnoredGoFiles, EmbedPatterns []string

	CgoFiles, SwigFiles, SwigCXXFiles, HFiles, CFiles []string
}

type module struct {
	Path, Dir, GoVersion, Version string
	Replace                       *module
}

// isPublished is false of a module in a folder of the user's.
func (m *module) isPublished() bool { return cmp.Or(m.Replace, m).Version != "" }

type listError struct {
	ImportStack []string
	Pos, Err    string
}

func (e *listError) Error() string {
	text := strings.TrimSpace(e.Err)
	switch {
	case e.Pos != "":
		return e.Pos + ": " + text
	case len(e.ImportStack) > 1:
		return strings.Join(e.ImportStack, " imports ") + ": " + text
	}
	return text
}

func (l *listing) absolute(names []string) []string {
	var paths []string
	for _, name := range names {
		if !filepath.IsAbs(name) {
			name = filepath.Join(l.Dir, name)
		}
		paths = append(paths, name)
	}
	return paths
}

// settings are the variables of go env that can change a fact in some other way
// than by choosing files.
type settings struct {
	GOOS, GOARCH, GOVERSION, GOEXPERIMENT, GOFLAGS, CGO_ENABLED string

	CC, CGO_CFLAGS, CGO_CPPFLAGS, PKG_CONFIG string

	GOMOD, GOWORK string // these only explain an error

	GOMODCACHE string
}

// A toolchain runs the go command for one build.
type toolchain struct {
	config   Config
	settings settings
	overlay  overlay
}

// list returns the packages of the build, each after those that it imports.
func list(ctx context.Context, config Config) (*toolchain, []*listing, error) {
	tool := &toolchain{config: config}
	inspected := make(chan error)
	go func() { inspected <- tool.inspect(ctx) }()

	flags := []string{"-e", "-deps", "-json=" + strings.Join(fieldNames[listing](), ",")}
	if config.Tests {
		flags = append(flags, "-test")
	}
	out, warnings, err := tool.list(ctx, flags, config.Patterns)
	if inspectErr := <-inspected; err == nil {
		err = inspectErr
	}
	if err != nil {
		return nil, nil, err
	}
	// A mistyped pattern beside a good one would leave code unchecked.
	for line := range strings.Lines(warnings) {
		if pattern, ok := strings.CutSuffix(strings.TrimSpace(line), " matched no packages"); ok {
			return nil, nil, errors.New("no package matches " + strings.Trim(strings.TrimPrefix(pattern, "go: warning: "), `"`))
		}
	}
	listed, err := decodeAll[listing](out)
	return tool, listed, err
}

func (t *toolchain) inspect(ctx context.Context) error {
	out, _, err := t.run(ctx, append([]string{"env", "-json"}, fieldNames[settings]()...))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(out, &t.settings); err != nil {
		return fmt.Errorf("reading the output of go env: %w", err)
	}
	t.overlay, err = readOverlay(t.config.Dir, t.settings.GOFLAGS)
	return err
}

func (t *toolchain) list(ctx context.Context, flags, patterns []string) (out []byte, warnings string, err error) {
	// A profile would have every dependency listed again for each main package,
	// and coverage would rewrite the files that go with those of cgo.
	args := []string{"list", "-pgo=off", "-cover=false", "-buildvcs=false"}
	if len(t.config.Tags) > 0 {
		args = append(args, "-tags="+strings.Join(t.config.Tags, ","))
	}
	return t.run(ctx, slices.Concat(args, flags, []string{"--"}, patterns))
}

func (t *toolchain) run(ctx context.Context, args []string) (out []byte, warnings string, err error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = t.config.Dir
	// Environ sets PWD, so that the go command keeps the links in Dir.
	cmd.Env = append(cmd.Environ(), t.config.Env...)
	if !isCollectorTuned(t.config.getenv) {
		cmd.Env = append(cmd.Env, "GOGC=400") // a fifth less time for a sixth more memory
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err = cmd.Output()
	warnings = strings.TrimSpace(stderr.String())
	switch {
	case err == nil:
		return out, warnings, nil
	case ctx.Err() != nil:
		return nil, "", context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return nil, "", errors.New("the go command is not on the PATH; install Go from https://go.dev/dl")
	case warnings != "":
		return nil, "", errors.New(warnings)
	}
	return nil, "", fmt.Errorf("go %s: %w", args[0], err)
}

func fieldNames[T any]() []string {
	var names []string
	for field := range reflect.TypeFor[T]().Fields() {
		names = append(names, field.Name)
	}
	return names
}

func decodeAll[T any](out []byte) ([]*T, error) {
	var all []*T
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		one := new(T)
		if err := decoder.Decode(one); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		all = append(all, one)
	}
	return all, nil
}

// An overlay maps source files to those that GOFLAGS=-overlay puts in their place.
type overlay map[string]string

func readOverlay(dir, goflags string) (overlay, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	absolute := func(name string) string {
		if filepath.IsAbs(name) {
			return filepath.Clean(name)
		}
		return filepath.Join(dir, name)
	}
	name := lastFlagValue(goflags, "overlay")
	if name == "" {
		return nil, nil
	}
	var file struct{ Replace map[string]string }
	content, err := os.ReadFile(absolute(name))
	if err == nil {
		err = json.Unmarshal(content, &file)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the overlay that GOFLAGS names: %w", err)
	}
	replaced := overlay{}
	for from, to := range file.Replace {
		replaced[absolute(from)] = absolute(to)
	}
	return replaced, nil
}
