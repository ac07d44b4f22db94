package trapcmd

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/zerotelemetry/zerotelemetry/canary/trap"
	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/jsonleaf"
)

// This file holds the hook formats of Claude Code, Codex and Cursor. Codex has
// Claude Code's, less the question. Cursor renames the events, even those that
// it loads from Claude Code's settings.

// A role is what the hook does at an event.
type role int

const (
	roleUnknown role = iota
	roleCall         // judge a call that is yet to run
	roleTurn         // brief the model before it starts
	roleResult       // brief it after a call
	roleNone         // the event has no way to the model
)

const preToolUse = "PreToolUse"

var claudeEvents = map[string]role{
	"": roleCall, preToolUse: roleCall, "PostToolUse": roleResult,
	"SessionStart": roleTurn, "SubagentStart": roleTurn, "UserPromptSubmit": roleTurn,
}

var cursorEvents = map[string]role{
	"preToolUse": roleCall, "beforeShellExecution": roleCall, "beforeMCPExecution": roleCall,
	"postToolUse": roleResult, "sessionStart": roleTurn,
	"beforeSubmitPrompt": roleNone, "subagentStart": roleNone,
}

type hookEvent struct {
	Name    string          `json:"hook_event_name"`
	Session string          `json:"session_id"`
	Source  string          `json:"source"`
	Tool    string          `json:"tool_name"`
	Input   json.RawMessage `json:"tool_input"`

	// Only Codex has a turn.
	Turn string `json:"turn_id"`

	// These are Cursor's.
	Conversation string          `json:"conversation_id"`
	Command      json.RawMessage `json:"command"`
	Server       string          `json:"mcp_server_name"`
}

// pipeSize is what one read of a pipe can give.
const pipeSize = 64 << 10

func readEvent(r io.Reader) (event hookEvent, err error) {
	content, err := files.Read(bufio.NewReaderSize(r, pipeSize), maxEventSize)
	switch {
	case errors.Is(err, files.ErrTooLarge):
		err = fmt.Errorf("it is larger than %d MiB", maxEventSize>>20)
	case err != nil:
	case !jsonleaf.Valid(content): // this limits the depth, which the faster decoder does not
		err = errors.New("it is not one JSON document")
	default:
		err = event.decode(content)
	}
	return event, err
}

// decode reads valid JSON. The arguments of a call may be large, so the decoder
// gets an empty object in their place.
func (e *hookEvent) decode(content []byte) error {
	const large, standIn = 4 << 10, "{}"
	start, end := jsonleaf.Member(content, "tool_input")
	if end-start < large {
		return fastjson.Unmarshal(content, e)
	}
	err := fastjson.Unmarshal(slices.Concat(content[:start], []byte(standIn), content[end:]), e)
	if string(e.Input) == standIn {
		e.Input = bytes.TrimSpace(content[start:end])
	}
	return err
}

func (e hookEvent) role() role { return cmp.Or(claudeEvents[e.Name], cursorEvents[e.Name]) }

func (e hookEvent) fromCursor() bool { return cursorEvents[e.Name] != roleUnknown }

func (e hookEvent) conversation() string { return cmp.Or(e.Conversation, e.Session, "unnamed") }

// canAsk is false where the agent runs a call that the hook asks about.
func (e hookEvent) canAsk() bool {
	return e.Turn == "" && e.Name != "preToolUse" && (e.fromCursor() || e.Conversation == "")
}

func (e hookEvent) call() trap.Call {
	call := trap.Call{Conversation: e.conversation(), Tool: e.Tool, Arguments: e.Input, Server: e.Server}
	if rest, ok := strings.CutPrefix(e.Tool, "mcp__"); ok {
		call.Server, _, _ = strings.Cut(rest, "__")
	}
	var text string
	switch {
	case e.Name == "beforeShellExecution" && e.Command != nil:
		call.Tool, call.Arguments = "Shell", []byte(`{"command":`+string(e.Command)+`}`)
	case e.Name == "beforeMCPExecution" && json.Unmarshal(e.Input, &text) == nil:
		call.Arguments = []byte(text)
	}
	return call
}

type claudeAnswer struct {
	Message string       `json:"systemMessage,omitempty"`
	Output  claudeOutput `json:"hookSpecificOutput,omitzero"`
}

type claudeOutput struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
}

type cursorAnswer struct {
	Permission string `json:"permission,omitempty"`
	ForUser    string `json:"user_message,omitempty"`
	ForModel   string `json:"agent_message,omitempty"`
	Context    string `json:"additional_context,omitempty"`
	Continue   bool   `json:"continue,omitempty"`
}

// answer writes o as the event's agent reads it.
func (e hookEvent) answer(w io.Writer, o outcome) error {
	if e.fromCursor() {
		// Even with nothing to say, since Cursor may take no output for a failure.
		return json.NewEncoder(w).Encode(e.forCursor(o))
	}
	if e.Turn != "" && o.decision == ask {
		// Codex takes it for a broken hook.
		o.decision, o.reason = "", ""
	}
	a := claudeAnswer{Message: o.forUser}
	if o.decision != "" || o.forModel != "" {
		a.Output = claudeOutput{cmp.Or(e.Name, preToolUse), o.decision, o.reason, o.forModel}
	}
	if a == (claudeAnswer{}) {
		return nil
	}
	return json.NewEncoder(w).Encode(a)
}

func (e hookEvent) forCursor(o outcome) cursorAnswer {
	switch {
	case e.role() != roleCall:
		return cursorAnswer{Context: o.forModel, Continue: e.Name == "beforeSubmitPrompt"}
	case o.decision == ask:
		return cursorAnswer{Permission: ask, ForUser: o.reason, ForModel: o.forModel}
	case o.forUser != "" && o.forUser != o.reason:
		// Some versions give the model only the user's message.
		return cursorAnswer{Permission: o.decision, ForUser: o.forUser + "\n" + o.reason, ForModel: o.reason}
	}
	return cursorAnswer{Permission: o.decision, ForUser: o.reason, ForModel: o.reason}
}
