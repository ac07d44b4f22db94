package analyzers_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
	"github.com/zerotelemetry/zerotelemetry/internal/testenv/drivertest"
)

var (
	wantComment = regexp.MustCompile(`// want (.*)`)
	wantPattern = regexp.MustCompile("`[^`]*`" + `|"(\\.|[^"\\])*"`)
)

// wanted returns the patterns of the want comments beneath dir, by line.
func wanted(t *testing.T, dir string, skip func(file string) bool) map[gate.Position][]*regexp.Regexp {
	patterns := map[gate.Position][]*regexp.Regexp{}
	err := filepath.WalkDir(dir, func(file string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(file) != ".go" || skip(file) {
			return err
		}
		source, err := os.ReadFile(file)
		for i, line := range strings.Split(string(source), "\n") {
			for _, quoted := range wantPattern.FindAllString(wantComment.FindString(line), -1) {
				pattern, _ := strconv.Unquote(quoted)
				at := gate.Position{File: file, Line: i + 1}
				patterns[at] = append(patterns[at], regexp.MustCompile(pattern))
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return patterns
}

// TestCasesThroughGate holds every case to its want comments under -short too:
// gate reads the standard library once, and analysistest once for each case.
func TestCasesThroughGate(t *testing.T) {
	t.Setenv(cache.EnvVar, t.TempDir())
	drivertest.Each(t, func(t *testing.T, c drivertest.Case) {
		result, err := gate.Run(t.Context(), gate.Config{Dir: c.Dir, Env: c.Env})
		if err != nil {
			t.Fatal(err)
		}
		patterns := wanted(t, c.Dir, func(file string) bool {
			return slices.ContainsFunc(result.LeftOut, func(out gate.LeftOutFile) bool { return out.File == file && out.Line == 0 })
		})
		for _, f := range result.Findings {
			at := gate.Position{File: f.Start.File, Line: f.Start.Line}
			message := strings.ReplaceAll(string(f.Kind), "-", "") + ": " + f.Message
			if i := slices.IndexFunc(patterns[at], func(p *regexp.Regexp) bool { return p.MatchString(message) }); i >= 0 {
				patterns[at] = slices.Delete(patterns[at], i, i+1)
			} else {
				t.Errorf("%s: unexpected %s", at, message)
			}
		}
		for at, missing := range patterns {
			for _, pattern := range missing {
				t.Errorf("%s: no finding matches %s", at, pattern)
			}
		}
	})
}
