package sandbox

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/drain"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/namespace"
)

// maxTrailingReads bounds the output taken after a command has exited, in case
// a child keeps writing. It is more than a pipe or a terminal holds.
const maxTrailingReads = 256

type process struct {
	child *namespace.Child
	done  chan struct{}
	err   error

	files   []*os.File // the command's descriptors
	lent    []*os.File // those of them that were opened for it
	atExit  []func()
	resized func()
}

func (b *box) Start(c Command) (Process, error) {
	if len(c.Args) == 0 {
		return nil, errors.New("no command")
	}
	cmd := exec.Command(c.Args[0])
	if cmd.Err != nil {
		return nil, cmd.Err
	}
	cmd.Dir, cmd.Env = c.Dir, c.Env
	env, err := b.withTrust(b.withoutProxies(cmd.Environ()))
	if err != nil {
		return nil, fmt.Errorf("write the sink's certificate: %w", err)
	}
	spawn := namespace.Spawn{Path: cmd.Path, Dir: c.Dir, Args: c.Args, Env: env, Terminal: c.TTY}

	p := &process{done: make(chan struct{})}
	if c.TTY {
		spawn.Env = withTerm(spawn.Env)
		err = p.openTerminal(b, c)
	} else {
		err = p.openStreams(b, c)
	}
	if err == nil {
		p.child, err = b.ns.Spawn(spawn, append(p.files, c.ExtraFiles...))
	}
	for _, f := range p.lent {
		f.Close()
	}
	if err != nil {
		p.finish()
		return nil, fmt.Errorf("start %s: %w", c.Args[0], err)
	}
	go func() {
		p.err = exitError(p.child.Wait())
		p.finish()
	}()
	return p, nil
}

func (p *process) finish() {
	for _, f := range p.atExit {
		f()
	}
	close(p.done)
}

func exitError(status syscall.WaitStatus) error {
	switch {
	case status.Signaled():
		return &ExitError{-1, status.Signal(), "signal: " + status.Signal().String()}
	case status.ExitStatus() != 0:
		return &ExitError{status.ExitStatus(), 0, "exit status " + strconv.Itoa(status.ExitStatus())}
	}
	return nil
}

func (p *process) Wait() error {
	<-p.done
	return p.err
}

func (p *process) Stop(grace time.Duration) (killed bool) {
	_ = p.child.Signal(unix.SIGTERM, false)
	select {
	case <-p.done:
		return false
	case <-time.After(grace):
		_ = p.child.Signal(unix.SIGKILL, false)
		<-p.done
		return true
	}
}

func (p *process) Relay(sig os.Signal) {
	if sig == unix.SIGWINCH && p.resized != nil {
		p.resized()
	} else if number, ok := sig.(syscall.Signal); ok {
		_ = p.child.Signal(number, true)
	}
}

func (p *process) openStreams(b *box, c Command) error {
	stdin, err := p.input(c.Stdin)
	if err != nil {
		return err
	}
	stdout, err := p.output(b, c.Stdout)
	if err != nil {
		return err
	}
	stderr := stdout
	// One writer must not be written from two goroutines.
	if c.Stderr == nil || !reflect.ValueOf(c.Stderr).Comparable() || c.Stderr != c.Stdout {
		stderr, err = p.output(b, c.Stderr)
	}
	p.files = []*os.File{stdin, stdout, stderr}
	return err
}

func (p *process) lend(f *os.File, err error) (*os.File, error) {
	if err == nil {
		p.lent = append(p.lent, f)
	}
	return f, err
}

func (p *process) input(from io.Reader) (*os.File, error) {
	if from == nil {
		return p.lend(os.Open(os.DevNull))
	}
	if f, ok := from.(*os.File); ok {
		return f, nil
	}
	r, w, err := os.Pipe()
	if err == nil {
		go func() {
			_, _ = io.Copy(w, from)
			w.Close()
		}()
	}
	return p.lend(r, err)
}

func (p *process) output(b *box, to io.Writer) (*os.File, error) {
	if to == nil {
		return p.lend(os.OpenFile(os.DevNull, os.O_WRONLY, 0))
	}
	if f, ok := to.(*os.File); ok {
		return f, nil
	}
	r, w, err := os.Pipe()
	if err == nil {
		p.copyOutput(b, to, r)
	}
	return p.lend(w, err)
}

// copyOutput copies until the command exits, and then discards, so that its
// children neither block nor die of SIGPIPE before they make their attempts.
func (p *process) copyOutput(b *box, to io.Writer, from *os.File) {
	copied := make(chan struct{})
	go func() {
		defer close(copied)
		buf := make([]byte, 32<<10)
		_ = drain.Loop(from, maxTrailingReads, func() error {
			n, err := from.Read(buf)
			if n > 0 {
				_, _ = to.Write(buf[:n])
			}
			return err
		})
	}()
	p.atExit = append(p.atExit, func() {
		drain.Finish(from)
		<-copied
		_ = from.SetDeadline(time.Time{})
		go io.Copy(io.Discard, from)
	})
	b.atClose(func() {
		<-p.done
		from.Close()
	})
}

// InheritedFiles returns the ExtraFiles that pass on the descriptors which the
// caller itself inherited, such as that of a shell's <(…). Network sockets are
// left out: they would still reach the wire.
func InheritedFiles() (files []*os.File) {
	entries, _ := os.ReadDir("/proc/self/fd")
	for _, e := range entries {
		fd, _ := strconv.Atoi(e.Name())
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); fd < 3 || err != nil || flags&unix.FD_CLOEXEC != 0 {
			continue
		}
		if domain, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_DOMAIN); err == nil && domain != unix.AF_UNIX {
			continue
		}
		if missing := fd - 2 - len(files); missing > 0 {
			files = slices.Concat(files, make([]*os.File, missing))
		}
		files[fd-3] = os.NewFile(uintptr(fd), e.Name())
	}
	return files
}
