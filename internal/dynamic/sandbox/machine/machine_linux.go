package machine

import (
	"syscall"
	"unsafe"
)

// InitName is the only argument of the copy of the program that serves as a
// sandbox's first process.
const InitName = "zerocanary-init"

// LinkIndex is that of a sandbox's eth0. It is past the indexes of the tunnel
// devices that some kernels put in every new namespace.
const LinkIndex = 77

// LinkAddress is the IPv4 address of a sandbox's eth0.
var LinkAddress = [4]byte{198, 18, 77, 2}

// ResolvedDir is where systemd-resolved keeps its socket and its resolv.conf.
const ResolvedDir = "/run/systemd/resolve"

// ResolverDirs hold the sockets of daemons that look names up for their
// clients, and would do so outside the namespace.
var ResolverDirs = []string{
	ResolvedDir, "/var/run/systemd/resolve",
	"/run/nscd", "/var/run/nscd",
	"/run/avahi-daemon", "/var/run/avahi-daemon",
}

// A linkRequest is struct ifreq.
type linkRequest struct {
	name  [syscall.IFNAMSIZ]byte
	value [6]uint32
}

func (r *linkRequest) do(name string, request uintptr) error {
	fd, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_DGRAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer syscall.Close(fd)
	copy(r.name[:], name)
	if _, _, errno := syscall.Syscall(syscall.SYS_IOCTL, uintptr(fd), request, uintptr(unsafe.Pointer(r))); errno != 0 {
		return errno
	}
	return nil
}

// Nested reports whether the calling process runs inside a sandbox.
func Nested() bool {
	var index, address linkRequest
	return index.do("eth0", syscall.SIOCGIFINDEX) == nil && index.value[0] == LinkIndex &&
		address.do("eth0", syscall.SIOCGIFADDR) == nil && (*syscall.RawSockaddrInet4)(unsafe.Pointer(&address.value)).Addr == LinkAddress
}

// LoopbackUp turns on the loopback of a new network namespace.
func LoopbackUp() error {
	var r linkRequest
	*(*uint16)(unsafe.Pointer(&r.value)) = syscall.IFF_UP
	return r.do("lo", syscall.SIOCSIFFLAGS)
}

// UserAttr asks for a user namespace in which the caller keeps its own ids.
// With everyID, which takes root, so does everyone else: root then keeps its
// access to other users' files.
func UserAttr(everyID bool) *syscall.SysProcAttr {
	uid, gid := syscall.Geteuid(), syscall.Getegid()
	attr := &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: 1}},
	}
	if everyID {
		attr.UidMappings, attr.GidMappings = knownIDs("/proc/self/uid_map"), knownIDs("/proc/self/gid_map")
		attr.GidMappingsEnableSetgroups = ReadFile("/proc/self/setgroups") == "allow\n"
	}
	return attr
}

// knownIDs maps each id of a table to itself. A row is a first id, that id
// outside, and a count.
func knownIDs(table string) (ids []syscall.SysProcIDMap) {
	for n := Numbers(ReadFile(table)); len(n) >= 3; n = n[3:] {
		ids = append(ids, syscall.SysProcIDMap{ContainerID: n[0], HostID: n[0], Size: n[2]})
	}
	return ids
}

// Numbers returns the runs of digits in text.
func Numbers(text string) (found []int) {
	inNumber := false
	for _, c := range text {
		digit := '0' <= c && c <= '9'
		if digit && !inNumber {
			found = append(found, 0)
		}
		if inNumber = digit; digit {
			found[len(found)-1] = 10*found[len(found)-1] + int(c-'0')
		}
	}
	return found
}

// ReadFile returns the content of a file of /proc, or "".
func ReadFile(path string) string {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer syscall.Close(fd)
	var content []byte
	for buf := make([]byte, 4096); ; {
		n, _ := syscall.Read(fd, buf)
		if n <= 0 {
			return string(content)
		}
		content = append(content, buf[:n]...)
	}
}
