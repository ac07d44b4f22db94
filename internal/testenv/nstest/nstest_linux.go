package nstest

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/namespace"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/rtnl"
)

// The binary runs three times: outside, to configure the namespace, and
// without the capabilities which that took.
const (
	stageVariable = "NSTEST_STAGE"
	configuring   = "configuring"
	configured    = "configured"
	complaints    = 3 // the descriptor on which the second stage fails
)

func runInside() (int, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer r.Close()
	runtime.LockOSThread() // Pdeathsig follows the thread
	defer runtime.UnlockOSThread()
	attr := namespace.UserAttr(os.Geteuid() == 0)
	attr.Cloneflags |= unix.CLONE_NEWNET
	attr.AmbientCaps = []uintptr{unix.CAP_NET_ADMIN}
	attr.Pdeathsig = unix.SIGKILL
	cmd := &exec.Cmd{
		Path: "/proc/self/exe", Args: os.Args, Env: append(os.Environ(), stageVariable+"="+configuring),
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, ExtraFiles: []*os.File{w}, SysProcAttr: attr,
	}
	err = cmd.Start()
	w.Close()
	if err != nil {
		return 0, fmt.Errorf("create a network namespace: %w", err)
	}
	if complaint, _ := io.ReadAll(r); len(complaint) > 0 {
		_ = cmd.Wait()
		return 0, errors.New(string(complaint))
	}
	quit := make(chan os.Signal, 1)
	signal.Notify(quit, unix.SIGQUIT) // go test asks for stacks with it
	go func() { _ = cmd.Process.Signal(<-quit) }()
	if cmd.Wait() != nil {
		return max(cmd.ProcessState.ExitCode(), 1), nil
	}
	return 0, nil
}

func isInside() bool {
	switch os.Getenv(stageVariable) {
	case configuring:
		fmt.Fprint(os.NewFile(complaints, ""), configureAndRestart())
		os.Exit(1)
	case configured:
		return sandbox.Nested() || hasOnlyLoopback()
	}
	return false
}

func hasOnlyLoopback() bool {
	links, err := net.Interfaces()
	for _, link := range links {
		if link.Flags&net.FlagUp != 0 && link.Flags&net.FlagLoopback == 0 {
			return false
		}
	}
	return err == nil
}

// configureAndRestart returns only if it fails.
func configureAndRestart() error {
	runtime.LockOSThread()
	c, err := rtnl.Open()
	if err != nil {
		return err
	}
	if err := errors.Join(c.Up(rtnl.Loopback), c.AddAddress(rtnl.Loopback, netip.MustParseAddr(IPv4).AsSlice(), 32)); err != nil {
		return fmt.Errorf("configure a network namespace: %w", err)
	}
	_ = c.AddAddress(rtnl.Loopback, netip.MustParseAddr(IPv6).AsSlice(), 128) // IPv6 may be off
	if err := unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	os.Setenv(stageVariable, configured)
	os.Setenv("GOPROXY", "off")
	unix.CloseOnExec(complaints)
	return syscall.Exec(self, os.Args, os.Environ())
}
