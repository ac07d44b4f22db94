package canary

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/canary/decoy"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/bait"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/capture"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/home"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/replies"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
)

// props are what a Config puts around the commands. Each may be nil.
type props struct {
	watch    []decoy.Value
	mask     *capture.Mask
	home     *home.Dir
	bait     *bait.Set
	script   *replies.Script
	recorder *capture.Recorder
}

// prepare makes the props, and returns a context that tells Namespaces of them.
func (r *run) prepare(ctx context.Context) (_ context.Context, err error) {
	box := sandbox.ConfigOf(ctx)
	if err := r.watchSecrets(); err != nil {
		return nil, err
	}
	for _, port := range r.Forward {
		if err := sandbox.CheckForward(port); err != nil {
			return nil, fmt.Errorf("forward port %d: %w", port, err)
		}
		if !slices.Contains(r.ForwardedPorts, port) {
			box.Forward, r.ForwardedPorts = append(box.Forward, uint16(port)), append(r.ForwardedPorts, port)
		}
	}
	if box.ForwardHint == "" {
		box.ForwardHint = "add %d to Config.Forward"
	}
	if r.Replies != "" {
		if r.script, err = replies.Load(r.Replies); err != nil {
			return nil, err
		}
		box.Script = r.script.Answer
	}
	if r.Home != "" || r.Config.Decoys {
		if r.home, err = home.New(r.Home); err != nil {
			return nil, err
		}
	}
	if err := r.plantDecoys(); err != nil {
		return nil, fmt.Errorf("plant the decoys: %w", err)
	}
	if r.mask, err = capture.NewMask(r.watch); err != nil {
		return nil, err
	}
	if r.Capture {
		r.recorder, r.Requests = capture.NewRecorder(r.mask), []Request{}
		box.Capture = r.recorder.Add
	}
	return sandbox.WithConfig(ctx, box), nil
}

func (r *run) watchSecrets() error {
	for _, name := range r.Config.Secrets {
		value := decoy.Value{Name: "$" + name, Text: os.Getenv(name)}
		if value.Text == "" {
			return unsetSecret(name)
		}
		if !slices.Contains(r.watch, value) {
			r.watch, r.Artifact.Secrets = append(r.watch, value), append(r.Artifact.Secrets, value.Name)
		}
	}
	return nil
}

// unsetSecret does not repeat a name that may be the secret itself, as after
// -secret $TOKEN.
func unsetSecret(name string) error {
	isValue := slices.ContainsFunc(os.Environ(), func(setting string) bool { return strings.HasSuffix(setting, "="+name) })
	if isValue || !regexp.MustCompile(`^([A-Z_][A-Z_]*\d{0,2}(_[A-Z\d_]+)?|[a-z]+(_[a-z]+)+)$`).MatchString(name) {
		return errors.New("a secret is not a variable that is set; export it, and give its name, not its value")
	}
	return fmt.Errorf("the secret $%s is not set, or empty; export it", name)
}

func (r *run) plantDecoys() (err error) {
	if !r.Config.Decoys {
		return nil
	}
	if r.bait, err = bait.Plant(r.home.Path, slices.Concat(r.Unset, r.Config.Secrets)); err != nil {
		return err
	}
	for _, value := range r.bait.Values {
		r.watch, r.Artifact.Decoys = append(r.watch, value), append(r.Artifact.Decoys, value.Name)
	}
	if r.Home == "" {
		r.note("HOME was replaced to plant the decoys, so the program did not see its own settings there, such as one that turns telemetry on; -home DIR starts from a copy of DIR")
	}
	for _, file := range r.bait.Taken {
		r.note(file + " came with the home, and got no decoy")
	}
	return nil
}

func (r *run) environment(cmd Command) []string {
	env := (&exec.Cmd{Dir: cmd.Dir, Env: cmd.Env}).Environ()
	if r.home != nil {
		env = r.home.Env(env)
	}
	if r.bait != nil {
		env = r.bait.Env(env)
	}
	// Not nil even if empty, which would mean the caller's own.
	return slices.DeleteFunc(append([]string{}, env...), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(r.Unset, name)
	})
}

// noteProps adds what the props have to say once all has run.
func (r *run) noteProps() {
	if r.script != nil {
		r.note(r.script.Unused()...)
	}
	if r.recorder != nil {
		r.note(r.recorder.Note())
	}
}

// hideSecrets covers the text that came from arguments and from the commands.
// Requests are hidden as they arrive.
func (r *run) hideSecrets() {
	if len(r.Artifact.Secrets) == 0 || r.mask == nil {
		return
	}
	hide := func(texts ...*string) {
		for _, text := range texts {
			*text = r.mask.Text(*text)
		}
	}
	hide(&r.FailReason)
	for _, list := range [][]string{r.CoveredTools, r.UncoveredTools, r.Errors, r.Notes} {
		for i := range list {
			hide(&list[i])
		}
	}
	for _, list := range [][]Attempt{r.DialAttempts, r.Violations} {
		for i := range list {
			a := &list[i]
			hide(&a.Tool, &a.Address, &a.Host, &a.Process.Name, &a.Process.Exe)
		}
	}
	for i := range r.Leaks {
		hide(&r.Leaks[i].Tool, &r.Leaks[i].Host)
	}
	for i := range r.Unread {
		hide(&r.Unread[i].Tool, &r.Unread[i].Host)
	}
	for i := range r.Requests {
		hide(&r.Requests[i].Tool, &r.Requests[i].Host)
	}
	for i := range r.Ended {
		hide(&r.Ended[i].Name, &r.Ended[i].Exe)
	}
}
