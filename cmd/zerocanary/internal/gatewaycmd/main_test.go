//go:build unix

package gatewaycmd

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway"
	"github.com/zerotelemetry/zerotelemetry/internal/testenv/nstest"
)

var (
	buildDir      string
	packageDir, _ = os.Getwd()
)

// The test binary stands in for zerocanary, which serve --detach starts again.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "gateway" {
		os.Exit(Main(os.Args[2:], os.Stdin, os.Stdout, os.Stderr))
	}
	code := nstest.Run(m)
	os.RemoveAll(buildDir)
	os.Exit(code)
}

var buildReference = sync.OnceValues(func() (program string, err error) {
	if buildDir, err = os.MkdirTemp("", "refgateway"); err != nil {
		return "", err
	}
	program = filepath.Join(buildDir, "refgateway")
	out, err := exec.Command("go", "build", "-C", packageDir, "-buildvcs=false", "-o", program, "../../../../canary/gateway/internal/reference/refgateway").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%w\n%s", err, out)
	}
	return program, nil
})

func reference(t *testing.T) string {
	t.Helper()
	if testing.Short() {
		t.Skip("builds a gateway")
	}
	program, err := buildReference()
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// enter gives a test its own working directory and its own captures.
func enter(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv(stateVariable, t.TempDir())
	t.Setenv(tokenVariable, "")
}

// expect runs a command, checks its exit code and that its output has phrase,
// and returns the output.
func expect(t *testing.T, code int, phrase string, args ...string) string {
	t.Helper()
	var out strings.Builder
	if got := Main(args, nil, &out, &out); got != code || !strings.Contains(out.String(), phrase) {
		t.Fatalf("%q: want exit %d and %q, got exit %d and:\n%.3000s", args, code, phrase, got, out.String())
	}
	return out.String()
}

func lastWord(text string) string {
	words := strings.Fields(text)
	return words[len(words)-1]
}

func startCapture(t *testing.T) (url string) {
	t.Helper()
	url = lastWord(expect(t, 0, "listens at http://127.0.0.1:", "serve", "--detach", "--listen", "0"))
	t.Cleanup(func() { expect(t, 0, "", "stop", "--capture", url) })
	return url
}

func start(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		cmd.Process.Kill()
		cmd.Wait()
	})
}

// startServer starts a program whose first line ends in its URL.
func startServer(t *testing.T, cmd *exec.Cmd) (url string) {
	t.Helper()
	out, _ := cmd.StdoutPipe()
	start(t, cmd)
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return lastWord(line)
}

func startGateway(t *testing.T, upstream string, args ...string) (url string) {
	t.Helper()
	return startServer(t, exec.Command(reference(t), append([]string{"--listen", "127.0.0.1:0", "--upstream", upstream}, args...)...))
}

func self(t *testing.T, args ...string) *exec.Cmd {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return exec.Command(program, append([]string{"gateway"}, args...)...)
}

func write(t *testing.T, file, text string) {
	t.Helper()
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

func readReport(t *testing.T, file string) (report gateway.Report) {
	t.Helper()
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, &report)
	}
	if err != nil {
		t.Fatal(err)
	}
	return report
}

const firstCase = "baseline/openai-chat/default/plain"

func TestServeRunStop(t *testing.T) {
	enter(t)
	capture := startCapture(t)
	expect(t, 0, "pass: 174 of 174 cases passed (seed 5)", "run", "--target", startGateway(t, capture), "--seed", "5")
	for _, file := range []string{"out/report.json", "out/report.md", "out/junit.xml"} {
		if !exists(file) {
			t.Errorf("no %s", file)
		}
	}
	expect(t, 1, "without reaching the upstream", "run", "--target", startGateway(t, capture, "--bug", "never-forwards"))

	write(t, "gateway.yaml", "target:\n  base_url: "+startGateway(t, capture, "--bug", "split-placeholder"))
	expect(t, 3, "unrestored: ", "run", "--config", "gateway.yaml", "--out", "first", "--only", "fragmentation/*/default/random-1")
	finding := readReport(t, "first/report.json").Findings[0]
	expect(t, 3, finding.Message, strings.Fields(finding.Replay)[2:]...)

	expect(t, 1, "address already in use", "serve", "--detach", "--listen", capture)
	expect(t, 0, "stopped the capture at "+capture, "stop")
	expect(t, 0, "no capture is running", "stop")
	expect(t, 1, "start one with", "run", "--config", "gateway.yaml")
}

