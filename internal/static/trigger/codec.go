package trigger

import (
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/wire"
)

// EncodeSends returns bytes that differ if the sends do.
func EncodeSends(sends []Send) []byte {
	return wire.Encode(func(c *wire.Coder) {
		wire.List(c, &sends, func(c *wire.Coder, s *Send) {
			wire.List(c, &s.Chains, codeSteps)
			wire.Number(c, &s.Source)
		})
	})
}

// Encode stores what Find returned.
func Encode(all []Answer) []byte {
	return wire.Encode(func(c *wire.Coder) { wire.List(c, &all, codeAnswer) })
}

// Decode reads what Encode wrote.
func Decode(data []byte) (all []Answer, err error) {
	err = wire.Decode(data, func(c *wire.Coder) { wire.List(c, &all, codeAnswer) })
	return all, err
}

func codeAnswer(c *wire.Coder, a *Answer) {
	wire.List(c, &a.Asked, wire.Bool)
	wire.List(c, &a.Seen, wire.Bool)
	wire.List(c, &a.Triggers, func(c *wire.Coder, t *Trigger) {
		wire.Text(c, &t.Kind)
		wire.Text(c, &t.Name)
		wire.Bool(c, &t.Background)
		wire.Bool(c, &t.Repeats)
		wire.Text(c, &t.Default)
		wire.List(c, &t.Switches, func(c *wire.Coder, s *Switch) {
			wire.Text(c, &s.Kind)
			wire.Text(c, &s.Name)
			wire.Text(c, &s.Value)
			observed.CodePosition(c, &s.Position)
		})
		codeSteps(c, &t.Route)
	})
}

func codeSteps(c *wire.Coder, steps *[]Step) {
	wire.List(c, steps, func(c *wire.Coder, s *Step) {
		wire.Text(c, &s.Name)
		wire.Text(c, &s.Package)
		wire.Text(c, &s.Module)
		observed.CodePosition(c, &s.Position)
	})
}
