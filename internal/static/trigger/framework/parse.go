package framework

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/importpath"
)

func parse(name, text string) (map[string]map[string]*Row, error) {
	all := map[string]map[string]*Row{}
	var paths []string
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if rest, ok := strings.CutPrefix(line, "package "); ok {
			paths = strings.Fields(rest)
		} else if err := addRows(all, paths, line); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, i+1, err)
		}
	}
	return all, nil
}

func addRows(all map[string]map[string]*Row, paths []string, line string) error {
	members, meaning, _ := strings.Cut(line, ":")
	words := strings.Fields(meaning)
	if len(paths) == 0 || len(words) == 0 {
		return errors.New(`want "MEMBER: ROLE" after a package line`)
	}
	row := Row{Role: Role(words[0]), Library: paths[0], Name: None, Path: None, Method: None, Value: None, Into: None, From: None, Env: None, Alias: None}
	if !slices.Contains(roles, row.Role) {
		return fmt.Errorf("unknown role %q", row.Role)
	}
	for _, option := range words[1:] {
		if err := row.set(option); err != nil {
			return err
		}
	}
	for _, pattern := range strings.Fields(members) {
		for _, member := range expand(pattern) {
			own := row
			if own.As == "member" {
				own.As = strings.ToUpper(member[strings.LastIndexByte(member, '.')+1:])
			}
			for _, path := range paths {
				path = importpath.Canonical(path)
				if all[path] == nil {
					all[path] = map[string]*Row{}
				}
				if all[path][member] != nil {
					return fmt.Errorf("%s has a row already", member)
				}
				all[path][member] = &own
			}
		}
	}
	return nil
}

func (r *Row) set(option string) (err error) {
	key, value, _ := strings.Cut(option, "=")
	texts := map[string]*string{"as": &r.As, "default": &r.Default}
	if r.Role == Format {
		texts = map[string]*string{"as": &r.As, "spell": &r.Spell, "default": &r.DefaultTag, "env": &r.EnvTag, "prefix": &r.PrefixTag, "envprefix": &r.EnvPrefixTag, "command": &r.CommandTag}
	}
	numbers := map[string]*int{"name": &r.Name, "path": &r.Path, "method": &r.Method, "value": &r.Value, "into": &r.Into, "from": &r.From, "env": &r.Env, "alias": &r.Alias}
	lists := map[string]*[]string{"fields": &r.Fields, "tags": &r.Tags, "run": &r.Run}
	marks := map[string]*bool{"root": &r.Root, "files": &r.OnlyFiles, "dashed": &r.Dashed}
	switch {
	case texts[key] != nil:
		*texts[key] = value
	case lists[key] != nil:
		*lists[key] = strings.Split(value, ",")
	case marks[option] != nil:
		*marks[option] = true
	case numbers[key] != nil:
		if *numbers[key], err = strconv.Atoi(value); err != nil {
			return fmt.Errorf("%s wants the number of an argument", option)
		}
	default:
		return fmt.Errorf("unknown option %q", option)
	}
	return nil
}

// expand spells out braces, which do not nest.
func expand(pattern string) []string {
	before, rest, ok := strings.Cut(pattern, "{")
	if !ok {
		return []string{pattern}
	}
	choices, after, _ := strings.Cut(rest, "}")
	var all []string
	for choice := range strings.SplitSeq(choices, ",") {
		all = append(all, expand(before+choice+after)...)
	}
	return all
}
