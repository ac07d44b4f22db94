package canary_test

import (
	"bytes"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary"
	"github.com/zerotelemetry/zerotelemetry/internal/testenv/nstest"
)

// builtVariable names the programs that root built for the unprivileged run.
const builtVariable = "CANARY_TEST_PROGRAMS"

var (
	programs = os.Getenv(builtVariable)
	building sync.Mutex
)

func TestMain(m *testing.M) {
	if programs != "" {
		nstest.Main(m)
	}
	code := nstest.Run(m, "testdata/sdks")
	os.RemoveAll(programs)
	os.Exit(code)
}

// program returns the path of a program of testdata, which it builds once.
func program(t testing.TB, name string) string {
	t.Helper()
	nstest.Require(t)
	building.Lock()
	defer building.Unlock()
	if programs == "" {
		programs = must(os.MkdirTemp("", "canary-test-"))
		os.Chmod(programs, 0o755)
	}
	path := filepath.Join(programs, name)
	if _, err := os.Stat(path); err == nil {
		return path
	}
	var build []string
	switch name {
	case "probe":
		build = []string{"go", "build", "-buildvcs=false", "-o", path, "./testdata/probe"}
	case "zerocanary", "zerotelemetry":
		build = []string{"go", "build", "-buildvcs=false", "-o", path, "../cmd/" + name}
	case "cprobe":
		nstest.RequireProgram(t, "gcc")
		build = []string{"gcc", "-pthread", "-o", path, "testdata/probe.c"}
	case "muslprobe":
		if _, err := exec.LookPath("musl-gcc"); err != nil || os.Getenv(builtVariable) != "" {
			t.Skip("needs musl-gcc")
		}
		build = []string{"musl-gcc", "-static", "-o", path, "testdata/probe.c"}
	default:
		if testing.Short() {
			t.Skip("builds a real SDK")
		}
		build = []string{"go", "-C", "testdata/sdks", "build", "-buildvcs=false", "-o", path, "./" + name}
	}
	if out, err := exec.Command(build[0], build[1:]...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", build, err, out)
	}
	os.Chmod(path, 0o755)
	return path
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// run runs a command in the canary, and returns its output too.
func run(t *testing.T, config canary.Config, args ...string) (*canary.Artifact, string) {
	t.Helper()
	nstest.Require(t)
	if config.Timeout == 0 {
		config.Timeout = 3 * time.Minute
	}
	var out bytes.Buffer
	artifact := canary.Run(t.Context(), config, canary.Command{Args: args, Stdout: &out, Stderr: &out})
	t.Logf("%s%v", &out, artifact)
	return artifact, out.String()
}

// expect checks a verdict, and the violations as "network address".
func expect(t *testing.T, a *canary.Artifact, verdict canary.Verdict, violations ...string) {
	t.Helper()
	var got []string
	for _, v := range a.Violations {
		got = append(got, v.Network+" "+v.Address)
	}
	if a.Verdict != verdict || !slices.Equal(got, violations) {
		t.Fatalf("got %s with %q, want %s with %q\n%v", a.Verdict, got, verdict, violations, a)
	}
}

// witness listens for TCP and UDP on every address of the tests' own namespace,
// which stands for the world outside the canary, and returns its port. At the
// end, the test's own message must be the first that it hears.
func witness(t *testing.T) string {
	t.Helper()
	nstest.Require(t)
	tcp := must(net.Listen("tcp", ":0"))
	udp, err := net.ListenPacket("udp", tcp.Addr().String())
	if err != nil {
		defer tcp.Close()
		return witness(t)
	}
	_, port, _ := net.SplitHostPort(tcp.Addr().String())
	t.Cleanup(func() {
		defer tcp.Close()
		defer udp.Close()
		const own = "the test itself"
		for _, network := range []string{"tcp", "udp"} {
			conn := must(net.Dial(network, net.JoinHostPort(nstest.IPv4, port)))
			io.WriteString(conn, own)
			conn.Close()
		}
		conn := must(tcp.Accept())
		defer conn.Close()
		datagram := make([]byte, 100)
		n, _, _ := udp.ReadFrom(datagram)
		if stream, _ := io.ReadAll(conn); string(stream) != own || string(datagram[:n]) != own {
			t.Errorf("something got out: TCP %q, UDP %q", stream, datagram[:n])
		}
	})
	return port
}

// TestUnprivileged runs the other tests again, as nobody.
func TestUnprivileged(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("the tests run unprivileged already")
	}
	if testing.Short() {
		t.Skip("runs every test twice")
	}
	for _, name := range []string{"probe", "cprobe", "sentry", "posthog"} {
		program(t, name)
	}
	t.Parallel()
	self := filepath.Join(programs, "canary.test")
	if err := os.WriteFile(self, must(os.ReadFile("/proc/self/exe")), 0o755); err != nil {
		t.Fatal(err)
	}
	os.Chmod(self, 0o755)
	const nobody = 65534
	cmd := exec.Command(self, "-test.v", "-test.skip=Predicted|Released")
	cmd.Dir = programs
	cmd.Env = append(cmd.Environ(), builtVariable+"="+programs, "HOME="+programs, "TMPDIR=/tmp")
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	out, err := cmd.CombinedOutput()
	if strings.Contains(string(out), "--- SKIP: TestAttempts") && err == nil {
		t.Skip("an unprivileged user can make no namespaces here")
	}
	if err != nil || !strings.Contains(string(out), "--- PASS: TestAttempts") {
		t.Errorf("%v\n%s", err, out)
	}
}
