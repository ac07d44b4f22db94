// Package mcptrap puts a [trap.Guard] in front of an MCP server, as middleware
// for the official Go SDK or as a proxy for the stdio transport.
//
// Both offer the tool canary_status, put the guard's notice in its description
// and in the server's instructions, and ask the user of a locked conversation by
// elicitation: with a request before protocol version 2026-07-28, and with an
// input request from then on.
package mcptrap

import (
	"context"
	"encoding/json"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/zerotelemetry/zerotelemetry/canary/trap"
)

const (
	methodCallTool  = "tools/call"
	methodListTools = "tools/list"
	// inputRequestsSince is the version from which a server may send no requests.
	inputRequestsSince = "2026-07-28"
)

// A gate is what the middleware and the proxy have in common.
type gate struct {
	guard     *trap.Guard
	questions questions
	// oneUser says that all the guard's conversations are one person's.
	oneUser bool
	// server is the name that the server has given itself, or nil.
	server atomic.Pointer[string]
}

func (g *gate) check(call trap.Call) trap.Verdict {
	if name := g.server.Load(); name != nil {
		call.Server = *name
	}
	return g.guard.Check(call)
}

// A client is what a request says of its sender.
type client struct {
	version     string
	elicitation *mcp.ElicitationCapabilities
}

func (c client) takesInputRequests() bool { return c.version >= inputRequestsSince }

// showsForms reports whether c can ask the user. Naming no mode means forms.
func (c client) showsForms() bool {
	return c.elicitation != nil && (c.elicitation.Form != nil || c.elicitation.URL == nil)
}

// A toolCall is a tools/call request.
type toolCall struct {
	trap.Call
	client client
	retry  retry
}

// A retry is what a client adds to a call when it answers input requests.
type retry struct {
	state     string
	responses json.RawMessage
}

// A ruling settles a call. If it has neither a result nor a question, the call runs.
type ruling struct {
	// result answers the call in place of the server.
	result json.RawMessage
	// text is what result says.
	text string
	// question is for gate.ask, which gives the final ruling.
	question *mcp.ElicitParams
}

// rule judges a call without waiting for the user. It leaves in call.retry
// only what is meant for the server.
func (g *gate) rule(ctx context.Context, call *toolCall) ruling {
	verdict := g.check(call.Call)
	if verdict.Action == trap.Block {
		return call.settle(verdict)
	}
	if call.Tool == trap.StatusTool {
		status, err := g.guard.Status()
		if err != nil {
			return call.answer(err.Error(), true)
		}
		return call.answer(status.Describe(call.Conversation), false)
	}
	if reply, asked := g.questions.take(call); asked {
		return call.settle(g.guard.Confirm(ctx, func(context.Context) (bool, error) { return allows(reply), nil }))
	}
	if verdict.Action == trap.Allow {
		return ruling{}
	}
	unanswered := g.guard.Confirm(ctx, nil)
	if !call.client.showsForms() {
		return call.settle(unanswered)
	}
	question := &mcp.ElicitParams{Mode: "form", Message: verdict.Reason, RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`)}
	if call.client.takesInputRequests() {
		return ruling{result: g.questions.put(call, question)}
	}
	if unanswered.Action == trap.Allow {
		question.Message += "\nIf you do not answer in time, it runs."
	}
	return ruling{question: question}
}

// ask settles a call by the reply that elicit gets from the user.
func (g *gate) ask(ctx context.Context, call *toolCall, elicit func(context.Context) (*mcp.ElicitResult, error)) ruling {
	return call.settle(g.guard.Confirm(ctx, func(ctx context.Context) (bool, error) {
		reply, err := elicit(ctx)
		return allows(reply), err
	}))
}

// allows reads a reply. Dismissing the question, which is "cancel", is no consent.
func allows(reply *mcp.ElicitResult) bool { return reply != nil && reply.Action == "accept" }

func (c *toolCall) settle(verdict trap.Verdict) ruling {
	if verdict.Action == trap.Allow {
		return ruling{}
	}
	return c.answer(verdict.Reason, true)
}

// answer gives a result rather than a protocol error, which the model might not see.
func (c *toolCall) answer(text string, isError bool) ruling {
	result := struct {
		ResultType string        `json:"resultType,omitempty"`
		Content    []mcp.Content `json:"content"`
		IsError    bool          `json:"isError,omitempty"`
	}{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: isError}
	if c.client.takesInputRequests() {
		result.ResultType = "complete"
	}
	return ruling{result: encode(result), text: text}
}

// screen judges a message other than a tool call, since a resource's URI or a
// prompt's argument can carry the decoy too. A lock does not hold these up.
func (g *gate) screen(conversation, method string, body []byte) *jsonrpc.Error {
	bringsText := method == "resources/read" || method == "prompts/get"
	verdict := g.check(trap.Call{Conversation: conversation, Tool: method, Metadata: body, Unlisted: !bringsText})
	if verdict.Action == trap.Block {
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: verdict.Reason}
	}
	return nil
}
