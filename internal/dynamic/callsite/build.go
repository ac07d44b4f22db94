package callsite

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
)

// agentName sorts before the user's packages, so it is initialised before them.
const agentName = "0canarytest"

// A Workspace is where the go command runs.
type Workspace struct {
	Dir    string
	GOPATH string   // if it is not a module
	Env    []string // added to the caller's
	Flags  []string // of go build
}

// A Package is what go list says of one.
type Package struct {
	Dir, ImportPath, Name string
	GoFiles, CgoFiles     []string
	DepOnly               bool
	Module                *struct {
		Path, Dir string
		Main      bool
	}
}

// List runs go list with arguments that end in patterns.
func (w Workspace) List(ctx context.Context, args ...string) (packages []Package, err error) {
	out, err := w.run(ctx, append([]string{"list", "-json=Dir,ImportPath,Name,GoFiles,CgoFiles,DepOnly,Module"}, args...)...)
	for listing := json.NewDecoder(bytes.NewReader(out)); listing.More(); {
		var p Package
		if err := listing.Decode(&p); err != nil {
			return nil, fmt.Errorf("read the output of go list: %w", err)
		}
		packages = append(packages, p)
	}
	return packages, err
}

func (w Workspace) run(ctx context.Context, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = w.Dir
	cmd.Env = append(cmd.Environ(), w.Env...)
	if w.GOPATH != "" {
		cmd.Env = append(cmd.Env, "GO111MODULE=off", "GOPATH="+w.GOPATH, "GOFLAGS=")
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}

// Build compiles a main package into scratch, with the agent, which an overlay
// adds to it. Nothing is written beside the source.
func (w Workspace) Build(ctx context.Context, p Package, scratch string) (exe string, err error) {
	agentPath, agentDir := agentName, filepath.Join(w.GOPATH, "src", agentName)
	// Inlining would hide a line from a stack that is walked from outside.
	flags := []string{"-gcflags=./...=-l -lang="} // without a go.mod, the language would be that of Go 1.21
	if p.Module != nil {
		agentPath, agentDir = path.Join(p.Module.Path, agentName), filepath.Join(p.Module.Dir, agentName)
		flags = []string{"-gcflags=" + p.Module.Path + "/...=-l"}
	}
	agent, importer, overlay := filepath.Join(scratch, "agent.go"), filepath.Join(scratch, "import.go"), filepath.Join(scratch, "overlay.json")
	replacements, err := json.Marshal(map[string]map[string]string{"Replace": {
		filepath.Join(agentDir, "agent.go"):   agent,
		filepath.Join(p.Dir, agentName+".go"): importer,
	}})
	err = errors.Join(err,
		os.WriteFile(agent, agentSource, 0o600),
		os.WriteFile(importer, fmt.Appendf(nil, "package main\n\nimport _ %q\n", agentPath), 0o600),
		os.WriteFile(overlay, replacements, 0o600))
	if err != nil {
		return "", err
	}
	exe = filepath.Join(scratch, "bin", filepath.Base(p.Dir))
	_, err = w.run(ctx, slices.Concat([]string{"build", "-o", exe, "-overlay", overlay, "-trimpath=false", "-buildvcs=false"}, flags, w.Flags, []string{p.ImportPath})...)
	return exe, err
}
