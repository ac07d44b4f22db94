package sink

import (
	"bytes"
	"compress/flate"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/canary/decoy"
)

const key = "q7w2e9r4t1y8u3i6o5p0a2s4d6f8g1h3"

// newSink returns a sink, and a function that lists the places of its leaks and
// its reasons for not reading.
func newSink(t *testing.T) (*Sink, func() string) {
	var mu sync.Mutex
	var seen []string
	add := func(text string) {
		mu.Lock()
		defer mu.Unlock()
		seen = append(seen, text)
	}
	s, err := New([]decoy.Value{{Name: "KEY", Text: key, Decoy: true}}, func(l Leak) { add(l.Place) }, func(u Unread) { add("unread: " + u.Reason) })
	if err != nil {
		t.Fatal(err)
	}
	return s, func() string { return strings.Join(slices.Compact(slices.Sorted(slices.Values(seen))), "; ") }
}

// connect returns the two ends of a connection.
func connect(t *testing.T) (client, server *net.TCPConn) {
	l, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err == nil {
		defer l.Close()
		client, err = net.DialTCP("tcp", nil, l.Addr().(*net.TCPAddr))
	}
	if err == nil {
		server, err = l.AcceptTCP()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close(); server.Close() })
	return client, server
}

// deflate compresses with no zlib header.
func deflate(text string) string {
	var packed strings.Builder
	w, _ := flate.NewWriter(&packed, flate.BestCompression)
	io.WriteString(w, strings.Repeat(text, 20))
	w.Close()
	return packed.String()
}

// The client has gone before the sink reads a byte.
func TestWhatWasLeftBehind(t *testing.T) {
	const post = "POST / HTTP/1.1\r\nHost: a.test\r\n"
	body := func(headers, text string) string {
		return fmt.Sprintf("%s%sContent-Length: %d\r\n\r\n%s", post, headers, len(text), text)
	}
	for sent, want := range map[string]string{
		"":                   "",
		"metric 1 2\n":       "",
		body("", "innocent"): "",
		body("", "a") + body("", "b") + body("", key):                                   "body",
		body("", fmt.Sprintf(`{"a":%q,"b":%q,"c":%q}`, key[:11], key[11:22], key[22:])): "body",
		post + "Content-Length: 999\r\n\r\n" + key:                                      "body",
		post + "Transfer-Encoding: chunked\r\n\r\n1;" + key + "\r\nx\r\n0\r\n\r\n":      "stream",
		post + "Transfer-Encoding: chunked\r\n\r\n0\r\nSum: " + key + "\r\n\r\n":        "header Sum",
		post + "X-" + key + ": 1\r\n\r\n":                                               "header",
		post + "not a header " + key:                                                    "stream",
		"GET / HTTP/1.1\r\nHost: " + key + ".test\r\n\r\n":                              "header Host",
		"AUTH " + key:                                                                "stream",
		body("Content-Encoding: zstd\r\n", "x"):                                      "unread: a body is encoded with zstd",
		body("Content-Encoding: Deflate\r\n", deflate(key)):                          "body",
		body("Content-Encoding: deflate\r\n", deflate("innocent")):                   "",
		body("", "\x28\xb5\x2f\xfdx"):                                                "unread: a body is encoded with zstd",
		body("", "--part\r\nContent-Type: application/x-xz\r\n\r\n\xfd7zXZ\x00x"):    "unread: a body is encoded with xz",
		body("Content-Encoding: own\r\n", "x"):                                       "unread: a body has an unknown encoding",
		post + "Upgrade: websocket\r\n\r\n":                                          "unread: it asked to switch protocols, as for a WebSocket",
		"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\x00\x00\x00\x00\x00\x00\x00\x00\x00" + key: "stream; unread: it is not valid HTTP/2",
		strings.Repeat("CONNECT a:1 HTTP/1.1\r\n\r\n", 20):                           "unread: its tunnels are nested too deeply",
	} {
		s, seen := newSink(t)
		client, server := connect(t)
		io.WriteString(client, sent)
		client.Close()
		if s.Serve("a.test:8080", server); seen() != want {
			t.Errorf("%q: got %q, want %q", sent, seen(), want)
		}
	}
}

func TestWaitingClientIsReleased(t *testing.T) {
	for sent, want := range map[string]string{"": "speak first", "HELLO\n": "got no answer"} {
		s, seen := newSink(t)
		client, server := connect(t)
		io.WriteString(client, sent)
		go func() {
			io.ReadAll(client)
			io.WriteString(client, key)
			client.Close()
		}()
		if s.Serve("a.test:25", server); !strings.HasPrefix(seen(), "stream; unread") || !strings.HasSuffix(seen(), want) {
			t.Errorf("%q: got %q, want %q", sent, seen(), want)
		}
	}
}

