package gatecmd

import (
	"flag"

	"github.com/zerotelemetry/zerotelemetry/internal/static/report"
)

const inventoryHelp = `Usage: zerotelemetry inventory [flags] [packages]

Inventory lists every destination and SDK of the packages (./... by default),
grouped by host. Allowed ones are listed too, with their reasons. The Markdown
format suits a PRIVACY.md.

It exits 0 whatever it finds, and 1 if it could not analyse the code.
`

func declareInventory(flags *flag.FlagSet, s streams) func([]string) error {
	j := declareJob(flags, s)
	declareConfig(flags, &j.config.ConfigFile)
	o := declareOutput(flags, map[string]func(*report.Report) string{
		"text":     (*report.Report).InventoryText,
		"markdown": (*report.Report).InventoryMarkdown,
		"json":     (*report.Report).InventoryJSON,
	})
	return func(patterns []string) error {
		if err := j.prepare(patterns); err != nil {
			return err
		}
		if err := o.resolve(j.config.Dir, j.config.ConfigFile); err != nil {
			return err
		}
		result, err := j.run()
		if err != nil {
			return err
		}
		return o.write(report.New(result, j.config.Dir), s.stdout)
	}
}
