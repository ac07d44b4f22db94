package trapcmd

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/zerotelemetry/zerotelemetry/canary/trap"
	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
)

const (
	maxAskSeconds   = 24 * 60 * 60
	maxSettingsSize = 64 << 10
	settingNames    = "the settings are lockdown, ask_seconds and unanswered"
)

// A setup is the guard that the commands share, and where it came from.
type setup struct {
	*trap.Guard
	config    trap.Config
	stateFile string
}

func (in *invocation) open(onIncident func(trap.Incident)) (setup, error) {
	config, err := loadSettings(in.config)
	if err != nil {
		return setup{}, err
	}
	config.OnIncident = onIncident
	dir, err := userDir("XDG_STATE_HOME", ".local/state")
	if err != nil {
		return setup{}, err
	}
	path := filepath.Join(dir, "trap.json")
	guard, err := trap.Open(path, config)
	return setup{guard, config, path}, err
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

// loadSettings reads the file at path, or the user's own if path is empty. It
// looks in no project's folder, which the agent may write to.
func loadSettings(path string) (trap.Config, error) {
	config := trap.Config{AskTimeout: time.Minute}
	var err error
	if path == "" {
		if path, err = findSettings(); path == "" {
			return config, err
		}
	}
	file, err := os.Open(path)
	if err != nil {
		return config, fmt.Errorf("reading the settings: %w", err)
	}
	defer file.Close()
	content, err := readText(file, maxSettingsSize)
	if err == nil {
		err = parseSettings(content, &config)
	}
	if err != nil {
		return config, fmt.Errorf("%s: %w", path, err)
	}
	return config, nil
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

// readText reads up to limit bytes as UTF-8, or as what a BOM says.
func readText(r io.Reader, limit int64) ([]byte, error) {
	content, err := files.Read(r, limit)
	if errors.Is(err, files.ErrTooLarge) {
		return nil, fmt.Errorf("it is larger than %d KiB", limit>>10)
	}
	return content, err
}

func parseSettings(content []byte, config *trap.Config) error {
	// No-break spaces come with text pasted from a web page.
	decoder := yaml.NewDecoder(bytes.NewReader(bytes.ReplaceAll(content, []byte("\u00a0"), []byte(" "))))
	seen := map[string]bool{}
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		root := document.Content[0]
		if root.Kind != yaml.MappingNode && root.Tag != "!!null" {
			return fmt.Errorf("line %d: expected lines such as \"lockdown: on\"; %s", root.Line, settingNames)
		}
		for i := 0; i < len(root.Content); i += 2 {
			key, value := root.Content[i], root.Content[i+1]
			name := strings.ToLower(key.Value)
			if seen[name] {
				return fmt.Errorf("line %d: %s is set twice; keep one", key.Line, name)
			}
			seen[name] = true
			if err := set(config, key.Value, value.Value); err != nil {
				return fmt.Errorf("line %d: %w", key.Line, err)
			}
		}
	}
}

var switches = map[string]bool{"on": true, "true": true, "yes": true, "off": false, "false": false, "no": false}

func set(config *trap.Config, name, given string) error {
	value := strings.ToLower(strings.TrimSpace(given))
	switch strings.ToLower(name) {
	case "lockdown":
		on, ok := switches[value]
		if !ok {
			return fmt.Errorf("lockdown must be on or off, not %q", given)
		}
		config.NoLockdown = !on
	case "ask_seconds":
		seconds, err := strconv.Atoi(value)
		if err != nil || seconds < 1 || seconds > maxAskSeconds {
			return fmt.Errorf("ask_seconds must be a whole number from 1 to %d, not %q", maxAskSeconds, given)
		}
		config.AskTimeout = time.Duration(seconds) * time.Second
	case "unanswered":
		if value != "allow" && value != "deny" {
			return fmt.Errorf("unanswered must be allow or deny, not %q", given)
		}
		config.DenyUnanswered = value == "deny"
	default:
		return fmt.Errorf("unknown setting %q; %s", name, settingNames)
	}
	return nil
}