func TestRealClients(t *testing.T) {
	for _, protocol := range []string{"HTTP/1.1", "HTTP/2.0"} {
		s, seen := newSink(t)
		client, server := connect(t)
		var served sync.WaitGroup
		served.Go(func() { s.Serve("a.test:443", server) })
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(s.Certificate())
		transport := &http.Transport{
			DialContext:     func(context.Context, string, string) (net.Conn, error) { return client, nil },
			TLSClientConfig: &tls.Config{RootCAs: roots},
			Protocols:       new(http.Protocols),
		}
		transport.Protocols.SetHTTP1(protocol == "HTTP/1.1")
		transport.Protocols.SetHTTP2(protocol == "HTTP/2.0")
		for _, r := range [][3]string{{"HEAD", "/", ""}, {"GET", "/" + key, ""}, {"POST", "/", strings.Repeat("filler ", 200_000) + key}} {
			request, _ := http.NewRequest(r[0], "https://a.test"+r[1], strings.NewReader(r[2]))
			request.Header.Set("x-key", key)
			reply, err := transport.RoundTrip(request)
			if err != nil {
				t.Fatal(err)
			}
			if text, _ := io.ReadAll(reply.Body); reply.Proto != protocol || reply.StatusCode != 200 || r[0] != "HEAD" && string(text) != "{}" {
				t.Errorf("%s %s: %s %s %q", protocol, r[0], reply.Proto, reply.Status, text)
			}
		}
		client.Close()
		if served.Wait(); seen() != "body; header X-Key; url" {
			t.Errorf("%s: got %q", protocol, seen())
		}
	}
}

func TestNamesAndDatagrams(t *testing.T) {
	s, seen := newSink(t)
	for name, want := range map[string]string{
		"api.vendor.test.": "", key[:10] + "." + key[10:] + ".Vendor.test.": "*.vendor.test", key + ".test.": "*.test", key + ".": "*",
	} {
		if got := s.Name(name); got != want {
			t.Errorf("Name(%s) = %q, want %q", name, got, want)
		}
	}
	s.Datagram("a.test:443", append([]byte("\xc3\x00\x00\x00\x01"), make([]byte, 1200)...))
	if want := "name; unread: it uses QUIC"; seen() != want {
		t.Errorf("got %q, want %q", seen(), want)
	}
}

func TestScriptAndReceived(t *testing.T) {
	large := Reply{http.StatusTeapot, http.Header{"Set-Cookie": {"a=1", strings.Repeat("b", 40_000)}}, bytes.Repeat([]byte("x"), 300_000)}
	for _, protocol := range []string{"HTTP/1.1", "HTTP/2.0"} {
		s, _ := newSink(t)
		var received []string
		s.Script = func(method string, u *url.URL) (Reply, bool) { return large, method == "PUT" && u.Path == "/large" }
		s.Received = func(r Request) {
			received = append(received, fmt.Sprint(r.Method, " ", r.URL, " ", r.Header.Get("X-Id"), " ", string(r.Body), " ", r.Reply.Status))
		}
		client, server := connect(t)
		var served sync.WaitGroup
		served.Go(func() { s.Serve("a.test:80", server) })
		transport := &http.Transport{
			DialContext: func(context.Context, string, string) (net.Conn, error) { return client, nil },
			Protocols:   new(http.Protocols),
			// Smaller than the reply, so that the sink must wait for room.
			HTTP2: &http.HTTP2Config{MaxReceiveBufferPerStream: 20_000, MaxReceiveBufferPerConnection: 1 << 16},
		}
		transport.Protocols.SetHTTP1(protocol == "HTTP/1.1")
		transport.Protocols.SetUnencryptedHTTP2(protocol == "HTTP/2.0")
		for _, method := range []string{"PUT", "POST"} {
			request, _ := http.NewRequest(method, "http://a.test/large?q=1", strings.NewReader("sent"))
			request.Header.Set("x-id", "7")
			reply, err := transport.RoundTrip(request)
			if err != nil {
				t.Fatal(err)
			}
			body, err := io.ReadAll(reply.Body)
			scripted := reply.StatusCode == large.Status && bytes.Equal(body, large.Body) && slices.Equal(reply.Header["Set-Cookie"], large.Header["Set-Cookie"])
			if err != nil || reply.Proto != protocol || scripted != (method == "PUT") {
				t.Errorf("%s %s: %s with %d bytes, %v", protocol, method, reply.Status, len(body), err)
			}
		}
		client.Close()
		served.Wait()
		if want := []string{"PUT http://a.test/large?q=1 7 sent 418", "POST http://a.test/large?q=1 7 sent 200"}; !slices.Equal(received, want) || s.held.Load() != 0 {
			t.Errorf("%s: received %q, and holds %d bytes", protocol, received, s.held.Load())
		}
	}
}

func TestFullMemoryIsUnread(t *testing.T) {
	s, seen := newSink(t)
	s.held.Store(maxHeld + 1)
	client, server := connect(t)
	io.WriteString(client, "POST / HTTP/1.1\r\nHost: a.test\r\nContent-Length: 32\r\n\r\n"+key)
	client.Close()
	if s.Serve("a.test:80", server); seen() != "stream; unread: more than 256 MiB were being sent at once" {
		t.Errorf("got %q", seen())
	}
}
