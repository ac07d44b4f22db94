package sandbox

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/zerotelemetry/zerotelemetry/internal/base/localhost"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/namespace"
)

// moveTo returns a control function for package net that swaps its new socket
// for one of the sandbox, before it is bound or connected.
func (b *box) moveTo(side namespace.Side) func(network, address string, c syscall.RawConn) error {
	return func(_, _ string, c syscall.RawConn) (err error) {
		if controlErr := c.Control(func(fd uintptr) { err = b.swap(side, int(fd)) }); controlErr != nil {
			return controlErr
		}
		return err
	}
}

func (b *box) swap(side namespace.Side, fd int) error {
	domain, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_DOMAIN)
	if err != nil {
		return err
	}
	kind, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_TYPE)
	if err != nil {
		return err
	}
	socket, err := b.ns.Socket(side, domain, kind|unix.SOCK_NONBLOCK)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	if kind == unix.SOCK_STREAM {
		_ = unix.SetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1)
	}
	if side == namespace.Far {
		// Without it, IPv6 binds no address that only a route makes local.
		if err := unix.SetsockoptInt(socket, unix.SOL_IP, unix.IP_FREEBIND, 1); err != nil {
			return err
		}
	}
	return unix.Dup3(socket, fd, unix.O_CLOEXEC)
}

// localAddress refuses names, which package net would look up outside.
func localAddress(network, address string) (string, error) {
	if strings.HasPrefix(network, "unix") {
		return address, nil
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return "", err
	}
	if host == "" || localhost.IsName(host) {
		host = "127.0.0.1"
	}
	if ip, err := netip.ParseAddr(host); err != nil || !isLocal(ip.Unmap()) {
		return "", fmt.Errorf("%s is not on the sandbox's loopback: use 127.0.0.1, ::1 or localhost", address)
	}
	return net.JoinHostPort(host, port), nil
}

func (b *box) Listen(network, address string) (net.Listener, error) {
	address, err := localAddress(network, address)
	if err != nil {
		return nil, err
	}
	config := net.ListenConfig{Control: b.moveTo(namespace.Inside)}
	return config.Listen(context.Background(), network, address)
}

func (b *box) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	address, err := localAddress(network, address)
	if err != nil {
		return nil, err
	}
	dialer := net.Dialer{Control: b.moveTo(namespace.Inside)}
	return dialer.DialContext(ctx, network, address)
}
