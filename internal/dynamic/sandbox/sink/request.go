package sink

import (
	"net/http"
	"net/url"
	"strings"
	"time"
)

// The methods of a Request that is not HTTP.
const (
	MethodStream   = "TCP"
	MethodDatagram = "UDP"
)

// A Request is something that the sink received, as it was sent.
type Request struct {
	Time   time.Time
	Host   string // that was dialled, with its port
	Method string
	URL    string
	Proto  string // "" if it is not HTTP
	Header http.Header
	Body   []byte // valid only during the call that it is passed to
	Reply  Reply
}

// A Reply is an answer to an HTTP request. It is never changed.
type Reply struct {
	Status int
	Header http.Header // without the fields that frame a message
	Body   []byte
}

// answer passes a request on to whoever listens, and returns its reply.
func (v *visit) answer(r Request, authority, target string) Reply {
	r.URL = v.absolute(authority, target)
	scripted := false
	if u, err := url.Parse(r.URL); err == nil && v.Script != nil {
		r.Reply, scripted = v.Script(r.Method, u)
	}
	switch {
	case scripted:
	case isGRPC(r.Header):
		r.Reply = Reply{http.StatusOK, http.Header{"Content-Type": {"application/grpc"}}, make([]byte, 5)} // an empty message
	default:
		// An empty JSON object satisfies most clients, so that they go on to send more.
		r.Reply = Reply{http.StatusOK, http.Header{"Content-Type": {"application/json"}}, []byte("{}")}
	}
	if r.Reply.Status == http.StatusNoContent || r.Reply.Status == http.StatusNotModified {
		r.Reply.Body = nil
	}
	v.received(r)
	return r.Reply
}

func isGRPC(header http.Header) bool {
	return strings.HasPrefix(header.Get("Content-Type"), "application/grpc")
}

func (v *visit) received(r Request) {
	if v.Received != nil {
		r.Time, r.Host = time.Now(), v.host
		v.Received(r)
	}
}

// absolute returns the URL that a client meant.
func (v *visit) absolute(authority, target string) string {
	if !strings.HasPrefix(target, "/") && strings.Contains(target, "://") {
		return target // as sent to a proxy
	}
	scheme, port := "http://", ":80"
	if v.encrypted {
		scheme, port = "https://", ":443"
	}
	if authority == "" {
		authority = v.host
	}
	return scheme + strings.TrimSuffix(authority, port) + "/" + strings.TrimPrefix(target, "/")
}
