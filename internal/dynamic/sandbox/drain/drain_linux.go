package drain

import (
	"errors"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A Source is a socket, a listener, a pipe or a terminal.
type Source interface {
	syscall.Conn
	SetDeadline(time.Time) error
}

// Loop calls step, which takes one input from src, until it fails. After
// Finish it still takes what is waiting, in at most limit more steps.
func Loop(src Source, limit int, step func() error) error {
	var err error
	for err == nil {
		err = step()
	}
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		return err
	}
	for ; limit > 0 && waiting(src); limit-- {
		_ = src.SetDeadline(time.Now().Add(time.Minute))
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// Finish tells the Loop on src to stop waiting for more.
func Finish(src Source) { _ = src.SetDeadline(time.Unix(1, 0)) }

func waiting(src Source) (ready bool) {
	raw, err := src.SyscallConn()
	if err != nil {
		return false
	}
	_ = raw.Control(func(fd uintptr) {
		fds := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
		for err = unix.EINTR; err == unix.EINTR; {
			_, err = unix.Poll(fds, 0)
		}
		ready = fds[0].Revents&unix.POLLIN != 0
	})
	return ready
}
