package early

import (
	"syscall"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/machine"
)

const capNetAdmin, capNetRaw, capSysAdmin = 12, 13, 21

// runSecond starts the second process and serves it. It returns only if the
// tests are to run unwatched, in this one.
func runSecond(args []string) {
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_SEQPACKET|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		noIsolation(err)
		return
	}
	defer syscall.Close(pair[0])
	// Its own number, since any lower one may be a descriptor to pass on.
	theirs, err := syscall.Dup(pair[1])
	syscall.Close(pair[1])
	var pid int
	if err == nil {
		env := append(syscall.Environ(), wireVariable+"="+decimal(syscall.Getpid())+" "+decimal(theirs))
		if pid, err = start(args, env, syscall.Geteuid() == 0); err != nil && syscall.Geteuid() == 0 {
			pid, err = start(args, env, false) // a container's root may lack CAP_SETUID
		}
		syscall.Close(theirs)
	}
	if err != nil {
		noIsolation(err)
		return
	}
	gaveUp := serve(pair[0])
	var status syscall.WaitStatus
	for err = syscall.EINTR; err == syscall.EINTR; {
		_, err = syscall.Wait4(pid, &status, 0, nil)
	}
	switch {
	case gaveUp:
	case err == nil && status.Exited():
		syscall.Exit(status.ExitStatus())
	default:
		fail("the tests ended with signal: " + status.Signal().String())
	}
}

func start(args, env []string, everyID bool) (pid int, err error) {
	attr := machine.UserAttr(everyID)
	attr.Cloneflags |= syscall.CLONE_NEWNET | syscall.CLONE_NEWNS
	attr.AmbientCaps = []uintptr{capNetAdmin, capNetRaw, capSysAdmin}
	attr.Pdeathsig = syscall.SIGKILL // it follows the thread, to which init is locked
	return syscall.ForkExec("/proc/self/exe", args, &syscall.ProcAttr{Env: env, Files: []uintptr{0, 1, 2}, Sys: attr})
}

// serve answers the second process until it ends, and reports whether it gave up.
func serve(wire int) (gaveUp bool) {
	for request := make([]byte, 1); ; {
		n, err := syscall.Read(wire, request)
		switch {
		case err == syscall.EINTR:
			continue
		case n <= 0:
			return false
		case request[0] == giveUp:
			return true
		}
		var rights []byte
		socket, err := syscall.Socket(int(request[0]), syscall.SOCK_STREAM|syscall.SOCK_NONBLOCK|syscall.SOCK_CLOEXEC, 0)
		if err == nil {
			rights = syscall.UnixRights(socket)
		}
		_ = syscall.Sendmsg(wire, request, rights, nil, syscall.MSG_NOSIGNAL)
		if err == nil {
			syscall.Close(socket)
		}
	}
}

// noIsolation exits before any package can dial, unless the user accepts that.
func noIsolation(err error) {
	if !isSet(OptionalVariable) {
		cause, cure := machine.Diagnose(err)
		fail("no isolation: create the namespaces: " + cause + ". " + cure)
	}
}

func fail(reason string) {
	_, _ = syscall.Write(1, []byte("canarytest: "+reason+"\nFAIL\n"))
	syscall.Exit(1)
}

func decimal(n int) string {
	last := string(rune('0' + n%10))
	if n < 10 {
		return last
	}
	return decimal(n/10) + last
}
