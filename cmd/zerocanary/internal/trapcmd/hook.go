package trapcmd

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary/trap"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

const (
	// An agent runs the call when its hook times out, so the hook gives up first.
	hookDeadline = 25 * time.Second
	maxEventSize = 4 * trap.MaxCallSize
)

// An outcome is what the hook has to say, in no agent's format.
type outcome struct {
	// decision is empty for a clean call: "allow" would skip the user's own prompt.
	decision, reason  string
	forUser, forModel string
	incident          *trap.Incident
	onIncident        incidentCommand
}

const (
	deny = "deny"
	ask  = "ask"
)

// denyFor turns an error into an outcome, since exit code 1 would let the call run.
func denyFor(err error) outcome {
	reason := "zerocanary blocked this call: it could not be checked: " + display.Line(err.Error())
	return outcome{decision: deny, reason: reason, forUser: reason}
}

func hook(in *invocation) error {
	// The process is short, and a call of 1 MiB then needs no collection.
	defer debug.SetGCPercent(debug.SetGCPercent(200))
	event, err := readEvent(in.stdin)
	var o outcome
	switch role := event.role(); {
	case err != nil:
		event.Name, o = "", denyFor(fmt.Errorf("the hook's input: %w", err))
	case role == roleCall:
		o = in.judgeInTime(event)
	case role == roleTurn || role == roleResult:
		if o, err = in.brief(event); err != nil {
			return err
		}
	case role == roleUnknown:
		err = fmt.Errorf("unknown event %q; register the hook for PreToolUse, PostToolUse, SessionStart, SubagentStart and UserPromptSubmit", event.Name)
		if event.Input != nil {
			// This may be a call that is yet to run, and exit code 2 blocks it.
			return usageError{err}
		}
		return err
	}
	err = event.answer(in.stdout, o)
	// The answer is out first, so that no command can change it.
	if o.incident != nil {
		o.onIncident.run(*o.incident, in.stderr)
	}
	return err
}

func (in *invocation) judgeInTime(event hookEvent) outcome {
	judged := make(chan outcome, 1)
	go func() { judged <- in.judge(event) }()
	select {
	case o := <-judged:
		return o
	case <-time.After(hookDeadline):
		return denyFor(fmt.Errorf("no verdict within %v: the call is too large, or another process holds the state file", hookDeadline))
	}
}

func (in *invocation) judge(event hookEvent) outcome {
	call := event.call()
	if call.Tool == "" || call.Arguments == nil {
		return denyFor(errors.New("the hook's input needs tool_name and tool_input"))
	}
	var incident *trap.Incident
	s, err := in.open(trap.Config{OnIncident: func(i trap.Incident) { incident = &i }})
	if err != nil {
		return denyFor(err)
	}
	verdict := s.Check(call)
	switch {
	case verdict.Action == trap.Allow || verdict.Action == trap.Ask && isStatusCall(call):
		return outcome{}
	case incident != nil:
		return outcome{decision: deny, reason: verdict.Reason, forUser: alertText(*incident), incident: incident, onIncident: s.onIncident}
	case verdict.Action == trap.Block:
		return outcome{decision: deny, reason: verdict.Reason}
	}
	now, err := s.Status()
	if err != nil {
		return denyFor(err)
	}
	if event.canAsk() {
		return outcome{decision: ask, reason: verdict.Reason, forModel: now.Reminder(call.Conversation)}
	}
	if unanswered := s.Confirm(context.Background(), nil); unanswered.Action != trap.Allow {
		return outcome{decision: deny, reason: unanswered.Reason, forUser: standingText(now, call.Conversation)}
	}
	// The call runs, which is what such an agent makes of a question too.
	return outcome{decision: ask, reason: verdict.Reason, forUser: standingText(now, call.Conversation)}
}

// isStatusCall knows the status tool by the name that agents give an MCP tool.
// Any server may use that name, so it must be sent nothing.
func isStatusCall(call trap.Call) bool {
	return (strings.HasSuffix(call.Tool, "__"+trap.StatusTool) || call.Tool == "MCP:"+trap.StatusTool) && len(bytes.Trim(call.Arguments, "{} \t\r\n")) == 0
}

// brief gives the notice if the model lacks it, and the alert while it stands.
func (in *invocation) brief(event hookEvent) (outcome, error) {
	s, err := in.open(trap.Config{})
	if err != nil {
		return outcome{}, err
	}
	notice := s.Notice
	// These models start without what the conversation was told.
	if event.Name == "SubagentStart" || event.Source == "compact" || event.Source == "clear" {
		notice = s.RepeatNotice
	}
	id := event.conversation()
	text, err := notice(id)
	if err != nil {
		return outcome{}, err
	}
	now, err := s.Status()
	reminder := now.Reminder(id)
	// Other conversations hear of it once a turn, not after each call.
	if event.role() == roleTurn {
		reminder = now.ReminderOfAny(id)
	}
	o := outcome{forModel: strings.TrimSpace(text + "\n\n" + reminder)}
	if reminder != "" {
		o.forUser = standingText(now, id)
	}
	return o, err
}

func alertText(i trap.Incident) string {
	tool, before := i.Tool, ""
	if i.Server != "" {
		tool += " (server " + i.Server + ")"
	}
	if tools := i.Before.Tools(); len(tools) > 0 {
		before = ", after " + strings.Join(tools, ", ")
	}
	return display.Line(fmt.Sprintf(`zerocanary: alert: blocked a call to %s that carried the decoy (%s), in conversation %s%s; see "zerocanary trap status"`,
		tool, i.Disguise, i.Conversation, before))
}

// standingText reminds the user of the alert. It needs one to stand.
func standingText(now trap.Status, conversation string) string {
	where := "this conversation"
	if now.Reminder(conversation) == "" {
		where = "conversation " + display.Line(now.Alerts[0])
	}
	return fmt.Sprintf(`zerocanary: alert: %s tried to send the decoy. See "zerocanary trap incidents"; the alert stands until "zerocanary trap reset".`, where)
}
