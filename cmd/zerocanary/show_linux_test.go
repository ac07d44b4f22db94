package main

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary"
	"github.com/zerotelemetry/zerotelemetry/internal/testenv/nstest"
)

func TestCaptureFiles(t *testing.T) {
	nstest.RequireProgram(t, "curl")
	const secret = "k3v9x2m7q4w8z5n1b6"
	t.Setenv("APP_KEY", secret)
	s := prepare(t, zerocanary("-har", "sent.har", "-secret", "APP_KEY", "-replies", "replies.json", "--",
		"sh", "-c", `curl -s -b id=7 -d "event=start&key=$APP_KEY" 'https://api.test/e?os=linux%2Famd64'`),
		"replies.json", `[{"method": "POST", "url": "https://api.test/e", "status": 202, "body": "thanks"}]`, "artifact.json", "{}", "sent.har", "{}")
	for _, name := range []string{"artifact.json", "sent.har"} {
		os.Chmod(filepath.Join(s.Dir, name), 0o644)
	}
	s.start().finish(3, "thanks", "zerocanary: request: POST https://api.test/e?os=linux%2Famd64\n", "zerocanary:   | event=start&key=[$APP_KEY]\n", "leak: $APP_KEY to api.test:443")
	var content []byte
	for _, name := range []string{"artifact.json", "sent.har"} {
		info, _ := os.Stat(filepath.Join(s.Dir, name))
		if content, _ = os.ReadFile(filepath.Join(s.Dir, name)); info.Mode() != 0o600 || strings.Contains(string(content)+s.errors.String(), secret) {
			t.Errorf("%s has mode %v:\n%s", name, info.Mode(), content)
		}
	}
	var har struct {
		Log struct {
			Version string
			Entries []struct {
				StartedDateTime time.Time
				Request         struct {
					Method, URL          string
					Cookies, QueryString []canary.Header
					PostData             struct{ MimeType, Text string }
				}
				Response struct{ Status int }
			}
		}
	}
	if err := json.Unmarshal(content, &har); err != nil || har.Log.Version != "1.2" || len(har.Log.Entries) != 1 {
		t.Fatalf("%v:\n%s", err, content)
	}
	const want = "{POST https://api.test/e?os=linux%2Famd64 [{id 7}] [{os linux/amd64}] {application/x-www-form-urlencoded event=start&key=[$APP_KEY]}} {202}"
	if e := har.Log.Entries[0]; fmt.Sprint(e.Request, e.Response) != want || e.StartedDateTime.IsZero() {
		t.Errorf("entry = %v", e)
	}
}

func TestUnusableSecretIsNotRepeated(t *testing.T) {
	t.Setenv("APP_KEY", "HUNTER_TWO")
	t.Setenv("TOO_SHORT", "HUN")
	for _, mistake := range []string{"HUNTER_TWO", "APP_KEY=HUNTER_TWO", "TOO_SHORT"} {
		var output strings.Builder
		if code := run([]string{"run", "-secret", mistake, "--", "true"}, nil, &output, &output); code == 0 || strings.Contains(output.String(), "HUN") {
			t.Errorf("exit code %d: %s", code, &output)
		}
	}
}

func TestServerFlags(t *testing.T) {
	nstest.Require(t)
	database, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer database.Close()
	_, port, _ := net.SplitHostPort(database.Addr().String())
	server := []string{"-ready", "localhost:8080", "-drive", self + " dial tcp localhost:" + port, "--", self, "listen", ":8080"}
	prepare(t, zerocanary(server...)).start().finish(0, "connected: false\n", "isolation refused it", "add -forward "+port)
	if a := prepare(t, zerocanary(append([]string{"-forward", port}, server...)...)).start().finish(0, "connected: true\n"); fmt.Sprint(a.ForwardedPorts) != "["+port+"]" {
		t.Errorf("forwarded = %v", a.ForwardedPorts)
	}

	s := prepare(t, zerocanary("-ready", "localhost:8080", "-drive", "echo driving; exec sleep 1000", "--", self, "listen", ":8080")).start()
	s.await("driving")
	s.Process.Signal(syscall.SIGTERM)
	s.finish(1, "", "interrupted")
}

func TestBuildGivesLines(t *testing.T) {
	const main = `package main

import (
	"net"
	"os"

	_ "kit.example/kit.v2"
	"app.example/app/update"
)

func main() {
	net.Dial("tcp", os.Args[1])
	update.Check()
}
`
	files := []string{
		"app/go.mod", "module app.example/app\ngo 1.26\nrequire kit.example/kit.v2 v0.0.0\nreplace kit.example/kit.v2 => ../kit\n",
		"app/cmd/tool/main.go", main,
		"app/update/update.go", "package update\n\nimport \"net\"\n\nfunc Check() { net.Dial(\"udp\", \"update.test:1\") }\n",
		"kit/go.mod", "module kit.example/kit.v2\n",
		"kit/kit.go", "package kit\n\nimport \"net\"\n\nfunc init() { net.Dial(\"tcp\", \"kit.test:1\") }\n",
	}
	s := prepare(t, zerocanary("-build", "./app/cmd/tool", "--", "given.test:1"), files...)
	var got []string
	for _, a := range s.start().finish(3, "", "by tool (pid", ", at cmd/tool/main.go:12\n").DialAttempts {
		got = append(got, fmt.Sprintf("%s %s:%d %s", a.Host, strings.TrimPrefix(a.File, s.Dir), a.Line, a.Package))
	}
	if want := []string{"kit.test /kit/kit.go:5 kit.example/kit.v2", "given.test cmd/tool/main.go:12 ", "update.test update/update.go:5 "}; !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	prepare(t, zerocanary("-build", "."), "go.mod", "module broken\n", "main.go", "package main\n\nfunc main() { missing() }\n").
		start().finish(1, "", "main.go:3:15: undefined: missing", "error: cannot build .")
}
