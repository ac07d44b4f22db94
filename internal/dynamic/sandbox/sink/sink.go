// Package sink stands in for every other host. It answers HTTP and TLS, and
// scans all that it receives for watched values.
package sink

import (
	"bytes"
	"crypto/tls"
	"errors"
	"net"
	"net/url"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary/decoy"
)

// patience is how long a client that does not speak HTTP may be silent before
// it is taken to be waiting for an answer.
const patience = time.Second

// maxLayers bounds TLS and tunnels inside each other.
const maxLayers = 8

// A Leak is a watched value that was sent. It never holds what was sent.
type Leak struct {
	Name     string // of the value
	Host     string // with its port, except in a name lookup
	Place    string // name, url, header X, body, datagram or stream
	Disguise string
}

// An Unread is traffic that could not be scanned.
type Unread struct{ Host, Reason string }

// A Sink is safe for concurrent use, and calls its callbacks concurrently.
type Sink struct {
	// Script chooses replies, and Received is given each request. They may be
	// nil, and are set before the first use.
	Script   func(method string, u *url.URL) (Reply, bool)
	Received func(Request)

	scanner   *decoy.Scanner
	authority *authority
	leak      func(Leak)
	unread    func(Unread)
	webHosts  sync.Map     // those that were spoken to in HTTP
	held      atomic.Int64 // bytes of bodies and tapes in memory
}

// New returns a sink that looks for values.
func New(values []decoy.Value, leak func(Leak), unread func(Unread)) (*Sink, error) {
	scanner, err := decoy.NewScanner(values...)
	if err != nil {
		return nil, err
	}
	authority, err := newAuthority()
	if err != nil {
		return nil, err
	}
	return &Sink{scanner: scanner, authority: authority, leak: leak, unread: unread}, nil
}

// Name scans a name that was looked up. It returns what may be shown of it,
// or "" if all of it may.
func (s *Sink) Name(name string) (shown string) {
	if !s.holdsValue(name) {
		return ""
	}
	shown = "*"
	labels := strings.Split(strings.ToLower(strings.TrimSuffix(name, ".")), ".")
	for keep := 1; keep <= 2 && keep < len(labels); keep++ {
		if domain := strings.Join(labels[len(labels)-keep:], "."); !s.holdsValue(domain) {
			shown = "*." + domain
		}
	}
	s.visit(shown).scan("name", []byte(name))
	return shown
}

func (s *Sink) holdsValue(text string) bool {
	matches, err := s.scanner.Scan([]byte(text))
	return len(matches) > 0 || err != nil
}

// Query scans a message to a name server.
func (s *Sink) Query(host string, packet []byte) { s.visit(host).scan("datagram", packet) }

// Datagram scans a datagram that was sent to host.
func (s *Sink) Datagram(host string, packet []byte) {
	const quicMinimum, quicLongHeader = 1200, 0xc0
	v := s.visit(host)
	v.scan("datagram", packet)
	switch {
	case len(packet) >= quicMinimum && packet[0]&quicLongHeader == quicLongHeader && isQUICVersion(string(packet[1:5])):
		v.cannotRead("it uses QUIC")
	case bytes.HasPrefix(packet, []byte{tlsHandshake, 0xfe}):
		v.cannotRead("it uses DTLS")
	default:
		v.received(Request{Method: MethodDatagram, URL: "udp://" + host, Body: packet})
	}
}

// isQUICVersion knows those of RFC 9000 and RFC 9369.
func isQUICVersion(v string) bool { return v == "\x00\x00\x00\x01" || v == "\x6b\x33\x43\xcf" }

// Serve answers a connection to host, and returns when the client is done.
func (s *Sink) Serve(host string, conn net.Conn) {
	s.visit(host).serve(conn, strings.HasSuffix(host, ":80") || strings.HasSuffix(host, ":443"))
}

// A visit is one connection, datagram or lookup.
type visit struct {
	*Sink
	host      string
	found     map[string]bool // by the value's name
	layers    int
	encrypted bool
}

func (s *Sink) visit(host string) *visit {
	return &visit{Sink: s, host: host, found: map[string]bool{}}
}

func (v *visit) cannotRead(reason string) { v.unread(Unread{v.host, reason}) }

func (v *visit) scan(place string, data []byte) {
	matches, err := v.scanner.ScanJSON(data)
	v.report(place, matches, err)
}

// scanRest scans bytes as they arrived, for what no parsed part of them held.
func (v *visit) scanRest(data []byte) {
	matches, err := v.scanner.Scan(data)
	var rest []decoy.Match
	for _, m := range matches {
		if !v.found[m.Name] {
			rest = append(rest, m)
		}
	}
	v.report("stream", rest, err)
}

func (v *visit) report(place string, matches []decoy.Match, err error) {
	for _, m := range matches {
		v.found[m.Name] = true
		v.leak(Leak{m.Name, v.host, place, m.Disguise})
	}
	if err != nil {
		v.cannotRead(place + ": " + err.Error())
	}
}

const tlsHandshake = 0x16

// serve tells the protocols apart by the client's first bytes. A web client
// may hold a spare connection open in silence; any other is waiting for us.
func (v *visit) serve(conn net.Conn, web bool) {
	in := newTape(v, conn)
	defer in.flush()
	if v.layers++; v.layers > maxLayers {
		v.cannotRead("its tunnels are nested too deeply")
		return
	}
	_ = conn.SetReadDeadline(time.Now().Add(patience))
	_, err := in.Peek(1)
	_ = conn.SetReadDeadline(time.Time{})
	if _, spoken := v.webHosts.Load(v.host); errors.Is(err, os.ErrDeadlineExceeded) && !web && !spoken {
		v.hangUp(in, "it waited for the server to speak first")
		return
	}
	first, err := in.Peek(1)
	switch {
	case err != nil:
	case first[0] == tlsHandshake:
		v.serveTLS(in, web)
	case startsWithMethod(in):
		v.webHosts.Store(v.host, true)
		v.serveHTTP(in)
	default:
		v.serveUnknown(in)
		v.received(Request{Method: MethodStream, URL: "tcp://" + v.host, Body: in.kept})
	}
}

func (v *visit) serveTLS(in *tape, web bool) {
	in.forget()
	conn := tls.Server(in.rest(), &tls.Config{
		MinVersion: tls.VersionTLS10,
		GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
			v.scan("name", []byte(hello.ServerName))
			return v.authority.configFor(hello)
		},
	})
	if err := conn.Handshake(); err != nil {
		v.cannotRead("the TLS handshake failed: the program pins its certificates, ignores SSL_CERT_FILE and its kin, or ended first")
		return
	}
	v.encrypted = true
	v.serve(conn, web || conn.ConnectionState().NegotiatedProtocol != "")
}

// serveUnknown reads a protocol that the sink cannot answer. If the client
// ends the connection by itself, it needed no answer and all was read.
func (v *visit) serveUnknown(in *tape) {
	for {
		_ = in.conn.SetReadDeadline(time.Now().Add(patience))
		_, err := in.Discard(max(in.Buffered(), 1))
		if errors.Is(err, os.ErrDeadlineExceeded) {
			v.hangUp(in, "it is not HTTP: what it sent was scanned, but it got no answer")
		}
		if err != nil {
			return
		}
	}
}

// hangUp lets a waiting client go on, and still reads what it sends.
func (v *visit) hangUp(in *tape, reason string) {
	v.cannotRead(reason)
	_ = in.conn.SetReadDeadline(time.Time{})
	closeWrite(in.conn)
	for err := error(nil); err == nil; {
		_, err = in.Discard(in.Size())
	}
}
