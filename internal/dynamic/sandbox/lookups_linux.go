package sandbox

import (
	"encoding/binary"
	"io"
	"net"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/net/dns/dnsmessage"
	"golang.org/x/sys/unix"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/namespace"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/resolver"
)

// askers remembers who is behind each source port that has reached a name
// server. The query itself is written with a call that is not held.
type askers struct{ byPort sync.Map }

type sourcePort struct {
	network string
	port    uint16
}

// remember gives the socket its source port now, as the held call is about to.
func (a *askers) remember(socket int, network string, who Attempt) {
	self, port := boundTo(socket)
	if self != nil && port == 0 && unix.Bind(socket, self) == nil {
		_, port = boundTo(socket)
	}
	a.byPort.Store(sourcePort{network, port}, who)
}

func (a *askers) recall(network string, port uint16) Attempt {
	who, _ := a.byPort.Load(sourcePort{network, port})
	attempt, _ := who.(Attempt)
	return attempt
}

func boundTo(socket int) (unix.Sockaddr, uint16) {
	switch self, _ := unix.Getsockname(socket); self := self.(type) {
	case *unix.SockaddrInet4:
		return self, uint16(self.Port)
	case *unix.SockaddrInet6:
		return self, uint16(self.Port)
	}
	return nil, 0
}

func (b *box) serveNames(at endpoint) error {
	return b.serve(at, service{
		datagram: func(conn *net.UDPConn, from netip.AddrPort, packet []byte) {
			q, ok := b.readQuery(at, from.Port(), packet)
			if !ok {
				return
			}
			arrived := time.Now()
			answer := func() {
				b.resolver.Wait(q, arrived)
				if reply, err := b.resolver.Answer(q, arrived); err == nil {
					_, _ = conn.WriteToUDPAddrPort(reply, from)
				}
			}
			if b.resolver.MustWait(q, arrived) {
				go answer()
			} else {
				answer()
			}
		},
		stream: func(conn *net.TCPConn) { b.answerStream(at, conn) },
	})
}

func (b *box) answerStream(at endpoint, conn *net.TCPConn) {
	for {
		var size uint16
		if binary.Read(conn, binary.BigEndian, &size) != nil {
			return
		}
		packet := make([]byte, size)
		n, _ := io.ReadFull(conn, packet)
		q, ok := b.readQuery(at, conn.RemoteAddr().(*net.TCPAddr).AddrPort().Port(), packet[:n])
		if !ok {
			continue
		}
		arrived := time.Now()
		b.resolver.Wait(q, arrived)
		if reply, err := b.resolver.Answer(q, arrived); err == nil {
			_, _ = conn.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(reply))), reply...))
		}
	}
}

// readQuery records what a message to a name server attempts.
func (b *box) readQuery(at endpoint, from uint16, packet []byte) (resolver.Query, bool) {
	a := b.askers.recall(at.network, from)
	q, ok := b.resolver.Parse(packet)
	if b.sink != nil {
		b.scanQuery(at, q, packet)
	}
	switch {
	case !ok && (at.address == nameserver || at.side == namespace.Inside):
		// A stub on loopback would pass it on. Any other server is on record.
		a.Network, a.Address, a.Detail = at.network, "nameserver:53", "a message that is not a plain DNS query"
		b.ledger.add(a)
	case q.Host != "":
		a.Network, a.Address, a.Host = "dns", b.shown(q.Host), b.shown(q.Host)
		b.ledger.add(a)
	}
	return q, ok
}

func (b *box) scanQuery(at endpoint, q resolver.Query, packet []byte) {
	if shown := b.sink.Name(q.Text); shown != "" && q.Host != "" {
		b.redacted.Store(q.Host, shown)
	} else if at.address == nameserver || at.side == namespace.Inside {
		b.sink.Query("nameserver:53", packet)
	} else {
		b.sink.Query(b.attemptAt(at).Address, packet)
	}
}

// controlLookup asks the name server for localhost, which is not an attempt.
func (b *box) controlLookup() error {
	query := dnsmessage.Message{Questions: []dnsmessage.Question{
		{Name: dnsmessage.MustNewName("localhost."), Type: dnsmessage.TypeA, Class: dnsmessage.ClassINET},
	}}
	packet, err := query.Pack()
	if err != nil {
		return err
	}
	dialer := net.Dialer{Control: b.moveTo(namespace.Inside)}
	conn, err := dialer.Dial("udp", nameserver.String())
	if err != nil {
		return err
	}
	defer conn.Close()
	for wait := 5 * time.Millisecond; wait < 10*time.Second; wait *= 2 {
		_ = conn.SetReadDeadline(time.Now().Add(wait))
		if _, err = conn.Write(packet); err == nil {
			if _, err = conn.Read(make([]byte, 512)); err == nil {
				break
			}
		}
	}
	return err
}
