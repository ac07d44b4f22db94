package gatecmd

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
)

func TestColourAndProgressOnATerminal(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"go.mod": "module app.example/app\n", "app.go": "package app\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv(cache.EnvVar, "off")
	for _, test := range []struct {
		term, noColor, format string
		colour, progress      bool
	}{
		{"xterm", "", "text", true, true},
		{"xterm", "1", "text", false, true},
		{"xterm", "", "github", false, true},
		{"dumb", "", "text", false, false},
	} {
		t.Setenv("TERM", test.term)
		t.Setenv("NO_COLOR", test.noColor)
		screen := onTerminal(t, "check", "-C", dir, "-format", test.format)
		if !strings.Contains(screen, "PASS") || strings.Contains(screen, "\x1b[") != test.colour || strings.Contains(screen, "analysing: ") != test.progress {
			t.Errorf("%+v: got %q", test, screen)
		}
	}
}

// onTerminal returns what a command shows on a new pseudo-terminal.
func onTerminal(t *testing.T, args ...string) string {
	controller, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip(err)
	}
	defer controller.Close()
	if err := unix.IoctlSetPointerInt(int(controller.Fd()), unix.TIOCSPTLCK, 0); err != nil {
		t.Fatal(err)
	}
	number, err := unix.IoctlGetInt(int(controller.Fd()), unix.TIOCGPTN)
	if err != nil {
		t.Fatal(err)
	}
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	Main(args, terminal, terminal)
	terminal.Close()
	screen, _ := io.ReadAll(controller) // a closed terminal ends in EIO
	return string(screen)
}
