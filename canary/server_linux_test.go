package canary_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary"
	"github.com/zerotelemetry/zerotelemetry/internal/testenv/nstest"
)

func TestServer(t *testing.T) {
	probe := program(t, "probe")
	const serve, use = `"$0" serve localhost:8080 `, `"$0" get http://localhost:8080/use`
	all := []string{"startup start.test", "drive use.test", "shutdown stop.test"}
	for name, c := range map[string]struct {
		server, driver string
		verdict        canary.Verdict
		reason         string
		attempts       []string
	}{
		"clean":             {"exec " + serve, use, canary.Pass, "", nil},
		"each phase":        {"exec " + serve + "start use stop", use, canary.Fail, "", all},
		"behind a wrapper":  {serve + "start use stop; true", use, canary.Fail, "", all},
		"as a daemon":       {serve + "start use stop &", use, canary.Fail, "", all},
		"on IPv6":           {`exec "$0" serve [::1]:8080`, "true", canary.Pass, "", nil},
		"the driver fails":  {"exec " + serve, "exit 5", canary.Error, "the driver failed: exit status 5", nil},
		"it crashes":        {"exit 6", use, canary.Error, "it ended with exit status 6", nil},
		"it never listens":  {"true", use, canary.Error, "never ready", nil},
		"a failed shutdown": {"trap 'exit 7' TERM; " + serve + "& wait", use, canary.Error, "its shutdown failed: exit status 7", nil},
		"it will not stop":  {"trap '' TERM; " + serve + "; true", use, canary.Error, "the rest of its shutdown was not seen", nil},
	} {
		t.Run(name, func(t *testing.T) {
			isolator := canary.Namespaces{Linger: -1, Grace: time.Minute}
			if name == "it will not stop" {
				isolator.Grace = 100 * time.Millisecond
			}
			var out strings.Builder
			a := canary.Run(t.Context(), canary.Config{Isolator: isolator, Timeout: 3 * time.Minute}, canary.Command{
				Args: []string{"sh", "-c", c.server, probe}, Ready: "http://localhost:8080/health", Drive: []string{"sh", "-c", c.driver, probe}, Stdout: &out, Stderr: &out,
			})
			var attempts []string
			for _, attempt := range a.DialAttempts {
				attempts = append(attempts, attempt.Phase+" "+attempt.Host)
			}
			if a.Verdict != c.verdict || !strings.Contains(a.FailReason, c.reason) || !slices.Equal(attempts, c.attempts) || c.verdict != canary.Error && len(a.Errors) > 0 {
				t.Errorf("attempts = %q\n%s%v", attempts, &out, a)
			}
		})
	}
}

func TestServerThatIsNeverReadyTimesOut(t *testing.T) {
	nstest.Require(t)
	a := canary.Run(t.Context(), canary.Config{Timeout: 100 * time.Millisecond}, canary.Command{Args: []string{"sleep", "1000"}, Ready: "tcp://localhost:8080"})
	if expect(t, a, canary.Error); !strings.Contains(a.FailReason, "never ready at tcp://localhost:8080") {
		t.Errorf("reason = %q", a.FailReason)
	}
}

func TestForward(t *testing.T) {
	nstest.RequireProgram(t, "curl")
	other := witness(t)
	database := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "rows") }))
	defer database.Close()
	port := database.Listener.Addr().(*net.TCPAddr).Port
	config := canary.Config{Forward: []int{port}}

	a, out := run(t, config, "sh", "-c", `curl -s localhost:$0 -g "[::1]:$0"; curl -s localhost:$1; true`, fmt.Sprint(port), other)
	if expect(t, a, canary.Pass); out != "rowsrows" || !slices.Equal(a.ForwardedPorts, config.Forward) || !strings.Contains(a.String(), "add "+other+" to") {
		t.Errorf("the command got %q\n%v", out, a)
	}
	t.Run("is for loopback only", func(t *testing.T) {
		a, _ := run(t, config, "curl", "-s", fmt.Sprint(nstest.IPv4, ":", port))
		expect(t, a, canary.Fail, fmt.Sprint("tcp ", nstest.IPv4, ":", port))
	})
	t.Run("does not open a proxy", func(t *testing.T) {
		a, out := run(t, config, "env", "NO_PROXY=", "no_proxy=", "http_proxy="+database.URL, "curl", "-s", "http://api.test")
		if expect(t, a, canary.Fail, "tcp "+database.Listener.Addr().String()); out != "" {
			t.Errorf("the proxy answered %q", out)
		}
	})
	t.Run("ends while the server holds on", func(t *testing.T) {
		silent := must(net.Listen("tcp", "127.0.0.1:0"))
		defer silent.Close()
		a, _ := run(t, canary.Config{Forward: []int{silent.Addr().(*net.TCPAddr).Port}}, program(t, "probe"), "send", "tcp", silent.Addr().String(), "last words")
		expect(t, a, canary.Pass)
		conn := must(silent.Accept())
		defer conn.Close()
		if got, _ := io.ReadAll(conn); string(got) != "last words" {
			t.Errorf("the server got %q", got)
		}
	})
}
