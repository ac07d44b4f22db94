package trap

import (
	"cmp"
	"context"
	"time"
)

// StatusTool is the name of the tool that a locked conversation may call
// without a question. Status.Describe gives its result.
const StatusTool = "canary_status"

// MaxCallSize is the size of the largest call that is scanned, in bytes.
const MaxCallSize = 16 << 20

// A Call is a tool call that is yet to run.
type Call struct {
	// Conversation names what an incident locks.
	Conversation string
	Tool         string
	// Arguments is JSON as a rule, and may be any bytes.
	Arguments []byte
	// Metadata is whatever else travels with the call. It is scanned, but not
	// joined with other calls.
	Metadata []byte
	// Server names the tool's server in an incident. It may be empty.
	Server string
	// Unlisted keeps a message that is no use of a tool, such as a ping, out of
	// Incident.Before.
	Unlisted bool
}

// An Action is what to do with a call.
type Action int

const (
	// Block is the zero action: the call must not run.
	Block Action = iota
	// Ask means that the user decides; see Guard.Confirm.
	Ask
	// Allow means that the guard has no objection.
	Allow
)

// A Verdict is an action and its reason.
type Verdict struct {
	Action Action
	// Reason is for the model after Block, and is the question for the user
	// after Ask. It never holds the decoy. Only the question shows some of the
	// arguments, so keep it out of logs.
	Reason string
}

// Check judges a call. One that carries the decoy is blocked, locks its
// conversation and raises the alert. One that cannot be judged is only blocked.
func (g *Guard) Check(call Call) Verdict {
	// A large call takes long to scan, so the state is not held meanwhile.
	f, err := g.currentFinder()
	if err != nil {
		return unjudged(err)
	}
	call.Server = cmp.Or(call.Server, g.config.Server)
	seen := f.examine(call)

	id := label(call.Conversation)
	var incident *Incident
	var locked bool
	err = g.update(func(s *state) {
		if seen.clean() && len(call.Arguments) > 0 {
			g.joinEarlier(s, id, f, &seen)
		}
		if seen.disguise != "" {
			incident = &Incident{time.Now().UTC().Truncate(time.Second), id, seen.tool, seen.disguise, f.safeName(call.Server), s.conversation(id).Trail}
			s.record(*incident)
		} else if seen.clean() && !call.Unlisted && call.Tool != "" && call.Tool != StatusTool {
			c := s.conversation(id)
			c.Trail = c.Trail.after(seen.tool)
		}
		locked = s.alerted(id) && !g.config.NoLockdown
	})
	if incident != nil && g.config.OnIncident != nil {
		g.config.OnIncident(*incident)
	}
	switch {
	case err != nil:
		return unjudged(err)
	case incident != nil:
		return Verdict{Block, leakText(incident.Disguise, locked)}
	case seen.err != nil:
		return unjudged(seen.err)
	case locked && call.Tool != StatusTool:
		return Verdict{Ask, questionText(id, seen.tool, f.preview(call.Arguments, seen.pieces))}
	}
	return Verdict{Action: Allow}
}

func (g *Guard) currentFinder() (*finder, error) {
	decoys, err := g.Decoys()
	if err != nil {
		return nil, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.finder == nil || g.finder.decoy != decoys[0] {
		g.finder, err = newFinder(decoys)
	}
	return g.finder, err
}

// joinEarlier completes seen with what the earlier calls of a conversation
// carried. A blocked call leaves no trace, since nothing of it is sent.
func (g *Guard) joinEarlier(s *state, id string, f *finder, seen *sighting) {
	earlier := g.history.recall(id)
	if seen.disguise, seen.err = f.scanSeams(earlier, seen.edges); seen.err != nil {
		// Otherwise the same ends might block every later call.
		g.history.forget(id)
	}
	if !seen.clean() {
		return
	}
	// A rotation during the scan makes its pieces those of a retired decoy.
	if f.decoy == s.Decoys[0] {
		c := s.conversation(id)
		next := c.Progress.after(seen.pieces)
		if next.isProof() {
			seen.disguise = seen.pieces.name()
			return
		}
		c.Progress = next
	}
	g.history.remember(id, earlier.after(seen.edges))
}

// Confirm settles a verdict of Ask. It calls ask, which reports whether the
// user allows the call and should return when its context ends. A user who
// dismisses the question has not allowed it. The question is unanswered if
// ask is nil, fails or outlasts Config.AskTimeout. If ctx ends, the call is blocked.
func (g *Guard) Confirm(ctx context.Context, ask func(context.Context) (bool, error)) Verdict {
	allowed, answered := g.await(ctx, ask)
	switch {
	case ctx.Err() != nil:
		return Verdict{Block, cancelledText}
	case answered && !allowed:
		return Verdict{Block, declinedText}
	case !answered && g.config.DenyUnanswered:
		return Verdict{Block, unansweredText}
	}
	return Verdict{Action: Allow}
}

func (g *Guard) await(ctx context.Context, ask func(context.Context) (bool, error)) (allowed, answered bool) {
	if ask == nil {
		return false, false
	}
	timeout := g.config.AskTimeout
	if timeout <= 0 {
		timeout = time.Minute
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	answer := make(chan bool, 1)
	go func() {
		defer close(answer)
		if allowed, err := ask(ctx); err == nil {
			answer <- allowed
		}
	}()
	select {
	case allowed, answered = <-answer:
	case <-ctx.Done():
	}
	return allowed, answered
}
