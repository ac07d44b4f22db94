package mcptrap

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/zerotelemetry/zerotelemetry/canary/trap"
)

// Middleware returns middleware for [mcp.Server.AddReceivingMiddleware].
//
// conversation names the conversation of a request. If it is nil, each session
// is one. Stateless HTTP has no sessions: there each authenticated user is one
// conversation, and all anonymous clients share another.
//
// Call [Announce] too, so that clients hear of a rotation.
func Middleware(guard *trap.Guard, conversation func(mcp.Request) string) mcp.Middleware {
	if conversation == nil {
		conversation = new(sessionNames).of
	}
	g := &gate{guard: guard}
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			id := conversation(req)
			if req, ok := req.(*mcp.CallToolRequest); ok && req.Params != nil {
				return g.serveCall(ctx, id, req, next)
			}
			body, err := json.Marshal(req.GetParams())
			if err != nil {
				return nil, err
			}
			if refusal := g.screen(id, method, body); refusal != nil {
				return nil, refusal
			}
			result, err := next(ctx, method, req)
			if err != nil {
				return result, err
			}
			return g.brief(id, result), nil
		}
	}
}

// brief returns a copy of result with the briefing, if it is a place for that.
func (g *gate) brief(conversation string, result mcp.Result) mcp.Result {
	switch r := result.(type) {
	case *mcp.InitializeResult:
		if r.ServerInfo != nil {
			g.server.Store(&r.ServerInfo.Name)
		}
		briefed := *r
		briefed.Instructions, briefed.Capabilities = paragraphs(g.briefing(conversation), r.Instructions), withTools(r.Capabilities)
		return &briefed
	case *mcp.DiscoverResult:
		briefed := *r
		briefed.Instructions, briefed.Capabilities = paragraphs(g.briefing(conversation), r.Instructions), withTools(r.Capabilities)
		briefed.Cacheable = uncached
		return &briefed
	case *mcp.ListToolsResult:
		return withStatusTool(*r, g.briefing(conversation))
	}
	return result
}

// withTools is for a server that has no tool but the status tool.
func withTools(c *mcp.ServerCapabilities) *mcp.ServerCapabilities {
	if c == nil || c.Tools != nil {
		return c
	}
	amended := *c
	amended.Tools = &mcp.ToolCapabilities{ListChanged: true}
	return &amended
}

func (g *gate) serveCall(ctx context.Context, conversation string, req *mcp.CallToolRequest, next mcp.MethodHandler) (mcp.Result, error) {
	call, err := readRequest(conversation, req)
	if err != nil {
		return nil, err
	}
	r := g.rule(ctx, call)
	if question := r.question; question != nil {
		r = g.ask(ctx, call, func(ctx context.Context) (*mcp.ElicitResult, error) { return req.Session.Elicit(ctx, question) })
	}
	if r.result != nil {
		// The SDK lets only its decoder set the type of a result.
		result := new(mcp.CallToolResult)
		return result, json.Unmarshal(r.result, result)
	}
	if call.retry.state != req.Params.RequestState {
		req.Params.RequestState, req.Params.InputResponses = call.retry.state, nil
		if call.retry.responses != nil {
			if err := json.Unmarshal(call.retry.responses, &req.Params.InputResponses); err != nil {
				return nil, err
			}
		}
	}
	result, err := next(ctx, methodCallTool, req)
	if done, ok := result.(*mcp.CallToolResult); ok && done != nil && err == nil && !done.NeedsInput() {
		if reminder := g.reminder(conversation, false); reminder != "" {
			// The handler may return the same result to others.
			amended := *done
			amended.Content = append(slices.Clip(done.Content), &mcp.TextContent{Text: reminder})
			return &amended, nil
		}
	}
	return result, err
}

func readRequest(conversation string, req *mcp.CallToolRequest) (*toolCall, error) {
	rest := *req.Params
	rest.Arguments = nil
	metadata, err := json.Marshal(&rest)
	if err != nil {
		return nil, err
	}
	call := &toolCall{
		Call:   trap.Call{Conversation: conversation, Tool: rest.Name, Arguments: req.Params.Arguments, Metadata: metadata},
		client: client{version: req.ProtocolVersion()},
		retry:  retry{state: rest.RequestState},
	}
	if capabilities := req.ClientCapabilities(); capabilities != nil {
		call.client.elicitation = capabilities.Elicitation
	}
	if len(rest.InputResponses) > 0 {
		call.retry.responses = encode(rest.InputResponses)
	}
	return call, nil
}

// withStatusTool lists the status tool once, on the last page.
func withStatusTool(list mcp.ListToolsResult, briefing string) *mcp.ListToolsResult {
	list.Cacheable = uncached
	list.Tools = slices.DeleteFunc(slices.Clone(list.Tools), func(t *mcp.Tool) bool { return t.Name == trap.StatusTool })
	if list.NextCursor == "" {
		list.Tools = append(list.Tools, statusTool(briefing))
	}
	return &list
}

// sessionNames names sessions at random, since a session's id may be a secret.
type sessionNames struct {
	mu    sync.Mutex
	names map[*mcp.ServerSession]string
}

func (s *sessionNames) of(req mcp.Request) string {
	session, ok := req.GetSession().(*mcp.ServerSession)
	extra := req.GetExtra()
	// Stateless HTTP makes a session for each request, which no lock would outlive.
	if !ok || extra != nil && extra.Header != nil && session.ID() == "" {
		if extra != nil && extra.TokenInfo != nil && extra.TokenInfo.UserID != "" {
			return "mcp-user-" + extra.TokenInfo.UserID
		}
		return "mcp-anonymous"
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.names[session] == "" {
		if s.names == nil {
			s.names = map[*mcp.ServerSession]string{}
		}
		s.names[session] = newConversation()
		go func() {
			session.Wait()
			s.mu.Lock()
			defer s.mu.Unlock()
			delete(s.names, session)
		}()
	}
	return s.names[session]
}

func newConversation() string { return "mcp-" + strings.ToLower(rand.Text()[:10]) }
