package drivers

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/zerotelemetry/zerotelemetry/internal/static/factpass"
	"github.com/zerotelemetry/zerotelemetry/internal/static/policypass"
)

const (
	// preparedName is the description of a unit that is ready for unitchecker.
	preparedName = "zerotelemetry.cfg"
	// shieldedName is the facts file inside a folder that go vet takes for one.
	shieldedName = "facts"
)

// errReported stands for a failure that has been printed already.
var errReported = errors.New("already reported")

// A unit is one package as go vet describes it.
type unit struct {
	unitchecker.Config
	*options
	workDir string // go vet's scratch folder for the unit
	digest  string // of the config, if the unit is reported on
}

func runUnit(o *options, path string, stdout, stderr io.Writer) error {
	u := &unit{options: o, workDir: filepath.Dir(path)}
	content, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(content, &u.Config)
	}
	if err != nil {
		return fmt.Errorf("zerotelemetry: reading go vet's description of a package: %w", err)
	}
	if filepath.Base(path) == preparedName {
		u.check(path)
	}
	if err := u.readConfig(); err != nil {
		return err
	}
	if u.cacheableByVet() {
		if findCaller().namesOwnFoldersOnly() {
			u.check(path) // go vet keeps the result, so we need not
		}
	} else if err := u.shield(); err != nil {
		return err
	}
	return u.serve(openCache(), stdout, stderr)
}

// readConfig fails on a bad config, since go vet never caches a failed unit.
func (u *unit) readConfig() error {
	if u.VetxOnly {
		return nil
	}
	if u.config != "" && !filepath.IsAbs(u.config) {
		base := findCaller().dir
		if base == "" {
			base, _ = factpass.EnclosingModule(u.Dir)
		}
		u.config = filepath.Join(base, u.config)
	}
	policypass.ConfigFile = u.config
	cfg, err := policypass.ConfigFor(u.Dir)
	u.digest = cfg.Digest
	return err
}

// cacheableByVet reports whether the unit is one that a command which names
// only the user's own folders never reports on, and whose key in go vet's
// cache covers the facts of all its imports.
func (u *unit) cacheableByVet() bool {
	if !u.VetxOnly || slices.ContainsFunc(slices.Collect(maps.Values(u.PackageVetx)), isShielded) {
		return false
	}
	if u.ModulePath == "" && u.Module == nil {
		return factpass.IsStandard(u.Dir)
	}
	versioned := u.ModuleVersion != "" || u.Module != nil && u.Module.Version != ""
	return versioned && isThirdParty(u.Dir)
}

// shield keeps the unit out of go vet's cache by making a folder where go vet
// expects the facts. go vet fails to store it, carries on, and still hands its
// path to the importers, which look inside.
func (u *unit) shield() error {
	for path, file := range u.PackageVetx {
		if isShielded(file) {
			u.PackageVetx[path] = filepath.Join(file, shieldedName)
		}
	}
	folder := u.VetxOutput
	if folder == "" {
		folder = filepath.Join(u.workDir, "vet.out")
	}
	u.VetxOutput = filepath.Join(folder, shieldedName)
	return os.MkdirAll(folder, 0o777)
}

func isShielded(vetx string) bool {
	info, err := os.Stat(vetx)
	return err == nil && info.IsDir()
}

// arguments returns the flags that shape the diagnostics.
func (u *unit) arguments() []string {
	if u.VetxOnly {
		return nil
	}
	args := []string{"-config=" + u.config, fmt.Sprint("-json=", u.json)}
	for _, a := range u.analyzers() {
		args = append(args, "-"+a.Name)
	}
	return args
}

// compute runs unitchecker in a child process, because it never returns.
func (u *unit) compute(stderr io.Writer) (vetx, output []byte, err error) {
	description := u.Config
	description.Stdout = ""
	content, err := json.Marshal(description)
	if err != nil {
		return nil, nil, err
	}
	path := filepath.Join(u.workDir, preparedName)
	if err := os.WriteFile(path, content, 0o666); err != nil {
		return nil, nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	child := exec.Command(self, append(u.arguments(), path)...)
	child.Stderr = stderr
	if output, err = child.Output(); err != nil {
		if child.ProcessState.ExitCode() > 0 {
			return nil, nil, errReported
		}
		return nil, nil, fmt.Errorf("zerotelemetry: could not analyse %s: %w", u.ImportPath, err)
	}
	vetx, err = os.ReadFile(u.VetxOutput)
	return vetx, output, err
}

// check hands the process over to unitchecker.
func (u *unit) check(path string) {
	policypass.ConfigFile = u.config
	os.Args = []string{os.Args[0], fmt.Sprint("-json=", u.json && !u.VetxOnly), path}
	if u.VetxOnly {
		// It would run the reporters too, only to drop what they say.
		unitchecker.Main(factpass.Analyzer)
	}
	unitchecker.Main(u.analyzers()...)
}
