package gatewaycmd

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway"
	"github.com/zerotelemetry/zerotelemetry/internal/base/localhost"
)

type serve struct {
	listen string
	detach bool
}

func (s *serve) declare(flags *flag.FlagSet) string {
	declareAddress(flags, &s.listen, "listen", "listen at `address`; port 0 picks a free one (default "+gateway.DefaultAddress+")")
	flags.BoolVar(&s.detach, "detach", false, "return once the capture listens, and leave it running")
	return `Usage: zerocanary gateway serve [flags]

Start the capture: a fake OpenAI and Anthropic API that records all that reaches
it. Give the gateway the printed URL as its upstream.

The token of the control channel is random, and run and stop find it by
themselves. If they run in another container, set ` + tokenVariable + " in both.\n"
}

func (s *serve) run(ctx context.Context, in invocation) error {
	s.listen = cmp.Or(s.listen, gateway.DefaultAddress)
	host, _, _ := net.SplitHostPort(s.listen)
	if !localhost.IsLoopback(host) {
		fmt.Fprintf(in.stderr, "warning: other machines may be able to reach the capture at %s\n", s.listen)
	}
	if s.detach {
		return s.startDetached(ctx, in)
	}
	token := cmp.Or(os.Getenv(tokenVariable), rand.Text())
	capture, err := gateway.StartCapture(s.listen, token)
	if err != nil {
		return fmt.Errorf("%w; stop an earlier one with \"zerocanary gateway stop\", or choose another --listen", err)
	}
	defer capture.Close()
	saved := state{stateVersion, strings.TrimPrefix(capture.URL(), "http://"), token}
	if err := saved.save(); err != nil {
		return err
	}
	defer saved.forget()
	// A detached capture writes nothing after this line, since nobody reads it.
	fmt.Fprintf(in.stdout, "the capture listens at %s\n", capture.URL())
	select {
	case <-ctx.Done():
	case <-capture.Done():
	}
	return nil
}

// startDetached runs serve in a process of its own, and passes on its first line.
func (s *serve) startDetached(ctx context.Context, in invocation) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	var complaint bytes.Buffer
	cmd := exec.Command(self, "gateway", "serve", "--listen", s.listen)
	cmd.SysProcAttr, cmd.Stderr = detached(), &complaint
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return fmt.Errorf("cannot start the capture: %w", err)
	}
	keep := context.AfterFunc(ctx, func() { cmd.Process.Kill() })
	line, err := bufio.NewReader(output).ReadString('\n')
	if keep() && err == nil {
		go cmd.Wait()
		fmt.Fprint(in.stdout, line)
		return nil
	}
	err = cmd.Wait()
	if _, reason, ok := strings.Cut(complaint.String(), "zerocanary gateway serve: "); ok {
		return errors.New(strings.TrimSpace(reason))
	}
	return fmt.Errorf("the capture ended before it listened (%v) %s", err, strings.TrimSpace(complaint.String()))
}

type stop struct{ capture string }

const captureUsage = "the capture's `address` (default: the one that serve started)"

func (s *stop) declare(flags *flag.FlagSet) string {
	declareAddress(flags, &s.capture, "capture", captureUsage)
	return `Usage: zerocanary gateway stop [flags]

Stop the capture. It is no error if none is running.
`
}

func (s *stop) run(ctx context.Context, in invocation) error {
	capture, err := findCapture(ctx, s.capture)
	if errors.Is(err, errNoCapture) {
		fmt.Fprintln(in.stdout, err)
		return nil
	}
	if err != nil {
		return err
	}
	if err := capture.Close(); err != nil {
		return fmt.Errorf("cannot stop the capture at %s: %w", capture.URL(), err)
	}
	capture.forget()
	fmt.Fprintf(in.stdout, "stopped the capture at %s\n", capture.URL())
	return nil
}
