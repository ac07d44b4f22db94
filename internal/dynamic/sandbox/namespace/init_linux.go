package namespace

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/machine"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/seccomp"
)

const parentWire = wire(3)

func init() {
	if len(os.Args) == 1 && os.Args[0] == machine.InitName && os.Getpid() == 1 {
		serve()
		// Unlike os.Exit, this does not linger under the race detector.
		syscall.Exit(0)
	}
}

// A thread runs functions on an operating system thread of its own, since
// namespaces, capabilities and filters belong to a thread.
type thread chan func()

func newThread() thread {
	t := make(thread)
	go func() {
		runtime.LockOSThread()
		for f := range t {
			f()
		}
	}()
	return t
}

func (t thread) do(f func() error) error {
	done := make(chan error)
	t <- func() { done <- f() }
	return <-done
}

type server struct {
	far      thread // in the Far network namespace
	filtered thread // under the seccomp filter; starts the commands
	children *children
}

// serve answers the parent until it goes away.
func serve() {
	s := server{far: newThread(), filtered: newThread(), children: watchChildren()}
	reply, fds, err := s.setUp()
	for {
		if err != nil {
			reply = failure(err)
		}
		if parentWire.send(reply, fds...) != nil {
			return
		}
		closeAll(fds)
		request, given, lost := parentWire.receive()
		if lost != nil {
			return
		}
		reply, fds, err = s.handle(request, given)
	}
}

func (s *server) setUp() (message, []int, error) {
	if err := sealDescriptors(); err != nil {
		return message{}, nil, err
	}
	notes, err := setUpMounts()
	if err != nil {
		return message{}, nil, err
	}
	more, err := setUpNetwork(s.far)
	if err != nil {
		return message{}, nil, err
	}
	var listener int
	err = s.filtered.do(func() (err error) {
		if listener, err = seccomp.Install(); err != nil {
			return err
		}
		return keepCapabilitiesFromChildren()
	})
	if err != nil {
		return message{}, nil, err
	}
	return message{Notes: append(notes, more...)}, []int{listener}, nil
}

// sealDescriptors keeps what this process inherited from the commands. A
// socket opened outside would still reach the wire.
func sealDescriptors() error {
	entries, err := os.ReadDir("/proc/self/fd")
	for _, e := range entries {
		if fd, _ := strconv.Atoi(e.Name()); fd > 2 {
			unix.CloseOnExec(fd)
		}
	}
	return err
}

// keepCapabilitiesFromChildren empties the inheritable set, and with it the
// ambient one.
func keepCapabilitiesFromChildren() error {
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var sets [2]unix.CapUserData
	err := unix.Capget(&header, &sets[0])
	if err == nil {
		sets[0].Inheritable, sets[1].Inheritable = 0, 0
		err = unix.Capset(&header, &sets[0])
	}
	if err != nil {
		return fmt.Errorf("drop capabilities: %w", err)
	}
	return nil
}

func (s *server) handle(m message, given []int) (reply message, fds []int, err error) {
	switch m.Op {
	case opSocket:
		open := func() error {
			fd, err := unix.Socket(m.Family, m.Type|unix.SOCK_CLOEXEC, 0)
			if err == nil {
				fds = []int{fd}
			}
			return err
		}
		if m.Side == Far {
			err = s.far.do(open)
		} else {
			err = open()
		}
	case opControl:
		err = s.filtered.do(controlAttempt)
	case opSpawn:
		err = s.filtered.do(func() (err error) {
			reply.PID, err = s.children.spawn(m.Spawn, given[0], given[1:])
			return err
		})
	case opSignal:
		s.children.signal(m.PID, m.Signal, m.Relayed)
	case opTerminate:
		terminateAll()
	case opIdle:
		s.children.closeWhenIdle(given[0])
	}
	return reply, fds, err
}

func controlAttempt() error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	return unix.Connect(fd, &unix.SockaddrInet4{Addr: Control, Port: 9})
}
