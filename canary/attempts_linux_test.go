package canary_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/zerotelemetry/zerotelemetry/allowlist"
	"github.com/zerotelemetry/zerotelemetry/canary"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
	"github.com/zerotelemetry/zerotelemetry/internal/testenv/nstest"
)

func TestAttempts(t *testing.T) {
	nstest.Require(t)
	// V4 and V6 stand for the witness's addresses, with their port.
	for name, c := range map[string]struct{ command, want, process string }{
		"tcp":                        {"probe dial tcp V4", "tcp V4", "probe"},
		"tcp6":                       {"probe dial tcp V6", "tcp V6", "probe"},
		"udp connect only":           {"probe dial udp V4", "udp V4", "probe"},
		"udp6":                       {"probe send udp V6 x", "udp V6", "probe"},
		"sendto":                     {"probe sendto V4", "udp V4", "probe"},
		"sendmsg":                    {"probe sendmsg V6", "udp V6", "probe"},
		"init":                       {"probe init V4", "tcp V4", "probe"},
		"thread":                     {"probe thread V4", "tcp V4", "probe"},
		"name":                       {"probe get https://API.vendor.test/x", "tcp api.vendor.test:443", "probe"},
		"name for IPv6":              {"probe dial tcp6 six.vendor.test:80", "tcp six.vendor.test:80", "probe"},
		"lookup only":                {"probe lookup txt.vendor.test", "dns txt.vendor.test", "probe"},
		"loopback stub":              {"probe stub udp 127.0.0.53:53 stub.vendor.test", "dns stub.vendor.test", "probe"},
		"loopback stub over tcp":     {"probe stub tcp 127.0.0.53:53 stub.vendor.test", "dns stub.vendor.test", "probe"},
		"unreadable query to a stub": {"probe send udp 127.0.0.53:53 junk", "udp nameserver:53", "probe"},
		"the same over tcp":          {"probe send tcp 127.0.0.53:53 junk", "tcp nameserver:53", "probe"},
		"one label":                  {"probe dial tcp collector:80", "tcp collector:80", "probe"},
		"one label on glibc":         {"cprobe getaddrinfo collector 80", "tcp collector:80", "cprobe"},
		"one label on musl":          {"muslprobe getaddrinfo collector 80", "tcp collector:80", "muslprobe"},
		"looks for a link first":     {"probe cautious V4", "tcp V4", "probe"},
		"getaddrinfo":                {"cprobe getaddrinfo c.vendor.test 443", "tcp c.vendor.test:443", "cprobe"},
		"pthread":                    {"cprobe pthread HOST PORT", "tcp V4", "cprobe"},
		"sendmmsg":                   {"cprobe sendmmsg HOST PORT", "udp V4", "cprobe"},
		"tcp fast open":              {"cprobe fastopen HOST PORT", "tcp V4", "cprobe"},
		"raw socket":                 {"cprobe raw HOST PORT", "raw IPv4 socket, protocol 255", "cprobe"},
		"packet socket":              {"cprobe packet HOST PORT", "packet packet socket", "cprobe"},
		"vsock":                      {"cprobe vsock HOST PORT", "vsock vsock socket", "cprobe"},
		"ping":                       {"cprobe ping HOST PORT", "icmp HOST", "cprobe"},
		"io_uring":                   {"cprobe io_uring HOST PORT", "tcp V4", "cprobe"},
		"32-bit connect":             {"cprobe connect32 HOST PORT", "tcp V4", "cprobe"},
		"32-bit socketcall":          {"cprobe socketcall32 HOST PORT", "tcp V4", "cprobe"},
		"sentry-go":                  {"sentry", "tcp ingest.sentry.test:443", "sentry"},
		"posthog-go":                 {"posthog", "tcp events.posthog.test:443", "posthog"},
	} {
		t.Run(name, func(t *testing.T) {
			port := witness(t)
			fill := strings.NewReplacer("IPv4", "IPv4", "V4", net.JoinHostPort(nstest.IPv4, port), "V6", net.JoinHostPort(nstest.IPv6, port),
				"HOST", nstest.IPv4, "PORT", port).Replace
			args := strings.Fields(fill(c.command))
			args[0] = program(t, args[0])
			if strings.HasPrefix(name, "32-bit") && exec.Command(args[0], "getpid32", "", "").Run() != nil {
				t.Skip("no 32-bit system calls here")
			}
			a, _ := run(t, canary.Config{}, args...)
			expect(t, a, canary.Fail, fill(c.want))
			if v := a.Violations[0]; v.Tool != c.process || v.Process.Name != c.process || v.Process.Exe != args[0] || v.Process.PID == 0 || len(a.Errors) > 0 {
				t.Errorf("violation = %+v, errors = %q", v, a.Errors)
			}
		})
	}
}

