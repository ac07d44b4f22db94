package trapcmd_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type note struct {
	Text string `json:"text"`
}

func echoServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "echo"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "echo"}, func(_ context.Context, _ *mcp.CallToolRequest, in note) (*mcp.CallToolResult, note, error) {
		os.Stderr.WriteString("server got " + in.Text + "\n")
		return nil, in, nil
	})
	return server
}

func TestProxyWithTheSDKsClient(t *testing.T) {
	for _, version := range []string{"2025-11-25", "2026-07-28"} {
		u := newUser(t)
		told := u.keepIncidents()
		var questions atomic.Int32
		client := mcp.NewClient(&mcp.Implementation{Name: "agent"}, &mcp.ClientOptions{
			ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
				questions.Add(1)
				return &mcp.ElicitResult{Action: "decline"}, nil
			},
		})
		var log strings.Builder
		connect := func() *mcp.ClientSession {
			cmd := exec.Command(os.Args[0], "trap", "mcp", "-conversation", "desk", "--", os.Args[0], "serve")
			cmd.Stderr = &log
			return must(client.Connect(t.Context(), &mcp.CommandTransport{Command: cmd, TerminateDuration: time.Minute}, &mcp.ClientSessionOptions{ProtocolVersion: version}))
		}
		session := connect()
		echo := func(text string) *mcp.CallToolResult {
			return must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: "echo", Arguments: note{text}}))
		}

		key := decoyPattern.FindString(session.InitializeResult().Instructions)
		echo("one")
		if !echo(key).IsError {
			t.Error("the decoy got through")
		}
		u.run("", 0, "locked +desk", "status")
		if err := session.Close(); err != nil {
			t.Error(err)
		}

		if got := string(must(os.ReadFile(told))); !strings.Contains(got, `"server":"echo","before":["echo"]`) {
			t.Errorf("on_incident got %s", got)
		}

		session = connect()
		if !echo("declined").IsError || questions.Load() != 1 {
			t.Error("the lock did not outlast a restart")
		}
		u.run("", 0, "no alert", "reset", "desk")
		if len(echo("two").Content) != 1 {
			t.Error("something was added to a result")
		}
		u.write(u.stateFile, "damaged")
		if !echo("unchecked").IsError {
			t.Error("a damaged state did not block")
		}
		session.Close()

		lines := strings.Split(strings.TrimSpace(log.String()), "\n")
		if len(lines) != 3 || !strings.Contains(log.String(), "zerocanary: alert") || !strings.Contains(log.String(), "server got one") || lines[2] != "server got two" {
			t.Errorf("standard error is %q", lines)
		}
	}
}

func TestProxyReportsAServerThatFails(t *testing.T) {
	u := newUser(t)
	u.run("", 1, "starting the server", "mcp", "--", filepath.Join(t.TempDir(), "absent"))
	u.run("", 1, "the server failed: exit status 7", "mcp", "--", os.Args[0], "crash")
}
