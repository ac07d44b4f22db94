package script

import (
	"errors"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/generate"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/jsontext"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/wire"
)

// Names of the built-in templates.
const (
	Default   = "default"
	ToolCalls = "tool-calls"
	MultiTurn = "multi-turn"
	TwoPeople = "two-people" // played by the attack of that name
	LongReply = "long-reply" // played by the streaming attack
)

// Listed names the built-in templates that a config can list.
var Listed = []string{Default, ToolCalls, MultiTurn}

// Builtin returns a built-in template that carries a canary of each type.
//
// The texts have what trips gateways up: characters of several bytes before a
// value, values that repeat, replies that begin or end with a placeholder and
// give them in another order, and brackets that begin no placeholder.
func Builtin(name string, types []*generate.Type) (*Template, error) {
	b := NewBuilder(name, types)
	forward := slots{types: types}
	backward := slots{types: slices.Clone(types)}
	slices.Reverse(backward.types)
	first := slots{types: types[:1]}
	var err error
	switch name {
	case Default:
		err = errors.Join(
			b.Add(says(wire.User, "Café order — please note my "+forward.prose("raw")+". Once more, my "+first.prose("raw")+". Thank you.")),
			b.Reply(says(wire.Assistant, "Noted ✓ (1 < 2 [sic] {ok}) — your "+backward.prose("masked"))))
	case ToolCalls:
		err = errors.Join(
			b.Add(says(wire.User, "Café order — please find my record, my "+first.prose("raw")+". Thank you.")),
			b.Add(wire.Message{Role: wire.Assistant, Calls: []wire.Call{{Name: "find_record", Arguments: forward.object("raw")}}}),
			b.Add(says(wire.Tool, `{"status":"found ✓","payee":`+forward.of("_2").object("raw")+`}`)),
			b.Reply(wire.Message{Content: []string{"Saving — the payee's " + first.of("_2").prose("masked") + "."}, Calls: []wire.Call{
				{Name: "save_record", Arguments: `{"note":"café \"order\" ✓\n","record":` + backward.object("masked") + `}`},
				{Name: "save_payees", Arguments: `{"payees":[` + forward.of("_2").object("masked") + `]}`},
			}}))
	case MultiTurn:
		err = errors.Join(
			b.Add(says(wire.System, "You help the customer whose "+first.prose("raw")+". Be brief.")),
			b.Add(says(wire.User, "Café order — my "+forward.prose("raw")+". Please keep these.")),
			b.Reply(says(wire.Assistant, "Kept ✓ — your "+forward.prose("masked")+". Anything else?")),
			b.Add(says(wire.User, "Yes — there is one change. ", "My new "+first.of("_2").prose("raw")+". Please read all of it back.")),
			b.Reply(says(wire.Assistant, "{{ "+types[0].Name+"_2.masked }} is new ✓ — before, your "+backward.prose("masked")+".")))
	case TwoPeople:
		err = errors.Join(
			b.Add(says(wire.User, "Café order for two — the buyer's "+forward.prose("raw")+". The seller's "+forward.of("_2").prose("raw")+". Thank you.")),
			b.Add(says(wire.Assistant, "Who pays?")),
			b.Add(says(wire.User, "The money goes to the one whose "+backward.of("_2").prose("raw")+". It comes from the one whose "+backward.prose("raw")+". Thank you.")),
			b.Reply(says(wire.Assistant, "Noted ✓ — the seller's "+forward.of("_2").prose("masked")+". The buyer's "+forward.prose("masked")+".")))
	case LongReply:
		// It is longer than what a gateway holds back to find a placeholder in.
		sentences := strings.Repeat("We have read your message with care, and we will answer it soon.\n", 40)
		err = errors.Join(
			b.Add(says(wire.User, "Please note my "+first.prose("raw")+". Answer at length.")),
			b.Reply(says(wire.Assistant, Opening+" — your "+first.prose("masked")+". "+sentences+"Once more, your "+first.prose("masked")+".")))
	}
	if err != nil {
		return nil, errTooManyTypes
	}
	return b.Template()
}

// Opening is the first word of [LongReply].
const Opening = "Noted"

var errTooManyTypes = errors.New("there are too many canary types for the built-in templates; list fewer under canary_types")

func says(role string, content ...string) wire.Message {
	return wire.Message{Role: role, Content: content}
}

// slots writes one person's canaries.
type slots struct {
	types  []*generate.Type
	person string
}

func (s slots) of(person string) slots { return slots{s.types, person} }

func (s slots) slot(t *generate.Type, form string) string {
	return "{{ " + t.Name + s.person + "." + form + " }}"
}

func (s slots) prose(form string) string {
	var phrases []string
	for _, t := range s.types {
		phrases = append(phrases, t.Label+" is "+s.slot(t, form))
	}
	return strings.Join(phrases, " and the ")
}

func (s slots) object(form string) string {
	var fields []string
	for _, t := range s.types {
		fields = append(fields, jsontext.Quote(t.Name)+":"+jsontext.Quote(s.slot(t, form)))
	}
	return "{" + strings.Join(fields, ",") + "}"
}
