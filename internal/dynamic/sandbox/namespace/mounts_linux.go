package namespace

import (
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/machine"
)

// staging is where the replacement files are written: any directory would do,
// and this one is sure to exist.
const staging = "/proc"

func setUpMounts() (notes []string, err error) {
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_SLAVE, ""); err != nil {
		return nil, fmt.Errorf("detach the mounts: %w", err)
	}
	hostname, _ := os.Hostname()
	if err := hideResolvers(hostname); err != nil {
		return nil, err
	}
	if err := replaceNameFiles(hostname); err != nil {
		return nil, err
	}
	if err := unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""); err != nil {
		notes = append(notes, fmt.Sprintf("/proc shows the process ids of the machine, not those of the sandbox (mount: %v)", err))
	}
	return notes, nil
}

func hideResolvers(hostname string) error {
	hidden := map[string]bool{}
	for _, dir := range machine.ResolverDirs {
		dir, err := filepath.EvalSymlinks(dir)
		if err != nil || hidden[dir] {
			continue
		}
		hidden[dir] = true
		if err := unix.Mount("tmpfs", dir, "tmpfs", 0, "mode=755"); err != nil {
			return fmt.Errorf("hide %s: %w", dir, err)
		}
	}
	if hidden[machine.ResolvedDir] {
		// /etc/resolv.conf is usually a link to one of these.
		for _, name := range []string{"resolv.conf", "stub-resolv.conf"} {
			if err := writeReadable(filepath.Join(machine.ResolvedDir, name), resolvConf(hostname)); err != nil {
				return err
			}
		}
	}
	return nil
}

// replaceNameFiles sends every lookup to the Nameserver. A file that does not
// exist is left so: C libraries then ask 127.0.0.1, which the observer answers.
func replaceNameFiles(hostname string) error {
	replacements := map[string]func(old string) string{
		"/etc/resolv.conf":   func(string) string { return resolvConf(hostname) },
		"/etc/nsswitch.conf": nsswitchConf,
		"/etc/hosts":         func(old string) string { return hostsFile(old, hostname) },
	}
	if err := unix.Mount("tmpfs", staging, "tmpfs", 0, ""); err != nil {
		return fmt.Errorf("mount a tmpfs: %w", err)
	}
	for path, rewrite := range replacements {
		old, err := os.ReadFile(path)
		if os.IsNotExist(err) {
			continue
		}
		source := filepath.Join(staging, filepath.Base(path))
		if err = writeReadable(source, rewrite(string(old))); err == nil {
			err = unix.Mount(source, path, "", unix.MS_BIND, "")
		}
		if err != nil {
			return fmt.Errorf("replace %s: %w", path, err)
		}
	}
	if err := unix.Unmount(staging, unix.MNT_DETACH); err != nil {
		return fmt.Errorf("unmount a tmpfs: %w", err)
	}
	return nil
}

// writeReadable writes a file that everyone can read, whatever the umask.
func writeReadable(path, content string) error {
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		return err
	}
	return os.Chmod(path, 0o644)
}
