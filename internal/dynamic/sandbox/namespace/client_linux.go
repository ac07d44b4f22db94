package namespace

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/machine"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/seccomp"
)

// ErrClosed means that the namespaces are gone, with every process in them.
var ErrClosed = errors.New("the sandbox is closed")

// A Namespace is the parent's handle on a set of namespaces. Its methods are
// safe for concurrent use.
type Namespace struct {
	// Notes say where the namespaces differ from what was asked for.
	Notes []string

	init    *exec.Cmd
	closing sync.Once
	mu      sync.Mutex
	wire    wire // -1 once closed
}

// Start makes the namespaces. The listener receives the calls of every command
// that Spawn starts.
func Start() (*Namespace, *seccomp.Listener, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	theirs := os.NewFile(uintptr(pair[1]), "init")
	n := &Namespace{wire: wire(pair[0])}
	n.init, err = startInit(theirs, os.Geteuid() == 0)
	if err != nil && os.Geteuid() == 0 { // a container's root may lack CAP_SETUID
		n.init, err = startInit(theirs, false)
	}
	theirs.Close()
	if err != nil {
		unix.Close(pair[0])
		return nil, nil, fmt.Errorf("create the namespaces: %w", underlying(err))
	}
	ready, fds, err := n.wire.receive()
	if err == io.EOF {
		err = errors.New("the namespaces' first process ended during its start")
	}
	var listener *seccomp.Listener
	if err == nil {
		n.Notes = ready.Notes
		listener, err = seccomp.NewListener(fds[0])
	}
	if err != nil {
		n.Close()
		return nil, nil, err
	}
	return n, listener, nil
}

func startInit(socket *os.File, everyID bool) (*exec.Cmd, error) {
	attr := UserAttr(everyID)
	attr.Cloneflags |= unix.CLONE_NEWPID | unix.CLONE_NEWNS | unix.CLONE_NEWNET
	attr.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN}
	cmd := &exec.Cmd{
		Path:        "/proc/self/exe",
		Args:        []string{machine.InitName},
		Stderr:      os.Stderr,
		ExtraFiles:  []*os.File{socket},
		SysProcAttr: attr,
	}
	return cmd, cmd.Start()
}

func underlying(err error) error {
	if path, ok := errors.AsType[*os.PathError](err); ok {
		return path.Err
	}
	return err
}

// UserAttr is [machine.UserAttr].
func UserAttr(everyID bool) *syscall.SysProcAttr { return machine.UserAttr(everyID) }

// PID returns the id of the first process, as the caller sees it.
func (n *Namespace) PID() int { return n.init.Process.Pid }

// Close ends every process inside, and returns when they are gone.
func (n *Namespace) Close() {
	n.closing.Do(func() {
		_ = n.init.Process.Kill()
		_ = n.init.Wait()
		n.mu.Lock()
		defer n.mu.Unlock()
		unix.Close(int(n.wire))
		n.wire = -1
	})
}

func (n *Namespace) call(request message, fds ...int) (message, []int, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.wire < 0 {
		return message{}, nil, ErrClosed
	}
	if err := n.wire.send(request, fds...); err != nil {
		return message{}, nil, closedIfLost(err)
	}
	reply, fds, err := n.wire.receive()
	return reply, fds, closedIfLost(err)
}

func closedIfLost(err error) error {
	if err == io.EOF || err == unix.EPIPE || err == unix.ECONNRESET {
		return ErrClosed
	}
	return err
}

// Socket opens a socket on one side. What the caller does with it is not held.
func (n *Namespace) Socket(side Side, family, kind int) (int, error) {
	_, fds, err := n.call(message{Op: opSocket, Side: side, Family: family, Type: kind})
	if err != nil {
		return -1, err
	}
	return fds[0], nil
}

// Control connects to the Control address under the commands' filter.
func (n *Namespace) Control() error {
	_, _, err := n.call(message{Op: opControl})
	return err
}

// A Spawn describes a command.
type Spawn struct {
	Path, Dir string
	Args, Env []string
	Terminal  bool  // descriptor 0 becomes its controlling terminal
	Numbers   []int // set by Namespace.Spawn: the descriptor that each file becomes
}

// A Child is a command that runs inside.
type Child struct {
	ns     *Namespace
	pid    int
	status *os.File
}

// Spawn starts a command. It gets files[i] as descriptor i, unless that is nil.
func (n *Namespace) Spawn(s Spawn, files []*os.File) (*Child, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer w.Close()
	fds := []int{int(w.Fd())}
	for number, f := range files {
		if f != nil {
			s.Numbers, fds = append(s.Numbers, number), append(fds, int(f.Fd()))
		}
	}
	reply, _, err := n.call(message{Op: opSpawn, Spawn: s}, fds...)
	runtime.KeepAlive(files)
	if err != nil {
		r.Close()
		return nil, err
	}
	return &Child{n, reply.PID, r}, nil
}

// Wait waits for the command to end. It may be called once.
func (c *Child) Wait() syscall.WaitStatus {
	defer c.status.Close()
	var status syscall.WaitStatus
	if err := binary.Read(c.status, binary.NativeEndian, &status); err != nil {
		return syscall.WaitStatus(unix.SIGKILL) // it went with the namespace
	}
	return status
}

// Signal sends a signal to the command. A relayed one is dropped if it went to
// the whole process group, as a terminal's does, and so has arrived already.
func (c *Child) Signal(sig syscall.Signal, relayed bool) error {
	_, _, err := c.ns.call(message{Op: opSignal, PID: c.pid, Signal: sig, Relayed: relayed})
	return err
}

// Terminate sends SIGTERM to every process inside.
func (n *Namespace) Terminate() error {
	_, _, err := n.call(message{Op: opTerminate})
	return err
}

// Idle returns a channel that is closed once no command, and nothing that one
// started, is left.
func (n *Namespace) Idle() (<-chan struct{}, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer w.Close()
	if _, _, err := n.call(message{Op: opIdle}, int(w.Fd())); err != nil {
		r.Close()
		return nil, err
	}
	idle := make(chan struct{})
	go func() {
		_, _ = r.Read(make([]byte, 1))
		r.Close()
		close(idle)
	}()
	return idle, nil
}
