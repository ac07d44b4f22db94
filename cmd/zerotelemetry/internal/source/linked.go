package source

import (
	"context"
	"os/exec"
	"slices"
	"strings"
)

// Linked returns, by path, the version of each dependency that the packages are
// built from: "VERSION", "PATH VERSION" for a fork, or "" for a folder.
func Linked(ctx context.Context, dir string, env, tags, patterns []string) (map[string]string, error) {
	const format = `{{with .Module}}{{.Path}} {{with .Replace}}{{if .Version}}{{.Path}} {{.Version}}{{end}}{{else}}{{.Version}}{{end}}{{end}}`
	cmd := exec.CommandContext(ctx, "go", slices.Concat([]string{"list", "-deps", "-buildvcs=false", "-tags=" + strings.Join(tags, ","), "-f", format, "--"}, patterns)...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	out, err := output(cmd)
	versions := map[string]string{}
	for line := range strings.Lines(string(out)) {
		if path, version, _ := strings.Cut(strings.TrimSpace(line), " "); path != "" {
			versions[path] = strings.TrimPrefix(version, path+" ")
		}
	}
	return versions, err
}
