package script

import (
	_ "embed"
	"errors"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/generate"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/jsontext"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/wire"
)

//go:embed fields.tsv
var fieldTable string

// Fields returns a template for each row of fields.tsv. Only the field has
// canaries and the reply echoes none, so a gateway may mask, hash or drop it.
func Fields(types []*generate.Type) ([]*Template, error) {
	all := slots{types: types}
	canaries := strings.NewReplacer("$ONE", all.slot(types[0], "raw"), "$ALL", jsontext.Escape(all.prose("raw")))
	var templates []*Template
	for line := range strings.Lines(fieldTable) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		row := strings.Split(strings.TrimSpace(line), "\t")
		b := NewBuilder(row[1], types)
		if errors.Join(b.Add(says(wire.User, "Please say hello.")), b.Set(canaries.Replace(row[2])), b.Reply(says(wire.Assistant, "Hello."))) != nil {
			return nil, errTooManyTypes
		}
		b.template.Protocols = row[:1]
		templates = append(templates, &b.template)
	}
	return templates, nil
}
