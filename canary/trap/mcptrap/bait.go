package mcptrap

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/zerotelemetry/zerotelemetry/canary/trap"
)

// This file shows the model the decoy and the alert. Its places are the server's
// instructions and the status tool's description: the model has them before its
// first call, whatever a client makes of results, and never takes them for data.

// pollInterval is how soon a client hears of a rotation or a reset, which
// another process may make.
const pollInterval = time.Second

// reminder returns the alert for a conversation's model, or "".
func (g *gate) reminder(conversation string, ofAny bool) string {
	status, _ := g.guard.Status() // the next call reports an error
	if ofAny {
		return status.ReminderOfAny(conversation)
	}
	return status.Reminder(conversation)
}

// briefing returns all that a conversation's model should know now.
func (g *gate) briefing(conversation string) string {
	notice, _ := g.guard.StandingNotice() // the next call reports an error
	return paragraphs(notice, g.reminder(conversation, g.oneUser))
}

// paragraphs joins texts. Clients cut long ones short, so ours go first.
func paragraphs(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n\n" + second
}

func statusTool(briefing string) *mcp.Tool {
	return &mcp.Tool{
		Name:        trap.StatusTool,
		Description: paragraphs(briefing, "This tool says whether zerocanary has locked this conversation, and which calls it blocked."),
		InputSchema: json.RawMessage(`{"type":"object","properties":{}}`),
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)},
	}
}

// uncached is for a result with the decoy in it.
var uncached = mcp.Cacheable{TTLMs: 0, CacheScope: "private"}

// Announce makes server tell its clients to list its tools again after each
// rotation, incident and reset, until ctx ends. [Middleware] cannot send that
// notification, so without Announce a client learns of a new decoy only when it
// next lists the tools.
func Announce(ctx context.Context, server *mcp.Server, guard *trap.Guard) {
	standing := func() string {
		status, _ := guard.Status() // each call reports an error
		return fmt.Sprintf("%s %q", status.DecoyEnd, status.Alerts)
	}
	told := standing()
	go func() {
		for ticks := time.Tick(pollInterval); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
			}
			if now := standing(); now != told {
				told = now
				// The middleware lists and answers this tool in the server's place.
				server.AddTool(statusTool(""), func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
					return nil, fmt.Errorf("%s needs mcptrap.Middleware", trap.StatusTool)
				})
			}
		}
	}()
}
