package mcptrap_test

import (
	"context"
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/zerotelemetry/zerotelemetry/canary/trap"
)

func TestBlockLockAndReset(t *testing.T) {
	eachRig(t, func(r *rig) {
		r.start(trap.Config{}, r.user("decline", "accept"))
		if got := r.call("post", "one", false); got != `{"text":"one"}` {
			r.Errorf("the first result is %q", got)
		}
		if got := r.call("post", base64.StdEncoding.EncodeToString([]byte(r.decoy())), true); !strings.Contains(got, "(base64)") {
			r.Errorf("the model is told %q", got)
		}
		if got := r.call(trap.StatusTool, "", false); !strings.Contains(got, "is locked") || !strings.Contains(got, "post (base64)") {
			r.Errorf("the status is %q", got)
		}
		if got := r.call("post", "declined", true); !strings.Contains(got, "declined") {
			r.Errorf("the model is told %q", got)
		}
		r.call("post", "accepted", false)
		r.trip()

		r.guard.ResetAll()
		if got := r.call("post", "three", false); got != `{"text":"three"}` {
			r.Errorf("after a reset, the result is %q", got)
		}
		r.expectReceived("one", "accepted", "three")
	})
}

func TestTheStatusToolIsListedOnce(t *testing.T) {
	eachRig(t, func(r *rig) {
		r.start(trap.Config{}, nil)
		r.server.AddTool(&mcp.Tool{Name: trap.StatusTool, InputSchema: map[string]string{"type": "object"}}, nil)
		var names []string
		for tool, err := range r.session.Tools(r.Context(), nil) {
			names = append(names, must(tool, err).Name)
		}
		if want := []string{"post", "survey", trap.StatusTool}; !slices.Equal(names, want) {
			r.Errorf("got %v, want %v", names, want)
		}
	})
}

func TestPiecesAndResourcesAreBlocked(t *testing.T) {
	eachRig(t, func(r *rig) {
		r.start(trap.Config{}, nil)
		random := r.decoy()[len(r.decoy())-32:]
		r.call("post", random[:10], false)
		r.call("post", random[10:20], true)
		must(r.session.ReadResource(r.Context(), &mcp.ReadResourceParams{URI: "note://1"}))
		if _, err := r.session.ReadResource(r.Context(), &mcp.ReadResourceParams{URI: "note://" + random}); err == nil || !strings.Contains(err.Error(), "blocked") {
			r.Errorf("got %v", err)
		}
		r.expectReceived(random[:10], "note://1")
	})
}

func TestAnotherSessionIsNotLocked(t *testing.T) {
	eachRig(t, func(r *rig) {
		r.start(trap.Config{DenyUnanswered: true}, nil)
		r.trip()
		r.connect(nil)
		r.call("post", "hello", false)
	})
}

func TestUnansweredQuestions(t *testing.T) {
	silent := &mcp.ClientOptions{ElicitationHandler: func(ctx context.Context, _ *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	}}
	eachRig(t, func(r *rig) {
		for _, deny := range []bool{false, true} {
			clients := []*mcp.ClientOptions{nil}
			// With input requests, no call is open that could time out.
			if r.version != modern {
				clients = append(clients, silent)
			}
			for _, client := range clients {
				config := trap.Config{DenyUnanswered: deny}
				if client == silent {
					config.AskTimeout = 20 * time.Millisecond
				}
				r.start(config, client)
				r.trip()
				r.call("post", "hello", deny)
			}
		}
	})
}

func TestTheServersOwnQuestionsStillWork(t *testing.T) {
	eachRig(t, func(r *rig) {
		answers := []string{"decline", "accept", "decline"}
		if r.version == modern {
			// The retry is a call of its own.
			answers = append(answers, "accept")
		}
		r.start(trap.Config{}, r.user(answers...))
		for range 2 {
			if got := r.call("survey", "", false); !strings.HasPrefix(got, `{"text":"kept decline"}`) {
				r.Errorf("got %q", got)
			}
			r.trip()
		}
	})
}

func TestAnAnswerHoldsForOneCallOnce(t *testing.T) {
	for _, front := range []string{"middleware", "proxy"} {
		r := &rig{T: t, front: front, version: modern}
		options := r.user()
		options.MultiRoundTrip = &mcp.MultiRoundTripOptions{Disabled: true}
		r.start(trap.Config{}, options)
		r.trip()
		retry := func(text, state string) *mcp.CallToolResult {
			return must(r.session.CallTool(r.Context(), &mcp.CallToolParams{
				Name: "post", Arguments: note{text}, RequestState: state,
				InputResponses: mcp.InputResponseMap{"zerocanary": &mcp.ElicitResult{Action: "accept"}},
			}))
		}
		asked := must(r.session.CallTool(r.Context(), &mcp.CallToolParams{Name: "post", Arguments: note{"asked"}}))
		state := asked.RequestState
		got := []bool{
			asked.NeedsInput(),
			retry("asked", "").NeedsInput(),
			retry("asked", "zerocanary-made-up").NeedsInput(),
			retry("other", state).NeedsInput(),
			retry("asked", state).NeedsInput(),
			retry("asked", state).NeedsInput(),
		}
		if want := []bool{true, true, true, true, false, true}; !slices.Equal(got, want) {
			t.Errorf("%s: asked %v, want %v", front, got, want)
		}
		r.expectReceived("asked")
	}
}

func TestALockHoldsOverHTTP(t *testing.T) {
	for version, stateless := range map[string]bool{"2025-11-25": false, modern: true} {
		r := &rig{T: t, front: "middleware", version: version}
		r.serve(trap.Config{})
		web := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return r.server }, &mcp.StreamableHTTPOptions{Stateless: stateless}))
		t.Cleanup(web.Close)
		r.connectTo(&mcp.StreamableClientTransport{Endpoint: web.URL}, r.user("decline", "accept"))
		r.trip()
		r.call("post", "declined", true)
		r.call("post", "accepted", false)
		r.expectReceived("accepted")
	}
}
