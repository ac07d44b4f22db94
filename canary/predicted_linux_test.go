package canary_test

import (
	"encoding/json"
	"fmt"
	"net"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/canary/canarytest"
	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/testenv/nstest"
)

type place struct {
	File string
	Line int
}

// A finding is what zerotelemetry check -format json says of a send or an SDK.
type finding struct {
	place
	Host, Port string
	Chain      []place
	Kind       gate.Kind
}

// An observed is an attempt, with the line that made it.
type observed struct {
	place
	network, address string
}

// predicts reports whether f lies on the way to the attempt's line, and names
// its destination or none. An SDK is reported where it is imported, and a socket
// made by hand where it is opened, so those speak for their file.
func (f finding) predicts(o observed) bool {
	sameFile := func(p place) bool { return p.File != "" && strings.HasSuffix("/"+o.File, "/"+p.File) }
	if f.Kind == gate.TelemetryImport || f.Kind == gate.RawSocket {
		return sameFile(f.place)
	}
	host, port, err := net.SplitHostPort(o.address)
	if err != nil {
		host = o.address
	}
	sameHost, _ := path.Match(f.Host, host)
	return (f.Host == "" || sameHost) && (f.Port == "" || f.Port == port) &&
		slices.ContainsFunc(append(f.Chain, f.place), func(p place) bool { return sameFile(p) && p.Line == o.Line })
}

// observer takes the attempts from canarytest: the corpus wants none.
type observer struct {
	*testing.T
	seen []observed
}

func (o *observer) Errorf(format string, args ...any) {
	m := regexp.MustCompile(`^(.*):(\d+): unexpected attempt: (\S+) (.*)$`).FindStringSubmatch(fmt.Sprintf(format, args...))
	if m == nil {
		o.T.Errorf(format, args...)
		return
	}
	o.seen = append(o.seen, observed{place{m[1], must(strconv.Atoi(m[2]))}, m[3], m[4]})
}

func TestEveryAttemptWasPredicted(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the analyzers and real SDKs")
	}
	nstest.RequireProgram(t, "curl")
	t.Setenv("CORPUS_ENDPOINT", "https://env.vendor.test/")
	for dir, attempts := range map[string]int{"testdata/corpus": 24, "testdata/sdks": 2} {
		t.Run(path.Base(dir), func(t *testing.T) {
			check := exec.Command(program(t, "zerotelemetry"), "check", "-format", "json", "./...")
			check.Dir = dir
			out, err := check.Output()
			var report struct{ Findings []finding }
			if check.ProcessState.ExitCode() != 3 || json.Unmarshal(out, &report) != nil {
				t.Fatalf("zerotelemetry check: %v\n%s", err, out)
			}
			o := &observer{T: t}
			if canarytest.Run(o, dir, "./..."); len(o.seen) != attempts {
				t.Errorf("saw %d attempts, want %d: %v", len(o.seen), attempts, o.seen)
			}
			for _, attempt := range o.seen {
				if !slices.ContainsFunc(report.Findings, func(f finding) bool { return f.predicts(attempt) }) {
					t.Errorf("%s:%d: nothing predicted %s %s", attempt.File, attempt.Line, attempt.network, attempt.address)
				}
			}
		})
	}
}
