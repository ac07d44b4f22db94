package gateway_test

import (
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway"
	"github.com/zerotelemetry/zerotelemetry/internal/testenv/drivertest"
)

func read(t *testing.T, file string) string {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// examples returns the YAML blocks of a page, of which there must be n.
func examples(t *testing.T, page string, n int) []string {
	t.Helper()
	var blocks []string
	for _, match := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(read(t, "../../docs/"+page), -1) {
		blocks = append(blocks, match[1])
	}
	if len(blocks) != n {
		t.Fatalf("%s has %d examples, want %d", page, len(blocks), n)
	}
	return blocks
}

func TestDocumentedDefaultsAreTheDefaults(t *testing.T) {
	play := func(config string) (sent []string) {
		options := setUp(t, config, inFront(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			sent = append(sent, r.URL.Path+readBody(r))
			next.ServeHTTP(w, r)
		}))
		expect(t, run(t, options, "baseline"), gateway.Pass, "18 of 18")
		return sent
	}
	documented := examples(t, "gateway-config.md", 5)[0]
	if !slices.Equal(play(documented), play("")) {
		t.Error("the documented config sends other requests than no config")
	}
	if got, want := gateway.Settings(parse(t, documented)), gateway.Settings(nil); got != want {
		t.Errorf("documented %s, want %s", got, want)
	}
}

func TestDocumentedExamplesWork(t *testing.T) {
	blocks := examples(t, "gateway-config.md", 5)
	// The reference knows staff ids, but no project names.
	report := run(t, setUp(t, blocks[1], withBug("")), firstCase)
	if got := distinct(report, func(f gateway.Finding) string { return string(f.Kind) + ":" + f.Type }); got != "leak:project" {
		t.Errorf("found %q in:\n%s", got, report)
	}
	expect(t, run(t, setUp(t, blocks[2], withBug("")), "*/*/refund"), gateway.Pass, "42 of 42")
	expect(t, run(t, setUp(t, blocks[3], withBug("")), "baseline/*/tagged"), gateway.Pass, "4 of 4")
	parse(t, blocks[4])

	page := read(t, "../../docs/gateway-reports.md")
	for _, file := range []string{"terminal.txt", "own.tmpl"} {
		if !strings.Contains(page, read(t, "testdata/reports/"+file)) {
			t.Errorf("gateway-reports.md does not show %s as it is", file)
		}
	}
}

func TestDocumentedWorkflows(t *testing.T) {
	recipes := examples(t, "gateway-ci.md", 2)
	var gitlab map[string]struct{ Script []string }
	if err := yaml.Unmarshal([]byte(recipes[1]), &gitlab); err != nil || len(gitlab["gateway"].Script) != 3 {
		t.Errorf("GitLab's recipe: %+v, %v", gitlab, err)
	}
	drivertest.Need(t, "actionlint")
	lint := exec.Command("actionlint", "-")
	lint.Stdin = strings.NewReader(recipes[0])
	if out, err := lint.CombinedOutput(); err != nil {
		t.Errorf("actionlint: %v\n%s", err, out)
	}
}
