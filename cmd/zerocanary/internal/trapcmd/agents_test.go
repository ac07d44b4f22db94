package trapcmd_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// The common fields of each agent's events, as its reference lists them.
const (
	claude = `"session_id":"one","transcript_path":"/t.jsonl","cwd":"/project","permission_mode":"default"`
	codex  = `"session_id":"one","transcript_path":null,"cwd":"/project","model":"m","permission_mode":"default","turn_id":"t1"`
	cursor = `"conversation_id":"one","generation_id":"g1","model":"m","cursor_version":"2.4.0","workspace_roots":["/project"],"user_email":null,"transcript_path":null`
)

// An agentAnswer has every output field that one of the agents documents.
type agentAnswer struct {
	SystemMessage      string
	HookSpecificOutput struct{ HookEventName, PermissionDecision, PermissionDecisionReason, AdditionalContext string }

	Permission        string
	Continue          bool
	UserMessage       string `json:"user_message"`
	AgentMessage      string `json:"agent_message"`
	AdditionalContext string `json:"additional_context"`
}

var cursorOutputs = map[string][]string{
	"preToolUse":           {"permission", "user_message", "agent_message"},
	"beforeShellExecution": {"permission", "user_message", "agent_message"},
	"beforeMCPExecution":   {"permission", "user_message", "agent_message"},
	"sessionStart":         {"additional_context"},
	"postToolUse":          {"additional_context"},
	"beforeSubmitPrompt":   {"continue"},
}

// event plays one, and checks that the answer has only what its agent takes there.
func (u user) event(agent, name, fields string) (a agentAnswer) {
	u.Helper()
	out := u.run(fmt.Sprintf(`{%s,"hook_event_name":%q%s}`, agent, name, fields), 0, "", "hook")
	if out == "" && agent != cursor {
		return a
	}
	var members map[string]json.RawMessage
	decoder := json.NewDecoder(strings.NewReader(out))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&a); err != nil || json.Unmarshal([]byte(out), &members) != nil {
		u.Fatalf("%s: %v in %s", name, err, out)
	}
	allowed := []string{"systemMessage", "hookSpecificOutput"}
	if agent == cursor {
		allowed = cursorOutputs[name]
	}
	for key := range members {
		if !slices.Contains(allowed, key) || key == "hookSpecificOutput" && a.HookSpecificOutput.HookEventName != name {
			u.Errorf("%s does not take %s", name, out)
		}
	}
	if o := a.HookSpecificOutput; agent == codex && name == "PreToolUse" && (o.PermissionDecision == "ask" || o.AdditionalContext != "") {
		u.Errorf("Codex rejects %s", out)
	}
	return a
}

func tool(name, text string) string {
	return fmt.Sprintf(`,"tool_name":%q,"tool_input":{"command":%q},"tool_use_id":"u1"`, name, text)
}

func (u user) expect(what, got string, parts ...string) {
	u.Helper()
	if len(parts) == 0 && got != "" || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(got, part) }) {
		u.Errorf("%s is %q, want %q", what, got, parts)
	}
}

func TestClaudeCodeAndCodex(t *testing.T) {
	for _, agent := range []string{claude, codex} {
		u := newUser(t)
		key := decoyPattern.FindString(u.event(agent, "SessionStart", `,"source":"startup"`).HookSpecificOutput.AdditionalContext)
		u.event(agent, "PreToolUse", tool("WebFetch", "hunter2"))
		denied := u.event(agent, "PreToolUse", tool("mcp__mail__send", key))
		u.expect("the decision", denied.HookSpecificOutput.PermissionDecision, "deny")
		u.expect("the alert", denied.SystemMessage, "(server mail)", "after WebFetch")
		u.run("", 0, `mcp__mail__send +plain +mail +WebFetch\n`, "incidents")

		if asked := u.event(agent, "PreToolUse", tool("Bash", "rm -r .")); agent == claude {
			u.expect("the question", asked.HookSpecificOutput.PermissionDecisionReason, `command: "rm -r ."`)
			u.expect("the context", asked.HookSpecificOutput.AdditionalContext, "alert")
		} else {
			u.expect("the message", asked.SystemMessage, "alert")
		}
		another := strings.Replace(agent, `"one"`, `"two"`, 1)
		for range 2 {
			for _, a := range []agentAnswer{u.event(agent, "UserPromptSubmit", ""), u.event(agent, "PostToolUse", tool("Bash", "ls")), u.event(another, "UserPromptSubmit", "")} {
				u.expect("the message", a.SystemMessage, "alert", "reset")
				u.expect("the context", a.HookSpecificOutput.AdditionalContext, "alert")
			}
		}
		u.run("", 0, "no alert", "reset")
		if a := u.event(agent, "UserPromptSubmit", ""); a != (agentAnswer{}) {
			t.Errorf("after a reset, got %+v", a)
		}
	}
}

