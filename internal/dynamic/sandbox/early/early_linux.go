package early

import (
	"errors"
	"runtime"
	"sync"
	"syscall"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/machine"
)

// wireVariable marks the second process. It holds the id of the first, and the
// number of a socket to it. A request there is one byte: giveUp, or a family.
const (
	wireVariable = "ZEROCANARY_PARENT"
	giveUp       = 0
)

// A Parent is the process that stayed on the machine's network.
type Parent struct {
	PID  int
	mu   sync.Mutex
	wire int
	// queries is a raw socket that has a copy of each DNS query, or -1.
	queries int
}

var parent *Parent

// Claim returns the parent, or nil if this is not the second process. To link
// it is to ask for one.
//
//go:noinline
func Claim() *Parent { return parent }

func init() {
	// The parent's id keeps a stray copy of the variable from changing the
	// mounts of namespaces that were not made for it.
	setting, _ := syscall.Getenv(wireVariable)
	if n := machine.Numbers(setting); len(n) == 2 && n[0] == syscall.Getppid() {
		settle(n[1])
		return
	}
	if !claimIsLinked() || isSet(OffVariable) || machine.Nested() {
		return
	}
	if args := arguments(); len(args) > 0 && args[0] != machine.InitName {
		runSecond(args)
	}
}

func isSet(variable string) bool {
	value, _ := syscall.Getenv(variable)
	return value == "1"
}

func arguments() (args []string) {
	line, start := machine.ReadFile("/proc/self/cmdline"), 0
	for i := range len(line) {
		if line[i] == 0 {
			args, start = append(args, line[start:i]), i+1
		}
	}
	return args
}

// claimIsLinked looks for Claim among its neighbours. The linker keeps the
// functions of a package together, and drops those that nothing calls; to name
// Claim here would keep it.
//
//go:noinline
func claimIsLinked() bool {
	const own, reach, alignment = "claimIsLinked", 128 << 10, 16
	pc, _, _, _ := runtime.Caller(0)
	self := runtime.FuncForPC(pc)
	name := self.Name()
	claim := name[:len(name)-len(own)] + "Claim"
	for at := self.Entry() - reach; at != self.Entry()+reach; at += alignment {
		if runtime.FuncForPC(at).Name() == claim {
			return true
		}
	}
	return false
}

// settle prepares the namespaces of the second process.
func settle(wire int) {
	_ = syscall.Unsetenv(wireVariable)
	syscall.CloseOnExec(wire)
	parent = &Parent{PID: syscall.Getppid(), wire: wire}
	err := machine.LoopbackUp()
	if err == nil {
		err = syscall.Mount("", "/", "", syscall.MS_REC|syscall.MS_SLAVE, "")
	}
	for _, dir := range machine.ResolverDirs {
		if err == nil && syscall.Access(dir, 0) == nil {
			err = syscall.Mount("tmpfs", dir, "tmpfs", 0, "mode=755")
		}
	}
	if err != nil {
		noIsolation(err)
		parent.GiveUp()
	}
	parent.queries = overhearLookups()
}

// GiveUp exits, and has the parent run the tests unwatched, with its network.
func (p *Parent) GiveUp() {
	_, _ = syscall.Write(p.wire, []byte{giveUp})
	syscall.Exit(1)
}

// Socket opens a non-blocking TCP socket on the machine's network.
func (p *Parent) Socket(family int) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	message, rights := []byte{byte(family)}, make([]byte, syscall.CmsgSpace(4))
	if _, err := syscall.Write(p.wire, message); err != nil {
		return -1, err
	}
	_, n, _, _, err := syscall.Recvmsg(p.wire, message, rights, syscall.MSG_CMSG_CLOEXEC)
	for err == syscall.EINTR {
		_, n, _, _, err = syscall.Recvmsg(p.wire, message, rights, syscall.MSG_CMSG_CLOEXEC)
	}
	if control, _ := syscall.ParseSocketControlMessage(rights[:max(n, 0)]); len(control) == 1 {
		if fds, _ := syscall.ParseUnixRights(&control[0]); len(fds) == 1 {
			return fds[0], nil
		}
	}
	return -1, errors.Join(errors.New("open a socket on the machine's network"), err)
}