func TestUnreadableCallIsNotAPass(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("only amd64 has x32 calls")
	}
	a, _ := run(t, canary.Config{}, program(t, "cprobe"), "x32", "", "")
	if expect(t, a, canary.Error); !strings.Contains(a.FailReason, "calling convention") {
		t.Errorf("reason = %q", a.FailReason)
	}
}

func TestShell(t *testing.T) {
	port := witness(t)
	a, out := run(t, canary.Config{}, "bash", "-c", "echo $$; for i in 1 2 3; do echo x >/dev/udp/"+nstest.IPv4+"/"+port+"; done; exit 9")
	expect(t, a, canary.Fail, "udp "+nstest.IPv4+":"+port) // a finding outranks the exit code
	if v := a.Violations[0]; v.Count != 3 || fmt.Sprintln(v.Process.PID) != out {
		t.Errorf("violation = %+v, by process %s", v, out)
	}
}

func TestLocalTrafficPasses(t *testing.T) {
	for _, resolver := range []string{"go", "cgo"} {
		t.Setenv("GODEBUG", "netdns="+resolver)
		a, _ := run(t, canary.Config{}, program(t, "probe"), "local", t.TempDir())
		expect(t, a, canary.Pass)
		if len(a.DialAttempts) > 0 || a.Isolation != "linux-namespaces" {
			t.Errorf("artifact = %+v", a)
		}
	}
}

func TestOwnUserAndNoNewPowers(t *testing.T) {
	a, out := run(t, canary.Config{}, "sh", "-c", "id -u; id -g; grep CapEff /proc/self/status")
	expect(t, a, canary.Pass)
	if !strings.HasPrefix(out, fmt.Sprintf("%d\n%d\n", os.Geteuid(), os.Getegid())) || os.Geteuid() != 0 && !strings.Contains(out, "0000000000000000") {
		t.Errorf("the command ran as:\n%s", out)
	}
}

func TestDetachedGrandchild(t *testing.T) {
	address := nstest.IPv4 + ":" + witness(t)
	patient := canary.Config{Isolator: canary.Namespaces{Linger: time.Minute}}
	a, _ := run(t, patient, "sh", "-c", `(setsid sh -c 'sleep 0.3; echo late; exec "$0" dial tcp "$1"' "$0" "$1" &)`, program(t, "probe"), address)
	expect(t, a, canary.Fail, "tcp "+address)
	if len(a.Ended) > 0 || a.Violations[0].Process.Name != "probe" {
		t.Errorf("artifact = %+v", a)
	}
}

func TestLingerEnds(t *testing.T) {
	hasty := canary.Config{Isolator: canary.Namespaces{Linger: 50 * time.Millisecond}}
	a, _ := run(t, hasty, "sh", "-c", `setsid sleep 1000 & until [ "$(cat /proc/$!/comm)" = sleep ]; do :; done`)
	expect(t, a, canary.Pass)
	if len(a.Ended) != 1 || !strings.Contains(a.String(), "ended: sleep") {
		t.Errorf("ended = %v", a.Ended)
	}
}

func TestLeftoverIsWatchedOnItsWayOut(t *testing.T) {
	hasty := canary.Config{Isolator: canary.Namespaces{Linger: -1, Grace: time.Minute}}
	a, _ := run(t, hasty, "sh", "-c", `{ "$0" serve localhost:8080 stop & } | read -r serving`, program(t, "probe"))
	if expect(t, a, canary.Fail, "tcp stop.test:443"); len(a.Ended) != 1 || len(a.Notes) > 0 {
		t.Errorf("artifact = %v", a)
	}
}

