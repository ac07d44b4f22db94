package mcptrap

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/zerotelemetry/zerotelemetry/canary/trap"
)

const methodCancelled = "notifications/cancelled"

// A Peer is one end of a stdio connection.
type Peer struct {
	From io.Reader
	To   io.WriteCloser
}

// Proxy relays MCP between a client and a server, as one conversation. An empty
// conversation gets a new name. What it does not know, it scans and passes on.
//
// When the client's output ends, it closes the server's input. When the
// server's output ends, it closes the client's input and returns, even if a
// read from the client is still under way.
func Proxy(guard *trap.Guard, conversation string, client, server Peer) error {
	p := &proxy{
		gate:          gate{guard: guard, oneUser: true},
		conversation:  cmp.Or(conversation, newConversation()),
		toClient:      newLineWriter(client.To),
		toServer:      newLineWriter(server.To),
		relayed:       map[string]request{},
		subscriptions: map[string]json.RawMessage{},
		called:        make(chan struct{}, 1),
		held:          map[string]context.CancelFunc{},
		replies:       map[string]chan message{},
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer client.To.Close()
	go p.announce(ctx)
	clientErr := make(chan error, 1)
	go func() {
		clientErr <- p.readClient(ctx, client.From)
		cancel()
		server.To.Close()
	}()
	err := p.readServer(server.From)
	select {
	case other := <-clientErr:
		return errors.Join(err, other)
	default:
		return err
	}
}

type proxy struct {
	gate
	conversation       string
	toClient, toServer lineWriter
	// initialized is what the client said in the handshake, if there was one.
	initialized client
	// called wakes announce, since a call may have raised the alert.
	called chan struct{}

	// mu guards the rest. The maps' keys come from message.key.
	mu sync.Mutex
	// told is the briefing that the client has, or has been told to fetch.
	told string
	// handshaken says that the client takes notifications without subscribing.
	handshaken bool
	// subscriptions holds the ids of the client's subscriptions to the tools.
	subscriptions map[string]json.RawMessage
	// relayed holds the requests that the server has yet to answer.
	relayed map[string]request
	// held holds the calls that wait for the user.
	held map[string]context.CancelFunc
	// replies holds the proxy's own requests to the client.
	replies map[string]chan message
}

func (p *proxy) readClient(ctx context.Context, from io.Reader) error {
	r := bufio.NewReader(from)
	for {
		line, err := readLine(r)
		if errors.Is(err, errLongLine) {
			p.refuse(jsonrpc.CodeInvalidRequest, err)
			continue
		}
		if len(line) > 0 {
			p.fromClientLine(ctx, line)
		}
		if err == io.EOF {
			return nil
		} else if err != nil {
			return fmt.Errorf("reading from the client: %w", err)
		}
	}
}

// fromClientLine takes a batch apart, so that each of its calls is judged.
func (p *proxy) fromClientLine(ctx context.Context, line []byte) {
	var batch []message
	if line[0] != '[' {
		line = fmt.Appendf(nil, "[%s]", line)
	}
	if err := json.Unmarshal(line, &batch); err != nil {
		p.refuse(jsonrpc.CodeParseError, errors.New("it is not a JSON-RPC message"))
		return
	}
	for _, m := range batch {
		p.fromClient(ctx, m)
	}
}

// refuse answers a message whose id is unknown.
func (p *proxy) refuse(code int64, cause error) {
	p.toClient.send(message{ID: json.RawMessage("null"), Error: encode(jsonrpc.Error{Code: code, Message: "zerocanary blocked a message: " + cause.Error()})})
}

// fromClient passes on what it decoded rather than the bytes that it read, so
// that the server cannot see a message other than the one that was judged.
func (p *proxy) fromClient(ctx context.Context, m message) {
	var params object
	if json.Unmarshal(m.Params, &params) != nil {
		params = nil
	}
	switch m.Method {
	case methodCallTool:
		p.relayCall(ctx, m, params)
		return
	case methodInitialize:
		p.initialized = clientOf(params, "protocolVersion", "capabilities")
		// A handshake never ends in a version that has none.
		p.initialized.version = ""
	case methodCancelled:
		p.cancel(message{ID: params["requestId"]}.key())
	case "":
		if p.takeReply(m) {
			return
		}
	}
	refusal := p.screen(p.conversation, cmp.Or(m.Method, "(response)"), encode(m))
	switch {
	case refusal == nil:
		p.relay(m, params)
	case m.ID == nil:
		// A notification gets no answer.
	case m.Method == "":
		p.toServer.send(message{ID: m.ID, Error: encode(refusal)})
	default:
		p.toClient.send(message{ID: m.ID, Error: encode(refusal)})
	}
}

func clientOf(o object, version, capabilities string) client {
	return client{member[string](o, version), member[*mcp.ElicitationCapabilities](member[object](o, capabilities), "elicitation")}
}

// senderOf reads what each request says of its client from 2026-07-28 on.
func senderOf(params object) client {
	return clientOf(member[object](params, "_meta"), mcp.MetaKeyProtocolVersion, mcp.MetaKeyClientCapabilities)
}

func (p *proxy) relayCall(ctx context.Context, m message, params object) {
	if params == nil {
		p.answer(m, message{Error: encode(jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "the params of tools/call must be an object"})})
		return
	}
	rest := maps.Clone(params)
	delete(rest, "arguments")
	call := &toolCall{
		Call:   trap.Call{Conversation: p.conversation, Tool: member[string](params, "name"), Arguments: params["arguments"], Metadata: encode(rest)},
		client: senderOf(params),
		retry:  retry{member[string](params, "requestState"), params["inputResponses"]},
	}
	if !call.client.takesInputRequests() {
		call.client = p.initialized
	}
	finish := func(r ruling) {
		switch {
		case r.result == nil:
			call.retry.store(params)
			m.Params = encode(params)
			p.relay(m, params)
		case member[object](params, "task") != nil && !call.client.takesInputRequests():
			// The client takes nothing but a task for a result, and would drop the reason.
			p.answer(m, message{Error: encode(jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: r.text})})
		default:
			p.answer(m, message{Result: r.result})
		}
		select {
		case p.called <- struct{}{}:
		default:
		}
	}
	r := p.rule(ctx, call)
	if r.question == nil {
		finish(r)
		return
	}
	// The user's reply comes through the loop that called this.
	ctx, cancel := context.WithCancel(ctx)
	p.mu.Lock()
	p.held[m.key()] = cancel
	p.mu.Unlock()
	go func() {
		defer cancel()
		final := p.ask(ctx, call, func(ctx context.Context) (*mcp.ElicitResult, error) { return p.elicit(ctx, r.question) })
		if _, stillWanted := take(&p.mu, p.held, m.key()); stillWanted {
			finish(final)
		}
	}()
}

