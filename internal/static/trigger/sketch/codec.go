package sketch

import "github.com/zerotelemetry/zerotelemetry/internal/static/wire"

// Encode returns the sketch as Decode reads it.
func (p *Package) Encode() []byte { return wire.Encode(p.code) }

// Decode reads what Encode wrote.
func Decode(data []byte) (*Package, error) {
	p := new(Package)
	return p, wire.Decode(data, p.code)
}

func (p *Package) code(c *wire.Coder) {
	wire.Text(c, &p.Path)
	wire.Text(c, &p.Name)
	wire.Text(c, &p.Module)
	wire.List(c, &p.Keys, wire.Text)
	wire.List(c, &p.Funcs, codeFunc)
	wire.List(c, &p.Structs, func(c *wire.Coder, s *Struct) {
		wire.Text(c, &s.Symbol)
		wire.List(c, &s.Fields, codeField)
	})
}

func codeField(c *wire.Coder, f *Field) {
	wire.Text(c, &f.Name)
	wire.Text(c, &f.Tag)
	wire.Text(c, &f.Type)
	wire.Number(c, &f.Kind)
	wire.Bool(c, &f.Embedded)
}

func codeFunc(c *wire.Coder, f *Func) {
	wire.Text(c, &f.Symbol)
	wire.Text(c, &f.File)
	wire.Number(c, &f.Role)
	wire.Number(c, &f.Locals)
	wire.List(c, &f.Bodies, codeBody)
	wire.List(c, &f.Regions, codeRegion)
	wire.List(c, &f.Exprs, codeExpr)
	wire.List(c, &f.Calls, codeCall)
	wire.List(c, &f.Stores, codeStore)
	wire.List(c, &f.Literals, wire.Text)
}

func codeBody(c *wire.Coder, b *Body) {
	wire.Number(c, &b.Region)
	wire.List(c, &b.Params, wire.Number)
	wire.List(c, &b.Results, wire.Number)
	wire.List(c, &b.Refusals, wire.Number)
	wire.Bool(c, &b.Event)
	wire.Bool(c, &b.Adapts)
	wire.Bool(c, &b.WrapsCommand)
}

func codeRegion(c *wire.Coder, r *Region) {
	wire.Number(c, &r.Parent)
	wire.Number(c, &r.Body)
	wire.Number(c, &r.Cond)
	wire.Number(c, &r.Refused)
	wire.Number(c, &r.Awaits)
	wire.Number(c, &r.Start)
	wire.Number(c, &r.End)
	wire.Number(c, &r.Tested)
	wire.Number(c, &r.Marks)
}

func codeExpr(c *wire.Coder, e *Expr) {
	wire.Number(c, &e.Op)
	wire.Number(c, &e.Kind)
	wire.Number(c, &e.A)
	wire.Number(c, &e.B)
	wire.Number(c, &e.Pos)
	wire.Text(c, &e.Text)
}

func codeCall(c *wire.Coder, call *Call) {
	wire.Number(c, &call.Mode)
	wire.Text(c, &call.Symbol)
	wire.Number(c, &call.Fun)
	wire.List(c, &call.Args, wire.Number)
	wire.Number(c, &call.Region)
	wire.Number(c, &call.Start)
	wire.Number(c, &call.End)
}

func codeStore(c *wire.Coder, s *Store) {
	wire.Number(c, &s.Place)
	wire.Number(c, &s.Value)
	wire.Number(c, &s.Region)
	wire.Number(c, &s.Pos)
	wire.Number(c, &s.How)
}
