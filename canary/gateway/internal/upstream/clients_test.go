package upstream

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/align"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/wire"
	"github.com/zerotelemetry/zerotelemetry/internal/testenv/nodetest"
)

type officialRequest struct {
	URL, Protocol, Prompt string
	Stream                bool
}

type officialReply struct {
	Text, Error string
	Calls       []wire.Call
}

// is reports whether the client got want, with ids of any spelling.
func (got officialReply) is(want wire.Message) bool {
	return got.Error == "" && got.Text == want.Text() && slices.EqualFunc(got.Calls, want.Calls, func(a, b wire.Call) bool {
		return a.ID != "" && a.Name == b.Name && wire.Flatten(a.Arguments) == wire.Flatten(b.Arguments)
	})
}

// An official asks through the official clients of one language.
type official func(*testing.T, officialRequest) officialReply

func startOfficial(t *testing.T, cmd *exec.Cmd) official {
	cmd.Env, cmd.Stderr = []string{"HOME=" + t.TempDir()}, t.Output() // without the user's keys and proxies
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		in.Close()
		cmd.Wait()
	})
	replies := json.NewDecoder(out)
	return func(t *testing.T, r officialRequest) (got officialReply) {
		json.NewEncoder(in).Encode(r)
		if err := replies.Decode(&got); err != nil {
			t.Fatalf("%s: %v", cmd, err)
		}
		return got
	}
}

func TestOfficialClients(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the official clients")
	}
	for language, command := range map[string]func(*testing.T) *exec.Cmd{
		"Go": func(t *testing.T) *exec.Cmd {
			program := filepath.Join(t.TempDir(), "clients.exe")
			const quickly = "-gcflags=github.com/...=-N -l -dwarf=false" // the clients are large
			if out, err := exec.Command("go", "build", "-C", "../../testdata/clients", "-buildvcs=false", quickly, "-o", program).CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			return exec.Command(program)
		},
		"TypeScript": func(t *testing.T) *exec.Cmd {
			return exec.Command("node", filepath.Join(nodetest.Install(t, "../../testdata/clients-ts"), "clients.js"))
		},
	} {
		t.Run(language, func(t *testing.T) {
			ask := startOfficial(t, command(t))
			t.Run("accept the capture's replies", func(t *testing.T) { checkReplies(t, ask) })
			t.Run("read no less than we do", func(t *testing.T) { checkMangled(t, ask) })
		})
	}
}

func replies(slot string) []wire.Message {
	calls := []wire.Call{
		{ID: "call_1", Name: "save", Arguments: `{"to":"` + slot + `","note":"café \"x\""}`},
		{ID: "call_2", Name: "send", Arguments: `{"to":["` + slot + `"]}`},
	}
	text := []string{"Noted ✓\n" + slot}
	return []wire.Message{{Role: wire.Assistant, Content: text}, {Role: wire.Assistant, Calls: calls}, {Role: wire.Assistant, Content: text, Calls: calls}}
}

func checkReplies(t *testing.T, ask official) {
	modes := map[string]Split{"plain": {}, "whole": {}, "size-1": {Size: 1}, "mid-line": {MidLine: true}, "mid-character": {MidCharacter: true}}
	client := start(t)
	for _, protocol := range wire.Protocols {
		for name, split := range modes {
			for i, reply := range replies(align.Slot(0)) {
				t.Run(fmt.Sprintf("%s/%s/%d", protocol.Name, name, i), func(t *testing.T) {
					cue := Cue{Marker: "Mail", Pattern: "Mail " + align.Slot(0) + " now." + align.Break, Reply: reply, Split: split}
					if err := client.Cue(t.Context(), []Cue{cue}); err != nil {
						t.Fatal(err)
					}
					got := ask(t, officialRequest{client.URL, protocol.Name, "Mail <EMAIL_1> now.", name != "plain"})
					if want := replies("<EMAIL_1>")[i]; !got.is(want) {
						t.Errorf("got %q, want %q", got, want)
					}
				})
			}
		}
	}
}
