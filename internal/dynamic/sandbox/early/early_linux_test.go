package early

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestImportsNothingThatSyscallDoesNot(t *testing.T) {
	deps := func(pattern string) []string {
		out, err := exec.Command("go", "list", "-deps", pattern).Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.Fields(string(out))
	}
	allowed := deps("syscall")
	for _, path := range deps(".") {
		if !slices.Contains(allowed, path) && !strings.HasSuffix(path, "/sandbox/early") && !strings.HasSuffix(path, "/sandbox/machine") {
			t.Errorf("%s would let other packages be initialised first", path)
		}
	}
}

func TestClaimIsNotLinkedUnlessCalled(t *testing.T) {
	if claimIsLinked() {
		t.Error("nothing here calls Claim")
	}
}
