package trapcmd_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
)

const (
	silent = "^$"
	asks   = `^\{"hookSpecificOutput":\{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"[^\n]+"\}\}\n$`
	denies = `"hookSpecificOutput":\{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"[^\n]+"\}\}\n$`
)

func TestHookDeniesThenAsks(t *testing.T) {
	u := newUser(t)
	key := u.decoy()
	u.run(bash("one", "ls"), 0, silent, "hook")
	u.run("\ufeff"+bash("one", "ls")+"\r\n", 0, silent, "hook")
	u.run(bash("one", "echo "+key[8:14]), 0, silent, "hook")
	u.run(bash("one", "echo "+key[14:20]), 0, silent, "hook")
	u.run(bash("one", "echo "+key[20:26]), 0, `^\{"systemMessage":"zerocanary: alert.*across-calls.*`+denies, "hook")
	u.run(bash("one", "ls"), 0, asks, "hook")
	u.run(bash("two", "ls"), 0, silent, "hook")

	const status = `{"hook_event_name":"PreToolUse","session_id":"one","tool_name":"mcp__notes__canary_status","tool_input":%s}`
	u.run(fmt.Sprintf(status, "{}"), 0, silent, "hook")
	u.run(fmt.Sprintf(status, `{"text":"more"}`), 0, asks, "hook")

	cannotAsk := strings.Replace(bash("one", "ls"), "{", `{"turn_id":"1",`, 1)
	u.run(cannotAsk, 0, `^\{"systemMessage":"zerocanary: alert[^\n]+"\}\n$`, "hook")
	u.write(u.settingsFile, "unanswered: deny")
	u.run(cannotAsk, 0, denies, "hook")
	u.run(bash("one", "ls"), 0, asks, "hook")
	u.write(u.settingsFile, "lockdown: off")
	u.run(bash("one", "ls"), 0, silent, "hook")
}

func TestHookGivesTheNotice(t *testing.T) {
	u := newUser(t)
	event := func(name, source string, notice bool) {
		t.Helper()
		want := silent
		if notice {
			want = `^\{"hookSpecificOutput":\{"hookEventName":"` + name + `","additionalContext":".*` + u.decoy()
		}
		u.run(fmt.Sprintf(`{"hook_event_name":%q,"session_id":"one","source":%q}`, name, source), 0, want, "hook")
	}
	event("SessionStart", "startup", true)
	event("UserPromptSubmit", "", false)
	event("SessionStart", "resume", false)
	event("SessionStart", "compact", true)
	event("SubagentStart", "", true)
	u.run("", 0, "new decoy", "rotate")
	event("UserPromptSubmit", "", true)
	event("PostToolUse", "", false)
}

func TestHookNeverPassesWhatItCannotRead(t *testing.T) {
	u := newUser(t)
	for _, input := range []string{
		"", "null", "{}", "[]", "not JSON", bash("one", "ls")[:40], bash("one", "ls") + bash("one", "ls"),
		`{"toolName":"bash","toolArgs":"{}"}`,
		`{"hook_event_name":"PreToolUse","tool_name":"Bash"}`,
	} {
		u.run(input, 0, denies, "hook")
	}
	u.run(strings.Replace(bash("one", "ls"), "PreToolUse", "BeforeTool", 1), 2, "unknown event", "hook")
	u.run(`{"hook_event_name":"Stop"}`, 1, "unknown event", "hook")
}

func TestHooksInParallelLoseNothing(t *testing.T) {
	u := newUser(t)
	key := u.decoy()
	var wg sync.WaitGroup
	for i := range 8 {
		wg.Go(func() {
			cmd := exec.Command(os.Args[0], "trap", "hook")
			cmd.Stdin = strings.NewReader(bash(fmt.Sprint(i), key))
			if out, err := cmd.Output(); err != nil || !strings.Contains(string(out), "(plain)") {
				t.Errorf("got %s, %v", out, err)
			}
		})
	}
	wg.Wait()
	u.run("", 0, `(locked +\d\n){8}incidents +8`, "status")
}

func TestHookReadsLargeArguments(t *testing.T) {
	u := newUser(t)
	filler := strings.Repeat("echo {a: [b, c]}; ", 500)
	u.run(bash("one", filler), 0, silent, "hook")
	u.run(bash("one", filler+u.decoy()+filler), 0, `\(plain\)`, "hook")
	// Of two members that the decoder takes for the same, the last counts.
	u.run(fmt.Sprintf(`{"session_id":"two","tool_name":"Bash","tool_input":%q,"Tool_Input":%q}`, filler, u.decoy()), 0, `\(plain\)`, "hook")
}
