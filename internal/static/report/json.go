package report

import (
	"strings"

	"github.com/zerotelemetry/zerotelemetry/denylist"
	"github.com/zerotelemetry/zerotelemetry/gate"
)

type jsonReport struct {
	Version   int             `json:"version"`
	Verdict   string          `json:"verdict"`
	Platforms []string        `json:"platforms"`
	Packages  int             `json:"packages"`
	Findings  []jsonFinding   `json:"findings"`
	Sends     []jsonSend      `json:"sends"`
	Allowed   []jsonFinding   `json:"allowed"`
	Baselined []jsonFinding   `json:"baselined"`
	Gone      []jsonGone      `json:"gone"`
	Unused    []jsonAllowance `json:"unused"`
	LeftOut   []jsonLeftOut   `json:"leftOut"`
	Waived    []jsonFinding   `json:"waived,omitempty"`
	jsonExtras
}

// jsonExtras ends the JSON of both check and inventory.
type jsonExtras struct {
	UnknownPrograms int      `json:"unknownPrograms"`
	Module          *Module  `json:"module,omitempty"`
	Binary          *Binary  `json:"binary,omitempty"`
	Notes           []string `json:"notes,omitempty"`
	NotChecked      []string `json:"notChecked,omitempty"`
}

func (r *Report) jsonExtras() jsonExtras {
	return jsonExtras{r.result.UnknownPrograms, r.Module, r.Binary, r.Notes, r.NotChecked}
}

type jsonFinding struct {
	ID        string          `json:"id"`
	Kind      gate.Kind       `json:"kind"`
	Import    string          `json:"import"`
	Symbol    string          `json:"symbol"`
	File      string          `json:"file"`
	Line      int             `json:"line"`
	Column    int             `json:"column"`
	Reason    string          `json:"reason"`
	Package   string          `json:"package"`
	Function  string          `json:"function"`
	Host      string          `json:"host"`
	Port      string          `json:"port"`
	Origin    string          `json:"origin"`
	Chain     []jsonStep      `json:"chain"`
	Platforms []string        `json:"platforms"`
	SDK       *jsonSDK        `json:"sdk,omitempty"`
	AllowedBy []jsonAllowance `json:"allowedBy,omitempty"`
}

type jsonStep struct {
	Name    string `json:"name"`
	Package string `json:"package"`
	Module  string `json:"module,omitempty"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
}

type jsonSDK struct {
	Path         string            `json:"path"`
	Vendor       string            `json:"vendor"`
	Category     denylist.Category `json:"category"`
	DefaultHosts []string          `json:"defaultHosts"`
	OptOuts      []string          `json:"optOuts"`
	OptOutNeeds  string            `json:"optOutNeeds,omitempty"`
	Note         string            `json:"note,omitempty"`
}

type jsonAllowance struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
}

type jsonGone struct {
	Kind     gate.Kind `json:"kind"`
	Package  string    `json:"package"`
	Function string    `json:"function"`
	Target   string    `json:"target"`
}

type jsonLeftOut struct {
	File       string `json:"file"`
	Cause      string `json:"cause"`
	Constraint string `json:"constraint"`
	Line       int    `json:"line,omitempty"`
}

// JSON returns the report for a program.
func (r *Report) JSON() string {
	verdict := "fail"
	if r.result.Passed() {
		verdict = "pass"
	}
	return encode(jsonReport{
		Version:   formatVersion,
		Verdict:   verdict,
		Platforms: r.result.Platforms,
		Packages:  len(r.result.Packages),
		Findings:  convert(r.result.Findings, r.jsonFinding),
		Sends:     convert(r.result.Sends, r.jsonSend),
		Allowed:   convert(r.result.Allowed, r.jsonFinding),
		Baselined: convert(r.result.Baselined, r.jsonFinding),
		Gone: convert(r.result.Gone, func(f gate.Finding) jsonGone {
			return jsonGone{f.Kind, f.Package, f.Function, f.Message}
		}),
		Unused:     convert(r.result.Unused, r.jsonAllowance),
		LeftOut:    convert(r.result.LeftOut, r.jsonLeftOut),
		Waived:     convert(r.result.Waived, r.jsonFinding),
		jsonExtras: r.jsonExtras(),
	})
}

func (r *Report) jsonFinding(f gate.Finding) jsonFinding {
	out := jsonFinding{
		ID:        f.ID,
		Kind:      f.Kind,
		Import:    f.Import,
		Symbol:    f.Symbol,
		File:      r.tree.shown(f.Start.File),
		Line:      f.Start.Line,
		Column:    f.Start.Column,
		Reason:    f.Message,
		Package:   f.Package,
		Function:  f.Function,
		Host:      f.Host,
		Port:      f.Port,
		Origin:    f.Origin,
		Platforms: f.Platforms,
		AllowedBy: convert(f.AllowedBy, r.jsonAllowance),
		Chain:     convert(f.Chain, r.jsonStep),
	}
	if f.SDK != nil {
		out.SDK = new(newJSONSDK(*f.SDK))
	}
	return out
}

func (r *Report) jsonStep(s gate.Step) jsonStep {
	return jsonStep{s.Name, s.Package, s.Module, r.tree.shown(s.Position.File), s.Position.Line, s.Position.Column}
}

func newJSONSDK(sdk denylist.Entry) jsonSDK {
	return jsonSDK{sdk.Path, sdk.Vendor, sdk.Category, appendNew([]string{}, sdk.Hosts...), appendNew([]string{}, strings.Split(sdk.OptOut, ", ")...), sdk.OptOutNeeds, sdk.Note}
}

func (r *Report) jsonAllowance(a gate.Allowance) jsonAllowance {
	return jsonAllowance{r.tree.shown(a.Position.File), a.Position.Line, a.Rule, a.Reason}
}

func (r *Report) jsonLeftOut(file gate.LeftOutFile) jsonLeftOut {
	return jsonLeftOut{r.tree.shown(file.File), file.Cause, file.Constraint, file.Line}
}
