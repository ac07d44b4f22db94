package observed

import "github.com/zerotelemetry/zerotelemetry/internal/static/wire"

// Encode returns the package as Decode reads it, less what holds only in its file set.
func (p *Package) Encode() []byte { return wire.Encode(p.code) }

// Decode reads what Encode wrote.
func Decode(data []byte) (*Package, error) {
	p := new(Package)
	return p, wire.Decode(data, p.code)
}

func (p *Package) code(c *wire.Coder) {
	wire.Text(c, &p.Path)
	wire.Text(c, &p.Module)
	wire.List(c, &p.Sends, codeSend)
	wire.List(c, &p.Imports, func(c *wire.Coder, i *Import) {
		codeSpan(c, &i.Span)
		wire.Text(c, &i.Path)
		wire.Optional(c, &i.Directive, codeDirective)
	})
	wire.List(c, &p.Directives, codeDirective)
	wire.List(c, &p.Pruned, codeSpan)
	wire.List(c, &p.UnknownPrograms, codeSpan)
	wire.Bool(c, &p.OverBudget)
}

func codeSend(c *wire.Coder, s *Send) {
	codeSpan(c, &s.Span)
	wire.Bool(c, &s.Raw)
	for _, text := range [...]*string{&s.Host, &s.Port, &s.Origin, &s.Sink, &s.SinkPackage, &s.Summary, &s.Message} {
		wire.Text(c, text)
	}
	wire.List(c, &s.Origins, func(c *wire.Coder, o *Origin) {
		wire.Number(c, &o.Kind)
		wire.Text(c, &o.Name)
	})
	wire.List(c, &s.Chain, codeStep)
}

func codeStep(c *wire.Coder, s *Step) {
	CodePosition(c, &s.Position)
	for _, text := range [...]*string{&s.Module, &s.Package, &s.Symbol, &s.Name} {
		wire.Text(c, text)
	}
	wire.Optional(c, &s.Directive, codeDirective)
	wire.Number(c, &s.Declaration)
	wire.Number(c, &s.Site)
	wire.Bool(c, &s.Avoidable)
}

func codeDirective(c *wire.Coder, d *Directive) {
	codeSpan(c, &d.Span)
	wire.Text(c, &d.Reason)
}

func codeSpan(c *wire.Coder, s *Span) {
	CodePosition(c, &s.Start)
	CodePosition(c, &s.End)
}

// CodePosition shows a position to a coder.
func CodePosition(c *wire.Coder, p *Position) {
	wire.Text(c, &p.File)
	wire.Number(c, &p.Line)
	wire.Number(c, &p.Column)
}
