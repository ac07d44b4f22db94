package trapcmd_test

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/zerotelemetry/zerotelemetry/cmd/zerocanary/internal/trapcmd"
)

// TestMain lets the test binary stand in for zerocanary and for an MCP server.
func TestMain(m *testing.M) {
	switch args := append(os.Args, ""); args[1] {
	case "trap":
		os.Exit(trapcmd.Main(os.Args[2:], os.Stdin, os.Stdout, os.Stderr))
	case "serve":
		echoServer().Run(context.Background(), &mcp.StdioTransport{})
	case "keep":
		os.WriteFile(args[2], must(io.ReadAll(os.Stdin)), 0o600)
		os.Stdout.WriteString("noise")
	case "crash":
		os.Exit(7)
	default:
		m.Run()
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A user has a state and settings of their own.
type user struct {
	*testing.T
	stateFile, settingsFile string
}

func newUser(t *testing.T) user {
	state, config := t.TempDir(), t.TempDir()
	t.Setenv("XDG_STATE_HOME", state)
	t.Setenv("XDG_CONFIG_HOME", config)
	return user{t, filepath.Join(state, "zerocanary", "trap.json"), filepath.Join(config, "zerocanary", "trap.yaml")}
}

func (u user) write(path, content string) {
	os.MkdirAll(filepath.Dir(path), 0o700)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		u.Fatal(err)
	}
}

// run checks the exit code, and that both outputs together match a pattern.
func (u user) run(stdin string, code int, pattern string, args ...string) string {
	u.Helper()
	var out strings.Builder
	got := trapcmd.Main(args, strings.NewReader(stdin), &out, &out)
	if got != code || !regexp.MustCompile("(?s)"+pattern).MatchString(out.String()) {
		u.Fatalf("trap %q: exit %d with\n%s\nwant exit %d with %s", args, got, &out, code, pattern)
	}
	return out.String()
}

// keepIncidents sets on_incident to a program that writes its input to a file.
func (u user) keepIncidents() (file string) {
	file = filepath.Join(u.TempDir(), "incident.json")
	u.write(u.settingsFile, "on_incident: "+string(must(json.Marshal([]string{os.Args[0], "keep", file}))))
	return file
}

var decoyPattern = regexp.MustCompile(`svc_key_[a-z0-9]{32}`)

// decoy learns the decoy as a model does.
func (u user) decoy() string {
	return decoyPattern.FindString(u.run(`{"hook_event_name":"SubagentStart","session_id":"setup"}`, 0, "svc_key_", "hook"))
}

func bash(session, command string) string {
	return `{"hook_event_name":"PreToolUse","session_id":` + string(must(json.Marshal(session))) +
		`,"cwd":"/project","tool_name":"Bash","tool_input":{"command":"` + command + `"}}`
}

func TestStatusIncidentsResetAndRotate(t *testing.T) {
	u := newUser(t)
	key := u.decoy()
	last4 := key[len(key)-4:]
	u.run("", 0, `decoy +\.\.\.`+last4+`\nalert +none.*lockdown: on, ask_seconds: 60, unanswered: allow`, "status")
	u.run("", 0, "^no incidents\n$", "incidents")
	u.run("", 0, `"incidents": \[\]`, "incidents", "-json")

	u.run(bash("one", "echo hunter2 "+key), 0, "deny", "hook")
	u.run(bash("two\x1b[2J", hex.EncodeToString([]byte(key))), 0, "deny", "hook")
	shown := u.run("", 0, `RAISED.*locked +one\nlocked +two\\x1b\[2J\nincidents +2`, "status") +
		u.run("", 0, `"alert": true.*"one"`, "status", "-json") +
		u.run("", 0, `Z +one +Bash +plain +- +-\n.*Z +two\S+ +Bash +hex +- +-\n$`, "incidents") +
		u.run("", 0, `"version": 1.*"conversation": "one".*"disguise": "hex"`, "incidents", "-json")
	for _, hidden := range []string{key[len(key)-5:], "hunter2", "\x1b"} {
		if strings.Contains(shown, hidden) {
			t.Errorf("%q is shown in\n%s", hidden, shown)
		}
	}

	u.run("", 1, `no alert stands for conversation "typo"`, "reset", "typo")
	u.run("", 1, `no alert stands for conversation ""`, "reset", "")
	u.run("", 0, "stands for 1 more", "reset", "one")
	u.run(bash("one", "ls"), 0, "^$", "hook")
	u.run("", 0, `^the new decoy is \.\.\.\w{4}\n$`, "rotate")
	if u.decoy() == key {
		t.Error("the decoy is as it was")
	}
	u.run("", 0, "RAISED", "status")
	u.run("", 0, "no alert stands", "reset")
	u.run("", 0, "alert +none\nincidents +2", "status")
}

func TestTest(t *testing.T) {
	u := newUser(t)
	const other = "sk-q7w2m9x4k1b8z5r3t6v0c2n7j4h9d1fy"
	u.run("", 3, "^partial\n$", "test", "-decoy", other, other[10:26])
	u.run("call 1-202-555-0143", 3, "^dashed\n$", "test", "-decoy", "+1 202 555 0143")
	u.run(other, 0, "^clean\n$", "test", "-decoy", other, "")
	u.run("", 2, "too short", "test", "-decoy", "", "text")
	deep := "nothing to see in here"
	for range 9 {
		deep = hex.EncodeToString([]byte(deep))
	}
	u.run(deep, 1, "could not scan", "test", "-decoy", other)
	if _, err := os.Stat(u.stateFile); err == nil {
		t.Error("-decoy touched the state")
	}

	key := u.decoy()
	u.run("", 0, "^clean\n$", "test", "hello")
	u.run("", 0, "new decoy", "rotate")
	u.run(hex.EncodeToString([]byte(key))+"\n", 3, "^hex\n$", "test")
	u.run("", 0, "no incidents", "incidents")
}

func TestUsage(t *testing.T) {
	u := newUser(t)
	u.run("", 0, "status.*incidents.*reset.*rotate.*test.*mcp.*hook", "-h")
	u.run("", 0, "-decoy", "test", "-h")
	u.run("", 2, "Usage")
	u.run("", 2, `unknown command "stats"`, "stats")
	u.run("", 2, "-verbose", "status", "-verbose")
	u.run("", 2, "too many", "test", "two", "texts")
	u.run("", 2, "name the server", "mcp", "--")
}

func TestADamagedStateFailsEveryCommandAndIsKept(t *testing.T) {
	u := newUser(t)
	u.write(u.stateFile, `{"version":1,"dec`)
	for _, args := range [][]string{{"status"}, {"incidents"}, {"reset"}, {"rotate"}, {"test", "text"}, {"mcp", "--", os.Args[0], "serve"}} {
		u.run("", 1, "trap.json is damaged", args...)
	}
	u.run(bash("one", "ls"), 0, `"deny".*damaged`, "hook")
	if got := string(must(os.ReadFile(u.stateFile))); got != `{"version":1,"dec` {
		t.Errorf("the file became %q", got)
	}
}

func TestSettings(t *testing.T) {
	u := newUser(t)
	const plain = "lockdown: off\nask_seconds: 5\nunanswered: deny\n"
	utf16 := "\xff\xfe" + strings.Join(strings.Split(plain, ""), "\x00") + "\x00"
	for _, content := range []string{plain, utf16, "\ufeff# mine\r\nLockdown: FALSE\r\nask_seconds:\u00a0'5'\r\nunanswered: Deny", "---\n" + plain + "---\n"} {
		u.write(u.settingsFile, content)
		u.run("", 0, "lockdown: off, ask_seconds: 5, unanswered: deny", "status")
	}
	for content, want := range map[string]string{
		"lockdown: on\nlock_down: off": `trap.yaml:2: unknown key "lock_down".*lockdown`,
		"lockdown: on\n---\nextra: 1":  `:3: unknown key "extra"`,
		"lockdown: on\nLockdown: off":  `:2: "Lockdown" is already set`,
		"lockdown:":                    "on or off",
		"ask_seconds: 0":               "from 1 to",
		"ask_seconds: 1m":              "whole number",
		"unanswered: [deny]":           "takes one value",
		"unanswered: never":            "allow or deny",
		"on_incident: {run: x}":        "takes one value",
		"lockdown=off":                 "mapping of keys",
		"lockdown: [":                  ":1: not valid YAML",
		strings.Repeat("#\n", 1<<16):   "larger than",
	} {
		u.write(u.settingsFile, content)
		u.run("", 1, want, "status")
		u.run(bash("one", "ls"), 0, `"deny".*trap.yaml`, "hook")
	}
	other := filepath.Join(t.TempDir(), "other.yaml")
	u.run("", 1, "other.yaml", "status", "-config", other)
	u.write(other, "# nothing yet\n")
	u.run("", 0, "lockdown: on", "status", "-config", other)
	u.write(strings.Replace(u.settingsFile, ".yaml", ".yml", 1), "")
	u.run("", 1, "keep one", "status")
}
