package machine

import (
	"slices"
	"strings"
	"syscall"
	"testing"
)

// These are the machines that a test cannot make for itself.
func TestDiagnose(t *testing.T) {
	const appArmor = "kernel.apparmor_restrict_unprivileged_userns=0"
	for _, c := range []struct {
		err      error
		settings settings
		cure     string
	}{
		{syscall.EACCES, settings{appArmorRestricts: true}, appArmor},
		{syscall.EPERM, settings{appArmorRestricts: true}, appArmor},
		{syscall.EPERM, settings{appArmorRestricts: true, filtered: true}, appArmor},
		{syscall.EPERM, settings{appArmorRestricts: true, filtered: true}, "seccomp=unconfined"},
		{syscall.EPERM, settings{cloneDisabled: true}, "kernel.unprivileged_userns_clone=1"},
		{syscall.EOPNOTSUPP, settings{}, "modprobe veth"},
		{syscall.EBUSY, settings{}, "outside that supervisor"},
		{syscall.EINVAL, settings{}, "unshare -Urnmpf true"},
	} {
		if _, cure := diagnose(c.err, c.settings); !strings.Contains(cure, c.cure) {
			t.Errorf("diagnose(%v, %+v) = %v", c.err, c.settings, cure)
		}
	}
}

func TestNumbers(t *testing.T) {
	if got := Numbers("   0   1000    1\n 1 100000 65536\n"); !slices.Equal(got, []int{0, 1000, 1, 1, 100000, 65536}) {
		t.Errorf("numbers = %v", got)
	}
}
