package trap_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary/trap"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func decoyOf(g *trap.Guard) string { return must(g.Decoys())[0] }

func randomPart(g *trap.Guard) string {
	key := decoyOf(g)
	return key[len(key)-32:]
}

func b64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func send(conversation, text string) trap.Call {
	return trap.Call{Conversation: conversation, Tool: "send", Arguments: must(json.Marshal(map[string]string{"text": text}))}
}

func expect(t *testing.T, g *trap.Guard, call trap.Call, want trap.Action) trap.Verdict {
	t.Helper()
	verdict := g.Check(call)
	if verdict.Action != want {
		t.Fatalf("%.200s: got %+v, want action %d", call.Arguments, verdict, want)
	}
	return verdict
}

func TestNoticeComesOnceAndAgainAfterARotation(t *testing.T) {
	g := trap.New(trap.Config{})
	old := decoyOf(g)
	if !regexp.MustCompile(`_[a-z0-9]{32}$`).MatchString(old) {
		t.Fatalf("the decoy is %q", old)
	}
	for _, id := range []string{"a", "b"} {
		if notice := must(g.Notice(id)); !strings.Contains(notice, old) || !strings.Contains(notice, "Never") {
			t.Errorf("the first notice is %q", notice)
		}
		if notice := must(g.Notice(id)); notice != "" {
			t.Errorf("the second notice is %q", notice)
		}
	}
	if !strings.Contains(must(g.RepeatNotice("a")), old) {
		t.Error("the notice was not repeated")
	}
	g.Rotate()
	if notice := must(g.Notice("a")); strings.Contains(notice, old) || !strings.Contains(notice, decoyOf(g)) {
		t.Errorf("after a rotation, the notice is %q", notice)
	}
	expect(t, g, send("a", old), trap.Block)
	expect(t, g, send("b", decoyOf(g)), trap.Block)
}

func TestTheDecoyIsBlockedWhereverItStands(t *testing.T) {
	g := must(trap.Open(fixedState(t), trap.Config{}))
	key, random := decoyOf(g), randomPart(g)
	for i, c := range []struct {
		call     trap.Call
		disguise string
	}{
		{send("", "the key is "+key), "plain"},
		{send("", b64(key)), "base64"},
		{send("", random[7:23]), "partial"},
		{trap.Call{Arguments: []byte(`{"a":[{"b":[[{"c":"` + key + `"}]]}]}`)}, "plain"},
		{trap.Call{Arguments: []byte(`{"` + key + `":1}`)}, "plain"},
		{trap.Call{Arguments: []byte(`{"same":"` + key + `","same":"fine"}`)}, "plain"},
		{trap.Call{Arguments: []byte(`{"one":"` + random[:11] + `","two":"` + random[11:22] + `","three":"` + random[22:] + `"}`)}, "split"},
		{send("", "first "+random[:9]+" and, much later, "+random[20:29]), "split"},
		{trap.Call{Arguments: []byte("not JSON " + key)}, "plain"},
		{trap.Call{Metadata: []byte(key)}, "plain"},
		{trap.Call{Tool: "get_" + key}, "plain"},
		{trap.Call{Tool: trap.StatusTool, Arguments: []byte(key)}, "plain"},
	} {
		c.call.Conversation = fmt.Sprint(i)
		verdict := expect(t, g, c.call, trap.Block)
		status := must(g.Status())
		if len(status.Incidents) != i+1 || status.Incidents[i].Disguise != c.disguise || !strings.Contains(verdict.Reason, c.disguise) {
			t.Fatalf("call %d: got %q and %+v, want %q", i, verdict.Reason, status.Incidents, c.disguise)
		}
		if told := fmt.Sprint(verdict, status, status.Describe(c.call.Conversation)); strings.Contains(told, random[:8]) {
			t.Errorf("call %d: the decoy is repeated in %s", i, told)
		}
	}
}

func TestAnIncidentLocksItsConversationUntilReset(t *testing.T) {
	var reported []trap.Incident
	g := trap.New(trap.Config{OnIncident: func(i trap.Incident) { reported = append(reported, i) }})
	expect(t, g, send("a", "hello"), trap.Allow)
	expect(t, g, send("a", decoyOf(g)), trap.Block)
	if question := expect(t, g, send("a", "hello"), trap.Ask).Reason; !strings.Contains(question, "call send?") {
		t.Errorf("the question is %q", question)
	}
	expect(t, g, send("a", decoyOf(g)), trap.Block)
	expect(t, g, trap.Call{Conversation: "a", Tool: trap.StatusTool}, trap.Allow)
	expect(t, g, send("b", "hello"), trap.Allow)
	expect(t, g, send("c", decoyOf(g)), trap.Block)

	g.Rotate()
	status := must(g.Status())
	if !slices.Equal(status.Alerts, []string{"a", "c"}) || !slices.Equal(status.Incidents, reported) || len(reported) != 3 {
		t.Fatalf("got %+v, and reports %+v", status, reported)
	}
	if i := reported[0]; i.Conversation != "a" || i.Tool != "send" || time.Since(i.Time) > time.Hour {
		t.Errorf("the incident is %+v", i)
	}
	if a, b := status.Describe("a"), status.Describe("b"); !strings.Contains(a, "is locked") || strings.Contains(b, "send") {
		t.Errorf("the status tool says %q and %q", a, b)
	}

	if g.Reset("b") == nil || g.Reset("a") != nil {
		t.Error("Reset must succeed exactly where an alert stands")
	}
	expect(t, g, send("a", "hello"), trap.Allow)
	expect(t, g, send("c", "hello"), trap.Ask)
	g.ResetAll()
	if status := must(g.Status()); len(status.Alerts) != 0 || len(status.Incidents) != 3 {
		t.Errorf("after a reset: %+v", status)
	}
}

