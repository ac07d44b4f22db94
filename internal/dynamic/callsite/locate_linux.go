package callsite

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/callsite/agent"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
)

// patience bounds the wait for an agent, whose program may be stopped.
const patience = 10 * time.Second

// Env returns env with what makes a program's calls traceable. Go's own
// resolver asks from the goroutine that wants the name.
func Env(env []string) []string {
	godebug := "GODEBUG="
	for _, setting := range env {
		if strings.HasPrefix(setting, "GODEBUG=") {
			godebug = setting + ","
		}
	}
	return append(slices.Clip(env), agent.Variable+"=1", godebug+"tracebackancestors=32,netdns=go")
}

// Locator returns a function for sandbox.Config.Locate, which finds the
// innermost call in a file that own accepts. It serves one sandbox.
func Locator(own func(file string) bool) func(sandbox.Sandbox, sandbox.Caller) sandbox.Site {
	l := &locator{own: own, programs: map[string]*program{}}
	return l.locate
}

type locator struct {
	own      func(file string) bool
	programs map[string]*program // by executable
}

// A listener is the agent of a process.
type listener struct {
	name string
	main uint64 // the address of runtime.main
}

func listeners(thread int) map[int]listener {
	table, _ := os.ReadFile(fmt.Sprintf("/proc/%d/net/unix", thread))
	byProcess := map[int]listener{}
	for _, name := range strings.Fields(string(table)) {
		var pid int
		l := listener{name: name}
		if _, err := fmt.Sscanf(name, agent.Prefix+"%x/%x", &pid, &l.main); err == nil {
			byProcess[pid] = l
		}
	}
	return byProcess
}

func (l *locator) locate(box sandbox.Sandbox, c sandbox.Caller) sandbox.Site {
	agents := listeners(c.Thread)
	nearest := slices.IndexFunc(c.Family, func(m sandbox.Member) bool { return agents[m.Inside].name != "" })
	if nearest < 0 {
		return sandbox.Site{}
	}
	at, p := agents[c.Family[nearest].Inside], l.program(c.Family[nearest].Outside)
	if nearest > 0 {
		// The call is a child's, so the line is the one that runs the child.
		return l.onlySite(p, ask(box, at), func(g goroutine) bool { return g.calls("os/exec.(*Cmd).") && !g.calls("io.Copy(") })
	}
	walked := p.walk(c, at.main)
	// A raw system call keeps the runtime from stopping to list its goroutines.
	yields := slices.ContainsFunc(walked, func(f frame) bool { return strings.HasPrefix(f.function, "syscall.Syscall") })
	if len(walked) > 0 && !yields {
		return siteOf(walked, l.own)
	}
	goroutines := ask(box, at)
	if i := slices.IndexFunc(goroutines, func(g goroutine) bool { return g.isHeldIn(c.Number, c.Socket) }); i >= 0 {
		return siteOf(goroutines[i].frames(p, goroutines), l.own)
	}
	if len(walked) > 0 {
		return siteOf(walked, l.own)
	}
	return l.onlySite(p, goroutines, func(g goroutine) bool { return g.calls("._Cfunc_") || g.calls("._C2func_") })
}

// onlySite returns the site on which the chosen goroutines agree. It does not guess.
func (l *locator) onlySite(p *program, goroutines []goroutine, chosen func(goroutine) bool) (only sandbox.Site) {
	for _, g := range goroutines {
		if !chosen(g) {
			continue
		}
		site := siteOf(g.frames(p, goroutines), l.own)
		if only != (sandbox.Site{}) && site != only {
			return sandbox.Site{}
		}
		only = site
	}
	return only
}

func (l *locator) program(process int) *program {
	link := fmt.Sprintf("/proc/%d/exe", process)
	exe, _ := os.Readlink(link)
	if l.programs[exe] == nil {
		l.programs[exe] = readProgram(link)
	}
	return l.programs[exe]
}

func ask(box sandbox.Sandbox, at listener) []goroutine {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	conn, err := box.DialContext(ctx, "unix", at.name)
	if err != nil {
		return nil
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(patience))
	dump, _ := io.ReadAll(conn)
	return splitDump(string(dump))
}
