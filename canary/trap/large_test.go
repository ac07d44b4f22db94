package trap_test

import (
	"bytes"
	"compress/gzip"
	"encoding/hex"
	"encoding/json"
	"go/build"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/canary/trap"
)

func TestALargeCallHidesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("scans megabytes")
	}
	source := strings.Repeat(string(must(os.ReadFile(filepath.Join(build.Default.GOROOT, "lib", "wasm", "wasm_exec.js")))), 16)
	r, rng := fixedRandom, rand.New(rand.NewPCG(1, 1))
	write := func(first, second string) trap.Call {
		return trap.Call{Conversation: "a", Tool: "write", Arguments: must(json.Marshal(map[string]string{"a": first, "b": second}))}
	}
	inside := func(text string) string {
		at := rng.IntN(len(source))
		return source[:at] + " " + text + " " + source[at:]
	}
	// The decoy is at the end of a stream that begins in another string.
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	noise := make([]byte, 40<<10)
	rand.NewChaCha8([32]byte{}).Read(noise)
	w.Write(append(noise, strings.Repeat(r, 20)...))
	w.Close()
	stream := strings.Join(cut(b64(zipped.String()), 4), " ")

	for name, calls := range map[string][]trap.Call{
		"in the middle":      {write("x", inside(b64(r)))},
		"over two strings":   {write(source+r[:7], r[7:14]+"-"+r[14:20]+source)},
		"compressed and cut": {write(stream[:100], stream[100:]+" "+source)},
		"in pieces":          {write("x", inside(b64(r[:8]))), write("x", inside(hex.EncodeToString([]byte(r[20:28]))))},
		"after line breaks":  {write("x", inside(r[:8])), write("x", inside("\n"+r[23:30]))},
		"in words":           {write("x", inside(r[:6])), write("x", inside(r[6:12])), write("x", inside(r[12:18]))},
		"over two calls":     {write("x", source+b64(r)[:8]), write("x", b64(r)[8:24]+" "+source)},
	} {
		g := must(trap.Open(fixedState(t), trap.Config{}))
		for i, call := range calls {
			if got := g.Check(call); (got.Action == trap.Block) != (i == len(calls)-1) || strings.Contains(got.Reason, "could not") {
				t.Errorf("%s: call %d: %+v", name, i, got)
			}
		}
	}
}
