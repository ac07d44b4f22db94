package gateway

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/config"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/jsontext"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
)

// A Config is a checked config file. docs/gateway-config.md shows every option.
type Config struct {
	file     string // empty unless the config was read from one
	settings *config.Config
	template *template.Template
}

// LoadConfig reads a config file. An error names the line at fault.
func LoadConfig(file string) (*Config, error) {
	data, err := readText(file)
	if err != nil {
		return nil, fmt.Errorf("cannot read the config: %w", err)
	}
	c, err := parseConfig(file, data)
	if err != nil {
		return nil, err
	}
	c.file = file
	return c, nil
}

// ParseConfig is [LoadConfig] for the YAML text itself.
func ParseConfig(text string) (*Config, error) { return parseConfig("config", []byte(text)) }

// orDefault returns the defaults for a nil or zero config.
func orDefault(c *Config) *Config {
	if c != nil && c.settings != nil {
		return c
	}
	c, err := ParseConfig("")
	if err != nil {
		panic(err) // the defaults are constants
	}
	return c
}

func parseConfig(file string, data []byte) (*Config, error) {
	settings, err := config.Parse(file, data)
	if err != nil {
		return nil, err
	}
	c := &Config{settings: settings}
	if path := settings.Report.Template; path != "" {
		text, err := readText(path)
		if err == nil {
			functions := template.FuncMap{"json": jsontext.Quote, "markdown": display.CodeSpan, "join": strings.Join}
			c.template, err = template.New(filepath.Base(path)).Funcs(functions).Parse(string(text))
		}
		if err != nil {
			return nil, fmt.Errorf("%s: report.template: %w", file, err)
		}
	}
	return c, nil
}

// readText reads a file as UTF-8, whatever its byte order mark says.
func readText(file string) ([]byte, error) {
	data, err := files.ReadFile(file, config.MaxBytes)
	if errors.Is(err, files.ErrTooLarge) {
		return nil, fmt.Errorf("%s is larger than %d MiB; is it the right file?", file, config.MaxBytes>>20)
	}
	return data, err
}
