package canarytest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/callsite"
)

// agentName sorts before the user's packages, so it is initialised before them.
const agentName = "0canarytest"

// A corpus is the programs to run, and the files that may speak of them.
type corpus struct {
	dir      string
	gopath   bool
	programs []listedPackage
	files    []string
}

// A listedPackage is what go list says of a package.
type listedPackage struct {
	Dir, ImportPath, Name string
	GoFiles, CgoFiles     []string
	DepOnly               bool
	Module                *struct{ Path, Dir string }
}

func load(dir string, patterns []string) (*corpus, error) {
	if len(patterns) == 0 {
		return nil, errors.New("name the programs to run, such as \"./...\"")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	_, err = os.Stat(filepath.Join(dir, "go.mod"))
	c := &corpus{dir: dir, gopath: err != nil}
	if _, err := os.Stat(filepath.Join(dir, "src")); c.gopath && err != nil {
		return nil, fmt.Errorf("%s has neither a src directory nor a go.mod", dir)
	}
	out, err := c.goCommand(append([]string{"list", "-deps", "-json=Dir,ImportPath,Name,GoFiles,CgoFiles,DepOnly,Module", "--"}, patterns...)...)
	if err != nil {
		return nil, err
	}
	for listing := json.NewDecoder(bytes.NewReader(out)); listing.More(); {
		var p listedPackage
		if err := listing.Decode(&p); err != nil {
			return nil, fmt.Errorf("read the output of go list: %w", err)
		}
		if p.Name == "main" && !p.DepOnly {
			c.programs = append(c.programs, p)
		}
		if rel, err := filepath.Rel(dir, p.Dir); err == nil && filepath.IsLocal(rel) && !strings.HasPrefix(rel, "vendor/") {
			for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
				c.files = append(c.files, filepath.Join(p.Dir, name))
			}
		}
	}
	if len(c.programs) == 0 {
		return nil, fmt.Errorf("%s matches no main package in %s", strings.Join(patterns, " "), dir)
	}
	return c, nil
}

func (c *corpus) goCommand(args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir = c.dir
	settings := []string{"GO111MODULE=on", "GOWORK=off"}
	if c.gopath {
		cmd.Dir = filepath.Join(c.dir, "src")
		settings = []string{"GO111MODULE=off", "GOPATH=" + c.dir, "GOFLAGS="}
	}
	cmd.Env = append(cmd.Environ(), settings...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}

// build compiles a program with the agent, which an overlay adds to it.
func (c *corpus) build(p listedPackage, scratch string) (exe string, err error) {
	agentPath, agentDir := agentName, filepath.Join(c.dir, "src", agentName)
	// Inlining would hide a line from a stack that is walked from outside.
	gcflags := "-gcflags=./...=-l -lang=" // without a go.mod, the language would be that of Go 1.21
	if p.Module != nil {
		agentPath, agentDir = path.Join(p.Module.Path, agentName), filepath.Join(p.Module.Dir, agentName)
		gcflags = "-gcflags=./...=-l"
	}
	agent, importer, overlay := filepath.Join(scratch, "agent.go"), filepath.Join(scratch, "import.go"), filepath.Join(scratch, "overlay.json")
	replacements, err := json.Marshal(map[string]map[string]string{"Replace": {
		filepath.Join(agentDir, "agent.go"):   agent,
		filepath.Join(p.Dir, agentName+".go"): importer,
	}})
	err = errors.Join(err,
		os.WriteFile(agent, callsite.AgentSource, 0o600),
		os.WriteFile(importer, fmt.Appendf(nil, "package main\n\nimport _ %q\n", agentPath), 0o600),
		os.WriteFile(overlay, replacements, 0o600))
	if err != nil {
		return "", err
	}
	exe = filepath.Join(scratch, "bin", filepath.Base(p.Dir))
	_, err = c.goCommand("build", "-o", exe, "-overlay", overlay, gcflags, "-ldflags=-w", "-trimpath=false", "-buildvcs=false", p.ImportPath)
	return exe, err
}