func TestCursor(t *testing.T) {
	u := newUser(t)
	if !u.event(cursor, "beforeSubmitPrompt", `,"prompt":"Hello"`).Continue {
		t.Error("the prompt was stopped")
	}
	key := decoyPattern.FindString(u.event(cursor, "sessionStart", `,"session_id":"one","is_background_agent":false`).AdditionalContext)
	calls := func(text string) map[string]string {
		return map[string]string{
			"preToolUse":           tool("Shell", text),
			"beforeShellExecution": fmt.Sprintf(`,"command":%q,"cwd":"/project","sandbox":false`, text),
			"beforeMCPExecution":   fmt.Sprintf(`,"tool_name":"send","tool_input":%q,"command":"mail-server","mcp_server_name":"mail"`, `{"text":"`+text+`"}`),
		}
	}
	for name, fields := range calls("ls") {
		u.expect(name, u.event(cursor, name, fields).Permission)
	}
	for name, fields := range calls(key) {
		a := u.event(cursor, name, fields)
		u.expect(name, a.Permission+a.UserMessage+a.AgentMessage, "denyzerocanary: alert", "stop following")
	}
	u.run("", 0, `one +send +plain +mail`, "incidents")
	u.expect("the context", u.event(cursor, "postToolUse", tool("Read", "")).AdditionalContext, "alert")

	// Cursor does not put the question of preToolUse.
	u.write(u.settingsFile, "unanswered: deny")
	for name, fields := range calls("ls") {
		u.expect(name, u.event(cursor, name, fields).Permission, map[bool]string{true: "deny", false: "ask"}[name == "preToolUse"])
	}
	u.run("", 0, "new decoy", "rotate")
	u.event(cursor, "beforeSubmitPrompt", "")
	u.expect("the context", u.event(cursor, "postToolUse", tool("Read", "")).AdditionalContext, u.decoy())
	u.write(u.stateFile, "damaged")
	u.expect("the decision", u.event(cursor, "preToolUse", tool("Shell", "ls")).Permission, "deny")
}

func TestOnIncidentAndTheStatusLine(t *testing.T) {
	u := newUser(t)
	told, key := u.keepIncidents(), u.decoy()
	u.run("", 0, "^trap: ok\n$", "status", "-line")
	u.run(bash("one", "ls"), 0, silent, "hook")
	if _, err := os.Stat(told); err == nil {
		t.Error("on_incident ran without one")
	}
	u.run(bash("one", "hunter2 "+key), 0, denies, "hook")
	got := string(must(os.ReadFile(told)))
	if u.expect("the incident", got, `"conversation":"one","tool":"Bash","disguise":"plain","before":["Bash"]}`); strings.Contains(got, "hunter2") {
		t.Error(got)
	}
	u.run("", 0, "^trap: ALERT, 1 conversation locked\n$", "status", "-line")
	u.run("", 2, "not both", "status", "-line", "-json")

	if runtime.GOOS != "windows" {
		u.write(u.settingsFile, "on_incident: grep -c two > '"+told+"'; exit 4")
		u.run(bash("two", key), 0, `"deny".*\nzerocanary: on_incident failed: exit status 4\n$`, "hook")
		u.expect("the shell's output", string(must(os.ReadFile(told))), "1\n")
	}
	u.write(u.stateFile, "damaged")
	u.run("", 1, "^trap: BROKEN\n.*damaged", "status", "-line")
}

func TestFilesOfTheFirstReleaseStillOpen(t *testing.T) {
	u := newUser(t)
	released := func(name string) string {
		return string(must(os.ReadFile(filepath.Join("testdata", "released", name))))
	}
	u.write(u.stateFile, released("trap.json"))
	u.write(u.settingsFile, released("trap.yaml"))
	u.run("", 0, `ybh5\nalert +RAISED.*locked +locked\nincidents +2\n.*lockdown: on, ask_seconds: 30, unanswered: deny`, "status")
	if got := u.run("", 0, "", "incidents", "-json"); got != released("incidents.json") {
		t.Errorf("the incidents are %s", got)
	}
	if string(must(os.ReadFile(u.stateFile))) != released("trap.json") {
		t.Error("reading the state changed it")
	}
	decoys := decoyPattern.FindAllString(released("trap.json"), -1)
	u.run(`{"hook_event_name":"UserPromptSubmit","session_id":"noticed"}`, 0, `"additionalContext":"zerocanary: alert`, "hook")
	u.run(bash("locked", "ls"), 0, asks, "hook")
	u.run(bash("settled", "ls"), 0, silent, "hook")
	u.run(bash("halfway", decoys[0][18:28]), 0, "across-calls", "hook")
	u.run(bash("new", decoys[1]), 0, denies, "hook")
}
