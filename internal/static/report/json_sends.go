package report

import (
	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/static/attempts"
)

type jsonSend struct {
	ID         string          `json:"id"`
	Kind       gate.Kind       `json:"kind"`
	Host       string          `json:"host"`
	Port       string          `json:"port"`
	Origin     string          `json:"origin"`
	Origins    []string        `json:"origins"`
	UserChosen bool            `json:"userChosen"`
	At         jsonStep        `json:"at"`
	Symbol     string          `json:"symbol"`
	SDK        *jsonSDK        `json:"sdk,omitempty"`
	Findings   []string        `json:"findings"`
	Allowed    bool            `json:"allowed"`
	Unasked    bool            `json:"unasked"`
	Triggers   []jsonTrigger   `json:"triggers"`
	Platforms  []string        `json:"platforms"`
	Observed   attempts.Status `json:"observed,omitempty"`
}

type jsonTrigger struct {
	Kind       gate.TriggerKind `json:"kind"`
	Name       string           `json:"name"`
	File       string           `json:"file"`
	Line       int              `json:"line"`
	Background bool             `json:"background"`
	Repeats    bool             `json:"repeats"`
	Default    gate.Default     `json:"default"`
	Switches   []jsonSwitch     `json:"switches"`
	Route      []jsonStep       `json:"route,omitempty"`
}

type jsonSwitch struct {
	Kind      gate.SwitchKind `json:"kind"`
	Name      string          `json:"name"`
	Value     string          `json:"value"`
	File      string          `json:"file"`
	Line      int             `json:"line"`
	Catalogue bool            `json:"catalogue,omitempty"`
}

func (r *Report) jsonSend(s gate.Send) jsonSend {
	out := jsonSend{
		ID:         s.ID,
		Kind:       s.Kind,
		Host:       s.Host,
		Port:       s.Port,
		Origin:     s.Origin,
		Origins:    appendNew([]string{}, s.Origins...),
		UserChosen: s.UserChosen,
		At:         r.jsonStep(s.At),
		Symbol:     s.Symbol,
		Findings:   convert(s.Findings, func(f gate.Finding) string { return f.ID }),
		Allowed:    s.Allowed,
		Unasked:    s.Unasked(),
		Triggers:   convert(s.Triggers, r.jsonTrigger),
		Platforms:  s.Platforms,
		Observed:   r.Observed[s.ID].Status,
	}
	// A send can have hundreds of triggers, and a route dozens of steps.
	routed := map[gate.TriggerKind]bool{}
	for i, t := range s.Triggers {
		if !routed[t.Kind] {
			out.Triggers[i].Route, routed[t.Kind] = convert(t.Route, r.jsonStep), true
		}
	}
	if s.SDK != nil {
		out.SDK = new(newJSONSDK(*s.SDK))
	}
	return out
}

func (r *Report) jsonTrigger(t gate.Trigger) jsonTrigger {
	return jsonTrigger{
		t.Kind, t.Name, r.tree.shown(t.Position.File), t.Position.Line, t.Background, t.Repeats, t.Default,
		convert(t.Switches, r.jsonSwitch), nil,
	}
}

func (r *Report) jsonSwitch(s gate.Switch) jsonSwitch {
	return jsonSwitch{s.Kind, s.Name, s.Value, r.tree.shown(s.Position.File), s.Position.Line, s.Catalogue}
}
