package runcmd

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/canary"
	"github.com/zerotelemetry/zerotelemetry/internal/base/cli"
)

// These are the objects of HAR 1.2. Fields of our own start with an underscore.
type (
	harFile struct {
		Log harLog `json:"log"`
	}
	harLog struct {
		Version string     `json:"version"`
		Creator harCreator `json:"creator"`
		Entries []harEntry `json:"entries"`
	}
	harCreator struct {
		Name    string `json:"name"`
		Version string `json:"version"`
	}
	harEntry struct {
		Started  string      `json:"startedDateTime"`
		Time     int         `json:"time"`
		Request  harRequest  `json:"request"`
		Response harResponse `json:"response"`
		Cache    struct{}    `json:"cache"`
		Timings  harTimings  `json:"timings"`
		Contains []string    `json:"_contains"`
		Phase    string      `json:"_phase,omitempty"`
	}
	harMessage struct {
		HTTPVersion string          `json:"httpVersion"`
		Cookies     []canary.Header `json:"cookies"`
		Headers     []canary.Header `json:"headers"`
		HeadersSize int             `json:"headersSize"`
		BodySize    int             `json:"bodySize"`
	}
	harRequest struct {
		Method string `json:"method"`
		URL    string `json:"url"`
		harMessage
		QueryString []canary.Header `json:"queryString"`
		PostData    *harPostData    `json:"postData,omitempty"`
	}
	harPostData struct {
		MimeType string `json:"mimeType"`
		Text     string `json:"text"`
		Encoding string `json:"_encoding,omitempty"`
		Comment  string `json:"comment,omitempty"`
	}
	harResponse struct {
		Status     int    `json:"status"`
		StatusText string `json:"statusText"`
		harMessage
		Content     harContent `json:"content"`
		RedirectURL string     `json:"redirectURL"`
		Comment     string     `json:"comment"`
	}
	harContent struct {
		Size     int    `json:"size"`
		MimeType string `json:"mimeType"`
	}
	harTimings struct {
		Send    int `json:"send"`
		Wait    int `json:"wait"`
		Receive int `json:"receive"`
	}
)

const harUnknown = -1 // as a size

func harOf(requests []canary.Request) *harFile {
	log := harLog{Version: "1.2", Creator: harCreator{"zerocanary", cli.Version()}, Entries: []harEntry{}}
	none := []canary.Header{}
	for _, r := range requests {
		if r.Protocol == "" {
			continue // HAR has no place for what is not HTTP
		}
		log.Entries = append(log.Entries, harEntry{
			Started: r.Time.Format("2006-01-02T15:04:05.000Z07:00"),
			Request: harRequestOf(r),
			Response: harResponse{
				Status: r.Status, StatusText: http.StatusText(r.Status), harMessage: harMessage{r.Protocol, none, none, harUnknown, harUnknown},
				Content: harContent{MimeType: "application/octet-stream"}, Comment: "answered by zerocanary; nothing reached the host",
			},
			Contains: r.Contains, Phase: r.Phase,
		})
	}
	return &harFile{log}
}

func harRequestOf(r canary.Request) harRequest {
	_, query, _ := strings.Cut(r.URL, "?")
	request := harRequest{
		Method: r.Method, URL: r.URL, harMessage: harMessage{r.Protocol, []canary.Header{}, r.Headers, harUnknown, r.BodySize},
		QueryString: pairsOf(query, "&"),
	}
	var mimeType string
	for _, h := range r.Headers {
		switch h.Name {
		case "Content-Type":
			mimeType = h.Value
		case "Cookie":
			request.Cookies = append(request.Cookies, pairsOf(h.Value, ";")...)
		}
	}
	if r.BodySize > 0 {
		request.PostData = &harPostData{MimeType: cmp.Or(mimeType, "application/octet-stream"), Text: r.Body, Encoding: r.BodyEncoding}
		if r.Clipped {
			request.PostData.Comment = "clipped"
		} else if r.Undecoded != "" {
			request.PostData.Comment = "still in " + r.Undecoded
		}
	}
	return request
}

// pairsOf keeps the order of the pairs, and those that are badly escaped.
func pairsOf(text, separator string) []canary.Header {
	plain := func(escaped string) string {
		if text, err := url.QueryUnescape(escaped); err == nil && separator == "&" {
			return text
		}
		return strings.TrimSpace(escaped)
	}
	pairs := []canary.Header{}
	for pair := range strings.SplitSeq(text, separator) {
		if name, value, _ := strings.Cut(pair, "="); pair != "" {
			pairs = append(pairs, canary.Header{Name: plain(name), Value: plain(value)})
		}
	}
	return pairs
}
