package early

import (
	"syscall"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/machine"
)

// overhearLookups sends lookups to a closed port on loopback, where they fail at
// once, and returns a raw socket that keeps a copy of each. Failing that, they
// fail for want of a route, which the kernel counts. Nothing leaves either way.
func overhearLookups() (socket int) {
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_RAW|syscall.SOCK_NONBLOCK|syscall.SOCK_CLOEXEC, syscall.IPPROTO_UDP)
	if err != nil || syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 77, 0, 53}}) != nil {
		nameServer("198.18.77.53")
		return -1
	}
	nameServer("127.77.0.53")
	return socket
}

// Queries returns the DNS messages that this process has sent, as many as a
// socket's buffer holds.
func (p *Parent) Queries() (messages [][]byte) {
	const most, udpHeader = 1000, 8
	for len(messages) < most {
		packet := make([]byte, 1500)
		n, _ := syscall.Read(p.queries, packet)
		start := int(packet[0]&0xf)*4 + udpHeader
		if n < start {
			break
		}
		messages = append(messages, packet[start:n])
	}
	return messages
}

func nameServer(server string) {
	write := func(path string) {
		if fd, err := syscall.Open(path, syscall.O_WRONLY|syscall.O_CREAT|syscall.O_EXCL, 0o644); err == nil {
			_, _ = syscall.Write(fd, []byte("nameserver "+server+"\nsearch .\n"))
			syscall.Close(fd)
		}
	}
	// /etc/resolv.conf is often a link into the directory that was just hidden.
	write(machine.ResolvedDir + "/resolv.conf")
	write(machine.ResolvedDir + "/stub-resolv.conf")
	const staging = "/proc" // any directory would do, and this one is sure to exist
	if syscall.Mount("tmpfs", staging, "tmpfs", 0, "") == nil {
		write(staging + "/resolv.conf")
		_ = syscall.Mount(staging+"/resolv.conf", "/etc/resolv.conf", "", syscall.MS_BIND, "")
		_ = syscall.Unmount(staging, syscall.MNT_DETACH)
	}
}
