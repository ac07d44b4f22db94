// Package nodetest prepares the npm projects that tests keep under testdata.
package nodetest

import (
	"os"
	"os/exec"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/internal/testenv/drivertest"
)

// Install copies the project in dir, installs its locked dependencies, and
// returns the copy. It skips the test under -short.
func Install(t *testing.T, dir string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("installs npm packages")
	}
	drivertest.Need(t, "npm")
	project := t.TempDir()
	if err := os.CopyFS(project, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	npm := exec.Command("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline")
	npm.Dir = project
	if out, err := npm.CombinedOutput(); err != nil {
		t.Fatalf("npm ci: %v\n%s", err, out)
	}
	return project
}
