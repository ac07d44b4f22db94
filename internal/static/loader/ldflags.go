package loader

import (
	"errors"
	"fmt"
	"go/build"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// linkerFlags is one value of -ldflags.
type linkerFlags struct {
	pattern   string            // the programs that it is for; "" for all that are named
	variables map[string]string // by "path.name", as written
}

func parseLinkerFlags(value string) (linkerFlags, error) {
	flags := linkerFlags{variables: map[string]string{}}
	if value = strings.TrimSpace(value); value != "" && value[0] != '-' {
		pattern, rest, ok := strings.Cut(value, "=")
		if !ok || pattern == "" || value[0] == '"' || value[0] == '\'' {
			return flags, errors.New(`it must start with a flag or a pattern, as in "-X main.name=value"`)
		}
		flags.pattern, value = strings.TrimSpace(pattern), rest
	}
	fields, err := splitQuoted(value)
	if err != nil {
		return flags, err
	}
	for i := 0; i < len(fields); i++ {
		name, definition, isJoined := strings.Cut(fields[i], "=")
		if name != "-X" && name != "--X" {
			continue
		}
		if !isJoined && i+1 < len(fields) {
			i++
			definition = fields[i]
		}
		variable, text, ok := strings.Cut(definition, "=")
		if !ok || !strings.Contains(variable, ".") {
			return flags, fmt.Errorf("-X needs importpath.name=value, and has %q", definition)
		}
		flags.variables[variable] = text
	}
	return flags, nil
}

func (f linkerFlags) covers(program *node, dir string) bool {
	pattern, name := f.pattern, program.path
	switch {
	case pattern == "" || pattern == "all" || pattern == "work":
		return true
	case build.IsLocalImport(pattern):
		pattern, name = filepath.ToSlash(filepath.Join(dir, pattern)), filepath.ToSlash(program.Dir)
	}
	expression := strings.ReplaceAll(regexp.QuoteMeta(pattern), `\.\.\.`, ".*")
	if tree, ok := strings.CutSuffix(expression, "/.*"); ok {
		expression = tree + "(/.*)?"
	}
	matches, _ := regexp.MatchString("^"+expression+"$", name)
	return matches
}

// link tells each node which of its variables the linker sets. As in the go
// command, each program takes the last -ldflags that covers it. A package that
// several programs share keeps only the values on which they agree.
func (g *graph) link(config Config, goflags string) error {
	values := flagValues(goflags, "ldflags")
	if config.LDFlags != "" {
		values = append(values, config.LDFlags)
	}
	if len(values) == 0 {
		return nil
	}
	var all []linkerFlags
	for _, value := range values {
		flags, err := parseLinkerFlags(value)
		if err != nil {
			return fmt.Errorf("-ldflags %q: %w", value, err)
		}
		all = append(all, flags)
	}
	dir, err := filepath.Abs(config.Dir)
	if err != nil {
		return err
	}
	programs := slices.DeleteFunc(slices.Clone(g.nodes), func(n *node) bool { return n.Name != "main" || !n.reported })
	for _, n := range g.nodes {
		if n.Standard {
			continue
		}
		users := slices.DeleteFunc(slices.Clone(programs), func(p *node) bool { return p != n && p.reach.Bit(n.index) == 0 })
		if len(users) == 0 {
			users = []*node{n}
		}
		n.linked = n.variablesIn(lastCovering(all, users[0], dir))
		for _, user := range users[1:] {
			others := n.variablesIn(lastCovering(all, user, dir))
			for name, value := range n.linked {
				if other, ok := others[name]; !ok || other != value {
					delete(n.linked, name)
				}
			}
		}
	}
	return nil
}

func lastCovering(all []linkerFlags, program *node, dir string) linkerFlags {
	for _, flags := range slices.Backward(all) {
		if flags.covers(program, dir) {
			return flags
		}
	}
	return linkerFlags{}
}

// variablesIn picks the node's own variables. The linker knows a main package
// only as "main", and passes over its import path without a word.
func (n *node) variablesIn(flags linkerFlags) map[string]string {
	written := n.path
	if n.Name == "main" {
		written = "main"
	}
	var own map[string]string
	for variable, value := range flags.variables {
		if dot := strings.LastIndexByte(variable, '.'); variable[:dot] == written {
			if own == nil {
				own = map[string]string{}
			}
			own[n.path+variable[dot:]] = value
		}
	}
	return own
}
