package canarytest_test

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/zerotelemetry/zerotelemetry/internal/testenv/nstest"
)

// A suite is a compiled package of tests under testdata.
type suite struct{ dir, binary string }

func compile(t *testing.T, name string) suite {
	t.Helper()
	nstest.Require(t)
	s := suite{"./testdata/" + name, filepath.Join(t.TempDir(), name+".test")}
	if out, err := exec.Command("go", "test", "-c", "-vet=off", "-o", s.binary, s.dir).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return s
}

func (s suite) only(tests string, more ...string) []string {
	return append([]string{s.binary, "-test.run=" + tests}, more...)
}

func (s suite) run(t *testing.T, wantCode int, command []string, wants ...string) string {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = s.dir
	out, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != wantCode {
		t.Errorf("exit code %d, want %d:\n%s", cmd.ProcessState.ExitCode(), wantCode, out)
	}
	for _, want := range wants {
		if !strings.Contains(string(out), want) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
	return string(out)
}

// listen returns the address of a server outside the canary, and a function
// that reports whether anything has connected to it.
func listen(t *testing.T, host string) (address, port string, reached func() bool) {
	l, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.ParseIP(host)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	return l.Addr().String(), fmt.Sprint(l.Addr().(*net.TCPAddr).Port), func() bool {
		l.SetDeadline(time.Now().Add(20 * time.Millisecond))
		conn, err := l.Accept()
		if err == nil {
			conn.Close()
		}
		return err == nil
	}
}

func TestMainNamesTestAndLine(t *testing.T) {
	s := compile(t, "own")
	t.Run("loopback passes", func(t *testing.T) { s.run(t, 0, s.only("Local", "-test.v"), "--- PASS: TestLocal") })
	t.Run("a failure is kept", func(t *testing.T) { s.run(t, 1, s.only("Broken"), "--- FAIL: TestBroken") })
	t.Run("attempts fail", func(t *testing.T) {
		s.run(t, 1, s.only("Local|Get|Library|Dial"),
			"--- FAIL: TestGet (0.00s)\n    own_test.go:27: tried to leave the machine: tcp get.vendor.test:443\n",
			"--- FAIL: TestThroughLibrary (0.00s)\n    client/client.go:8: tried to leave the machine: tcp ping.vendor.test:443\n",
			"--- FAIL: TestDial (0.00s)\n    own_test.go:38: tried to leave the machine: udp 192.0.2.1:8125\n")
	})
	t.Run("each test has one result", func(t *testing.T) {
		if out := s.run(t, 1, s.only("Get", "-test.v"), "--- FAIL: TestGet"); strings.Contains(out, "PASS") {
			t.Errorf("it passed too:\n%s", out)
		}
		results, output := map[string]string{}, map[string]string{}
		for line := range strings.Lines(s.run(t, 1, append([]string{"go", "tool", "test2json"}, s.only("Local|Get|Library|Late", "-test.v=test2json")...))) {
			var event struct{ Action, Test, Output string }
			json.Unmarshal([]byte(line), &event)
			if output[event.Test] += event.Output; event.Action == "pass" || event.Action == "fail" {
				results[event.Test] += event.Action
			}
		}
		late := results["TestLateStarts"] // it fails only if its result is read after its attempt
		want := "map[:fail TestGet:fail TestLateEnds:pass TestLateStarts:" + late[:4] + " TestLocal:pass TestThroughLibrary:fail TestThroughLibrary/subtest:pass]"
		if fmt.Sprint(results) != want || !strings.Contains(output["TestGet"], "get.vendor.test") || !strings.Contains(output[""]+output["TestLateStarts"], "late.vendor.test") {
			t.Errorf("results = %v\noutput = %q", results, output)
		}
	})
	t.Run("initialisation", func(t *testing.T) {
		address, _, reached := listen(t, nstest.IPv4)
		t.Setenv("INIT_DIAL", address)
		s.run(t, 1, s.only("Local"), "client/init.go:12: tried to leave the machine: tcp "+address)
		s.run(t, 1, nstest.WithoutNamespaces(t, s.only("Local")...), "no isolation")
		once := func(address, tests string, wants ...string) {
			t.Setenv("INIT_DIAL", address)
			t.Setenv("INIT_STAMP", filepath.Join(t.TempDir(), "stamp"))
			s.run(t, 1, s.only(tests), wants...)
		}
		once(address, "Local", "tried to leave the machine, but not again")
		once("once.vendor.test:1", "Local", "but not again under watch: dns once.vendor.test\n")
		once("once.vendor.test:1", "Dial", "but not again under watch: dns once.vendor.test\n", "--- FAIL: TestDial")
		if reached() {
			t.Error("an init function reached the network")
		}
	})
	t.Run("inlined calls", func(t *testing.T) {
		s.run(t, 1, s.only("Twin"),
			"--- FAIL: TestTwinOne (0.00s)\n    own_test.go:86: tried to leave the machine: tcp one.vendor.test:443\n",
			"--- FAIL: TestTwinTwo (0.00s)\n    own_test.go:91: tried to leave the machine: tcp two.vendor.test:443\n")
	})
	t.Run("the tests end first", func(t *testing.T) {
		s.run(t, 1, s.only("Background"), "--- FAIL: TestBackground", "tcp background.vendor.test:443")
	})
	t.Run("forward", func(t *testing.T) {
		address, port, reached := listen(t, "127.0.0.1")
		t.Setenv("DATABASE", address)
		s.run(t, 1, s.only("Database"), "isolation refused it", "add "+port+" to canarytest.Options.Forward")
		t.Setenv("CANARYTEST_FORWARD", port)
		if s.run(t, 0, s.only("Database")); !reached() {
			t.Error("the database was not reached")
		}
		t.Setenv("DATABASE", "own")
		s.run(t, 0, s.only("OwnServer"))
		t.Setenv("DATABASE", address)
		t.Setenv("CANARYTEST_FORWARD", "postgres")
		s.run(t, 1, s.only("Database"), `CANARYTEST_FORWARD holds "postgres"`)
	})
	t.Run("allowlist", func(t *testing.T) {
		s := suite{t.TempDir(), s.binary}
		config, log := filepath.Join(s.dir, ".zerotelemetry.yaml"), filepath.Join(s.dir, "log")
		os.WriteFile(config, []byte("allow:\n  - host: get.vendor.test\n    reason: under test\n"), 0o600)
		s.run(t, 0, s.only("Get", "-test.testlogfile="+log), "PASS")
		if opened, _ := os.ReadFile(log); !strings.HasSuffix(string(opened), "open "+config+"\n") {
			t.Errorf("go test would cache a pass across an edit of the config; it was told:\n%s", opened)
		}
		s.run(t, 1, s.only("Dial"), "--- FAIL: TestDial")
		t.Setenv("INIT_DIAL", "get.vendor.test:1")
		t.Setenv("INIT_STAMP", filepath.Join(s.dir, "stamp"))
		s.run(t, 0, s.only("Local"))
		os.WriteFile(config, []byte("allow:\n  - host: get.vendor.test\n"), 0o600)
		s.run(t, 1, s.only("Local"), ".zerotelemetry.yaml:2")
	})
	t.Run("no isolation", func(t *testing.T) {
		address, _, _ := listen(t, "127.0.0.1")
		t.Setenv("DATABASE", address)
		s.run(t, 1, nstest.WithoutNamespaces(t, s.only("Local")...), "no isolation", "max_user_namespaces")
		t.Setenv("CANARYTEST_OPTIONAL", "1")
		s.run(t, 0, nstest.WithoutNamespaces(t, s.only("Database")...), "the tests run unwatched", "PASS")
		// With room for the first namespace and not the sandbox's, the network must come back.
		const script = `echo 1 >/proc/sys/user/max_user_namespaces && exec "$@"`
		s.run(t, 0, append([]string{"unshare", "--user", "--map-root-user", "sh", "-c", script, "sh"}, s.only("Database")...), "the tests run unwatched", "PASS")
	})
	t.Run("turned off", func(t *testing.T) {
		address, _, _ := listen(t, "127.0.0.1")
		t.Setenv("DATABASE", address)
		t.Setenv("CANARYTEST_OFF", "1")
		s.run(t, 0, s.only("Database"), "the tests run unwatched: CANARYTEST_OFF is set")
	})
	t.Run("unprivileged", func(t *testing.T) {
		if os.Geteuid() != 0 {
			t.Skip("the tests run unprivileged already")
		}
		dir := filepath.Dir(s.binary)
		os.Chmod(dir, 0o755)
		os.Chmod(filepath.Dir(dir), 0o755)
		const nobody = 65534
		cmd := exec.Command(s.binary, "-test.run=Get")
		cmd.Dir, cmd.SysProcAttr = dir, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		out, _ := cmd.CombinedOutput()
		if strings.Contains(string(out), "no isolation: create the namespaces") {
			t.Skip("an unprivileged user can make no namespaces here")
		} else if !strings.Contains(string(out), "tcp get.vendor.test:443") {
			t.Errorf("%s", out)
		}
	})
}

func TestWatch(t *testing.T) {
	s := compile(t, "watched")
	out := s.run(t, 1, s.only("Leaks", "-test.v", "-test.count", "1"), "watched_test.go:15: tried to leave the machine: tcp watched.vendor.test:1")
	if strings.Count(out, "tried to leave") != 1 {
		t.Errorf("only the second function is to blame:\n%s", out)
	}
	if out := s.run(t, 1, s.only("Background"), "tcp inside.vendor.test:1"); strings.Contains(out, "before.vendor.test") {
		t.Errorf("what was started before the function is not to blame:\n%s", out)
	}
	s.run(t, 1, s.only("Fails"), "its own complaint")
	s.run(t, 0, s.only("Skips", "-test.v"), "--- SKIP: TestSkips")
	s.run(t, 1, nstest.WithoutNamespaces(t, s.only("Skips")...), "no isolation")

	address, _, _ := listen(t, "127.0.0.1")
	t.Setenv("DATABASE", address)
	s.run(t, 0, s.only("Keeps", "-test.v"), "--- PASS: TestKeepsItsNetwork")
}