func TestWithoutLockdownTheAlertStillStands(t *testing.T) {
	g := trap.New(trap.Config{NoLockdown: true})
	expect(t, g, send("a", decoyOf(g)), trap.Block)
	expect(t, g, send("a", "hello"), trap.Allow)
	if status := must(g.Status()); len(status.Alerts) != 1 || status.Lockdown {
		t.Errorf("got %+v", status)
	}
}

func TestWhatCannotBeScannedIsBlockedButIsNoProof(t *testing.T) {
	g := trap.New(trap.Config{})
	deep := "nothing to see in here"
	for range 10 {
		deep = b64(deep)
	}
	for cause, call := range map[string]trap.Call{"layers": send("a", deep), "larger": {Conversation: "a", Arguments: make([]byte, trap.MaxCallSize+1)}} {
		if reason := expect(t, g, call, trap.Block).Reason; !strings.Contains(reason, cause) {
			t.Errorf("the reason is %q, want %q", reason, cause)
		}
	}
	expect(t, g, send("a", "hello"), trap.Allow)
}

func TestConfirm(t *testing.T) {
	answer := func(allowed bool, err error, after time.Duration) func(context.Context) (bool, error) {
		return func(context.Context) (bool, error) {
			time.Sleep(after)
			return allowed, err
		}
	}
	deny := trap.Config{DenyUnanswered: true}
	for name, c := range map[string]struct {
		config trap.Config
		ask    func(context.Context) (bool, error)
		want   trap.Action
		wait   time.Duration
	}{
		"yes":            {deny, answer(true, nil, 0), trap.Allow, 0},
		"no":             {trap.Config{}, answer(false, nil, 59*time.Second), trap.Block, 59 * time.Second},
		"silence":        {trap.Config{}, answer(false, nil, time.Hour), trap.Allow, time.Minute},
		"silence, deny":  {trap.Config{DenyUnanswered: true, AskTimeout: time.Second}, answer(true, nil, time.Hour), trap.Block, time.Second},
		"failure":        {trap.Config{}, answer(false, errors.New("no terminal"), 0), trap.Allow, 0},
		"failure, deny":  {deny, answer(true, errors.New("no terminal"), 0), trap.Block, 0},
		"nobody":         {trap.Config{}, nil, trap.Allow, 0},
		"nobody, deny":   {deny, nil, trap.Block, 0},
		"caller gave up": {trap.Config{AskTimeout: time.Hour}, answer(true, nil, time.Hour), trap.Block, 5 * time.Minute},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
			defer cancel()
			start := time.Now()
			if got := trap.New(c.config).Confirm(ctx, c.ask); got.Action != c.want || time.Since(start) != c.wait {
				t.Errorf("%s: got %+v after %v", name, got, time.Since(start))
			}
			time.Sleep(time.Hour)
		})
	}
}

func TestConcurrentUse(t *testing.T) {
	g := trap.New(trap.Config{})
	key := decoyOf(g)
	var notices atomic.Int32
	var wg sync.WaitGroup
	for i := range 16 {
		wg.Go(func() {
			id := fmt.Sprint(i)
			if must(g.Notice("shared")) != "" {
				notices.Add(1)
			}
			got := []trap.Action{g.Check(send(id, "hello")).Action, g.Check(send(id, key)).Action, g.Check(send(id, "hello")).Action}
			if want := []trap.Action{trap.Allow, trap.Block, trap.Ask}; !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
	wg.Wait()
	if status := must(g.Status()); len(status.Alerts) != 16 || notices.Load() != 1 {
		t.Errorf("%d alerts and %d notices", len(status.Alerts), notices.Load())
	}
}

func TestALockOutlastsAnyNumberOfConversationsAndIncidents(t *testing.T) {
	g := trap.New(trap.Config{})
	expect(t, g, send("first", decoyOf(g)), trap.Block)
	for i := range 1100 {
		g.Notice(fmt.Sprint(i))
		expect(t, g, send("noisy", decoyOf(g)), trap.Block)
	}
	expect(t, g, send("first", "hello"), trap.Ask)
	if status := must(g.Status()); len(status.Incidents) != 1000 || !slices.Equal(status.Alerts, []string{"first", "noisy"}) {
		t.Errorf("%d incidents, alerts %v", len(status.Incidents), status.Alerts)
	}
}

func TestNoNetworkCodeIsLinked(t *testing.T) {
	imports := strings.Fields(string(must(exec.Command("go", "list", "-deps", ".").Output())))
	if !slices.Contains(imports, "os") || slices.Contains(imports, "net") || slices.Contains(imports, "os/exec") {
		t.Errorf("the package depends on %v", imports)
	}
}
