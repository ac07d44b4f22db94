package loader

import (
	"fmt"
	"strings"
)

// flagValues returns what GOFLAGS gives a flag, in order. The go command has
// already refused a GOFLAGS that cannot be split.
func flagValues(goflags, name string) []string {
	var values []string
	flags, _ := splitQuoted(goflags)
	for _, flag := range flags {
		if value, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), name+"="); ok {
			values = append(values, value)
		}
	}
	return values
}

func lastFlagValue(goflags, name string) (last string) {
	for _, value := range flagValues(goflags, name) {
		last = value
	}
	return last
}

// splitQuoted splits a list of flags as the go command does: quotes count only
// around a whole field.
func splitQuoted(flags string) ([]string, error) {
	var fields []string
	for flags = strings.TrimSpace(flags); flags != ""; flags = strings.TrimSpace(flags) {
		ends, isQuoted := " \t\r\n", flags[0] == '"' || flags[0] == '\''
		if isQuoted {
			ends, flags = flags[:1], flags[1:]
		}
		end := strings.IndexAny(flags, ends)
		switch {
		case end < 0 && isQuoted:
			return fields, fmt.Errorf("a %s is not closed", ends)
		case end < 0:
			return append(fields, flags), nil
		}
		fields, flags = append(fields, flags[:end]), flags[end+1:]
	}
	return fields, nil
}
