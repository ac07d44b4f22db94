package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/static/binary"
)

// A Binary is a built program that was vetted.
type Binary struct {
	File      string   `json:"file"`
	Format    string   `json:"format"`
	GoVersion string   `json:"goVersion"`
	Package   string   `json:"package"`
	Version   string   `json:"version"`
	Tags      []string `json:"tags"`
	Cgo       bool     `json:"cgo"`

	// Source is a folder or PATH@VERSION. With none, only what is linked is known.
	Source    string        `json:"source"`
	SDKs      []jsonLinked  `json:"sdks"`
	Abilities []jsonAbility `json:"abilities"`
}

type jsonLinked struct {
	jsonSDK
	Version string `json:"version"`
}

type jsonAbility struct {
	Kind     binary.AbilityKind `json:"kind"`
	Evidence string             `json:"evidence"`
}

// NewBinary describes the programs of one file, with no source.
func NewBinary(file string, programs []*binary.Program) *Binary {
	first := programs[0]
	b := &Binary{
		File: file, Format: first.Format, GoVersion: first.GoVersion, Package: first.Package, Version: first.Main.Version,
		Tags: appendNew([]string{}, first.Tags...), Cgo: first.Cgo, SDKs: []jsonLinked{}, Abilities: []jsonAbility{},
	}
	for _, p := range programs {
		for _, sdk := range p.SDKs {
			if !slices.ContainsFunc(b.SDKs, func(known jsonLinked) bool { return known.Path == sdk.Path }) {
				b.SDKs = append(b.SDKs, jsonLinked{newJSONSDK(sdk.Entry), VersionOf(sdk.Module)})
			}
		}
		for _, ability := range p.Abilities {
			if !slices.ContainsFunc(b.Abilities, func(known jsonAbility) bool { return known.Kind == ability.Kind }) {
				b.Abilities = append(b.Abilities, jsonAbility{ability.Kind, ability.Evidence})
			}
		}
	}
	return b
}

// VersionOf returns a module's version, and what was built in its place.
func VersionOf(m binary.Module) string {
	if m.Replace == nil {
		return m.Version
	}
	return m.Version + " => " + strings.TrimSuffix(strings.TrimSpace(m.Replace.Path+" "+m.Replace.Version), " (devel)")
}

func (r *Report) lacksSource() bool { return r.Binary != nil && r.Binary.Source == "" }

const needsSource = "name its source with -C to learn what it sends and when, or watch it with zerocanary run"

func (r *Report) binaryHeading() string {
	b := r.Binary
	build := []string{b.Format, strings.Join(r.result.Platforms, ", "), b.GoVersion}
	if b.Cgo {
		build = append(build, "cgo")
	}
	if len(b.Tags) > 0 {
		build = append(build, "tags "+strings.Join(b.Tags, ","))
	}
	text := fmt.Sprintf("is %s (%s). ", cmp.Or(strings.TrimSpace(b.Package+" "+strings.TrimPrefix(b.Version, "(devel)")), "a Go program"), strings.Join(build, ", "))
	if b.Source == "" {
		return text + "Its source is not at hand."
	}
	return text + "Its source is " + b.Source + "."
}

// abilityRows answers for the two abilities that matter even when they are absent.
func (r *Report) abilityRows() (rows [][]string) {
	for _, asked := range []struct {
		kind binary.AbilityKind
		text string
	}{{binary.Dial, "can dial"}, {binary.Process, "can start a process"}, {binary.Foreign, "cannot be seen into"}} {
		if i := slices.IndexFunc(r.Binary.Abilities, func(a jsonAbility) bool { return a.Kind == asked.kind }); i >= 0 {
			rows = append(rows, []string{"code that " + asked.text, "linked", r.Binary.Abilities[i].Evidence})
		} else if asked.kind != binary.Foreign {
			rows = append(rows, []string{"code that " + asked.text, "not linked", ""})
		}
	}
	return rows
}

// Unverifiable says why a binary with no source and no findings does not pass.
func (r *Report) Unverifiable() string {
	text := r.Binary.File + " could not be verified. It links no SDK that fails the check, but it links:\n"
	for _, row := range r.abilityRows() {
		if row[2] != "" {
			text += "\t" + row[0] + " (" + row[2] + ")\n"
		}
	}
	return text + strings.Join(append(slices.Clone(r.Notes), needsSource), "\n")
}

// writeLinked stands in for the sends of a binary with no source.
func (r *Report) writeLinked(b *strings.Builder) {
	sdks := r.sdkTable()
	if len(sdks.rows) == 0 {
		sdks.add([]string{"none of the catalogue's is linked"})
	}
	r.writeTable(b, sdks)
	r.writeTable(b, r.abilityTable())
}

func (r *Report) abilityTable() table {
	t := table{title: "Linked code"}
	for _, row := range r.abilityRows() {
		t.add(row)
	}
	return t
}

func (r *Report) linkedVersion(path string) string {
	for _, sdk := range r.Binary.SDKs {
		if sdk.Path == path {
			return sdk.Version
		}
	}
	return ""
}

func (r *Report) linkedMarkdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "# Network use\n\n%s %s This list shows what is linked, not what is sent.\n", display.CodeSpan(r.Binary.File), display.Markdown(r.binaryHeading()))
	sdks := convert(r.sdks(), func(sdk linkedSDK) string {
		if version := r.linkedVersion(sdk.path); version != "" {
			return markdownSDK(sdk) + "  - Version: " + display.CodeSpan(version) + ".\n"
		}
		return markdownSDK(sdk)
	})
	if len(sdks) == 0 {
		sdks = []string{"None of the catalogue's is linked.\n"}
	}
	writeSection(&b, sdkTitle, "", sdks)
	writeSection(&b, "Linked code", "", convert(r.abilityRows(), func(row []string) string { return "- C" + row[0][1:] + " is " + row[1] + ".\n" }))
	return b.String()
}
