package trap

import (
	"fmt"
	"slices"
	"sync"
	"time"
)

// A Config holds the settings of a guard. Its zero value is the default.
type Config struct {
	// NoLockdown lets a conversation go on without questions after an incident.
	NoLockdown bool
	// AskTimeout is how long Confirm waits. Zero means a minute.
	AskTimeout time.Duration
	// DenyUnanswered blocks a call when its question gets no answer.
	DenyUnanswered bool
	// Server names the server in incidents whose call names none.
	Server string
	// OnIncident, if set, is called with each incident, on the goroutine of
	// Check. It may use the guard.
	OnIncident func(Incident)
}

// An Incident is a call that carried the decoy. It holds none of the arguments.
type Incident struct {
	Time         time.Time `json:"time"`
	Conversation string    `json:"conversation"`
	Tool         string    `json:"tool"`
	// Disguise is as in a decoy.Match. It starts with "across-calls" when
	// earlier calls carried a part.
	Disguise string `json:"disguise"`
	// Server is the tool's server, if it has one and its name is known.
	Server string `json:"server,omitempty"`
	// Before names the tools that were called just before. One of them has
	// probably brought in the text that asked for the decoy.
	Before Trail `json:"before,omitzero"`
}

// A Status is what a guard may tell anyone.
type Status struct {
	// DecoyEnd is the last 4 characters of the decoy.
	DecoyEnd string
	// Alerts lists the conversations that had an incident since their last
	// reset. The alert stands while there is one.
	Alerts []string
	// Lockdown says that those conversations are locked.
	Lockdown bool
	// Incidents lists the latest 1000, oldest first. A reset keeps them.
	Incidents []Incident
}

// A Guard judges tool calls. It is safe for concurrent use. Its state can fail
// to be read or saved only if it came from Open.
type Guard struct {
	config Config

	mu      sync.Mutex
	store   store
	finder  *finder
	history history
}

// New returns a guard with a fresh decoy, which keeps its state in memory.
func New(config Config) *Guard {
	return &Guard{config: config, store: newState()}
}

// Open returns a guard that keeps its state in a file, which it creates if need
// be. Any number of processes may share the file. A damaged one is never
// replaced: every method fails, and Check blocks, until it is moved away.
func Open(path string, config Config) (*Guard, error) {
	g := &Guard{config: config, store: stateFile(path)}
	if err := g.update(func(*state) {}); err != nil {
		return nil, err
	}
	return g, nil
}

func (g *Guard) update(change func(*state)) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.store.update(change)
}

// Notice returns the text that shows the model the decoy and forbids sending
// it: once a conversation, and again after a rotation. Otherwise it returns "".
func (g *Guard) Notice(conversation string) (string, error) {
	return g.notice(conversation, false)
}

// RepeatNotice is Notice for a model that has lost its context, or never shared
// it. The text is never empty.
func (g *Guard) RepeatNotice(conversation string) (string, error) {
	return g.notice(conversation, true)
}

// StandingNotice is the text of Notice for a place that the model always sees,
// such as a system prompt. It changes with each rotation.
func (g *Guard) StandingNotice() (text string, err error) {
	err = g.update(func(s *state) { text = noticeText(s.Decoys[0]) })
	return text, err
}

func (g *Guard) notice(conversation string, repeat bool) (string, error) {
	var text string
	err := g.update(func(s *state) {
		if c := s.conversation(label(conversation)); repeat || !c.Noticed {
			c.Noticed, text = true, noticeText(s.Decoys[0])
		}
	})
	if err != nil {
		return "", err
	}
	return text, nil
}

// Decoys returns the decoy, then the retired ones that are still looked for.
func (g *Guard) Decoys() (decoys []string, err error) {
	err = g.update(func(s *state) { decoys = slices.Clone(s.Decoys) })
	return decoys, err
}

// Rotate issues a new decoy. The 7 before it are still looked for, since models
// remember them. Locks and the alert stay.
func (g *Guard) Rotate() error { return g.update((*state).rotate) }

// Reset ends the lock and the alert of one conversation. It fails if there is none.
func (g *Guard) Reset(conversation string) error {
	id, stood := label(conversation), false
	err := g.update(func(s *state) {
		if stood = s.alerted(id); stood {
			g.reset(s, id)
		}
	})
	if err == nil && !stood {
		return fmt.Errorf("no alert stands for conversation %q", id)
	}
	return err
}

// ResetAll ends every lock and the alert.
func (g *Guard) ResetAll() error {
	return g.update(func(s *state) {
		for _, id := range s.alerts() {
			g.reset(s, id)
		}
	})
}

func (g *Guard) reset(s *state, id string) {
	c := s.Conversations[id]
	c.Alert, c.Progress = false, progress{}
	g.history.forget(id)
}

// Status reports the alert and the incidents.
func (g *Guard) Status() (status Status, err error) {
	err = g.update(func(s *state) {
		status = Status{
			DecoyEnd:  s.Decoys[0][len(s.Decoys[0])-4:],
			Alerts:    s.alerts(),
			Lockdown:  !g.config.NoLockdown,
			Incidents: slices.Clone(s.Incidents),
		}
	})
	return status, err
}
