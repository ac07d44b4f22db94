package policypass

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/zerotelemetry/zerotelemetry/allowlist"
)

// ConfigFile is the value of the config flag, which the reporters share.
var ConfigFile string

// ConfigUsage describes the config flag.
const ConfigUsage = "read the allowlist from this `file` (default: .zerotelemetry.yaml, from the module's root upwards)"

// A Config is a loaded config file, or the empty config.
type Config struct {
	*allowlist.Config
	// Digest changes with the file's path and content, for drivers' cache keys.
	Digest string
}

// loaded spares each package the parsing. It is keyed by digest, because an
// editor or a test may keep the process alive across an edit.
var loaded sync.Map

// ConfigFor returns the config that governs the package in dir. Its Digest is
// set even if the file holds a mistake.
func ConfigFor(dir string) (Config, error) {
	path := ConfigFile
	if path == "" {
		var err error
		if path, err = allowlist.Find(dir); err != nil {
			return Config{Digest: err.Error()}, err
		}
	}
	if path == "" {
		return Config{Config: new(allowlist.Config)}, nil
	}
	digest := digestOf(path)
	if cfg, ok := loaded.Load(digest); ok {
		return Config{cfg.(*allowlist.Config), digest}, nil
	}
	cfg, err := allowlist.Load(path)
	if err == nil {
		loaded.Store(digest, cfg)
	}
	return Config{cfg, digest}, err
}

func digestOf(path string) string {
	// Anything longer is refused, whatever it holds.
	const enough = 2 << 20
	hash := sha256.New()
	// Reading a pipe here would leave Load an empty config.
	info, err := os.Stat(path)
	if err == nil && info.Mode().IsRegular() {
		var file *os.File
		if file, err = os.Open(path); err == nil {
			defer file.Close()
			_, err = io.Copy(hash, io.LimitReader(file, enough))
		}
	}
	return fmt.Sprintf("%s %x %v", path, hash.Sum(nil), err)
}
