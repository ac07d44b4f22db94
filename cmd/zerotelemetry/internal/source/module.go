package source

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/module"
)

// A Module is a copy of one version of a module, set up as the main module.
type Module struct {
	Copy
	Path, Version, Sum string

	Pattern string   // the packages that the query names
	Env     []string // lets the go command fetch the dependencies

	layout
}

// IsQuery reports whether an operand has the form PATH@VERSION. A folder of the
// module cache, or git's HEAD@{1}, does not.
func IsQuery(operand string) bool {
	path, _, versioned := strings.Cut(trimURL(operand), "@")
	first, _, _ := strings.Cut(path, "/")
	return versioned && !strings.Contains(operand, "@{") && strings.Contains(first, ".") && first[0] != '.'
}

func trimURL(query string) string {
	return strings.TrimPrefix(strings.TrimPrefix(query, "https://"), "pkg.go.dev/")
}

// Fetch copies the module that holds PATH@VERSION. A module's path names all
// its packages; any other is a package or ends in "/...".
func Fetch(ctx context.Context, query string) (*Module, error) {
	named, version, _ := strings.Cut(trimURL(query), "@")
	named, isTree := strings.CutSuffix(strings.TrimSuffix(named, "/"), "/...")
	if err := module.CheckImportPath(named); err != nil || version == "" {
		return nil, fmt.Errorf("%s is not PATH@VERSION; write one such as example.com/kit@v1.2.3 or example.com/kit@latest", query)
	}
	c, err := newCopy()
	if err != nil {
		return nil, err
	}
	m := &Module{Copy: c}
	if err := m.fetch(ctx, named, version, isTree); err != nil {
		m.Remove()
		return nil, err
	}
	return m, nil
}

func (m *Module) fetch(ctx context.Context, named, version string, isTree bool) error {
	// The go command must not find, and edit, a go.mod above the folder.
	if err := os.WriteFile(filepath.Join(m.temp, "go.mod"), []byte("module scratch\n"), 0o666); err != nil {
		return err
	}
	flags, err := GoFlags(ctx, m.temp)
	if err != nil {
		return err
	}
	m.Env = []string{"GOWORK=off", "GO111MODULE=on", "GOFLAGS=" + flags + " -mod=mod -modfile="}

	found, err := m.find(ctx, named, version)
	if err != nil {
		return fmt.Errorf("%w\ncheck the path and the version (\"go list -m -versions %s\" lists them), and GOPROXY and GOPRIVATE", err, named)
	}
	m.Path, m.Version, m.Sum, m.Dir = found.Path, found.Version, found.Sum, filepath.Join(m.temp, "src")
	folder := path.Join(".", strings.TrimPrefix(named, m.Path))
	if m.Pattern = "./" + path.Join(folder, "..."); folder != "." && !isTree {
		m.Pattern = "./" + folder
	}
	if err := os.CopyFS(m.Dir, os.DirFS(found.Dir)); err != nil {
		return err
	}
	// Whoever depends on the module gets none of these, and checks the sums afresh.
	for _, name := range []string{"go.sum", "go.work", "go.work.sum", "vendor"} {
		if err := os.RemoveAll(filepath.Join(m.Dir, name)); err != nil {
			return err
		}
	}
	m.survey(os.DirFS(m.Dir), folder, folder == "." || isTree)
	return m.adopt(found.GoMod)
}

// A download is what go mod download says of a module.
type download struct {
	Path, Version, Sum string
	Dir, GoMod         string
	Error              string
}

// find tries the leading parts of a path, longest first, as go install does.
func (m *Module) find(ctx context.Context, named, version string) (download, error) {
	var first error
	for prefix := named; prefix != "."; prefix = path.Dir(prefix) {
		found, err := m.download(ctx, prefix+"@"+version)
		if err == nil {
			if info, missing := os.Stat(filepath.Join(found.Dir, strings.TrimPrefix(named, prefix))); missing == nil && info.IsDir() {
				return found, nil
			}
			return found, fmt.Errorf("%s@%s has no package %s, and that is no module of its own: %w", found.Path, found.Version, named, first)
		}
		if ctx.Err() != nil || strings.Contains(err.Error(), "SECURITY ERROR") {
			return found, err
		}
		first = cmp.Or(first, err)
	}
	return download{}, first
}

func (m *Module) download(ctx context.Context, query string) (found download, err error) {
	cmd := exec.CommandContext(ctx, "go", "mod", "download", "-json", "--", query) //zerotelemetry:allow fetches the module that the user names, from their own GOPROXY
	cmd.Dir = m.temp
	cmd.Env = append(cmd.Environ(), m.Env...)
	out, err := output(cmd)
	decodeErr := json.Unmarshal(out, &found)
	switch {
	case found.Error != "":
		return found, errors.New(found.Error)
	case err == nil && decodeErr == nil && found.Dir == "":
		return found, fmt.Errorf("%s names no version", query)
	}
	return found, cmp.Or(err, decodeErr)
}

// GoFlags returns GOFLAGS, which "go env -w" may have set, so that it can be
// added to.
func GoFlags(ctx context.Context, dir string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", "env", "GOFLAGS")
	cmd.Dir = dir
	out, err := output(cmd)
	return strings.TrimSpace(string(out)), err
}
