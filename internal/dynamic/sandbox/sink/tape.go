package sink

import (
	"bufio"
	"bytes"
	"net"
)

func closeWrite(conn net.Conn) {
	if c, ok := conn.(interface{ CloseWrite() error }); ok {
		_ = c.CloseWrite()
	}
}

// A tape is a buffered reader that keeps what it read until it is scanned.
type tape struct {
	*bufio.Reader
	visit *visit
	conn  net.Conn
	kept  []byte
	off   bool
}

const (
	tapeSize    = 8 << 20
	tapeOverlap = 64 << 10
)

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(b []byte) (int, error) { return f(b) }

func newTape(v *visit, conn net.Conn) *tape {
	t := &tape{visit: v, conn: conn}
	t.Reader = bufio.NewReader(readerFunc(func(b []byte) (int, error) {
		n, err := conn.Read(b)
		if len(t.kept) > tapeSize || len(t.kept) > 4*tapeOverlap && v.crowded() {
			v.scanRest(t.kept)
			t.keep(bytes.Clone(t.kept[len(t.kept)-tapeOverlap:]))
		}
		if !t.off {
			t.keep(append(t.kept, b[:n]...))
		}
		return n, err
	}))
	return t
}

func (t *tape) keep(data []byte) {
	t.visit.held.Add(int64(len(data) - len(t.kept)))
	t.kept = data
}

// flush scans all that was read.
func (t *tape) flush() {
	t.visit.scanRest(t.kept)
	t.keep(nil)
}

// cut scans what was consumed, and keeps what was read ahead.
func (t *tape) cut() {
	end := max(len(t.kept)-t.Buffered(), 0)
	t.visit.scanRest(t.kept[:end])
	t.keep(bytes.Clone(t.kept[end:]))
}

// forget stops the tape, when another layer takes over its bytes.
func (t *tape) forget() {
	t.keep(nil)
	t.off = true
}

// rest returns the connection, with what was read ahead put back.
func (t *tape) rest() net.Conn { return tapeConn{t.conn, t} }

type tapeConn struct {
	net.Conn
	tape *tape
}

func (c tapeConn) Read(b []byte) (int, error) { return c.tape.Read(b) }

func (c tapeConn) CloseWrite() error {
	closeWrite(c.Conn)
	return nil
}