func TestBadInput(t *testing.T) {
	enter(t)
	startCapture(t)
	write(t, "typo.yaml", "seed: 1\ntarget:\n  base-url: x\n")
	write(t, "empty.yaml", "")
	write(t, "quick.yaml", "timeouts: {startup: 50ms, linger: 0s}")
	server := httptest.NewServer(nil)
	server.Close()
	target := "--target=" + server.URL
	for _, c := range []struct {
		code   int
		phrase string
		args   []string
	}{
		{2, "Usage:", nil},
		{0, "Usage:", []string{"--help"}},
		{0, "--seed number", []string{"help", "run"}},
		{2, "unknown command", []string{"start"}},
		{2, "with --target", []string{"run"}},
		{2, "there is no target", []string{"run", "--config", "empty.yaml"}},
		{2, "write it like http://", []string{"run", "--target", "127.0.0.1:4000"}},
		{2, "whole number", []string{"run", target, "--seed", "-1"}},
		{2, "no case matches", []string{"run", target, "--only", "base"}},
		{2, "goes after --", []string{"run", target, "./gateway"}},
		{2, "command after --", []string{"run", target, "--"}},
		{2, "on loopback", []string{"run", "--target", "http://gateway.test", "--", "true"}},
		{2, "write it like", []string{"serve", "--listen", "127.0.0.1"}},
		{1, `typo.yaml:3: unknown key "base-url"`, []string{"run", "--config", "typo.yaml"}},
		{1, "cannot read the config", []string{"run", "--config", "missing.yaml"}},
		{1, "did not listen at " + server.URL, []string{"run", target, "--config", "quick.yaml"}},
		{1, "cannot write the reports", []string{"run", target, "--config", "quick.yaml", "--out", "quick.yaml"}},
	} {
		expect(t, c.code, c.phrase, c.args...)
	}
}

func TestSeveralCapturesNeedAChoice(t *testing.T) {
	enter(t)
	first, second := startCapture(t), startCapture(t)
	expect(t, 2, "choose one with --capture", "stop")
	expect(t, 0, "stopped the capture at "+first, "stop", "--capture", first)
	expect(t, 0, "stopped the capture at "+second, "stop")
}

func TestTokenIsPrivateOrShared(t *testing.T) {
	enter(t)
	t.Setenv(tokenVariable, "shared")
	capture := startCapture(t)
	if info, err := os.Stat(filepath.Dir(stateFile(strings.TrimPrefix(capture, "http://")))); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the token's directory: %v, %v", info, err)
	}
	t.Setenv(stateVariable, t.TempDir()) // as in another container
	t.Setenv(tokenVariable, "wrong")
	expect(t, 1, "takes the token", "stop", "--capture", capture)
	t.Setenv(tokenVariable, "shared")
	if err := (state{stateVersion, strings.TrimPrefix(capture, "http://"), "stale"}).save(); err != nil {
		t.Fatal(err)
	}
	expect(t, 0, "stopped", "stop", "--capture", capture)
}

func TestStaleStateHarmsNobody(t *testing.T) {
	enter(t)
	killed := self(t, "serve", "--listen", "0")
	startServer(t, killed)
	killed.Process.Kill()
	killed.Wait()

	// Another server, and another's capture, now have addresses that were ours.
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	other, err := gateway.StartCapture("", "theirs")
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	for _, url := range []string{server.URL, other.URL()} {
		if err := (state{stateVersion, strings.TrimPrefix(url, "http://"), "ours"}).save(); err != nil {
			t.Fatal(err)
		}
	}
	expect(t, 0, "no capture is running", "stop")
	if _, err := gateway.ConnectCapture(t.Context(), other.URL(), "theirs"); err != nil {
		t.Errorf("the other capture was stopped: %v", err)
	}
	if left := knownAddresses(); len(left) > 0 {
		t.Errorf("stale state is left for %s", left)
	}
}

// checkMendingOnSIGTERM ends a run during a fault, and again during its mending.
func checkMendingOnSIGTERM(t *testing.T, args ...string) {
	write(t, "gateway.yaml", `
faults:
  - name: outage
    before: touch broken
    after: touch mending; until [ -e proceed ]; do sleep 0.05; done; rm broken
    settle_ms: 600000
`)
	cmd := self(t, append([]string{"run", "--config", "gateway.yaml", "--only", "fault/outage/openai-chat/default/plain"}, args...)...)
	cmd.Stderr = t.Output()
	start(t, cmd)
	for _, file := range []string{"broken", "mending"} {
		for deadline := time.Now().Add(2 * time.Minute); !exists(file); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("%s never appeared", file)
			}
		}
		cmd.Process.Signal(syscall.SIGTERM)
	}
	write(t, "proceed", "")
	cmd.Wait()
	if report := readReport(t, "out/report.json"); cmd.ProcessState.ExitCode() != 1 || exists("broken") || !strings.Contains(report.String(), "interrupted") {
		t.Errorf("%v, still broken: %t\n%s", cmd.ProcessState, exists("broken"), &report)
	}
}

func TestAfterRunsOnSIGTERM(t *testing.T) {
	enter(t)
	checkMendingOnSIGTERM(t, "--target", startGateway(t, startCapture(t)))
}
