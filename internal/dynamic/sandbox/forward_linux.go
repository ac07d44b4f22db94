package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/namespace"
)

var loopbacks = []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}

// forward joins a port of the sandbox's loopback to that of the machine's.
func (b *box) forward(port uint16) error {
	relay := service{stream: func(inside *net.TCPConn) { b.relay(inside, port) }}
	if err := b.serve(endpoint{namespace.Inside, "tcp", netip.AddrPortFrom(loopbacks[0], port)}, relay); err != nil {
		return fmt.Errorf("forward port %d: %w", port, err)
	}
	_ = b.serve(endpoint{namespace.Inside, "tcp", netip.AddrPortFrom(loopbacks[1], port)}, relay) // IPv6 may be off
	return nil
}

func (b *box) relay(inside *net.TCPConn, port uint16) {
	outside, err := b.dialMachine(port)
	if err != nil {
		b.ledger.note("port %d is forwarded, but no server answers there on the machine's loopback", port)
		_ = inside.SetLinger(0) // a reset is the nearest thing to a refusal
		return
	}
	defer outside.Close()
	b.ledger.note("port %d was forwarded to the machine's loopback; what the server there sends is not seen", port)
	defer context.AfterFunc(b.emptied, func() { endSoon(outside) })()
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		_, _ = io.Copy(outside, inside)
		_ = outside.CloseWrite()
	}()
	_, _ = io.Copy(inside, outside)
	_ = inside.CloseWrite()
	<-sent
}

// endSoon stops waiting for a server whose client is gone, and still lets it
// have that client's last words.
func endSoon(conn *net.TCPConn) {
	_ = conn.SetReadDeadline(time.Now())
	_ = conn.SetWriteDeadline(time.Now().Add(time.Second))
}

// dialMachine tries the caller's own loopback first: off the machine's network,
// it may have started the server itself.
func (b *box) dialMachine(port uint16) (conn *net.TCPConn, err error) {
	const patience = 10 * time.Second
	dialers := []net.Dialer{{Timeout: patience}}
	if b.config.Outside.Socket != nil {
		dialers = append(dialers, net.Dialer{Timeout: patience, Control: b.moveOutside})
	}
	for _, dialer := range dialers {
		for _, ip := range loopbacks {
			if conn, err = dialer.DialTCP(context.Background(), "tcp", netip.AddrPort{}, netip.AddrPortFrom(ip, port)); err == nil {
				return conn, nil
			}
		}
	}
	return nil, err
}

// moveOutside swaps a new socket of package net for one on the machine's network.
func (b *box) moveOutside(network, _ string, c syscall.RawConn) error {
	family := unix.AF_INET
	if network == "tcp6" {
		family = unix.AF_INET6
	}
	socket, err := b.config.Outside.Socket(family)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	if controlErr := c.Control(func(fd uintptr) { err = unix.Dup3(socket, int(fd), unix.O_CLOEXEC) }); controlErr != nil {
		return controlErr
	}
	return err
}

// outsidePID names a process on the machine's own network.
func (b *box) outsidePID() int { return cmp.Or(b.config.Outside.PID, os.Getpid()) }
