//go:build unix

package written

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestOnlyWhatWasWrittenSinceCounts(t *testing.T) {
	outside := t.TempDir()
	t.Chdir(t.TempDir())
	long := time.Now().Add(-time.Hour).Truncate(time.Second)
	for _, name := range []string{"appended", "mapped", "rewritten", "same", "untouched"} {
		os.WriteFile(name, []byte("old"), 0o600)
		os.Chtimes(name, long, long)
	}
	os.Symlink(outside, "linked")
	os.Symlink(".", "loop")
	syscall.Mkfifo("pipe", 0o600)
	plain, named := Take(t.Context(), []Root{{Path: "."}}), Take(t.Context(), []Root{{".", true}})
	for name, text := range map[string]string{"appended": "old+", "mapped": "new", "rewritten": "other", "same": "old", "fresh": "x", "linked/far": "x"} {
		os.WriteFile(name, []byte(text), 0o600)
	}
	os.Chtimes("mapped", long, long)

	const near = "{appended 3 4 false} {fresh 0 1 true} {mapped 0 3 false} {rewritten 0 5 false} {same 0 3 false}"
	if changes, errs := plain.Changes(t.Context()); fmt.Sprint(changes) != "["+near+"]" || errs != nil {
		t.Errorf("got %v, %v", changes, errs)
	}
	if changes, errs := named.Changes(t.Context()); len(changes) != 6 || !strings.Contains(fmt.Sprint(changes), "linked/far") || errs != nil {
		t.Errorf("through links, got %v, %v", changes, errs)
	}
	if _, errs := Take(t.Context(), []Root{{"pipe", true}}).Changes(t.Context()); len(errs) != 1 {
		t.Errorf("a pipe gives %v", errs)
	}
}
