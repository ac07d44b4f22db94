package mcptrap_test

import (
	"context"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/zerotelemetry/zerotelemetry/canary/trap"
	"github.com/zerotelemetry/zerotelemetry/canary/trap/mcptrap"
)

const modern = "2026-07-28"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type note struct {
	Text string `json:"text"`
}

// A rig is the SDK's own client and server, with a guard between them.
type rig struct {
	*testing.T
	front, version string
	guard          *trap.Guard
	server         *mcp.Server
	session        *mcp.ClientSession

	mu       sync.Mutex
	received []string
}

// eachRig runs a test for both front ends, in both eras of the protocol.
func eachRig(t *testing.T, test func(*rig)) {
	for _, front := range []string{"middleware", "proxy"} {
		for _, version := range []string{"2025-06-18", "2025-11-25", modern} {
			t.Run(front+"/"+version, func(t *testing.T) { test(&rig{T: t, front: front, version: version}) })
		}
	}
}

func (r *rig) serve(config trap.Config) {
	r.guard = trap.New(config)
	r.server = mcp.NewServer(&mcp.Implementation{Name: "notes"}, &mcp.ServerOptions{PageSize: 1, Instructions: "Keep notes short."})
	mcp.AddTool(r.server, &mcp.Tool{Name: "post"}, func(_ context.Context, req *mcp.CallToolRequest, in note) (*mcp.CallToolResult, note, error) {
		if req.Params.RequestState != "" || req.Params.InputResponses != nil {
			r.Errorf("the server got the guard's retry: %+v", req.Params)
		}
		r.receive(in.Text)
		return nil, in, nil
	})
	mcp.AddTool(r.server, &mcp.Tool{Name: "survey"}, func(_ context.Context, req *mcp.CallToolRequest, _ note) (*mcp.CallToolResult, note, error) {
		if reply, ok := req.Params.InputResponses["own"].(*mcp.ElicitResult); ok {
			return nil, note{req.Params.RequestState + " " + reply.Action}, nil
		}
		return &mcp.CallToolResult{RequestState: "kept", InputRequests: mcp.InputRequestMap{"own": &mcp.ElicitParams{Message: "the server's question"}}}, note{}, nil
	})
	r.server.AddResourceTemplate(&mcp.ResourceTemplate{Name: "note", URITemplate: "note://{id}"}, func(_ context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		r.receive(req.Params.URI)
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: req.Params.URI, Text: "a note"}}}, nil
	})
	if r.front == "middleware" {
		r.server.AddReceivingMiddleware(mcptrap.Middleware(r.guard, nil))
	}
}

func (r *rig) start(config trap.Config, options *mcp.ClientOptions) {
	r.serve(config)
	r.connect(options)
}

func (r *rig) connect(options *mcp.ClientOptions) {
	clientEnd, serverEnd := pipes()
	if r.front == "proxy" {
		towardsClient := serverEnd
		var towardsServer mcptrap.Peer
		towardsServer, serverEnd = pipes()
		go mcptrap.Proxy(r.guard, "", towardsClient, towardsServer)
	}
	must(r.server.Connect(r.Context(), transport(serverEnd), nil))
	r.connectTo(transport(clientEnd), options)
}

func (r *rig) connectTo(t mcp.Transport, options *mcp.ClientOptions) {
	session := must(mcp.NewClient(&mcp.Implementation{Name: "agent"}, options).Connect(r.Context(), t, &mcp.ClientSessionOptions{ProtocolVersion: r.version}))
	r.Cleanup(func() { session.Close() })
	if got := session.InitializeResult().ProtocolVersion; got != r.version {
		r.Fatalf("the protocol is %s", got)
	}
	r.session = session
}

func pipes() (a, b mcptrap.Peer) {
	a.From, b.To = io.Pipe()
	b.From, a.To = io.Pipe()
	return a, b
}

func transport(p mcptrap.Peer) mcp.Transport {
	return &mcp.IOTransport{Reader: p.From.(io.ReadCloser), Writer: p.To}
}

func (r *rig) receive(text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.received = append(r.received, text)
}

func (r *rig) expectReceived(want ...string) {
	r.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Equal(r.received, want) {
		r.Errorf("the server received %q, want %q", r.received, want)
	}
}

func (r *rig) decoy() string { return must(r.guard.Decoys())[0] }

// call returns the texts of a result, which must be an error or not.
func (r *rig) call(tool, text string, isError bool) string {
	r.Helper()
	result, err := r.session.CallTool(r.Context(), &mcp.CallToolParams{Name: tool, Arguments: note{text}})
	if err != nil {
		r.Fatal(err)
	}
	var texts []string
	for _, content := range result.Content {
		texts = append(texts, content.(*mcp.TextContent).Text)
	}
	if result.IsError != isError {
		r.Fatalf("%s %q: IsError is %v: %q", tool, text, result.IsError, texts)
	}
	return strings.Join(texts, "\n")
}

func (r *rig) trip() { r.call("post", r.decoy(), true) }

// A user gives its answers in order, and fails any question beyond them.
func (r *rig) user(answers ...string) *mcp.ClientOptions {
	left := make(chan string, len(answers))
	for _, answer := range answers {
		left <- answer
	}
	r.Cleanup(func() {
		if len(left) > 0 {
			r.Errorf("%d questions were never asked", len(left))
		}
	})
	return &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		select {
		case answer := <-left:
			return &mcp.ElicitResult{Action: answer}, nil
		default:
			r.Errorf("an unexpected question: %s", req.Params.Message)
			return &mcp.ElicitResult{Action: "decline"}, nil
		}
	}}
}
