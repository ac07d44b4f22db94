package sandbox

import (
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// These are the machines that a test cannot make for itself.
func TestDiagnose(t *testing.T) {
	for _, c := range []struct {
		err     error
		machine machine
		cure    string
	}{
		{unix.EACCES, machine{appArmorRestricts: true}, "kernel.apparmor_restrict_unprivileged_userns=0"},
		{unix.EPERM, machine{appArmorRestricts: true}, "kernel.apparmor_restrict_unprivileged_userns=0"},
		{unix.EPERM, machine{cloneDisabled: true}, "kernel.unprivileged_userns_clone=1"},
		{unix.EOPNOTSUPP, machine{}, "modprobe veth"},
		{unix.EBUSY, machine{}, "outside that supervisor"},
		{unix.EINVAL, machine{}, "unshare -Urnmpf true"},
	} {
		if got := diagnose(c.err, c.machine); !strings.Contains(got.Cure, c.cure) || !strings.Contains(got.Cause, c.err.Error()) {
			t.Errorf("diagnose(%v, %+v) = %v", c.err, c.machine, got)
		}
	}
}
