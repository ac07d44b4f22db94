package seccomp

import (
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A Call is a system call that the filter holds.
type Call int

// The calls. Unknown is any call of an ABI that this package cannot read.
const (
	Unknown Call = iota
	Socket
	Connect
	Sendto
	Sendmsg
	Sendmmsg
	IOUringSetup
	socketcall
)

// An abi is one of the calling conventions that a kernel accepts.
type abi struct {
	arch    uint32
	word    int
	numbers map[Call]uint32
}

// abis lists the native convention and the 32-bit one. All are little-endian.
var abis = map[string][]abi{
	"amd64": {
		{unix.AUDIT_ARCH_X86_64, 8, map[Call]uint32{Socket: 41, Connect: 42, Sendto: 44, Sendmsg: 46, Sendmmsg: 307, IOUringSetup: 425}},
		{unix.AUDIT_ARCH_I386, 4, map[Call]uint32{Socket: 359, Connect: 362, Sendto: 369, Sendmsg: 370, Sendmmsg: 345, IOUringSetup: 425, socketcall: 102}},
	},
	"arm64": {
		{unix.AUDIT_ARCH_AARCH64, 8, map[Call]uint32{Socket: 198, Connect: 203, Sendto: 206, Sendmsg: 211, Sendmmsg: 269, IOUringSetup: 425}},
		{unix.AUDIT_ARCH_ARM, 4, map[Call]uint32{Socket: 281, Connect: 283, Sendto: 290, Sendmsg: 296, Sendmmsg: 374, IOUringSetup: 425}},
	},
}[runtime.GOARCH]

// subcalls are the operations of socketcall(2), with their argument counts.
var subcalls = map[uint32]struct {
	call Call
	args int
}{1: {Socket, 3}, 3: {Connect, 3}, 11: {Sendto, 6}, 16: {Sendmsg, 3}, 20: {Sendmmsg, 4}}

// OddFamilies are the socket families whose creation is held: those whose
// destinations cannot be read, and those that no namespace confines.
var OddFamilies = map[uint32]string{
	unix.AF_PACKET:    "packet",
	unix.AF_XDP:       "xdp",
	unix.AF_VSOCK:     "vsock",
	unix.AF_BLUETOOTH: "bluetooth",
}

// Supported reports whether this processor's system calls are known.
func Supported() bool { return len(abis) > 0 }

const (
	// Offsets in struct seccomp_data.
	offsetNumber = 0
	offsetArch   = 4
	offsetArgs   = 16

	x32Bit = 0x40000000

	// SocketTypeMask clears the flags from the type given to socket(2).
	SocketTypeMask = 0xf

	allow = unix.SECCOMP_RET_ALLOW
	hold  = unix.SECCOMP_RET_USER_NOTIF
)

type program = []unix.SockFilter

func load(offset uint32) program {
	return program{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}}
}

func loadArg(n uint32) program { return load(offsetArgs + 8*n) }

func ret(action uint32) program { return program{{Code: unix.BPF_RET, K: action}} }

// when runs body, which must return, if comparing the accumulator with k holds.
func when(comparison uint16, k uint32, body program) program {
	return append(program{{Code: unix.BPF_JMP | comparison, K: k, Jf: uint8(len(body))}}, body...)
}

func whenEqual(k uint32, body program) program { return when(unix.BPF_JEQ, k, body) }

// filter decides on the call's number before it loads any argument, so the
// kernel caches the verdict for all other calls and never runs it for them.
func filter() program {
	p := load(offsetArch)
	for _, a := range abis {
		body := load(offsetNumber)
		for call, number := range a.numbers {
			body = append(body, whenEqual(number, callFilter(call))...)
		}
		if a.arch == unix.AUDIT_ARCH_X86_64 {
			// Number -1 is how a tracer skips a call.
			body = slices.Concat(body, whenEqual(^uint32(0), ret(allow)), when(unix.BPF_JGE, x32Bit, ret(hold)))
		}
		p = append(p, whenEqual(a.arch, append(body, ret(allow)...))...)
	}
	return append(p, ret(hold)...)
}

func callFilter(call Call) program {
	switch call {
	case Socket:
		p := loadArg(0)
		for family := range OddFamilies {
			p = append(p, whenEqual(family, ret(hold))...)
		}
		return slices.Concat(p, whenEqual(unix.AF_NETLINK, ret(allow)),
			loadArg(2), whenEqual(unix.IPPROTO_SCTP, ret(hold)),
			loadArg(1), program{{Code: unix.BPF_ALU | unix.BPF_AND, K: SocketTypeMask}},
			whenEqual(unix.SOCK_RAW, ret(hold)), whenEqual(unix.SOCK_PACKET, ret(hold)), ret(allow))
	case Sendto:
		// With no address this is send(2), on a socket whose connect was seen.
		return slices.Concat(loadArg(5), whenEqual(0, ret(allow)), ret(hold))
	case socketcall:
		p := loadArg(0)
		for number := range subcalls {
			p = append(p, whenEqual(number, ret(hold))...)
		}
		return append(p, ret(allow)...)
	}
	return ret(hold)
}

// Install puts the filter on the calling thread, and so on every process that
// it starts, and returns the descriptor for NewListener. The caller must be
// locked to its thread and hold CAP_SYS_ADMIN in its user namespace.
func Install() (int, error) {
	p := filter()
	prog := unix.SockFprog{Len: uint16(len(p)), Filter: &p[0]}
	install := func(flags uintptr) (uintptr, unix.Errno) {
		// Without SPEC_ALLOW, older kernels slow all filtered code down.
		flags |= unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW
		fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&prog)))
		return fd, errno
	}
	fd, errno := install(unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
	if errno == unix.EINVAL { // before Linux 5.19
		fd, errno = install(0)
	}
	if errno != 0 {
		return -1, fmt.Errorf("install the seccomp filter: %w", errno)
	}
	return int(fd), nil
}
