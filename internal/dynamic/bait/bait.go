// Package bait plants decoys where programs find real credentials.
package bait

import (
	_ "embed"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/zerotelemetry/zerotelemetry/canary/decoy"
)

//go:embed bait.txtar
var places []byte

// A Set is the decoys of one run.
type Set struct {
	Values []decoy.Value // named as $VARIABLE or ~/file
	Taken  []string      // files that were there already, and got no decoy
	env    []string
}

// Plant issues new decoys, and writes those that are files into home. It
// leaves out the spared variables.
func Plant(home string, spared []string) (*Set, error) {
	s := new(Set)
	slot := regexp.MustCompile(`\{\{[\w-]*\}\}`)
	fill := func(name, text string) string {
		return slot.ReplaceAllStringFunc(text, func(found string) string {
			value := decoy.Value{Name: name, Text: decoy.New(strings.Trim(found, "{}")), Decoy: true}
			s.Values = append(s.Values, value)
			return value.Text
		})
	}
	for _, file := range txtar.Parse(places).Files {
		if file.Name == "environment" {
			for _, setting := range strings.Fields(string(file.Data)) {
				if name, _, _ := strings.Cut(setting, "="); !slices.Contains(spared, name) {
					s.env = append(s.env, fill("$"+name, setting))
				}
			}
			continue
		}
		// What is there may be the very setting that turns telemetry on. A
		// file of one entry a line can take another.
		path := filepath.Join(home, file.Name)
		content, err := os.ReadFile(path)
		if err == nil && strings.Count(string(file.Data), "\n") == 1 && filepath.Ext(path) != ".json" {
			content = append(content, '\n')
		} else if !os.IsNotExist(err) {
			s.Taken = append(s.Taken, "~/"+file.Name)
			continue
		}
		if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
			err = os.WriteFile(path, append(content, fill("~/"+file.Name, string(file.Data))...), 0o600)
		}
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

// Env returns env with the decoys.
func (s *Set) Env(env []string) []string {
	return append(slices.DeleteFunc(slices.Clone(env), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.ContainsFunc(s.env, func(own string) bool { return strings.HasPrefix(own, name+"=") })
	}), s.env...)
}
