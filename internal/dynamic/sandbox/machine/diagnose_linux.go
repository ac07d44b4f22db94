package machine

import (
	"errors"
	"syscall"
)

// ErrControl is wrapped by the failure of a sandbox's control attempt.
var ErrControl = errors.New("the observer did not see the control attempt")

// settings are those that can stand in the way of isolation. The first two
// bind a container's root too, who lacks CAP_SYS_ADMIN.
type settings struct {
	appArmorRestricts bool // Ubuntu 23.10 and later
	cloneDisabled     bool // older Debian, hardened kernels
	filtered          bool // this process is under a seccomp filter
	nested            bool
}

// Diagnose says why making a sandbox failed with err, and what to do.
func Diagnose(err error) (cause, cure string) {
	const filterMode = 2
	mode, _, _ := syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_GET_SECCOMP, 0, 0)
	cause, cure = diagnose(err, settings{
		appArmorRestricts: ReadFile("/proc/sys/kernel/apparmor_restrict_unprivileged_userns") == "1\n",
		cloneDisabled:     ReadFile("/proc/sys/kernel/unprivileged_userns_clone") == "0\n",
		filtered:          mode == filterMode,
		nested:            Nested(),
	})
	return err.Error() + cause, cure
}

func diagnose(err error, s settings) (cause, cure string) {
	const (
		unconfine    = "Start the container with --security-opt seccomp=unconfined --security-opt apparmor=unconfined"
		liftAppArmor = "sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0"
	)
	denied := errors.Is(err, syscall.EPERM) || errors.Is(err, syscall.EACCES)
	switch {
	case s.nested:
		return ": this process already runs under a canary", "Run it outside that one, which sees its attempts anyway"
	case errors.Is(err, syscall.EBUSY):
		return ": another supervisor already holds this process's system calls",
			"Run it outside that supervisor (on WSL 2, turn mirrored networking off)"
	case errors.Is(err, ErrControl):
		return "", "It needs Linux 5.8 or later, kernel.yama.ptrace_scope below 3, and no security profile that denies process_vm_readv or pidfd_getfd"
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EUSERS):
		return ": a limit on namespaces is 0 or used up",
			"Raise it: sudo sysctl -w user.max_user_namespaces=15000 (and likewise max_net_, max_mnt_ and max_pid_namespaces)"
	case denied && s.filtered && s.appArmorRestricts:
		return ": a security profile, such as Docker's default one, forbids it, and AppArmor restricts user namespaces, as on Ubuntu 24.04",
			unconfine + ", and on its host run " + liftAppArmor
	case denied && s.filtered:
		return ": a security profile, such as Docker's default one, forbids it", unconfine
	case denied && s.appArmorRestricts:
		return ": AppArmor restricts user namespaces, as on Ubuntu 24.04",
			"Lift that, on the host if this is a container: " + liftAppArmor + " (or give this program a profile with the rule \"userns,\")"
	case denied && s.cloneDisabled:
		return ": user namespaces are for the machine's root only", "Allow them: sudo sysctl -w kernel.unprivileged_userns_clone=1"
	case errors.Is(err, syscall.EOPNOTSUPP):
		return ": the kernel has no veth driver", "Load it: sudo modprobe veth"
	}
	return "", "It needs Linux 5.8 or later with user, PID, mount and network namespaces, outside a chroot; `unshare -Urnmpf true` must succeed"
}