func TestStubbornLeftoverIsKilled(t *testing.T) {
	hasty := canary.Config{Isolator: canary.Namespaces{Linger: -1, Grace: 50 * time.Millisecond}}
	a, _ := run(t, hasty, "sh", "-c", `trap '' TERM; sleep 1000 &`)
	if expect(t, a, canary.Pass); len(a.Ended) != 1 || !strings.Contains(a.String(), "was killed 50ms after SIGTERM") {
		t.Errorf("artifact = %v", a)
	}
}

func TestOutsideUnixSocketIsNoted(t *testing.T) {
	probe, dir := program(t, "probe"), must(filepath.EvalSymlinks(t.TempDir()))
	t.Chdir(dir)
	for _, name := range []string{filepath.Join(dir, "absolute"), "relative"} {
		defer must(net.Listen("unix", name)).Close()
	}
	os.Symlink("absolute", "link")
	for _, name := range []string{"absolute", "./absolute", "link", "relative", filepath.Join(dir, "relative")} {
		a, _ := run(t, canary.Config{}, probe, "dial", "unix", name)
		if expect(t, a, canary.Pass); len(a.Notes) != 1 || !strings.Contains(a.Notes[0], filepath.Join(dir, filepath.Base(name))+", whose server runs outside") {
			t.Errorf("%s: notes = %q", name, a.Notes)
		}
	}
	if a, _ := run(t, canary.Config{}, probe, "local", "."); a.Verdict != canary.Pass || len(a.Notes) > 0 {
		t.Errorf("a socket of its own: %v", a)
	}
}

func TestFailureIsNotAPass(t *testing.T) {
	for want, args := range map[string][]string{
		"exit status 4":        {"sh", "-c", "exit 4"},
		"signal: killed":       {"sh", "-c", "kill -9 $$"},
		"not found":            {"no-such-program"},
		"permission denied":    {os.DevNull},
		"nothing to run":       nil,
		"ran past the timeout": {"sh", "-c", "trap 'exit 0' TERM; while :; do sleep 0.05; done"},
	} {
		var config canary.Config
		if strings.Contains(want, "timeout") {
			config.Timeout = 300 * time.Millisecond
		}
		a, _ := run(t, config, args...)
		if expect(t, a, canary.Error); !strings.Contains(a.FailReason, want) {
			t.Errorf("%v: reason %q, want %q", args, a.FailReason, want)
		}
	}
}

func TestAllowedHostsReachNothing(t *testing.T) {
	port := witness(t)
	config := canary.Config{Allow: &allowlist.Config{Allow: []allowlist.Entry{
		{Host: "192.0.2.0/24", Reason: "range"},
		{Host: "api.vendor.test:443", In: "app.example/update", Reason: "updates"},
		{Analyzer: "outbounddial", Reason: "names no host"},
	}}}
	const script = `"$0" send tcp "$1" x; "$0" send udp "$1" x; "$0" lookup api.vendor.test; sh -c '"$0" get https://api.vendor.test' "$0"`
	a, _ := run(t, config, "sh", "-c", script, program(t, "probe"), nstest.IPv4+":"+port)
	if expect(t, a, canary.Pass); len(a.DialAttempts) != 3 || a.DialAttempts[2].Reason != "updates" || !a.DialAttempts[0].Allowed {
		t.Errorf("attempts = %+v", a.DialAttempts)
	}
	a, _ = run(t, config, program(t, "probe"), "lookup", "api.vendor.test")
	expect(t, a, canary.Pass)
	a, _ = run(t, config, program(t, "probe"), "get", "http://api.vendor.test")
	expect(t, a, canary.Fail, "tcp api.vendor.test:80")
}

