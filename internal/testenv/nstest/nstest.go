// Package nstest runs a test binary in a network namespace of its own, so that
// nothing can leave even if the isolation under test is broken.
package nstest

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// The namespace's own addresses, besides loopback. They are set aside for
// documentation (RFC 5737, RFC 3849).
const (
	IPv4 = "192.0.2.1"
	IPv6 = "2001:db8::1"
)

// unavailable says why the tests do not run in a namespace.
var unavailable = "TestMain does not call nstest.Main"

// Main runs the tests and exits. As there is no network inside, it first
// downloads the dependencies of the modules in the given directories, unless
// the tests are -short.
func Main(m *testing.M, modules ...string) {
	os.Exit(Run(m, modules...))
}

// Run is Main for a caller that has to clean up. It returns the exit code.
func Run(m *testing.M, modules ...string) int {
	flag.Parse()
	if isInside() {
		unavailable = ""
		return m.Run()
	}
	for _, dir := range modules {
		if testing.Short() {
			break
		}
		if out, err := exec.Command("go", "-C", dir, "mod", "download").CombinedOutput(); err != nil {
			fmt.Fprintf(os.Stderr, "download the dependencies of %s: %v\n%s", dir, err, out)
			return 1
		}
	}
	code, err := runInside()
	if err != nil {
		unavailable = err.Error()
		return m.Run()
	}
	return code
}

// Require skips a test that needs namespaces where there are none, except in
// CI, where it fails.
func Require(t testing.TB) {
	t.Helper()
	if unavailable != "" {
		lacks(t, "namespaces: "+unavailable)
	}
}

// RequireProgram is Require for a program on the PATH.
func RequireProgram(t testing.TB, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		lacks(t, name)
	}
}

func lacks(t testing.TB, what string) {
	t.Helper()
	if strings.EqualFold(os.Getenv("CI"), "true") {
		t.Fatal("CI must provide", what)
	}
	t.Skip("this machine has no", what)
}

// WithoutNamespaces returns a command that runs args where no user namespace
// can be made. The limit is that of a new namespace, not the machine's.
func WithoutNamespaces(t testing.TB, args ...string) []string {
	t.Helper()
	RequireProgram(t, "unshare")
	const script = `echo 0 >/proc/sys/user/max_user_namespaces && exec "$@"`
	return append([]string{"unshare", "--user", "--map-root-user", "sh", "-c", script, "sh"}, args...)
}
