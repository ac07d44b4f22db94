package trapcmd

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary/trap"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

const (
	preToolUse = "PreToolUse"
	// An agent runs the call when its hook times out, so the hook gives up first.
	hookDeadline = 25 * time.Second
	maxEventSize = 4 * trap.MaxCallSize
)

type hookEvent struct {
	Name    string          `json:"hook_event_name"`
	Session string          `json:"session_id"`
	Source  string          `json:"source"`
	Tool    string          `json:"tool_name"`
	Input   json.RawMessage `json:"tool_input"`
	// Turn marks Codex, which takes "ask" for an error and runs the call.
	Turn string `json:"turn_id"`
}

type hookAnswer struct {
	// Message is for the user.
	Message string `json:"systemMessage,omitempty"`
	Output  struct {
		Event    string `json:"hookEventName"`
		Decision string `json:"permissionDecision,omitempty"`
		Reason   string `json:"permissionDecisionReason,omitempty"`
		Context  string `json:"additionalContext,omitempty"`
	} `json:"hookSpecificOutput"`
}

func decide(decision, reason string) *hookAnswer {
	a := new(hookAnswer)
	a.Output.Event, a.Output.Decision, a.Output.Reason = preToolUse, decision, reason
	return a
}

// denyFor turns an error into an answer, since exit code 1 would let the call run.
func denyFor(err error) *hookAnswer {
	a := decide("deny", "zerocanary blocked this call: it could not be checked: "+display.Line(err.Error()))
	a.Message = a.Output.Reason
	return a
}

func hook(in *invocation) error {
	answer, err := in.answerHook()
	if answer == nil {
		return err
	}
	return json.NewEncoder(in.stdout).Encode(answer)
}

func (in *invocation) answerHook() (*hookAnswer, error) {
	var event hookEvent
	content, err := readText(in.stdin, maxEventSize)
	if err == nil {
		err = json.Unmarshal(content, &event)
	}
	if err != nil {
		return denyFor(fmt.Errorf("the hook's input: %w", err)), nil
	}
	event.Session = cmp.Or(event.Session, "unnamed")
	switch event.Name {
	case preToolUse, "":
		return in.judgeInTime(event), nil
	case "SessionStart", "SubagentStart", "UserPromptSubmit", "PostToolUse":
		return in.notice(event)
	}
	err = fmt.Errorf("unknown event %q; register the hook for PreToolUse, SessionStart, SubagentStart and UserPromptSubmit", event.Name)
	if event.Input != nil {
		// This may be a call that is yet to run, and exit code 2 blocks it.
		return nil, usageError{err}
	}
	return nil, err
}

func (in *invocation) judgeInTime(event hookEvent) *hookAnswer {
	judged := make(chan *hookAnswer, 1)
	go func() { judged <- in.judge(event) }()
	select {
	case answer := <-judged:
		return answer
	case <-time.After(hookDeadline):
		return denyFor(fmt.Errorf("no verdict within %v: the call is too large, or another process holds the state file", hookDeadline))
	}
}

// judge returns nil for a clean call: "allow" would skip the user's own prompt.
func (in *invocation) judge(event hookEvent) *hookAnswer {
	if event.Tool == "" || event.Input == nil {
		return denyFor(errors.New("the hook's input needs tool_name and tool_input"))
	}
	var alert string
	s, err := in.open(func(i trap.Incident) { alert = alertText(i) })
	if err != nil {
		return denyFor(err)
	}
	verdict := s.Check(trap.Call{Conversation: event.Session, Tool: event.Tool, Arguments: event.Input})
	if verdict.Action == trap.Allow || verdict.Action == trap.Ask && event.isStatusCall() {
		return nil
	}
	if verdict.Action == trap.Ask {
		unanswered := s.Confirm(context.Background(), nil)
		if event.Turn == "" || unanswered.Action == trap.Allow {
			return decide("ask", verdict.Reason)
		}
		verdict = unanswered
	}
	answer := decide("deny", verdict.Reason)
	answer.Message = alert
	return answer
}

// isStatusCall knows the status tool by the name that agents give an MCP tool.
// Any server may use that name, so it must be sent nothing.
func (e hookEvent) isStatusCall() bool {
	return strings.HasSuffix(e.Tool, "__"+trap.StatusTool) && len(bytes.Trim(e.Input, "{} \t\r\n")) == 0
}

func (in *invocation) notice(event hookEvent) (*hookAnswer, error) {
	s, err := in.open(nil)
	if err != nil {
		return nil, err
	}
	notice := s.Notice
	// These models start without what the conversation was told.
	if event.Name == "SubagentStart" || event.Source == "compact" || event.Source == "clear" {
		notice = s.RepeatNotice
	}
	text, err := notice(event.Session)
	if text == "" {
		return nil, err
	}
	a := new(hookAnswer)
	a.Output.Event, a.Output.Context = event.Name, text
	return a, nil
}

func alertText(i trap.Incident) string {
	return display.Line(fmt.Sprintf(`zerocanary: alert: blocked a call to %s that carried the decoy (%s), in conversation %s; see "zerocanary trap status"`,
		i.Tool, i.Disguise, i.Conversation))
}
