package sink

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http2"
	"golang.org/x/net/http2/hpack"
)

const (
	window     = 1 << 30
	maxStreams = 1000 // open at once on a connection

	// The protocol's initial values.
	headerTableSize = 4096
	initialWindow   = 1<<16 - 1
	maxFrame        = 1 << 14
)

// An exchange is a request whose body has not ended.
type exchange struct {
	method, authority, path string
	header                  http.Header
	body                    body
}

// A backlog is the part of a reply's body that the client has no room for yet.
type backlog struct {
	data  []byte
	spent int // of the stream's window: what was sent, less what was given back
	grpc  bool
}

// A session reads frames itself. A stock server drops the requests of a client
// that has gone, and those must be scanned too.
type session struct {
	*visit
	frames *http2.Framer
	open   map[uint32]*exchange

	unsent                     map[uint32]*backlog
	clientWindow, streamWindow int
}

func (v *visit) serveHTTP2(in *tape) {
	if _, err := in.Discard(len(http2.ClientPreface)); err != nil {
		return
	}
	s := &session{v, http2.NewFramer(in.conn, in), map[uint32]*exchange{}, map[uint32]*backlog{}, initialWindow, initialWindow}
	s.frames.ReadMetaHeaders = hpack.NewDecoder(headerTableSize, nil)
	_ = s.frames.WriteSettings(http2.Setting{ID: http2.SettingInitialWindowSize, Val: window}, http2.Setting{ID: http2.SettingMaxConcurrentStreams, Val: maxStreams})
	_ = s.frames.WriteWindowUpdate(0, window)
	var err error
	for err == nil {
		var frame http2.Frame
		if frame, err = s.frames.ReadFrame(); err == nil {
			s.handle(frame)
			s.sendBodies()
		}
		if len(s.open) > maxStreams {
			err = http2.ConnectionError(http2.ErrCodeProtocol)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(s.open)) {
		s.end(id)
	}
	if errors.As(err, new(http2.ConnectionError)) || errors.As(err, new(http2.StreamError)) || errors.Is(err, http2.ErrFrameTooLarge) {
		v.hangUp(in, "it is not valid HTTP/2")
	}
	_, _ = io.Copy(io.Discard, in)
}

func (s *session) handle(frame http2.Frame) {
	id := frame.Header().StreamID
	switch f := frame.(type) {
	case *http2.SettingsFrame:
		if size, ok := f.Value(http2.SettingInitialWindowSize); ok {
			s.streamWindow = int(size)
		}
		if !f.IsAck() {
			_ = s.frames.WriteSettingsAck()
		}
	case *http2.WindowUpdateFrame:
		if id == 0 {
			s.clientWindow += int(f.Increment)
		} else if b := s.unsent[id]; b != nil {
			b.spent -= int(f.Increment)
		}
	case *http2.PingFrame:
		if !f.IsAck() {
			_ = s.frames.WritePing(true, f.Data)
		}
	case *http2.MetaHeadersFrame:
		s.scanFields(s.exchange(id), f)
		if f.StreamEnded() {
			s.reply(id)
		}
	case *http2.DataFrame:
		_, _ = s.exchange(id).body.Write(f.Data())
		if f.Length > 0 {
			_ = s.frames.WriteWindowUpdate(0, f.Length)
		}
		if f.StreamEnded() {
			s.reply(id)
		}
	case *http2.RSTStreamFrame:
		if s.open[id] != nil {
			s.end(id)
		}
		delete(s.unsent, id)
	}
}

func (s *session) exchange(id uint32) *exchange {
	if s.open[id] == nil {
		s.open[id] = &exchange{header: http.Header{}, body: body{visit: s.visit}}
	}
	return s.open[id]
}

func (s *session) scanFields(x *exchange, f *http2.MetaHeadersFrame) {
	if f.Truncated {
		s.cannotRead("its headers are too long")
	}
	for _, field := range f.Fields {
		switch field.Name {
		case ":path":
			x.path = field.Value
			s.scan("url", []byte(field.Value))
		case ":authority":
			x.authority = field.Value
			s.scanHeader("Host", field.Value)
		default:
			s.scanHeader(field.Name, field.Value)
		}
		if field.Name == ":method" {
			x.method = field.Value
		} else if !field.IsPseudo() {
			x.header.Add(field.Name, field.Value)
		}
	}
}

// end takes a request as it stands.
func (s *session) end(id uint32) Reply {
	x := s.open[id]
	delete(s.open, id)
	defer x.body.release()
	s.scanBody(x.body.data, x.header)
	return s.answer(Request{Method: x.method, Proto: "HTTP/2.0", Header: x.header, Body: x.body.data}, x.authority, x.path)
}

func (s *session) reply(id uint32) {
	x := s.open[id]
	reply := s.end(id)
	fields := []string{":status", strconv.Itoa(reply.Status)}
	for name, values := range reply.Header {
		for _, value := range values {
			fields = append(fields, strings.ToLower(name), value)
		}
	}
	empty := x.method == http.MethodHead || len(reply.Body) == 0
	if s.writeFields(id, empty, fields...); !empty {
		s.unsent[id] = &backlog{data: reply.Body, grpc: isGRPC(x.header)}
	}
}

// sendBodies sends as much as the client's windows allow.
func (s *session) sendBodies() {
	for id, b := range s.unsent {
		for len(b.data) > 0 {
			n := min(len(b.data), maxFrame, s.clientWindow, s.streamWindow-b.spent)
			if n <= 0 {
				break
			}
			_ = s.frames.WriteData(id, n == len(b.data) && !b.grpc, b.data[:n])
			b.data, b.spent, s.clientWindow = b.data[n:], b.spent+n, s.clientWindow-n
		}
		if len(b.data) == 0 {
			delete(s.unsent, id)
			if b.grpc {
				s.writeFields(id, true, "grpc-status", "0")
			}
		}
	}
}

func (s *session) writeFields(id uint32, last bool, pairs ...string) {
	var block bytes.Buffer
	encoder := hpack.NewEncoder(&block)
	for i := 0; i < len(pairs); i += 2 {
		// Sensitive keeps the field out of the client's table, so no state is needed.
		_ = encoder.WriteField(hpack.HeaderField{Name: pairs[i], Value: pairs[i+1], Sensitive: true})
	}
	_ = s.frames.WriteHeaders(http2.HeadersFrameParam{StreamID: id, BlockFragment: block.Next(maxFrame), EndHeaders: block.Len() == 0, EndStream: last})
	for block.Len() > 0 {
		fragment := block.Next(maxFrame)
		_ = s.frames.WriteContinuation(id, block.Len() == 0, fragment)
	}
}
