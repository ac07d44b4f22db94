package trap

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/zerotelemetry/zerotelemetry/canary/decoy"
)

const (
	stateVersion = 1
	decoyPrefix  = "svc_key_"

	maxDecoys    = 8
	maxIncidents = 1000
	// maxConversations does not count those with an alert, which always stay.
	maxConversations = 1000
	maxLabel         = 200
)

// A store holds a state, and lets one caller at a time change it.
type store interface {
	update(change func(*state)) error
}

// A state is all that a guard may save. It holds nothing of any arguments.
type state struct {
	Version int `json:"version"`
	// Decoys has the newest first.
	Decoys        []string                 `json:"decoys"`
	Conversations map[string]*conversation `json:"conversations"`
	Incidents     []Incident               `json:"incidents"`
}

type conversation struct {
	// Used is coarse, so that most calls leave the state as it was.
	Used time.Time `json:"used"`
	// Noticed and Progress are about the newest decoy.
	Noticed  bool     `json:"noticed,omitzero"`
	Progress progress `json:"progress,omitzero"`
	Alert    bool     `json:"alert,omitzero"`
	Trail    Trail    `json:"trail,omitzero"`
}

func newState() *state {
	s := &state{Version: stateVersion, Conversations: map[string]*conversation{}, Incidents: []Incident{}}
	s.rotate()
	return s
}

func (s *state) update(change func(*state)) error {
	change(s)
	return nil
}

func (s *state) rotate() {
	s.Decoys = append([]string{decoy.New(decoyPrefix)}, s.Decoys[:min(len(s.Decoys), maxDecoys-1)]...)
	for _, c := range s.Conversations {
		c.Noticed, c.Progress = false, progress{}
	}
}

// conversation returns the conversation of an id, which it adds if need be.
func (s *state) conversation(id string) *conversation {
	c := s.Conversations[id]
	if c == nil {
		s.makeRoom()
		c = new(conversation)
		s.Conversations[id] = c
	}
	c.Used = time.Now().UTC().Truncate(time.Minute)
	return c
}

func (s *state) makeRoom() {
	oldest, count := "", 0
	for id, c := range s.Conversations {
		if c.Alert {
			continue
		}
		if count++; count == 1 || c.Used.Before(s.Conversations[oldest].Used) {
			oldest = id
		}
	}
	if count >= maxConversations {
		delete(s.Conversations, oldest)
	}
}

func (s *state) record(incident Incident) {
	s.conversation(incident.Conversation).Alert = true
	s.Incidents = append(s.Incidents[max(0, len(s.Incidents)+1-maxIncidents):], incident)
}

func (s *state) alerted(id string) bool {
	c := s.Conversations[id]
	return c != nil && c.Alert
}

func (s *state) alerts() (ids []string) {
	for id, c := range s.Conversations {
		if c.Alert {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// label returns a name in a form that is short and survives JSON. Distinct
// names stay distinct, and a label is its own label.
func label(name string) string {
	if len(name) <= maxLabel && utf8.ValidString(name) {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s~%x", strings.ToValidUTF8(name[:min(len(name), maxLabel/2)], ""), sum[:16])
}
