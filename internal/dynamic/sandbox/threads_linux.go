package sandbox

import (
	"strings"

	"golang.org/x/sys/unix"
)

const maxThreadHandles = 256

// threadHandles keeps descriptors open on the threads that made calls lately,
// since opening them costs more than the rest of an attempt. A descriptor stays
// with its thread, so it fails rather than speak of a later one with the same id.
// Only the observer uses it.
type threadHandles struct {
	pidfds, exes map[int]int
	path         [unix.PathMax]byte
}

// through calls use with a thread's descriptor in cache, and once more with a
// new one if that fails.
func through(cache *map[int]int, thread int, open func(thread int) (int, error), use func(fd int) error) error {
	if fd, ok := (*cache)[thread]; ok {
		if use(fd) == nil {
			return nil
		}
		unix.Close(fd)
		delete(*cache, thread)
	}
	if *cache == nil || len(*cache) == maxThreadHandles {
		closeHandles(*cache)
		*cache = map[int]int{}
	}
	fd, err := open(thread)
	if err != nil {
		return err
	}
	(*cache)[thread] = fd
	return use(fd)
}

func closeHandles(cache map[int]int) {
	for _, fd := range cache {
		unix.Close(fd)
	}
}

func (h *threadHandles) close() {
	closeHandles(h.pidfds)
	closeHandles(h.exes)
}

// executable returns the program that a thread runs now, or "".
func (h *threadHandles) executable(thread int) (exe string) {
	_ = through(&h.exes, thread, openExeLink, func(link int) error {
		n, err := unix.Readlinkat(link, "", h.path[:])
		exe = string(h.path[:max(n, 0)])
		return err
	})
	return strings.TrimSuffix(exe, " (deleted)")
}

func openExeLink(thread int) (int, error) {
	return unix.Open(procPath(thread, "exe"), unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
}

// borrow returns a copy of a thread's descriptor, to be closed at once.
func (h *threadHandles) borrow(thread, fd int) (borrowed int, err error) {
	err = through(&h.pidfds, thread, openPidfd, func(pidfd int) (err error) {
		borrowed, err = unix.PidfdGetfd(pidfd, fd, 0)
		return err
	})
	return borrowed, err
}

func openPidfd(thread int) (int, error) {
	pidfd, err := unix.PidfdOpen(thread, unix.PIDFD_THREAD)
	if err != unix.EINVAL {
		return pidfd, err
	}
	// Before Linux 6.9, only a process has one.
	leader := readStatus(thread).number("Tgid")
	if leader == 0 {
		return -1, unix.ESRCH
	}
	return unix.PidfdOpen(leader, 0)
}
