package main

import (
	"strings"
	"testing"
)

func TestDispatch(t *testing.T) {
	for _, c := range []struct {
		args           string
		code           int
		stdout, stderr string
	}{
		{"", 2, "", "Usage:"},
		{"help", 0, "zerocanary gateway", ""},
		{"version", 0, "zerocanary ", ""},
		{"help run", 0, "-linger duration", ""},
		{"help run true", 0, "-linger duration", ""},
		{"help trap", 0, "zerocanary trap hook", ""},
		{"help gateway serve", 0, "-listen", ""},
		{"trap test -decoy opensesame123 say-opensesame123", 3, "plain", ""},
		{"rnu", 2, "", `unknown command "rnu"`},
		{"run", 2, "", "name a command"},
		{"run -frobnicate -- true", 2, "", "-frobnicate"},
		{"run -o -- true", 2, "", "name a file"},
		{"run -o main.go -- true", 2, "", "would overwrite main.go"},
		{"run -timeout 5 -- true", 2, "", "-timeout"},
		{"run -linger -1s -- true", 2, "", "negative"},
		{"run -unset CI=true -- true", 2, "", "name of a variable"},
		{"help optout", 0, "-repeat number", ""},
		{"help optout true", 0, "-repeat number", ""},
		{"optout", 2, "", "name a command"},
		{"optout -set QUIET -- true", 2, "", "DO_NOT_TRACK=1"},
		{"optout -set HOME=/x -- true", 2, "", "-home"},
		{"optout -repeat 0 -- true", 2, "", "from 1 to 100"},
		{"optout -host https://a.test -- true", 2, "", "no scheme"},
		{"optout -arg -- true", 2, "", "give the argument"},
		{"optout -home absent -- true", 1, "no such directory", ""},
		{"run -drive true -- true", 2, "", "needs -ready"},
		{"run -ready http://a.test/ -- true", 2, "", "loopback"},
		{"run -ready tcp://localhost -- true", 2, "", "port"},
		{"run -ready :80 -forward 80 -- true", 2, "", "both name port 80"},
		{"run -forward 70000 -- true", 2, "", "from 1 to 65535"},
		{"run -forward 53 -- true", 2, "", "lookups would leave"},
		{"run -expect-exit 256 -- true", 2, "", "from 0 to 255"},
		{"run -har main.go -- true", 2, "", "would overwrite main.go"},
		{"run -har a.json -o ./a.json -- true", 2, "", "the same file"},
		{"run -secret KEY=value -- true", 2, "", "not its value"},
		{"run -secret ABSENT_KEY -- true", 1, "", "$ABSENT_KEY is not set"},
		{"run -home main.go -- true", 1, "", "not a directory"},
		{"run -replies absent.yaml -- true", 1, "", "absent.yaml"},
		{"run -build ./internal/runcmd", 1, "", "not a main package"},
		{"run -config absent.yaml -- true", 1, "", "absent.yaml"},
		{"run -tools absent.txt -- true", 1, "", "absent.txt"},
		{"run -o absent/a.json -- true", 1, "", "cannot write the artifact"},
	} {
		var stdout, stderr strings.Builder
		code := run(strings.Fields(c.args), strings.NewReader(""), &stdout, &stderr)
		if code != c.code || !strings.Contains(stdout.String(), c.stdout) || !strings.Contains(stderr.String(), c.stderr) {
			t.Errorf("zerocanary %s: exit code %d\n%s%s", c.args, code, &stdout, &stderr)
		}
	}
}
