package sandbox

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/zerotelemetry/zerotelemetry/internal/base/localhost"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/namespace"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/seccomp"
)

var (
	nameserver     = netip.AddrPortFrom(netip.AddrFrom4(namespace.Nameserver), dnsPort)
	broadcasts     = []netip.Addr{netip.AddrFrom4([4]byte{255, 255, 255, 255}), netip.AddrFrom4(namespace.Broadcast)}
	controlAddress = netip.AddrPortFrom(netip.AddrFrom4(namespace.Control), 9)
)

func isLocal(ip netip.Addr) bool {
	return localhost.IsAddr(ip) || ip == netip.AddrFrom4(namespace.OwnIPv4) ||
		ip == netip.AddrFrom16(namespace.OwnIPv6) || ip == netip.AddrFrom16(namespace.OwnLinkLocal)
}

// A call is a held system call and what the observer has made of it.
type call struct {
	*seccomp.Held
	entries []*Attempt
	refusal unix.Errno
}

func (c *call) descriptor() int { return int(int32(c.Args[0])) }

// observe judges held calls until no process is left.
func (b *box) observe() {
	defer close(b.observed)
	defer b.threads.close()
	for {
		held, err := b.listener.Next()
		if err != nil {
			if err != io.EOF {
				b.ledger.gap("the observer failed: %v", err)
				b.ns.Close() // or its calls would hang
			}
			return
		}
		c := call{Held: held}
		if err := b.judge(&c); err != nil && !harmless(err) {
			b.ledger.gap("a network call of %s could not be observed: %v", identify(c.Thread).Name, err)
		}
		// A call that a signal took back comes again, and is counted then.
		if b.listener.Release(held, c.refusal) {
			for _, entry := range c.entries {
				b.ledger.count(entry)
			}
		}
	}
}

// harmless reports whether err means that the call cannot run anyway: its
// process is dead, or the kernel will reject its arguments too.
func harmless(err error) bool {
	for _, known := range []error{unix.ESRCH, unix.EFAULT, unix.EBADF, unix.ENOTSOCK, namespace.ErrClosed} {
		if errors.Is(err, known) {
			return true
		}
	}
	return false
}

func (b *box) judge(c *call) error {
	if err := c.Err(); err != nil {
		return err
	}
	switch c.Call {
	case seccomp.Unknown:
		c.refusal = unix.ENOSYS
		return errors.New("it uses a calling convention that the observer cannot read")
	case seccomp.IOUringSetup:
		// A ring connects and sends with no system call to hold.
		c.refusal = unix.ENOSYS
		b.ledger.note("%s was refused io_uring, as under Docker; what it does only through io_uring did not run", identify(c.Thread).Name)
		return nil
	case seccomp.Socket:
		b.judgeSocket(c)
		return nil
	}
	sockaddrs, err := c.Sockaddrs()
	for _, sockaddr := range sockaddrs {
		if err := b.judgeSockaddr(c, sockaddr); err != nil {
			return err
		}
	}
	return err
}

// judgeSocket records the sockets that can send without naming a destination.
// Their creation is the attempt, since for most users it fails.
func (b *box) judgeSocket(c *call) {
	domain, kind, protocol := uint32(c.Args[0]), uint32(c.Args[1])&seccomp.SocketTypeMask, uint32(c.Args[2])
	version := map[uint32]string{unix.AF_INET: "IPv4", unix.AF_INET6: "IPv6"}[domain]
	switch name := seccomp.OddFamilies[domain]; {
	case name != "":
		if domain != unix.AF_PACKET {
			c.refusal = unix.EAFNOSUPPORT
		}
		b.record(c, Attempt{Network: name, Address: name + " socket"})
	case version == "":
	case kind == unix.SOCK_PACKET:
		b.record(c, Attempt{Network: "packet", Address: "packet socket"})
	case kind == unix.SOCK_RAW:
		b.record(c, Attempt{Network: "raw", Address: fmt.Sprintf("%s socket, protocol %d", version, protocol)})
	case protocol == unix.IPPROTO_SCTP:
		b.record(c, Attempt{Network: "sctp", Address: version + " socket"})
	}
}

