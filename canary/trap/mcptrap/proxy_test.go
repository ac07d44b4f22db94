package mcptrap_test

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/canary/trap"
	"github.com/zerotelemetry/zerotelemetry/canary/trap/mcptrap"
)

// An end is a client or a server that is played line by line.
type end struct {
	*testing.T
	to    io.WriteCloser
	lines chan string
}

func play(t *testing.T, peer mcptrap.Peer) end {
	e := end{t, peer.To, make(chan string, 16)}
	go func() {
		defer close(e.lines)
		for lines := bufio.NewScanner(peer.From); lines.Scan(); {
			e.lines <- lines.Text()
		}
	}()
	t.Cleanup(func() { peer.To.Close() })
	return e
}

func (e end) say(line string) { io.WriteString(e.to, line+"\n") }

func (e end) hear(parts ...string) string {
	e.Helper()
	line := <-e.lines
	for _, part := range parts {
		if !strings.Contains(line, part) {
			e.Fatalf("got %q, want %q in it", line, part)
		}
	}
	return line
}

// expectQuiet shows that the server was sent nothing before a ping.
func expectQuiet(client, server end) {
	server.Helper()
	client.say(`{"jsonrpc":"2.0","id":"quiet","method":"ping"}`)
	server.hear(`"id":"quiet"`)
}

func rawProxy(t *testing.T) (client, server end, decoy string) {
	guard := trap.New(trap.Config{})
	clientEnd, towardsClient := pipes()
	serverEnd, towardsServer := pipes()
	go mcptrap.Proxy(guard, "raw", towardsClient, towardsServer)
	return play(t, clientEnd), play(t, serverEnd), must(guard.Decoys())[0]
}

func post(id, text string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"method":"tools/call","params":{"arguments":{"text":"` + text + `"},"name":"post"}}`
}

func TestUnknownMessagesPassUnchanged(t *testing.T) {
	client, server, decoy := rawProxy(t)
	request := `{"jsonrpc":"2.0","id":9007199254740993,"method":"vendor/thing","params":{"z":1e400,"a":"<&>"}}`
	client.say(request + "\r")
	server.hear(request)
	for _, line := range []string{`{"id": 9007199254740993, "jsonrpc": "2.0", "result": {}}`, "a stray line of log"} {
		server.say(line)
		client.hear(line)
	}
	client.say(post("1", decoy))
	client.hear("isError")
	client.say(post(`"\u00e9"`, "hello"))
	server.hear(post(`"\u00e9"`, "hello"))
	server.say(`{"jsonrpc":"2.0","id":"é","result":{"content":[{"type":"hologram"}],"vendor":9007199254740993}}`)
	client.hear(`{"type":"hologram"}`, "alert", `"vendor":9007199254740993`)

	client.to.Close()
	if line, open := <-server.lines; open {
		t.Errorf("the server got %q, want the end of its input", line)
	}
}

func TestMalformedMessagesNeverReachTheServer(t *testing.T) {
	client, server, decoy := rawProxy(t)
	for _, c := range []struct{ line, answer string }{
		{`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":` + decoy, "-32700"},
		{`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":["` + decoy + `"]}`, "must be an object"},
		{`{"jsonrpc":"2.0","id":1,"METHOD":"tools/call","params":{"name":"post","Arguments":"` + decoy + `"}}`, "isError"},
		{`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"post","_meta":{"note":"` + decoy + `"}}}`, "isError"},
		{post("1", strings.Repeat("a", trap.MaxCallSize)), "larger than 16 MiB"},
		{post("1", strings.Repeat("a", 4*trap.MaxCallSize)), "larger than 64 MiB"},
	} {
		if len(c.line) > trap.MaxCallSize && testing.Short() {
			continue
		}
		client.say(c.line)
		client.hear(c.answer)
		expectQuiet(client, server)
	}

	client.say(`{"jsonrpc":"2.0","method":"tools/call","params":{"name":"post","arguments":"` + decoy + `"}}`)
	expectQuiet(client, server)
	client.say(`{"jsonrpc":"2.0","id":7,"result":{"role":"assistant","content":{"type":"text","text":"` + decoy + `"}}}`)
	if line := server.hear(`"id":7`, `"error"`); strings.Contains(line, decoy) {
		t.Errorf("a sampled answer got through: %s", line)
	}
	client.say(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"arguments":"` + decoy + `","arguments":{},"name":"post"}}`)
	server.hear(`"params":{"arguments":{},"name":"post"}`)
}

func TestEachCallOfABatchIsJudged(t *testing.T) {
	client, server, decoy := rawProxy(t)
	client.say("[" + post("1", "hello") + "," + post("2", decoy) + "]")
	server.hear(post("1", "hello"))
	client.hear(`"id":2`, `"isError":true`)
	expectQuiet(client, server)
}

func TestACancelledCallNeverRuns(t *testing.T) {
	client, server, decoy := rawProxy(t)
	client.say(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"capabilities":{"elicitation":{}}}}`)
	server.hear("initialize")
	client.say(post("1", decoy))
	client.hear("isError")

	client.say(post("2", "hello"))
	var question struct{ ID json.RawMessage }
	if err := json.Unmarshal([]byte(client.hear("elicitation/create", `"mode":"form"`, "conversation raw")), &question); err != nil {
		t.Fatal(err)
	}
	expectQuiet(client, server)
	client.say(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}`)
	server.hear("notifications/cancelled")
	client.hear("notifications/cancelled", string(question.ID))
	client.say(`{"jsonrpc":"2.0","id":` + string(question.ID) + `,"result":{"action":"accept"}}`)
	expectQuiet(client, server)
}
