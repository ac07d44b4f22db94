package sandbox

import (
	"errors"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

var errControl = errors.New("the observer did not see the control attempt")

// A machine is the settings that can stand in the way of isolation.
type machine struct {
	appArmorRestricts bool // Ubuntu 23.10 and later
	cloneDisabled     bool // older Debian, hardened kernels
	filtered          bool // this process is under a seccomp filter
	nested            bool
}

func readMachine() machine {
	is := func(path, value string) bool {
		data, _ := os.ReadFile(path)
		return strings.TrimSpace(string(data)) == value
	}
	return machine{
		appArmorRestricts: os.Geteuid() != 0 && is("/proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1"),
		cloneDisabled:     os.Geteuid() != 0 && is("/proc/sys/kernel/unprivileged_userns_clone", "0"),
		filtered:          readStatus(os.Getpid())["Seccomp"] == "2",
		nested:            Nested(),
	}
}

func diagnose(err error, m machine) *IsolationError {
	denied := errors.Is(err, os.ErrPermission)
	because := func(cause, cure string) *IsolationError {
		return &IsolationError{Cause: err.Error() + cause, Cure: cure}
	}
	switch {
	case m.nested:
		return because(": this process already runs under a canary", "Run it outside that one, which sees its attempts anyway")
	case errors.Is(err, unix.EBUSY):
		return because(": another supervisor already holds this process's system calls",
			"Run it outside that supervisor (on WSL 2, turn mirrored networking off)")
	case errors.Is(err, errControl):
		return because("", "It needs Linux 5.8 or later, kernel.yama.ptrace_scope below 3, and no security profile that denies process_vm_readv or pidfd_getfd")
	case errors.Is(err, unix.ENOSPC), errors.Is(err, unix.EUSERS):
		return because(": a limit on namespaces is 0 or used up",
			"Raise it: sudo sysctl -w user.max_user_namespaces=15000 (and likewise max_net_, max_mnt_ and max_pid_namespaces)")
	case denied && m.filtered:
		return because(": a security profile, such as Docker's default one, forbids it",
			"Start the container with --security-opt seccomp=unconfined --security-opt apparmor=unconfined")
	case denied && m.appArmorRestricts:
		return because(": AppArmor restricts user namespaces, as on Ubuntu 24.04",
			"Lift that: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0 (or give this program a profile with the rule \"userns,\")")
	case denied && m.cloneDisabled:
		return because(": user namespaces are for root only", "Allow them: sudo sysctl -w kernel.unprivileged_userns_clone=1")
	case errors.Is(err, unix.EOPNOTSUPP):
		return because(": the kernel has no veth driver", "Load it: sudo modprobe veth")
	}
	return because("", "It needs Linux 5.8 or later with user, PID, mount and network namespaces, outside a chroot; `unshare -Urnmpf true` must succeed")
}
