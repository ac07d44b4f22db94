package seccomp

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"unsafe"

	"golang.org/x/sys/unix"
)

// notification is struct seccomp_notif.
type notification struct {
	id     uint64
	tid    uint32
	_      uint32
	number uint32
	arch   uint32
	pc     uint64
	args   [6]uint64
}

// response is struct seccomp_notif_resp.
type response struct {
	id    uint64
	_     int64
	err   int32
	flags uint32
}

// A Listener receives the calls that a filter holds.
type Listener struct{ fd, stop int }

// NewListener takes over the descriptor that Install returned.
func NewListener(fd int) (*Listener, error) {
	stop, err := unix.Eventfd(0, unix.EFD_CLOEXEC)
	if err != nil {
		unix.Close(fd)
		return nil, err
	}
	// Since Linux 6.6 this hands the processor straight to the other side.
	_ = unix.IoctlSetInt(fd, unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	return &Listener{fd, stop}, nil
}

// Stop makes Next return io.EOF.
func (l *Listener) Stop() { _, _ = unix.Write(l.stop, binary.NativeEndian.AppendUint64(nil, 1)) }

// Close releases the listener. Calls that the filter holds fail from then on.
func (l *Listener) Close() error { return errors.Join(unix.Close(l.fd), unix.Close(l.stop)) }

// Next waits for a held call. It returns io.EOF when no process is left.
func (l *Listener) Next() (*Held, error) {
	for {
		fds := [...]unix.PollFd{{Fd: int32(l.fd), Events: unix.POLLIN}, {Fd: int32(l.stop), Events: unix.POLLIN}}
		if _, err := unix.Poll(fds[:], -1); err == unix.EINTR {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("wait for a held call: %w", err)
		}
		if fds[0].Revents&unix.POLLIN == 0 {
			if fds[0].Revents&unix.POLLHUP != 0 || fds[1].Revents != 0 {
				return nil, io.EOF
			}
			continue
		}
		var n notification
		switch errno := l.ioctl(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&n)); errno {
		case 0:
			return newHeld(&n), nil
		case unix.EINTR, unix.ENOENT: // a signal took the call back
		default:
			return nil, fmt.Errorf("receive a held call: %w", errno)
		}
	}
}

// Release lets a held call run or, if refusal is not 0, fail with it. It
// reports false if a signal took the call back, which may then come again.
func (l *Listener) Release(h *Held, refusal unix.Errno) bool {
	r := response{id: h.id, err: -int32(refusal)}
	if refusal == 0 {
		r.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
	}
	for {
		if errno := l.ioctl(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&r)); errno != unix.EINTR {
			return errno == 0
		}
	}
}

func (l *Listener) ioctl(request uintptr, arg unsafe.Pointer) unix.Errno {
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(l.fd), request, uintptr(arg))
	return errno
}
