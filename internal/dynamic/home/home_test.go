//go:build unix

package home

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestCopyNeverLeadsBack(t *testing.T) {
	source, dotfiles := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", source) // the copy is made inside what it copies
	checked := time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC)
	for _, path := range []string{source + "/stamp", dotfiles + "/app.yaml"} {
		os.WriteFile(path, []byte("original"), 0o400)
		os.Chtimes(path, checked, checked)
	}
	for link, target := range map[string]string{
		source + "/.config": dotfiles, source + "/inner": source + "/stamp", source + "/dangling": dotfiles + "/absent", dotfiles + "/loop": dotfiles,
	} {
		os.Symlink(target, link)
	}
	syscall.Mkfifo(source+"/pipe", 0o600)

	d, err := New(source)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{".config/app.yaml", "inner"} {
		path := filepath.Join(d.Path, name)
		if info, err := os.Stat(path); err != nil || !info.ModTime().Equal(checked) || os.WriteFile(path, []byte("changed"), 0) != nil {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
	os.WriteFile(d.Path+"/dangling", nil, 0o600)
	for path, want := range map[string]string{source + "/stamp": "original", dotfiles + "/app.yaml": "original", d.Path + "/stamp": "changed"} {
		if got, _ := os.ReadFile(path); string(got) != want || exists(dotfiles+"/absent") {
			t.Errorf("%s holds %q", path, got)
		}
	}
	env := d.Env([]string{"HOME=/absent", "XDG_CONFIG_HOME=" + source + "/.config", "XDG_CACHE_HOME=/var/cache", "A=b"})
	if want := []string{"A=b", "XDG_CONFIG_HOME=" + d.Path + "/.config", "HOME=" + d.Path}; !slices.Equal(env, want) {
		t.Errorf("env = %q", env)
	}
	if d.Remove(); exists(d.Path) {
		t.Error("the copy is still there")
	}
}

func TestTooLargeIsRefused(t *testing.T) {
	source := t.TempDir()
	os.WriteFile(source+"/sparse", nil, 0o600)
	os.Truncate(source+"/sparse", maxBytes+1)
	if _, err := New(source); err == nil || !strings.Contains(err.Error(), "512 MiB") {
		t.Errorf("err = %v", err)
	}
}
