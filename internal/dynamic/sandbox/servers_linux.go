package sandbox

import (
	"context"
	"fmt"
	"math"
	"net"
	"net/netip"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/drain"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/namespace"
)

const (
	maxEndpoints   = 1000
	maxConnections = 512 // served at once; the rest wait in the kernel
	maxDatagram    = 1 << 16
)

var errTooManyEndpoints = fmt.Errorf("the sandbox answers at most %d addresses", maxEndpoints)

// An endpoint is an address at which the sandbox answers.
type endpoint struct {
	side    namespace.Side
	network string
	address netip.AddrPort
}

// A service answers either protocol.
type service struct {
	stream   func(*net.TCPConn)
	datagram func(conn *net.UDPConn, from netip.AddrPort, packet []byte)
}

// servers are the endpoints that are answered. Each is opened while the first
// call to it is held, so the sandbox takes no port that a command may want.
type servers struct {
	mu      sync.Mutex
	open    map[endpoint]drain.Source
	slots   chan struct{}
	running sync.WaitGroup
}

func (b *box) serve(at endpoint, with service) error {
	s := &b.servers
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open == nil {
		s.open, s.slots = map[endpoint]drain.Source{}, make(chan struct{}, maxConnections)
	}
	if s.open[at] != nil {
		return nil
	}
	if len(s.open) == maxEndpoints {
		return errTooManyEndpoints
	}
	config := net.ListenConfig{Control: b.moveTo(at.side)}
	if at.network == "tcp" {
		l, err := config.Listen(context.Background(), "tcp", at.address.String())
		if err != nil {
			return err
		}
		s.open[at] = l.(*net.TCPListener)
		s.running.Go(func() { b.accept(at, l.(*net.TCPListener), with) })
		return nil
	}
	c, err := config.ListenPacket(context.Background(), "udp", at.address.String())
	if err != nil {
		return err
	}
	_ = c.(*net.UDPConn).SetReadBuffer(4 << 20)
	s.open[at] = c.(*net.UDPConn)
	s.running.Go(func() { b.receive(at, c.(*net.UDPConn), with) })
	return nil
}

func (b *box) accept(at endpoint, l *net.TCPListener, with service) {
	defer l.Close()
	s := &b.servers
	err := drain.Loop(l, math.MaxInt, func() error {
		conn, err := l.AcceptTCP()
		if err != nil {
			return err
		}
		s.slots <- struct{}{}
		s.running.Go(func() {
			with.stream(conn)
			conn.Close()
			<-s.slots
		})
		return nil
	})
	if err != nil {
		b.ledger.gap("the sandbox stopped answering %s: %v", b.attemptAt(at).Address, err)
	}
}

func (b *box) receive(at endpoint, conn *net.UDPConn, with service) {
	defer conn.Close()
	packet := make([]byte, maxDatagram)
	err := drain.Loop(conn, math.MaxInt, func() error {
		n, from, err := conn.ReadFromUDPAddrPort(packet)
		if err == nil {
			with.datagram(conn, from, packet[:n])
		}
		return err
	})
	if err != nil {
		b.ledger.gap("the sandbox stopped answering %s: %v", b.attemptAt(at).Address, err)
	} else if n := dropped(conn); n > 0 {
		b.ledger.gap("%d datagrams to %s came too fast to be read", n, b.attemptAt(at).Address)
	}
}

// dropped returns how many datagrams did not fit in the socket's buffer.
func dropped(conn *net.UDPConn) uint32 {
	var info [unix.SK_MEMINFO_VARS]uint32
	size := uint32(unsafe.Sizeof(info))
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			_, _, _ = unix.Syscall6(unix.SYS_GETSOCKOPT, fd, unix.SOL_SOCKET, unix.SO_MEMINFO, uintptr(unsafe.Pointer(&info)), uintptr(unsafe.Pointer(&size)), 0)
		})
	}
	return info[unix.SK_MEMINFO_DROPS]
}

// finish reads what the dead processes left in the kernel's buffers. Their
// connections end by themselves.
func (s *servers) finish() {
	for _, source := range s.open {
		drain.Finish(source)
	}
	s.running.Wait()
}
