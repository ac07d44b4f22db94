package loader

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// Each case mounts the cache in a mount namespace of its own. File modes would
// not do: they do not stop root.
func TestBadDisksOnlyCostSpeed(t *testing.T) {
	if testing.Short() {
		t.Skip("loads the standard library afresh for each disk")
	}
	m := newModule(t, app)
	for name, mount := range map[string]string{
		"full":              `mount -t tmpfs -o size=40k none "$DIR"`,
		"out of inodes":     `mount -t tmpfs -o nr_inodes=12 none "$DIR"`,
		"empty, read-only":  `mount -t tmpfs -o ro none "$DIR"`,
		"in use, read-only": `mount --bind "$DIR" "$DIR" && mount -o remount,bind,ro "$DIR"`,
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			m.load(t, cacheIn(dir), patterns("./config", "lib.test/lib/wire"))
			inNamespace := func(script string) *exec.Cmd {
				cmd := m.command(t, dir)
				cmd.Args = []string{"sh", "-ec", script, cmd.Path}
				cmd.Path = "/bin/sh"
				cmd.Env = append(cmd.Env, "DIR="+dir)
				cmd.SysProcAttr = &syscall.SysProcAttr{
					Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
					UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
					GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
				}
				return cmd
			}
			if out, err := inNamespace(mount).CombinedOutput(); err != nil {
				t.Skipf("cannot mount in a user namespace: %v %s", err, out)
			}
			out, err := inNamespace(strings.Join([]string{
				mount,
				`"$0"`,
				`"$0"`,
				`find "$DIR" -name '*.tmp*'`,
				`if { echo probe >"$DIR/probe" && head -c 40000 /dev/zero >"$DIR/probe"; } 2>/dev/null; then echo "the disk has room"; fi`,
			}, "\n")).Output()
			if err != nil {
				t.Error(err)
			}
			wantSame(t, string(out), strings.Repeat(dump(m.load(t)), 2))
		})
	}
}
