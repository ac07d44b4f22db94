package allowlist

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
	"github.com/zerotelemetry/zerotelemetry/internal/base/yamlfile"
)

const maxFileSize = 1 << 20

// Load reads a config file. A mistake in its content is an [*Error].
func Load(path string) (*Config, error) {
	content, err := files.ReadFile(path, maxFileSize)
	if errors.Is(err, files.ErrTooLarge) {
		return nil, &Error{path, 1, "the file is over 1 MB; check that it is the config file, and merge entries with wildcards such as *.corp.test"}
	}
	if err != nil {
		return nil, fmt.Errorf("reading the config file: %w", err)
	}
	config, mistake := parse(content)
	if mistake != nil {
		mistake.Path = path
		return nil, mistake
	}
	config.Path = path
	return config, nil
}

// bareHost matches the two host forms that people write without quotes and
// YAML would take for an alias or a list: *.corp.test and [2001:db8::1]:443.
var bareHost = regexp.MustCompile(`(?im)^( *(?:- +)?host *:[ \t]+)(\*\.[^\s',{}]+|\[[0-9a-f.]*:[0-9a-f.]*:[0-9a-f.:]*(?:%\w+)?\](?:[:/]\w+)?)([ \t]+#.*|[ \t]*)$`)

func parse(content []byte) (*Config, *Error) {
	var r reader
	config := r.config(r.Document(bareHost.ReplaceAllString(yamlfile.Plain(string(content)), "$1'$2'$3")))
	if mistake, ok := errors.AsType[*yamlfile.Error](r.Err()); ok {
		return nil, (*Error)(mistake)
	}
	return config, nil
}
