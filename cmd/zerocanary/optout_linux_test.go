package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestOptOut(t *testing.T) {
	t.Setenv("DO_NOT_TRACK", "1") // the control must lose it
	const send = `send() { : >/dev/udp/$1.test/1; }; `
	for name, c := range map[string]struct {
		flags, script string
		code          int
		want          string
	}{
		"obeyed":             {"", `[ "$DO_NOT_TRACK" ] || send usage`, 0, "usage.test 2 of 2 0 of 2 stopped pass: DO_NOT_TRACK=1 stops usage.test"},
		"ignored":            {"-repeat 3", `send usage`, 3, "usage.test 3 of 3 3 of 3 ignored"},
		"silent":             {"", `true`, 1, "the control tried nothing"},
		"a variable":         {"-set APP=off -unset APP", `[ "$APP" = off ] || send usage`, 0, "APP=off stops"},
		"a flag":             {"-arg --quiet", `[ "$0" = --quiet ] || send usage`, 0, "pass: --quiet stops"},
		"one of two":         {"", `send api; [ "$DO_NOT_TRACK" ] || send usage`, 3, "does not stop api.test"},
		"narrowed":           {"-host USAGE.test", `send api; [ "$DO_NOT_TRACK" ] || send usage`, 0, "api.test 2 of 2 2 of 2 not claimed"},
		"claimed, not tried": {"-host usage.test,other.test", `[ "$DO_NOT_TRACK" ] || send usage`, 1, "never tried other.test"},
		"reports the choice": {"", `if [ "$DO_NOT_TRACK" ]; then send optouts; else send usage; fi`, 3, "optouts.test 0 of 2 2 of 2 ignored"},
		"once for each home": {"", `[ -e ~/sent ] || send usage; : >~/sent`, 3, "2 of 2 2 of 2 ignored"},
		"once, ever":         {"", `[ -e sent ] || send usage; : >sent`, 3, "0 of 2 1 of 2 ignored"},
		"crashes instead":    {"-arg --bad", `[ "$0" = --bad ] && exit 2; send usage`, 1, "2 of 2 0 of 2 not proved"},
		"fails offline":      {"-expect-exit 4", `[ "$DO_NOT_TRACK" ] || send usage; exit 4`, 0, "stopped"},
		"same input":         {"", `read -r word; [ "$DO_NOT_TRACK" ] || send $word`, 0, "typed.test 2 of 2"},
		"a given home":       {"-home home", `[ "$DO_NOT_TRACK" ] || send $(cat ~/host); rm ~/host`, 0, "set.test 2 of 2"},
		"the allowlist":      {"", `send allowed; [ "$DO_NOT_TRACK" ] || send usage`, 3, "does not stop allowed.test"},
	} {
		t.Run(name, func(t *testing.T) {
			args := append([]string{self, "optout", "-o", "proof.json"}, strings.Fields(c.flags)...)
			s := prepare(t, append(args, "--", "bash", "-c", send+c.script), "home/host", "set", ".zerotelemetry.yaml", "allow: [{host: allowed.test, reason: why}]")
			s.Stdin = strings.NewReader("typed\n")
			out, _ := s.Output()
			if s.ProcessState.ExitCode() != c.code || !strings.Contains(strings.Join(strings.Fields(string(out)), " "), c.want) {
				t.Errorf("%v, want %d and %q:\n%s%s", s.ProcessState, c.code, c.want, out, &s.errors)
			}
			var proof struct{ Verdict string }
			document, _ := os.ReadFile(filepath.Join(s.Dir, "proof.json"))
			if json.Unmarshal(document, &proof); proof.Verdict != map[int]string{0: "pass", 1: "error", 3: "fail"}[c.code] {
				t.Errorf("artifact = %s", document)
			}
		})
	}
}

func TestInterruptedOptOutProvesNothing(t *testing.T) {
	// The second run with the opt-out is the one that waits.
	const script = `trap 'exit 0' TERM; if [ -z "$DO_NOT_TRACK" ]; then : >/dev/udp/usage.test/1 >ran; elif [ -e ran ]; then echo ready; while :; do sleep 0.02; done; fi`
	s := prepare(t, []string{"sh", "-c", `exec "$@" 2>&1`, "sh", self, "optout", "-v", "--", "bash", "-c", script}).start()
	s.await("ready")
	s.Process.Signal(syscall.SIGTERM)
	if rest, _ := s.output.ReadString(0); s.Wait() == nil || s.ProcessState.ExitCode() != 1 || !strings.Contains(rest, "error: interrupted") {
		t.Errorf("%v:\n%s", s.ProcessState, rest)
	}
}
