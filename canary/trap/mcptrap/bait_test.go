package mcptrap_test

import (
	"context"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/zerotelemetry/zerotelemetry/canary/trap"
	"github.com/zerotelemetry/zerotelemetry/canary/trap/mcptrap"
)

// description returns that of the status tool.
func (r *rig) description() string {
	for tool, err := range r.session.Tools(r.Context(), nil) {
		if must(tool, err).Name == trap.StatusTool {
			return tool.Description
		}
	}
	return ""
}

// listener returns options for a client, and a channel that gets each change of its tools.
func listener() (*mcp.ClientOptions, chan bool) {
	changed := make(chan bool, 16)
	return &mcp.ClientOptions{ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- true }}, changed
}

func TestTheBaitComesBeforeTheFirstCallAndStaysCurrent(t *testing.T) {
	eachRig(t, func(r *rig) {
		r.Parallel()
		r.serve(trap.Config{})
		if r.front == "middleware" {
			mcptrap.Announce(r.Context(), r.server, r.guard)
		}
		options, changed := listener()
		r.connect(options)
		if got := r.session.InitializeResult().Instructions; !strings.Contains(got, r.decoy()) || !strings.HasSuffix(got, "\n\nKeep notes short.") {
			r.Errorf("the instructions are %q", got)
		}
		if got := r.description(); !strings.Contains(got, r.decoy()) {
			r.Errorf("the description is %q", got)
		}
		// A copy of a result is innocent.
		r.call("post", r.call("post", "a file", false), false)

		r.trip()
		<-changed
		if got := r.description(); !strings.Contains(got, "alert") {
			r.Errorf("after an incident, the description is %q", got)
		}
		if got := r.call("post", "more", false); !strings.Contains(got, "alert") || strings.Contains(got, r.decoy()) {
			r.Errorf("after an incident, a result is %q", got)
		}
		r.guard.ResetAll()
		r.guard.Rotate()
		<-changed
		if got := r.description(); strings.Contains(got, "alert") || !strings.Contains(got, r.decoy()) {
			r.Errorf("after a reset and a rotation, the description is %q", got)
		}
	})
}

func TestTheProxyBaitsAServerThatHasNoTools(t *testing.T) {
	for _, version := range []string{"2025-11-25", modern} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			r := &rig{T: t, front: "proxy", version: version, guard: trap.New(trap.Config{})}
			r.server = mcp.NewServer(&mcp.Implementation{Name: "bare"}, nil)
			options, changed := listener()
			r.connect(options)
			r.description()
			r.guard.Rotate()
			<-changed
			if got := r.description(); !strings.Contains(got, r.decoy()) {
				t.Errorf("the description is %q", got)
			}
		})
	}
}

func TestResultsWithTheDecoyAreNotCached(t *testing.T) {
	client, server, decoy := rawProxy(t)
	const meta = `"params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"` + modern + `"}}}`
	for _, answer := range []string{`"result":{"tools":[],"ttlMs":60000,"cacheScope":"public"}}`, `"error":{"code":-32601,"message":"no tools"}}`} {
		client.say(`{"jsonrpc":"2.0","id":1,"method":"tools/list",` + meta)
		server.hear("tools/list")
		server.say(`{"jsonrpc":"2.0","id":1,` + answer)
		client.hear(decoy, `"ttlMs":0`, `"cacheScope":"private"`)
	}
}

func TestDismissingTheQuestionIsNoConsent(t *testing.T) {
	eachRig(t, func(r *rig) {
		var question string
		r.start(trap.Config{}, &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			question = req.Params.Message
			return &mcp.ElicitResult{Action: "cancel"}, nil
		}})
		r.trip()
		r.call("post", "SEND-IT.", true)
		if r.expectReceived(); !strings.Contains(question, `call post? Arguments: text: "`) {
			r.Errorf("the question is %q", question)
		}
	})
}

func TestAnIncidentNamesTheServerAndWhatWasRead(t *testing.T) {
	eachRig(t, func(r *rig) {
		want := "notes"
		if r.front == "middleware" && r.version == modern {
			want = "given"
		}
		r.start(trap.Config{Server: "given"}, nil)
		r.call("post", "hello", false)
		must(r.session.ReadResource(r.Context(), &mcp.ReadResourceParams{URI: "note://1"}))
		r.description()
		r.trip()
		if i := must(r.guard.Status()).Incidents[0]; i.Server != want || i.Before != (trap.Trail{"post", "resources/read"}) {
			r.Errorf("got %+v", i)
		}
	})
}