func (b *box) judgeSockaddr(c *call, sa []byte) error {
	domain := binary.NativeEndian.Uint16(sa)
	if domain == unix.AF_UNSPEC && c.Call != seccomp.Connect {
		domain = unix.AF_INET // connect takes it to mean "disconnect", but UDP sends to it
	}
	var ip netip.Addr
	switch {
	case domain == unix.AF_INET && len(sa) >= unix.SizeofSockaddrInet4:
		ip = netip.AddrFrom4([4]byte(sa[4:]))
	case domain == unix.AF_INET6 && len(sa) >= 24: // the scope is optional
		ip = netip.AddrFrom16([16]byte(sa[8:])).Unmap()
	case domain == unix.AF_UNIX:
		b.judgeUnix(c, unix.ByteSliceToString(sa[2:]))
		return nil
	default:
		// Malformed, or for the kernel itself, or confined by the namespace
		// and recorded when its socket was made.
		return nil
	}
	to := netip.AddrPortFrom(ip, binary.BigEndian.Uint16(sa[2:]))
	if isLocal(ip) && to.Port() != dnsPort {
		b.judgeLoopback(c, to)
		return nil
	}
	return b.judgeInternet(c, to)
}

func (b *box) judgeInternet(c *call, to netip.AddrPort) error {
	socket, err := b.threads.borrow(c.Thread, c.descriptor())
	if err != nil {
		return fmt.Errorf("inspect its socket: %w", err)
	}
	defer unix.Close(socket)
	network, err := networkOf(socket)
	if err != nil {
		return fmt.Errorf("inspect its socket: %w", err)
	}
	at := endpoint{namespace.Far, network, to}
	if isLocal(to.Addr()) {
		at.side = namespace.Inside
	}
	if at.side == namespace.Far && to != nameserver && !b.isProbe(c, at) {
		b.record(c, b.attemptAt(at))
	}
	switch {
	case to.Port() == dnsPort && (network == "tcp" || network == "udp"):
		b.askers.remember(socket, network, Attempt{Program: identify(c.Thread), Site: b.locate(c), Phase: b.currentPhase()})
		err := b.serveNames(at)
		if at.side == namespace.Inside && errors.Is(err, unix.EADDRINUSE) {
			return nil // the command runs a name server of its own
		}
		return err
	case at.side != namespace.Far:
	case !b.proven.Load(): // the first process is making the control attempt, and can open no socket
	case b.sink != nil:
		return b.watch(at)
	case network == "tcp":
		c.refusal = unix.ECONNREFUSED
	}
	return nil
}

// isProbe recognises the UDP connects with which resolvers sort the addresses
// of a name. The lookup itself is on record.
func (b *box) isProbe(c *call, at endpoint) bool {
	name, dual := b.resolver.Name(at.address.Addr())
	port := at.address.Port()
	return c.Call == seccomp.Connect && at.network == "udp" && name != "" && (port == 0 || dual && port == dnsPort)
}

func (b *box) attemptAt(at endpoint) Attempt {
	a := Attempt{Network: at.network}
	if a.Host, _ = b.resolver.Name(at.address.Addr()); a.Host == "" {
		a.Host = at.address.Addr().String()
	}
	a.Host = b.shown(a.Host)
	a.Address = a.Host
	if at.network != "raw" && at.network != "icmp" {
		a.Port = int(at.address.Port())
		a.Address = net.JoinHostPort(a.Host, strconv.Itoa(a.Port))
	}
	return a
}

func networkOf(socket int) (string, error) {
	kind, err := unix.GetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_TYPE)
	if err != nil || kind == unix.SOCK_RAW {
		return "raw", err
	}
	protocol, err := unix.GetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_PROTOCOL)
	switch protocol {
	case unix.IPPROTO_TCP, unix.IPPROTO_MPTCP:
		return "tcp", err
	case unix.IPPROTO_UDP:
		return "udp", err
	case unix.IPPROTO_ICMP, unix.IPPROTO_ICMPV6:
		return "icmp", err
	case unix.IPPROTO_SCTP:
		return "sctp", err
	}
	return "ip:" + strconv.Itoa(protocol), err
}

func (b *box) record(c *call, a Attempt) {
	a.Phase, a.Program.Exe, a.Site = b.currentPhase(), b.threads.executable(c.Thread), b.locate(c)
	c.entries = append(c.entries, b.ledger.open(a, func() Program { return identify(c.Thread) }))
}

func (b *box) locate(c *call) Site {
	if b.config.Locate == nil {
		return Site{}
	}
	caller := Caller{Thread: c.Thread, Number: c.Number, Socket: c.descriptor(), Family: family(c.Thread, b.ns.PID()), Read: c.Read}
	if c.Call == seccomp.Socket {
		caller.Socket = -1
	}
	return b.config.Locate(b, caller)
}
