package sink

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"golang.org/x/net/http2"
	"golang.org/x/net/http2/hpack"

	"github.com/zerotelemetry/zerotelemetry/canary/decoy"
)

const (
	window          = 1 << 30
	headerTableSize = 4096 // the protocol's initial value
)

// An exchange is a request whose body has not ended.
type exchange struct {
	body                 []byte
	grpc, head, deflated bool
}

// A session reads frames itself. A stock server drops the requests of a client
// that has gone, and those must be scanned too.
type session struct {
	*visit
	frames *http2.Framer
	open   map[uint32]*exchange
}

func (v *visit) serveHTTP2(in *tape) {
	if _, err := in.Discard(len(http2.ClientPreface)); err != nil {
		return
	}
	s := session{v, http2.NewFramer(in.conn, in), map[uint32]*exchange{}}
	s.frames.ReadMetaHeaders = hpack.NewDecoder(headerTableSize, nil)
	_ = s.frames.WriteSettings(http2.Setting{ID: http2.SettingInitialWindowSize, Val: window})
	_ = s.frames.WriteWindowUpdate(0, window)
	var err error
	for err == nil {
		var frame http2.Frame
		if frame, err = s.frames.ReadFrame(); err == nil {
			s.handle(frame)
		}
	}
	for _, x := range s.open {
		v.scanBody(x.body, x.deflated)
	}
	if errors.As(err, new(http2.ConnectionError)) || errors.As(err, new(http2.StreamError)) || errors.Is(err, http2.ErrFrameTooLarge) {
		v.hangUp(in, "it is not valid HTTP/2")
	}
	_, _ = io.Copy(io.Discard, in)
}

func (s session) handle(frame http2.Frame) {
	id := frame.Header().StreamID
	switch f := frame.(type) {
	case *http2.SettingsFrame:
		if !f.IsAck() {
			_ = s.frames.WriteSettingsAck()
		}
	case *http2.PingFrame:
		if !f.IsAck() {
			_ = s.frames.WritePing(true, f.Data)
		}
	case *http2.MetaHeadersFrame:
		s.scanFields(s.exchange(id), f)
		if f.StreamEnded() {
			s.answer(id)
		}
	case *http2.DataFrame:
		if x := s.exchange(id); len(x.body) <= decoy.MaxSize {
			x.body = append(x.body, f.Data()...)
		}
		if f.Length > 0 {
			_ = s.frames.WriteWindowUpdate(0, f.Length)
		}
		if f.StreamEnded() {
			s.answer(id)
		}
	case *http2.RSTStreamFrame:
		s.end(id)
	}
}

func (s session) exchange(id uint32) *exchange {
	if s.open[id] == nil {
		s.open[id] = new(exchange)
	}
	return s.open[id]
}

func (s session) scanFields(x *exchange, f *http2.MetaHeadersFrame) {
	if f.Truncated {
		s.cannotRead("its headers are too long")
	}
	for _, field := range f.Fields {
		switch field.Name {
		case ":path":
			s.scan("url", []byte(field.Value))
		case ":authority":
			s.scanHeader("Host", field.Value)
		default:
			s.scanHeader(field.Name, field.Value)
		}
		x.grpc = x.grpc || field.Name == "content-type" && strings.HasPrefix(field.Value, "application/grpc")
		x.head = x.head || field.Name == ":method" && field.Value == "HEAD"
		x.deflated = x.deflated || field.Name == "content-encoding" && namesDeflate(field.Value)
	}
}

func (s session) end(id uint32) *exchange {
	x := s.exchange(id)
	delete(s.open, id)
	s.scanBody(x.body, x.deflated)
	return x
}

func (s session) answer(id uint32) {
	switch x := s.end(id); {
	case x.head:
		s.writeFields(id, true, ":status", "200")
	case x.grpc:
		s.writeFields(id, false, ":status", "200", "content-type", "application/grpc")
		_ = s.frames.WriteData(id, false, make([]byte, 5)) // an empty message
		s.writeFields(id, true, "grpc-status", "0")
	default:
		s.writeFields(id, false, ":status", "200", "content-type", "application/json")
		_ = s.frames.WriteData(id, true, []byte(replyBody))
	}
}

func (s session) writeFields(id uint32, last bool, pairs ...string) {
	var block bytes.Buffer
	encoder := hpack.NewEncoder(&block)
	for i := 0; i < len(pairs); i += 2 {
		// Sensitive keeps the field out of the client's table, so no state is needed.
		_ = encoder.WriteField(hpack.HeaderField{Name: pairs[i], Value: pairs[i+1], Sensitive: true})
	}
	_ = s.frames.WriteHeaders(http2.HeadersFrameParam{StreamID: id, BlockFragment: block.Bytes(), EndHeaders: true, EndStream: last})
}
