package trap_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/canary/trap"
)

func TestTheQuestionPreviewsTheArguments(t *testing.T) {
	r := fixedRandom
	long := strings.Repeat("é", 5000)
	for arguments, want := range map[string]string{
		`{"to": "ann@example.com", "cc": [1, true]}`:              `Arguments: to: "ann@example.com", cc: [1,true]`,
		`{"body":"` + long + `end","url":"https://far.test"}`:     `éend", url: "https://far.test"`,
		`{"q":"a` + strings.ToUpper(r[3:13]) + `a"}`:              `q: "a[decoy]a"`,
		`{"` + r[:5] + `":"` + r[20:24] + `"}`:                    `[decoy]: "[decoy]"`,
		`{"q":"` + b64(r[:12]) + `"}`:                             "Arguments: not shown",
		"not JSON \x1b[2J\nYes is safe.":                          `not JSON \x1b[2J\x0aYes is safe.`,
		`{"a":1,"b":2,"c":3,"d":4,"e":5,"f":6,"g":7,"h":8,"i":9}`: "h: 8, and 1 more",
	} {
		g := must(trap.Open(fixedState(t), trap.Config{}))
		expect(t, g, send("a", r), trap.Block)
		question := expect(t, g, trap.Call{Conversation: "a", Tool: "post", Arguments: []byte(arguments)}, trap.Ask).Reason
		if !strings.Contains(question, want) || len(question) > 700 {
			t.Errorf("got %s, want %s in it", question, want)
		}
	}
}

func TestAnIncidentNamesItsServerAndTheToolsBefore(t *testing.T) {
	path := fixedState(t)
	guard := func() *trap.Guard { return must(trap.Open(path, trap.Config{Server: "unnamed"})) }
	for _, tool := range []string{"one", "two", "three", "three", trap.StatusTool, "four", "five", "six"} {
		expect(t, guard(), trap.Call{Conversation: "a", Tool: tool, Arguments: []byte(`{"note":"hunter2"}`)}, trap.Allow)
	}
	expect(t, guard(), trap.Call{Conversation: "a", Tool: "ping", Unlisted: true}, trap.Allow)
	for id, server := range map[string]string{"a": "mail", "b": "", "c": fixedRandom} {
		call := send(id, fixedRandom)
		call.Server = server
		expect(t, guard(), call, trap.Block)
	}
	want := map[string]string{"a": "mail [two three four five six]", "b": "unnamed []", "c": "(name withheld) []"}
	for _, i := range must(guard().Status()).Incidents {
		var again trap.Incident
		json.Unmarshal(must(json.Marshal(i)), &again)
		if got := fmt.Sprint(i.Server, " ", i.Before.Tools()); got != want[i.Conversation] || again != i {
			t.Errorf("%s: got %s, and %+v from JSON", i.Conversation, got, again)
		}
	}
}
