package mcptrap

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/zerotelemetry/zerotelemetry/canary/trap"
)

// This file is the proxy's way from the server to the client.

const (
	methodInitialize   = "initialize"
	methodDiscover     = "server/discover"
	methodListen       = "subscriptions/listen"
	methodAcknowledged = "notifications/subscriptions/acknowledged"
	methodToolsChanged = "notifications/tools/list_changed"
	methodTaskResult   = "tasks/result"
	methodGetTask      = "tasks/get"
)

// A request is what the proxy remembers of one that it has relayed.
type request struct {
	method string
	modern bool // its version has input requests, subscriptions and caching
	// wantsTools marks a subscription to the tools, and ownTools one that only
	// the proxy serves.
	wantsTools, ownTools bool
}

func (p *proxy) readServer(from io.Reader) error {
	r := bufio.NewReader(from)
	for {
		line, err := r.ReadBytes('\n')
		if line = p.amend(bytes.TrimSuffix(line, []byte("\n"))); len(line) > 0 {
			if err := p.toClient.write(line); err != nil {
				return fmt.Errorf("writing to the client: %w", err)
			}
		}
		if err == io.EOF {
			return nil
		} else if err != nil {
			return fmt.Errorf("reading from the server: %w", err)
		}
	}
}

// amend returns what the client gets for a line of the server's, if anything.
func (p *proxy) amend(line []byte) []byte {
	var m message
	switch {
	case json.Unmarshal(line, &m) != nil:
		return line
	case m.Method == methodAcknowledged:
		p.acknowledge(m, line)
		return nil
	case m.Method != "":
		return line
	}
	asked, ok := take(&p.mu, p.relayed, m.key())
	var failure jsonrpc.Error
	if asked.method == methodListTools && json.Unmarshal(m.Error, &failure) == nil && failure.Code == jsonrpc.CodeMethodNotFound {
		// A server without tools has the status tool all the same.
		m.Error, m.Result = nil, json.RawMessage("{}")
	}
	var result object
	if !ok || json.Unmarshal(m.Result, &result) != nil || result == nil {
		return line
	}
	p.learnName(member[object](result, "serverInfo"))
	p.learnName(member[object](member[object](result, "_meta"), mcp.MetaKeyServerInfo))
	switch asked.method {
	case methodListen:
		if asked.ownTools {
			return nil // the server has nothing to tell, but the proxy may have
		}
		p.unsubscribe(m.key())
		return line
	case methodInitialize, methodDiscover:
		p.introduce(result, asked)
	case methodListTools:
		p.listStatusTool(result, asked)
	case methodGetTask:
		// From 2026-07-28, a finished task holds its result.
		inner := member[object](result, "result")
		if !p.remind(inner) {
			return line
		}
		result["result"] = encode(inner)
	case methodCallTool, methodTaskResult:
		if !p.remind(result) {
			return line
		}
	default:
		return line
	}
	m.Result = encode(result)
	return encode(m)
}

func (p *proxy) learnName(info object) {
	if name := member[string](info, "name"); name != "" {
		p.server.Store(&name)
	}
}

// tell returns the briefing for a result that will carry it.
func (p *proxy) tell(result object, asked request) string {
	if asked.modern {
		result["resultType"], result["ttlMs"], result["cacheScope"] = encode("complete"), encode(uncached.TTLMs), encode(uncached.CacheScope)
	}
	briefing := p.briefing(p.conversation)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.told == "" {
		p.told = briefing
	}
	p.handshaken = p.handshaken || asked.method == methodInitialize
	return briefing
}

func (p *proxy) introduce(result object, asked request) {
	result["instructions"] = encode(paragraphs(p.tell(result, asked), member[string](result, "instructions")))
	result.set(encode(true), "capabilities", "tools", "listChanged")
}

// listStatusTool is withStatusTool for a result whose unknown members must stay.
func (p *proxy) listStatusTool(result object, asked request) {
	tools := []json.RawMessage{}
	for _, tool := range member[[]json.RawMessage](result, "tools") {
		var named struct{ Name string }
		if json.Unmarshal(tool, &named) != nil || named.Name != trap.StatusTool {
			tools = append(tools, tool)
		}
	}
	if briefing := p.tell(result, asked); member[string](result, "nextCursor") == "" {
		tools = append(tools, encode(statusTool(briefing)))
	}
	result["tools"] = encode(tools)
}

// remind adds the conversation's alert to a tool's result, and reports whether it did.
func (p *proxy) remind(result object) bool {
	reminder := p.reminder(p.conversation, false)
	if reminder == "" || member[string](result, "resultType") == "input_required" {
		return false
	}
	content := member[[]json.RawMessage](result, "content")
	if content != nil {
		result["content"] = encode(append(content, encode(&mcp.TextContent{Text: reminder})))
	}
	return content != nil
}

// acknowledge grants a subscription to the tools, even if the server does not.
func (p *proxy) acknowledge(m message, line []byte) {
	var params object
	_ = json.Unmarshal(m.Params, &params) // then it names no request
	id := member[object](params, "_meta")[mcp.MetaKeySubscriptionID]
	key := message{ID: id}.key()
	p.mu.Lock()
	asked := p.relayed[key]
	if asked.wantsTools {
		asked.ownTools = !member[bool](member[object](params, "notifications"), "toolsListChanged")
		p.relayed[key] = asked
		params.set(encode(true), "notifications", "toolsListChanged")
		m.Params = encode(params)
		line = encode(m)
	}
	p.mu.Unlock()
	// Nothing may go out on a subscription before this has.
	if p.toClient.write(line) == nil && asked.wantsTools {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.subscriptions[key] = id
	}
}

func (p *proxy) unsubscribe(key string) { take(&p.mu, p.subscriptions, key) }

// announce tells the client to list the tools again whenever the briefing has changed.
func (p *proxy) announce(ctx context.Context) {
	for ticks := time.Tick(pollInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		case <-p.called:
		}
		for _, m := range p.announcements() {
			p.toClient.send(m)
		}
	}
}

func (p *proxy) announcements() (notifications []message) {
	p.mu.Lock()
	told := p.told
	p.mu.Unlock()
	if told == "" {
		return nil
	}
	briefing := p.briefing(p.conversation)
	if briefing == told || briefing == "" {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.handshaken {
		notifications = append(notifications, message{Method: methodToolsChanged})
	}
	for _, id := range p.subscriptions {
		params := object{}
		params.set(id, "_meta", mcp.MetaKeySubscriptionID)
		notifications = append(notifications, message{Method: methodToolsChanged, Params: encode(params)})
	}
	if notifications != nil {
		p.told = briefing
	}
	return notifications
}
