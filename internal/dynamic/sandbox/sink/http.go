package sink

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http2"
)

var methods = []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE", "CONNECT", "QUERY", "PROPFIND", "REPORT", "MKCOL", "PRI"}

// startsWithMethod reports whether the stream begins as an HTTP request does.
func startsWithMethod(in *tape) bool {
	_ = in.conn.SetReadDeadline(time.Now().Add(patience))
	defer in.conn.SetReadDeadline(time.Time{})
	for n := 1; ; n++ {
		head, err := in.Peek(n)
		if err != nil || !slices.ContainsFunc(methods, func(m string) bool { return strings.HasPrefix(m+" ", string(head)) }) {
			return false
		}
		if head[n-1] == ' ' {
			return true
		}
	}
}

func (v *visit) serveHTTP(in *tape) {
	if head, _ := in.Peek(len("PRI ")); bytes.HasPrefix([]byte(http2.ClientPreface), head) {
		v.serveHTTP2(in)
		return
	}
	// A client that has gone may have left more requests behind, so a failed
	// write ends nothing.
	reply := func(text string) { _, _ = io.WriteString(in.conn, text) }
	for {
		if _, err := in.Peek(1); err != nil {
			return
		}
		r, err := http.ReadRequest(in.Reader)
		if err != nil {
			v.serveUnknown(in)
			return
		}
		v.scan("url", []byte(r.RequestURI))
		v.scanHeader("Host", r.Host)
		v.scanHeaders(r.Header)
		if r.Method == http.MethodConnect {
			in.cut()
			in.forget()
			reply("HTTP/1.1 200 OK\r\n\r\n")
			v.serve(in.rest(), true)
			return
		}
		if strings.EqualFold(r.Header.Get("Expect"), "100-continue") {
			reply("HTTP/1.1 100 Continue\r\n\r\n")
		}
		body := body{visit: v}
		_, err = io.Copy(&body, r.Body)
		v.scanBody(body.data, r.Header)
		v.scanHeaders(r.Trailer)
		for name, values := range r.Trailer {
			r.Header[name] = append(r.Header[name], values...)
		}
		answer := v.answer(Request{Method: r.Method, Proto: r.Proto, Header: r.Header, Body: body.data}, r.Host, r.RequestURI)
		body.release()
		in.cut()
		if err != nil {
			v.serveUnknown(in)
			return
		}
		if r.Method == http.MethodHead {
			reply(answer.head())
		} else {
			reply(answer.head() + string(answer.Body))
		}
		if r.Close {
			closeWrite(in.conn)
		}
	}
}

// head returns all that comes before the body, in HTTP/1.1.
func (r Reply) head() string {
	var b strings.Builder
	fmt.Fprintf(&b, "HTTP/1.1 %d %s\r\n", r.Status, http.StatusText(r.Status))
	_ = r.Header.Write(&b)
	fmt.Fprintf(&b, "Content-Length: %d\r\n\r\n", len(r.Body))
	return b.String()
}

func (v *visit) scanHeaders(header http.Header) {
	for _, name := range slices.Sorted(maps.Keys(header)) {
		v.scanHeader(name, strings.Join(header[name], ", "))
	}
}

// opaqueEncodings are those that the scanner cannot undo.
var opaqueEncodings = []string{"br", "zstd", "snappy", "x-snappy-framed", "lz4", "compress", "xz", "bzip2", "aes128gcm"}

func (v *visit) scanHeader(name, value string) {
	name = http.CanonicalHeaderKey(name)
	if v.holdsValue(name) {
		v.scan("header", []byte(name+": "+value))
		return
	}
	v.scan("header "+name, []byte(value))
	for token := range strings.SplitSeq(strings.ToLower(value), ",") {
		token = strings.TrimSpace(token)
		switch {
		case name == "Upgrade" && token != "h2c":
			v.cannotRead("it asked to switch protocols, as for a WebSocket")
		case name != "Content-Encoding" && name != "Grpc-Encoding":
		case slices.Contains(opaqueEncodings, token):
			v.cannotRead("a body is encoded with " + token)
		case !slices.Contains([]string{"", "identity", "gzip", "x-gzip", "deflate", "aws-chunked", "utf-8", "base64"}, token):
			v.cannotRead("a body has an unknown encoding")
		}
	}
}