// store makes r the retry of a call's params.
func (r retry) store(params object) {
	if r.state == member[string](params, "requestState") {
		return
	}
	delete(params, "requestState")
	delete(params, "inputResponses")
	if r.state != "" {
		params["requestState"] = encode(r.state)
	}
	if r.responses != nil {
		params["inputResponses"] = r.responses
	}
}

func (p *proxy) answer(request, response message) {
	if response.ID = request.ID; request.ID != nil {
		p.toClient.send(response)
	}
}

func (p *proxy) relay(m message, params object) {
	if m.ID != nil && m.Method != "" {
		p.mu.Lock()
		p.relayed[m.key()] = request{
			method:     m.Method,
			modern:     senderOf(params).takesInputRequests(),
			wantsTools: m.Method == methodListen && member[bool](member[object](params, "notifications"), "toolsListChanged"),
		}
		p.mu.Unlock()
	}
	p.toServer.send(m)
}

func (p *proxy) cancel(key string) {
	take(&p.mu, p.relayed, key)
	p.unsubscribe(key)
	if cancel, ok := take(&p.mu, p.held, key); ok {
		cancel()
	}
}

func (p *proxy) elicit(ctx context.Context, question *mcp.ElicitParams) (*mcp.ElicitResult, error) {
	request := message{ID: encode(ownPrefix + rand.Text()), Method: "elicitation/create", Params: encode(question)}
	replied := make(chan message, 1)
	p.mu.Lock()
	p.replies[request.key()] = replied
	p.mu.Unlock()
	p.toClient.send(request)
	select {
	case m := <-replied:
		var reply *mcp.ElicitResult
		err := json.Unmarshal(m.Result, &reply)
		return reply, err
	case <-ctx.Done():
		take(&p.mu, p.replies, request.key())
		p.toClient.send(message{Method: methodCancelled, Params: encode(object{"requestId": request.ID})})
		return nil, ctx.Err()
	}
}

// takeReply reports whether m answers a request of the proxy, in time or not.
func (p *proxy) takeReply(m message) bool {
	if replied, ok := take(&p.mu, p.replies, m.key()); ok {
		replied <- m
	}
	return strings.HasPrefix(m.key(), `"`+ownPrefix)
}

// take removes an entry from a map that mu guards.
func take[V any](mu *sync.Mutex, entries map[string]V, key string) (V, bool) {
	mu.Lock()
	defer mu.Unlock()
	value, ok := entries[key]
	delete(entries, key)
	return value, ok
}
