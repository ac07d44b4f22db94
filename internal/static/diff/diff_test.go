package diff

import (
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/gate"
)

// send reads "destination|function|mark…". A mark is a trigger's kind, with an
// optional :name; a switch of the last trigger, as $NAME; off; or via=module.
func send(text string) Send {
	fields := strings.Split(text, "|")
	s := Send{Send: gate.Send{Kind: gate.OutboundDial, At: gate.Step{Name: fields[1]}}, Functions: fields[1:2]}
	if strings.HasSuffix(fields[0], ".test") {
		s.Host = fields[0]
	} else {
		s.Origins = strings.Split(fields[0], "+")
	}
	for _, mark := range fields[2:] {
		last := len(s.Triggers) - 1
		switch kind, name, _ := strings.Cut(mark, ":"); {
		case mark[0] == '$':
			s.Triggers[last].Switches = append(s.Triggers[last].Switches, gate.Switch{Kind: gate.SwitchEnv, Name: mark[1:]})
		case mark == "off":
			s.Triggers[last].Default = gate.DefaultOff
		case mark == "vague":
			s.Vague = true
		case strings.HasPrefix(mark, "via="):
			s.Dependency = mark[len("via="):]
		default:
			s.Triggers = append(s.Triggers, gate.Trigger{Kind: gate.TriggerKind(kind), Name: name, Default: gate.DefaultOn})
		}
	}
	return s
}

func side(sends string) (s Side) {
	sends, s.Released = strings.CutPrefix(sends, "released ")
	for text := range strings.SplitSeq(sends, "; ") {
		s.Sends = append(s.Sends, send(text))
	}
	return s
}

func TestCompare(t *testing.T) {
	for name, test := range map[string]struct{ old, new, want string }{
		"renamed":                    {"a.test|f|start|$X", "a.test|g|start|$X", ""},
		"two renamed":                {"a.test|f|start|$X; a.test|g|start|$Y", "a.test|h|start|$Y; a.test|i|start|$X", ""},
		"renamed computation":        {"a value computed in p.f|f|start", "a value computed in p.g|g|start", ""},
		"new major version":          {"a computed value|f|start|via=x.example/k", "a computed value|f|start|via=x.example/k/v2", ""},
		"one more command":           {"a.test|f|command:a|$X", "a.test|f|command:a|$X|command:b; a.test|g|command:c", ""},
		"gained a switch":            {"a.test|f|start", "a.test|f|start|$X", ""},
		"now asked":                  {"a.test|f|start|$X", "a.test|f|command:update", ""},
		"now off":                    {"a.test|f|start|$X", "a.test|f|start|off|$Y", ""},
		"one of two is gone":         {"a.test|f|start|$X; a.test|g|start|$Y", "a.test|h|start|$Y", ""},
		"new host":                   {"a.test|f|start", "b.test|f|start", "new-host b.test"},
		"one more origin":            {"$A|f|start", "$A+$B|f|start", "new-origin $B"},
		"another dependency":         {"a computed value|f|start", "a computed value|f|start; a computed value|g|api|via=x.example/k", "new-origin a computed value, in x.example/k"},
		"became unasked":             {"a.test|f|command:a", "a.test|g|init|command:a", "became-unasked a.test"},
		"now on by default":          {"a.test|f|start|off|$X", "a.test|f|start|$X", "became-unasked a.test"},
		"beside an unasked one":      {"a.test|f|start; a.test|g|command:a", "a.test|f|start; a.test|g|init", "became-unasked a.test"},
		"lost a switch":              {"a.test|f|start|$X|$Y", "a.test|g|start|$Y", "lost-switch a.test"},
		"a way round the switch":     {"a.test|f|start|$X", "a.test|f|start|$X|init", "lost-switch a.test"},
		"a command lost its switch":  {"a.test|f|command:a|$X", "a.test|f|command:a", "lost-switch a.test"},
		"unasked changes come first": {"a.test|f|start", "b.test|f|command:a; $A|g|init", "new-origin $A, new-host b.test"},
		"released, with no triggers": {"released a.test|f", "a.test|f|init", ""},
		"released and reworded":      {"released a computed value|f|vague", "the setting url|f|start", ""},
		"released, and a new origin": {"released a computed value|f|vague", "the setting url|f|start; $A|g|start", "new-origin $A"},
		"released, and a new host":   {"released a computed value|f|vague", "a.test|f|start", "new-host a.test"},
	} {
		var got []string
		for _, change := range Compare(side(test.old), side(test.new)).Changes {
			got = append(got, string(change.Kind)+" "+change.Name)
		}
		if strings.Join(got, ", ") != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