func TestLoopbackProxy(t *testing.T) {
	proxy := "127.0.0.1:" + witness(t)
	probe := program(t, "probe")

	t.Run("set by the command", func(t *testing.T) {
		a, _ := run(t, canary.Config{}, "env", "NO_PROXY=", "no_proxy=", "HTTPS_PROXY=http://"+proxy, probe, "get", "https://api.vendor.test")
		expect(t, a, canary.Fail, "tcp "+proxy)
	})
	t.Run("inherited", func(t *testing.T) {
		t.Setenv("HTTPS_PROXY", "http://"+proxy)
		a, _ := run(t, canary.Config{}, probe, "get", "https://api.vendor.test")
		expect(t, a, canary.Fail, "tcp api.vendor.test:443")
		a, _ = run(t, canary.Config{}, probe, "proxied", "http://"+proxy, "https://api.vendor.test")
		expect(t, a, canary.Fail, "tcp "+proxy)
	})
	t.Run("any other server of the machine is noted", func(t *testing.T) {
		a, _ := run(t, canary.Config{}, probe, "dial", "tcp", proxy)
		if expect(t, a, canary.Pass); !strings.Contains(a.String(), "isolation refused it") || !strings.Contains(a.String(), "Config.Forward") {
			t.Errorf("notes = %q", a.Notes)
		}
	})
}

func TestSleepersWake(t *testing.T) {
	address := nstest.IPv4 + ":" + witness(t)
	t.Setenv("CI", "true")
	args := []string{"sh", "-c", `if [ -t 0 ] && [ -t 1 ] && [ -t 2 ] && [ -z "${CI+set}" ]; then "$0" dial tcp "$1"; fi`, program(t, "probe"), address}
	expect(t, canary.Run(t.Context(), canary.Config{Unset: []string{"CI"}}, canary.Command{Args: args}), canary.Pass)
	expect(t, canary.Run(t.Context(), canary.Config{}, canary.Command{Args: args, TTY: true}), canary.Pass)
	expect(t, canary.Run(t.Context(), canary.Config{Unset: []string{"CI"}}, canary.Command{Args: args, TTY: true}), canary.Fail, "tcp "+address)
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestStormIsCountedInBoundedMemory(t *testing.T) {
	address := nstest.IPv4 + ":" + witness(t)
	probe := program(t, "probe")
	each := int64(1000)
	if testing.Short() {
		each = 50
	}
	var grown int64
	a := canary.RunSurface(t.Context(), canary.Config{}, []string{"storm"}, func(ctx context.Context, _ string, run canary.RunFunc) error {
		before := liveHeap()
		defer func() { grown = liveHeap() - before }()
		return run(ctx, canary.Command{Args: []string{probe, "storm", address, "100", fmt.Sprint(each)}})
	})
	expect(t, a, canary.Fail, "tcp "+address)
	if a.Violations[0].Count != 100*each || grown > 512<<10 {
		t.Errorf("%d attempts were counted, in %d bytes", a.Violations[0].Count, grown)
	}
}

func TestTooManyDestinationsNeverPass(t *testing.T) {
	config := canary.Config{Allow: &allowlist.Config{Allow: []allowlist.Entry{{Host: nstest.IPv4, Reason: "any port"}}}}
	a, _ := run(t, config, program(t, "probe"), "storm", nstest.IPv4+":1", "10", "1005", "spread")
	if expect(t, a, canary.Error); len(a.DialAttempts) != sandbox.MaxAttempts || !strings.Contains(a.FailReason, "50 attempts past") {
		t.Errorf("%d attempts listed: %s", len(a.DialAttempts), a.FailReason)
	}
}

func TestToolsAreKeptApart(t *testing.T) {
	probe := program(t, "probe")
	a := canary.RunSurface(t.Context(), canary.Config{}, []string{"build", "quiet", "sync"}, func(ctx context.Context, tool string, run canary.RunFunc) error {
		if tool == "quiet" {
			return run(ctx, canary.Command{Args: []string{"true"}})
		}
		return run(ctx, canary.Command{Args: []string{probe, "get", "http://" + tool + ".test"}})
	})
	expect(t, a, canary.Fail, "tcp build.test:80", "tcp sync.test:80")
	if a.Violations[0].Tool != "build" || a.Violations[1].Tool != "sync" || len(a.CoveredTools) != 3 {
		t.Errorf("artifact = %+v", a)
	}
}
