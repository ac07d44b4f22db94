package namespace

import (
	"encoding/binary"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A signal sent to a process group reaches this process at about the time it
// reaches the parent, which relays it.
const (
	relayDelay  = 50 * time.Millisecond
	relayWindow = time.Second
)

// children starts the commands, and reaps them and every orphan.
type children struct {
	mu       sync.Mutex
	status   map[int]int // by process id: the pipe that takes its wait status
	idle     []int       // pipes to close once no child is left
	received map[os.Signal]time.Time
	leader   bool // this process leads a terminal's session
}

// Relayed returns the signals that a parent should pass on to its command.
// Those that it ignores are left out, so that the command ignores them too.
func Relayed() []os.Signal {
	return slices.DeleteFunc([]os.Signal{
		unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGTERM, unix.SIGUSR1, unix.SIGUSR2, unix.SIGALRM, unix.SIGABRT, unix.SIGWINCH,
	}, signal.Ignored)
}

func watchChildren() *children {
	c := &children{status: map[int]int{}, received: map[os.Signal]time.Time{}}
	exits, others := make(chan os.Signal, 1), make(chan os.Signal, 16)
	signal.Notify(exits, unix.SIGCHLD)
	signal.Notify(others, Relayed()...)
	go func() {
		for {
			select {
			case <-exits:
				c.reap()
			case sig := <-others:
				c.mu.Lock()
				c.received[sig] = time.Now()
				c.mu.Unlock()
			}
		}
	}()
	return c
}

func (c *children) spawn(s Spawn, status int, fds []int) (int, error) {
	defer closeAll(fds)
	c.mu.Lock()
	defer c.mu.Unlock()
	attr := &syscall.ProcAttr{Dir: s.Dir, Env: s.Env}
	attr.Files = slices.Repeat([]uintptr{^uintptr(0)}, slices.Max(s.Numbers)+1)
	for i, number := range s.Numbers {
		attr.Files[number] = uintptr(fds[i])
	}
	if s.Terminal {
		attr.Sys = c.attach(fds[0])
	}
	pid, err := syscall.ForkExec(s.Path, s.Args, attr)
	if err != nil {
		unix.Close(status)
		return 0, err
	}
	c.status[pid] = status
	return pid, nil
}

// attach makes this process the terminal's session leader, as a shell would
// be. Were the command the leader, its exit would hang up on its children
// before they send. A process can lead only one session.
func (c *children) attach(terminal int) *syscall.SysProcAttr {
	if !c.leader {
		c.leader = true
		if _, err := unix.Setsid(); err == nil && unix.IoctlSetInt(terminal, unix.TIOCSCTTY, 0) == nil {
			return &syscall.SysProcAttr{Foreground: true, Ctty: terminal}
		}
	}
	return &syscall.SysProcAttr{Setsid: true, Setctty: true}
}

func (c *children) reap() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for {
		var status unix.WaitStatus
		pid, err := unix.Wait4(-1, &status, unix.WNOHANG|unix.WALL, nil)
		if err == unix.ECHILD {
			closeAll(c.idle)
			c.idle = nil
		}
		if pid <= 0 {
			return
		}
		if pipe, ok := c.status[pid]; ok {
			_, _ = unix.Write(pipe, binary.NativeEndian.AppendUint32(nil, uint32(status)))
			unix.Close(pipe)
			delete(c.status, pid)
		}
	}
}

func (c *children) closeWhenIdle(pipe int) {
	c.mu.Lock()
	c.idle = append(c.idle, pipe)
	c.mu.Unlock()
	c.reap()
}

func (c *children) signal(pid int, sig syscall.Signal, relayed bool) {
	var delay time.Duration
	if relayed {
		delay = relayDelay
	}
	time.AfterFunc(delay, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if _, running := c.status[pid]; !running {
			return
		}
		if group, _ := unix.Getpgid(pid); relayed && group == unix.Getpgrp() && time.Since(c.received[sig]) < relayWindow {
			return
		}
		_ = unix.Kill(pid, sig)
	})
}

// terminateAll asks every other process to end, and wakes those that are
// stopped. For the first process of a PID namespace, -1 means those in it.
func terminateAll() {
	if os.Getpid() == 1 {
		_ = unix.Kill(-1, unix.SIGTERM)
		_ = unix.Kill(-1, unix.SIGCONT)
	}
}
