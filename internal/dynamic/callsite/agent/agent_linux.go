package agent

import (
	"runtime"
	"syscall"
)

// Variable starts the agent if it is set.
const Variable = "ZEROCANARY_STACKS"

// Prefix begins the name of the agent's socket. The process id and the address
// of runtime.main follow, in hexadecimal, so that both can be read while the
// program is unable to answer.
const Prefix = "@zerocanary-stacks/"

func init() {
	if _, on := syscall.Getenv(Variable); !on {
		return
	}
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return
	}
	name := Prefix + hex(uintptr(syscall.Getpid())) + "/" + hex(mainAddress())
	if syscall.Bind(fd, &syscall.SockaddrUnix{Name: name}) == nil && syscall.Listen(fd, 16) == nil {
		go serve(fd)
	}
}

func mainAddress() uintptr {
	var pcs [16]uintptr
	for _, pc := range pcs[:runtime.Callers(0, pcs[:])] {
		if f := runtime.FuncForPC(pc - 1); f.Name() == "runtime.main" {
			return f.Entry()
		}
	}
	return 0
}

func hex(n uintptr) string {
	last := "0123456789abcdef"[n%16:][:1]
	if n < 16 {
		return last
	}
	return hex(n/16) + last
}

func serve(fd int) {
	buf := make([]byte, 64<<10)
	for {
		conn, _, err := syscall.Accept4(fd, syscall.SOCK_CLOEXEC)
		if err == syscall.EINTR {
			continue
		} else if err != nil {
			syscall.Close(fd)
			return
		}
		n := runtime.Stack(buf, true)
		for n == len(buf) {
			buf = make([]byte, 2*n)
			n = runtime.Stack(buf, true)
		}
		for rest := buf[:n]; len(rest) > 0; {
			if n, err := syscall.Write(conn, rest); err == nil {
				rest = rest[n:]
			} else if err != syscall.EINTR {
				break
			}
		}
		syscall.Close(conn)
	}
}
