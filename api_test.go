package zerotelemetry_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Each testdata/api/*.zip is the export data of a release.
func TestReleasedAPIStillCompiles(t *testing.T) {
	if testing.Short() {
		t.Skip("downloads and builds apidiff")
	}
	dependOnSource(t)
	releases, _ := filepath.Glob(filepath.Join("testdata", "api", "*.zip"))
	if len(releases) == 0 {
		t.Fatal("testdata/api holds no release")
	}
	apidiff := filepath.Join(t.TempDir(), "apidiff.exe")
	build := exec.CommandContext(t.Context(), "go", "build", "-C", "testdata/api", "-o", apidiff, "golang.org/x/exp/cmd/apidiff")
	build.Env = append(os.Environ(), "GOWORK=off")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, release := range releases {
		diff := exec.CommandContext(t.Context(), apidiff, "-m", "-incompatible", release, module)
		diff.Env = append(os.Environ(), "GOOS=linux")
		// It exits 0 whatever it finds.
		out, err := diff.Output()
		if failed, ok := errors.AsType[*exec.ExitError](err); ok {
			t.Fatalf("%v\n%s", err, failed.Stderr)
		} else if err != nil {
			t.Fatal(err)
		}
		if len(out) > 0 {
			t.Errorf("programs written for %s would break:\n%s", release, out)
		}
	}
}
