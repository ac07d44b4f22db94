package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/zerotelemetry/zerotelemetry/internal/testenv/drivertest"
)

func TestCIRecipes(t *testing.T) {
	page, err := os.ReadFile("../../docs/ci.md")
	if err != nil {
		t.Fatal(err)
	}
	recipes := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(recipes) != 4 {
		t.Fatalf("found %d recipes; want two for GitHub, GitLab's and pre-commit's", len(recipes))
	}
	for _, recipe := range recipes {
		if err := yaml.Unmarshal([]byte(recipe[1]), new(yaml.Node)); err != nil {
			t.Errorf("%v\n%s", err, recipe[1])
		}
	}

	drivertest.Need(t, "actionlint")
	for _, workflow := range recipes[:2] {
		lint := exec.Command("actionlint", "-")
		lint.Stdin = strings.NewReader(workflow[1])
		if out, err := lint.CombinedOutput(); err != nil {
			t.Errorf("actionlint: %v\n%s", err, out)
		}
	}
}
