package trapcmd

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/zerotelemetry/zerotelemetry/canary/trap"
	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
	"github.com/zerotelemetry/zerotelemetry/internal/base/yamlfile"
)

const (
	maxAskSeconds   = 24 * 60 * 60
	maxSettingsSize = 64 << 10
)

type settings struct {
	config     trap.Config
	onIncident incidentCommand
}

// A setup is the guard that the commands share, and where it came from.
type setup struct {
	*trap.Guard
	settings
	stateFile string
}

// open opens the guard. Config has what is not a setting.
func (in *invocation) open(config trap.Config) (setup, error) {
	config.AskTimeout = time.Minute
	s := setup{settings: settings{config: config}}
	if err := s.load(in.config); err != nil {
		return s, err
	}
	dir, err := userDir("XDG_STATE_HOME", ".local/state")
	if err == nil {
		s.stateFile = filepath.Join(dir, "trap.json")
		s.Guard, err = trap.Open(s.stateFile, s.config)
	}
	return s, err
}

// userDir ignores a relative path, as the XDG specification says to.
func userDir(variable, belowHome string) (string, error) {
	base := os.Getenv(variable)
	if !filepath.IsAbs(base) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%w; set %s to an absolute path", err, variable)
		}
		base = filepath.Join(home, belowHome)
	}
	return filepath.Join(base, "zerocanary"), nil
}

// load reads the file at path, or the user's own if path is empty. It looks in
// no project's folder, which the agent may write to.
func (s *settings) load(path string) (err error) {
	if path == "" {
		if path, err = findSettings(); path == "" {
			return err
		}
	}
	content, err := files.ReadFile(path, maxSettingsSize)
	if errors.Is(err, files.ErrTooLarge) {
		return fmt.Errorf("%s is larger than %d KiB; is it the right file?", path, maxSettingsSize>>10)
	} else if err != nil {
		return fmt.Errorf("reading the settings: %w", err)
	}
	return s.parse(path, string(content))
}

func findSettings() (found string, err error) {
	dir, err := userDir("XDG_CONFIG_HOME", ".config")
	if err != nil {
		// A user without a home has no settings.
		return "", nil
	}
	for _, name := range []string{"trap.yaml", "trap.yml"} {
		path := filepath.Join(dir, name)
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if found != "" {
			return "", fmt.Errorf("both %s and %s may hold settings; keep one", found, path)
		}
		found = path
	}
	return found, nil
}

func (s *settings) parse(path, text string) error {
	r := &yamlfile.Reader{Path: path}
	known := []string{"lockdown", "ask_seconds", "unanswered", "on_incident"}
	r.Known(r.Merged(text), "", known, func(name string, _, value *yaml.Node) {
		switch name {
		case "lockdown":
			s.config.NoLockdown = !r.Bool(value, name, true)
		case "ask_seconds":
			s.config.AskTimeout = time.Duration(r.Number(value, name, 1, maxAskSeconds)) * time.Second
		case "unanswered":
			s.config.DenyUnanswered = r.Choice(value, "value of unanswered", "", "allow", "deny") == "deny"
		case "on_incident":
			if value.Kind == yaml.SequenceNode {
				for _, word := range r.List(value) {
					s.onIncident.words = append(s.onIncident.words, r.Text(word, "a word of on_incident", ""))
				}
			} else if !yamlfile.IsNull(value) {
				s.onIncident.line = strings.TrimSpace(r.Text(value, name, ""))
			}
		}
	})
	return r.Err()
}
