package rtnl

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sys/unix"
)

// Loopback is the index of lo in every namespace.
const Loopback = 1

const vethInfoPeer = 1 // VETH_INFO_PEER in linux/veth.h

var native = binary.NativeEndian

// A Conn configures the namespace of the thread that opened it.
type Conn struct{ fd int }

// Open returns a Conn for the calling thread's network namespace.
func Open() (*Conn, error) {
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_RAW|unix.SOCK_CLOEXEC, unix.NETLINK_ROUTE)
	if err != nil {
		return nil, fmt.Errorf("open a netlink socket: %w", err)
	}
	return &Conn{fd}, nil
}

// Close releases the socket.
func (c *Conn) Close() error { return unix.Close(c.fd) }

// Up brings a link up.
func (c *Conn) Up(index int) error {
	_, err := c.do(unix.RTM_NEWLINK, unix.NLM_F_ACK, link(index, unix.IFF_UP))
	return err
}

// Running reports whether a link is ready to carry packets.
func (c *Conn) Running(index int) (bool, error) {
	reply, err := c.do(unix.RTM_GETLINK, 0, link(index, 0))
	if err != nil {
		return false, err
	}
	return native.Uint32(reply[8:])&unix.IFF_RUNNING != 0, nil
}

// AddVeth joins this namespace to that of process pid. Both ends get the same
// name, index and hardware address, so that they need no neighbour discovery.
func (c *Conn) AddVeth(name string, index int, mac []byte, pid int) error {
	end := slices.Concat(link(index, unix.IFF_NOARP), attr(unix.IFLA_IFNAME, []byte(name+"\x00")), attr(unix.IFLA_ADDRESS, mac))
	peer := attr(vethInfoPeer, end, attr(unix.IFLA_NET_NS_PID, u32(pid)))
	info := attr(unix.IFLA_LINKINFO, attr(unix.IFLA_INFO_KIND, []byte("veth")), attr(unix.IFLA_INFO_DATA, peer))
	return c.create(unix.RTM_NEWLINK, end, info)
}

// AddAddress gives a link an address of 4 or 16 bytes, usable at once.
func (c *Conn) AddAddress(index int, ip []byte, bits int) error {
	head := []byte{family(ip), byte(bits), unix.IFA_F_NODAD, unix.RT_SCOPE_UNIVERSE}
	return c.create(unix.RTM_NEWADDR, head, u32(index), attr(unix.IFA_LOCAL, ip))
}

// AddRoute sends a prefix out of a link.
func (c *Conn) AddRoute(index int, ip []byte, bits int) error {
	return c.addRoute(index, ip, bits, unix.RT_SCOPE_LINK, unix.RTN_UNICAST)
}

// AddLocalRoute makes every address of a prefix this namespace's own.
func (c *Conn) AddLocalRoute(ip []byte, bits int) error {
	return c.addRoute(Loopback, ip, bits, unix.RT_SCOPE_HOST, unix.RTN_LOCAL)
}

func (c *Conn) addRoute(index int, ip []byte, bits int, scope, kind byte) error {
	head := []byte{family(ip), byte(bits), 0, 0, unix.RT_TABLE_MAIN, unix.RTPROT_BOOT, scope, kind}
	return c.create(unix.RTM_NEWROUTE, head, u32(0), attr(unix.RTA_DST, ip), attr(unix.RTA_OIF, u32(index)))
}

func (c *Conn) create(kind uint16, parts ...[]byte) error {
	_, err := c.do(kind, unix.NLM_F_ACK|unix.NLM_F_CREATE|unix.NLM_F_EXCL, slices.Concat(parts...))
	return err
}

// do sends one request and returns the body of its one reply.
func (c *Conn) do(kind, flags uint16, body []byte) ([]byte, error) {
	msg := make([]byte, unix.SizeofNlMsghdr, unix.SizeofNlMsghdr+len(body))
	native.PutUint32(msg, uint32(cap(msg)))
	native.PutUint16(msg[4:], kind)
	native.PutUint16(msg[6:], flags|unix.NLM_F_REQUEST)
	if _, err := unix.Write(c.fd, append(msg, body...)); err != nil {
		return nil, err
	}
	reply := make([]byte, 8192)
	n, err := unix.Read(c.fd, reply)
	if err != nil {
		return nil, err
	}
	if n < unix.SizeofNlMsghdr+unix.SizeofIfInfomsg {
		return nil, errors.New("short netlink reply")
	}
	body = reply[unix.SizeofNlMsghdr:n]
	if code := int32(native.Uint32(body)); native.Uint16(reply[4:]) == unix.NLMSG_ERROR && code != 0 {
		return nil, unix.Errno(-code)
	}
	return body, nil
}

// link encodes a struct ifinfomsg that sets flags.
func link(index, flags int) []byte {
	return slices.Concat(u32(0), u32(index), u32(flags), u32(flags))
}

func attr(kind uint16, parts ...[]byte) []byte {
	value := slices.Concat(parts...)
	b := native.AppendUint16(nil, uint16(unix.SizeofRtAttr+len(value)))
	b = append(native.AppendUint16(b, kind), value...)
	return append(b, make([]byte, -len(b)&3)...)
}

func u32(v int) []byte { return native.AppendUint32(nil, uint32(v)) }

func family(ip []byte) byte {
	if len(ip) == 4 {
		return unix.AF_INET
	}
	return unix.AF_INET6
}
