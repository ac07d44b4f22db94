package trapcmd

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary/trap"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/subshell"
)

// incidentTimeout is short because an agent waits for its hook to exit, and
// runs the call if that takes too long.
const incidentTimeout = 5 * time.Second

// An incidentCommand is the setting on_incident: a line for the shell, or else
// a program and its arguments. The zero value does nothing.
type incidentCommand struct {
	line  string
	words []string
}

func (c incidentCommand) isSet() bool { return c.line != "" || len(c.words) > 0 }

// run gives the command an incident as a line of JSON. Its output is dropped:
// ours is the agent's protocol, and a child that kept it open would hang the agent.
func (c incidentCommand) run(incident trap.Incident, complaints io.Writer) {
	if !c.isSet() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), incidentTimeout)
	defer cancel()
	cmd := subshell.Command(ctx, c.line)
	if len(c.words) > 0 {
		cmd = exec.CommandContext(ctx, c.words[0], c.words[1:]...)
	}
	line, err := json.Marshal(incident)
	if err == nil {
		cmd.Stdin, cmd.WaitDelay = bytes.NewReader(append(line, '\n')), time.Second
		err = cmd.Run()
	}
	if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("it took longer than %v", incidentTimeout)
	}
	if err != nil {
		fmt.Fprintln(complaints, "zerocanary: on_incident failed:", display.Line(err.Error()))
	}
}
