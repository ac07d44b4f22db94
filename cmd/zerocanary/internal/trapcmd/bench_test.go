package trapcmd_test

import (
	"bytes"
	"encoding/json"
	"go/build"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary/decoy"
	"github.com/zerotelemetry/zerotelemetry/cmd/zerocanary/internal/trapcmd"
)

const benchSize = 1 << 20

// goFiles returns benchSize bytes of some files that come with Go.
func goFiles(b *testing.B, keep func(text []byte) []byte, patterns ...string) []byte {
	var text []byte
	for _, pattern := range patterns {
		for _, path := range must(filepath.Glob(filepath.Join(build.Default.GOROOT, pattern))) {
			text = append(text, keep(must(os.ReadFile(path)))...)
		}
	}
	if len(text) == 0 {
		b.Skipf("no %s in GOROOT", patterns)
	}
	return bytes.Repeat(text, benchSize/len(text)+1)[:benchSize]
}

func comments(source []byte) (text []byte) {
	for line := range bytes.Lines(source) {
		if comment, ok := bytes.CutPrefix(bytes.TrimLeft(line, "\t"), []byte("// ")); ok {
			text = append(text, comment...)
		}
	}
	return text
}

// BenchmarkHook times the hook on a call that writes a file, from its input to
// its answer, and compares it with one scan of as much prose. The fastest round
// of each counts, since other work on the machine slows the two unequally.
func BenchmarkHook(b *testing.B) {
	prose := goFiles(b, comments, "src/runtime/m*.go", "src/cmd/go/alldocs.go")
	scanner := must(decoy.NewScanner(decoy.Value{Text: decoy.New(""), Decoy: true}))
	for _, file := range []struct {
		name string
		text []byte
	}{
		{"javascript", goFiles(b, bytes.Clone, "lib/wasm/*.js", "src/cmd/vendor/github.com/google/pprof/*/*/*.js", "src/cmd/vendor/github.com/google/pprof/*/*/*/*.js")},
		{"minified", goFiles(b, bytes.Clone, "src/internal/trace/traceviewer/static/*.js")},
		{"prose", prose},
	} {
		b.Run(file.name, func(b *testing.B) {
			b.Setenv("XDG_STATE_HOME", b.TempDir())
			b.Setenv("XDG_CONFIG_HOME", b.TempDir())
			event := bytes.NewBufferString(`{"hook_event_name":"PreToolUse","session_id":"one","tool_name":"Write","tool_input":`)
			encoder := json.NewEncoder(event)
			encoder.SetEscapeHTML(false) // as agents write it
			encoder.Encode(map[string]string{"file_path": "/project/app.js", "content": string(file.text)})
			event.WriteString("}")
			b.SetBytes(benchSize)
			hooking, scanning := time.Hour, time.Hour
			for b.Loop() {
				var answer bytes.Buffer
				began := time.Now()
				if code := trapcmd.Main([]string{"hook"}, bytes.NewReader(event.Bytes()), &answer, io.Discard); code != 0 || answer.Len() > 0 {
					b.Fatal(code, &answer)
				}
				hooking = min(hooking, time.Since(began))
				b.StopTimer()
				began = time.Now()
				scanner.Scan(prose)
				scanning = min(scanning, time.Since(began))
				b.StartTimer()
			}
			b.ReportMetric(benchSize/1e6/hooking.Seconds(), "best-MB/s")
			b.ReportMetric(float64(scanning)/float64(hooking), "of-scanner-speed")
		})
	}
}
