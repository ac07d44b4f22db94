// Package capture keeps what the sink received in a form that may be shown:
// decoded, bounded, without the watched values, and with what it gives away.
package capture

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/sink"
)

// The limits of one run.
const (
	MaxRequests = 1000
	MaxBody     = 1 << 20  // kept of each body
	MaxTotal    = 32 << 20 // kept of all requests

	maxHeaders = 200      // kept of a request
	maxField   = 16 << 10 // kept of a URL or a header
	maxDecoded = 16 << 20 // searched of each body
)

// A Request is one that may be shown.
type Request struct {
	Time                            time.Time
	Phase, Host, Method, URL, Proto string
	Headers                         [][2]string
	Body                            []byte
	Size                            int // of the body as it was sent
	Clipped                         bool
	Undecoded                       string // the encoding that Body is still in
	Contains                        []string
	Status                          int
}

// A Recorder is safe for concurrent use.
type Recorder struct {
	mask    *Mask
	machine []fact

	mu              sync.Mutex // also keeps to one decoded body in memory
	facts           facts
	requests        []Request
	kept, keptBytes int
	dropped         int
}

// NewRecorder returns a recorder that hides what mask does.
func NewRecorder(mask *Mask) *Recorder { return &Recorder{mask: mask, machine: machineFacts()} }

// Command adds what a command that is about to run could give away.
func (r *Recorder) Command(dir string, args, env []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.facts.add(r.machine...)
	r.facts.add(commandFacts(dir, args, env)...)
}

// Add records a request.
func (r *Recorder) Add(phase string, sent sink.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.kept == MaxRequests || r.keptBytes >= MaxTotal {
		r.dropped++
		return
	}
	var hidden []string
	show := func(text []byte, limit int) (shown []byte, clipped bool) {
		shown, names := r.mask.hide(text)
		hidden = append(hidden, names...)
		clipped = len(shown) > limit
		shown = r.mask.hideParts(bytes.Clone(clip(shown, limit)))
		r.keptBytes += len(shown)
		return shown, clipped
	}
	field := func(text string) string {
		shown, clipped := show([]byte(text), maxField)
		if clipped {
			return string(shown) + "…"
		}
		return string(shown)
	}
	kept := Request{
		Time: sent.Time, Phase: phase, Host: sent.Host, Method: field(sent.Method), URL: field(sent.URL), Proto: sent.Proto,
		Size: len(sent.Body), Status: sent.Reply.Status,
	}
	path, query := splitTarget(sent.URL)
	told := []string{query}
	for _, name := range slices.Sorted(maps.Keys(sent.Header)) {
		for _, value := range sent.Header[name] {
			if len(kept.Headers) < maxHeaders {
				kept.Headers = append(kept.Headers, [2]string{field(name), field(value)})
			}
			if !slices.Contains(protocolHeaders, name) {
				told = append(told, value)
			}
		}
	}
	body, left := decode(sent.Body, sent.Header)
	if kept.Undecoded = field(left); left != "" && len(r.mask.values) > 0 {
		kept.Body = []byte("[withheld: its encoding cannot be searched for secrets]")
	} else {
		kept.Body, kept.Clipped = show(body, MaxBody)
	}
	slices.Sort(hidden)
	kept.Contains = append(r.facts.find(path, append(told, string(body))), slices.Compact(hidden)...)
	r.requests, r.kept = append(r.requests, kept), r.kept+1
}

// protocolHeaders say nothing of the user, and their words match by chance.
var protocolHeaders = []string{
	"Host", "Accept", "Accept-Encoding", "Connection", "Content-Encoding", "Content-Length", "Content-Type", "Expect", "Te", "Transfer-Encoding",
}

// splitTarget leaves out the host, which the vendor chose.
func splitTarget(url string) (path, query string) {
	url, query, _ = strings.Cut(url, "?")
	_, rest, _ := strings.Cut(url, "://")
	_, path, _ = strings.Cut(rest, "/")
	return "/" + path, query
}

// clip cuts text to at most limit bytes, and not inside a character.
func clip(text []byte, limit int) []byte {
	if len(text) <= limit {
		return text
	}
	const continuation, mask = 0x80, 0xc0
	end := limit
	for end > limit-3 && text[end]&mask == continuation {
		end--
	}
	return text[:end]
}

// Take returns the requests since the last call, and forgets their commands.
func (r *Recorder) Take() []Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	requests := r.requests
	r.requests, r.facts = nil, facts{}
	return requests
}

// Note says what the limits left out, or is "".
func (r *Recorder) Note() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.dropped == 0 {
		return ""
	}
	return fmt.Sprintf("%d more requests were not kept: a capture holds at most %d requests and %d MiB", r.dropped, MaxRequests, MaxTotal>>20)
}
