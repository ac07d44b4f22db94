package sandbox

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

const (
	endOfTransmission = "\x04"
	endRepeat         = 50 * time.Millisecond
)

// withTerm names a capable terminal, unless the environment does.
func withTerm(env []string) []string {
	env = slices.DeleteFunc(env, func(s string) bool { return s == "TERM=" || s == "TERM=dumb" })
	if slices.ContainsFunc(env, func(s string) bool { return strings.HasPrefix(s, "TERM=") }) {
		return env
	}
	return append(env, "TERM=xterm-256color")
}

func (p *process) openTerminal(b *box, c Command) error {
	master, slave, err := openPTY()
	if err != nil {
		return fmt.Errorf("open a terminal: %w", err)
	}
	p.files = []*os.File{slave, slave, slave}
	p.atExit = append(p.atExit, func() { slave.Close() })

	user := -1 // the user's own terminal
	if f, ok := c.Stdin.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		user = int(f.Fd())
	}
	p.resized = func() {
		size, err := unix.IoctlGetWinsize(user, unix.TIOCGWINSZ)
		if err != nil {
			size = &unix.Winsize{Row: 24, Col: 80}
		}
		_ = ioctl(master, func(fd int) error { return unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, size) })
	}
	p.resized()
	if modes, err := unix.IoctlGetTermios(int(slave.Fd()), unix.TCGETS); err == nil {
		modes.Cc[unix.VSUSP] = 0 // no shell is there to resume the command
		_ = unix.IoctlSetTermios(int(slave.Fd()), unix.TCSETS, modes)
	}

	out := c.Stdout
	if out == nil {
		out = io.Discard
	}
	p.copyOutput(b, out, master)
	if state, err := term.MakeRaw(user); err == nil {
		p.atExit = append(p.atExit, func() { _ = term.Restore(user, state) })
	}
	go func() {
		if c.Stdin != nil {
			_, _ = io.Copy(keyboard{b, master}, c.Stdin)
		}
		endInput(master, slave)
	}()
	return nil
}

// A keyboard types on a command's terminal. There Ctrl-C signals the command
// alone, so only here can it be seen that the run was cut short.
type keyboard struct {
	box    *box
	master *os.File
}

func (k keyboard) Write(keys []byte) (int, error) {
	_ = ioctl(k.master, func(fd int) error {
		modes, err := unix.IoctlGetTermios(fd, unix.TCGETS)
		if err == nil && modes.Lflag&unix.ISIG != 0 && slices.ContainsFunc(keys, func(key byte) bool {
			return key != 0 && (key == modes.Cc[unix.VINTR] || key == modes.Cc[unix.VQUIT])
		}) {
			k.box.ledger.gap("interrupted from the terminal, so the rest of the run was not seen")
		}
		return err
	})
	return k.master.Write(keys)
}

// endInput types Ctrl-D whenever nothing is left to read, until slave is closed.
// Unlike the end of a pipe, each answers one read, and a second prompt would hang.
func endInput(master, slave *os.File) {
	for {
		var unread int
		if ioctl(slave, func(fd int) error {
			unread, _ = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
			return nil
		}) != nil {
			return
		}
		if unread == 0 {
			_, _ = io.WriteString(master, endOfTransmission)
		}
		time.Sleep(endRepeat)
	}
}

func openPTY() (master, slave *os.File, err error) {
	if master, err = os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0); err != nil {
		return nil, nil, err
	}
	err = ioctl(master, func(fd int) error {
		if err := unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0); err != nil {
			return err
		}
		number, err := unix.IoctlGetUint32(fd, unix.TIOCGPTN)
		if err == nil {
			slave, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
		}
		return err
	})
	if err != nil {
		master.Close()
		return nil, nil, err
	}
	return master, slave, nil
}

// ioctl lends f's descriptor to do. File.Fd would turn its deadlines off.
func ioctl(f *os.File, do func(fd int) error) error {
	raw, err := f.SyscallConn()
	if err != nil {
		return err
	}
	if controlErr := raw.Control(func(fd uintptr) { err = do(int(fd)) }); controlErr != nil {
		return controlErr
	}
	return err
}
