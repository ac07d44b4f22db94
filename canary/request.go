package canary

import (
	"encoding/base64"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/capture"
)

// A Request is something that was sent to another host, with the names of
// decoys and secrets in place of their values.
type Request struct {
	Tool     string    `json:"tool"`
	Phase    string    `json:"phase,omitempty"`
	Time     time.Time `json:"time"`
	Host     string    `json:"host"`               // that was dialled, with its port
	Method   string    `json:"method"`             // TCP or UDP if it is not HTTP
	URL      string    `json:"url"`                // absolute
	Protocol string    `json:"protocol,omitempty"` // as HTTP/1.1
	Headers  []Header  `json:"headers"`

	Body         string `json:"body"`                    // decompressed
	BodyEncoding string `json:"body_encoding,omitempty"` // "base64" if the body is not UTF-8
	BodySize     int    `json:"body_size"`               // as it was sent
	Clipped      bool   `json:"clipped,omitempty"`       // Body is only its start
	Undecoded    string `json:"undecoded,omitempty"`     // the encoding that Body is still in, such as "zstd"

	// Contains is what it gives away: "host name", "user name", "home
	// directory", "working directory", "machine id", "MAC address",
	// "arguments", and the names of decoys and secrets.
	Contains []string `json:"contains"`

	Status int `json:"status,omitempty"` // of the canary's answer
}

// A Header is one field of a [Request].
type Header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func requestOf(tool string, c capture.Request) Request {
	r := Request{
		Tool: tool, Phase: c.Phase, Time: c.Time.UTC().Truncate(time.Millisecond), Host: c.Host, Method: c.Method, URL: c.URL, Protocol: c.Proto,
		Headers: []Header{}, Body: string(c.Body), BodySize: c.Size, Clipped: c.Clipped, Undecoded: c.Undecoded, Contains: c.Contains, Status: c.Status,
	}
	for _, h := range c.Headers {
		r.Headers = append(r.Headers, Header{h[0], h[1]})
	}
	if !utf8.Valid(c.Body) {
		r.Body, r.BodyEncoding = base64.StdEncoding.EncodeToString(c.Body), "base64"
	}
	return r
}

// What a summary shows of a request.
const (
	shownHeaders   = 40
	shownField     = 500  // bytes of a URL or a header
	shownBody      = 3000 // bytes
	shownBinary    = 300
	shownBodyLines = 30
)

// describe returns lines that are safe to print. The first has no indent.
func (r Request) describe() string {
	lines := []string{r.Method + " " + clipped(r.URL, shownField)}
	if r.Phase != "" {
		lines[0] += ", during " + r.Phase
	}
	for _, h := range r.Headers[:min(len(r.Headers), shownHeaders)] {
		lines = append(lines, clipped(h.Name+": "+h.Value, shownField))
	}
	if more := len(r.Headers) - shownHeaders; more > 0 {
		lines = append(lines, "and "+display.Count(more, "more header"))
	}
	body, limit := r.Body, shownBody
	if r.BodyEncoding != "" {
		data, _ := base64.StdEncoding.DecodeString(body)
		body, limit = string(data), shownBinary
	}
	// The bar keeps a body from posing as a line of the summary.
	for n := 0; body != "" && n < shownBodyLines && limit > 0; n++ {
		line, rest, _ := strings.Cut(body, "\n")
		if len(line) > limit {
			line = start(line, limit)
			rest, limit = body[len(line):], 0
		}
		lines, body, limit = append(lines, "| "+strings.TrimSuffix(line, "\r")), rest, limit-len(line)
	}
	if r.Clipped {
		lines = append(lines, fmt.Sprintf("… clipped; the artifact has the first %d MiB", capture.MaxBody>>20))
	} else if body != "" {
		lines = append(lines, "… clipped; the artifact has "+display.Count(len(body), "more byte"))
	}
	if r.Undecoded != "" {
		lines = append(lines, "not decoded: the body is in "+clipped(r.Undecoded, shownField)+", so what it gives away is not known")
	}
	if len(r.Contains) > 0 {
		lines = append(lines, "gives away: "+strings.Join(r.Contains, ", "))
	}
	for i, line := range lines {
		lines[i] = display.Line(line)
	}
	return strings.Join(lines, "\n  ")
}

// start returns at most limit bytes of text, and no part of a character.
func start(text string, limit int) string {
	for end := limit; end > max(limit-utf8.UTFMax, 0); end-- {
		if utf8.RuneStart(text[end]) {
			return text[:end]
		}
	}
	return text[:limit]
}

func clipped(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return start(text, limit) + "…"
}
