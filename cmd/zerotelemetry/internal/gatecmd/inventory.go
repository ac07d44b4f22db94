package gatecmd

import (
	"flag"

	"github.com/zerotelemetry/zerotelemetry/internal/static/report"
)

const inventoryHelp = `Usage: zerotelemetry inventory [flags] [packages]
       zerotelemetry inventory [flags] PATH@VERSION
       zerotelemetry inventory [flags] -binary FILE

Inventory says what the packages (./... by default) send without being asked, to
whom, when, and how to stop it; then what they send when asked. Allowed sends are
listed too, with their reasons. The Markdown format suits a PRIVACY.md.

It exits 0 whatever it finds, and 1 if it could not analyse the code.
`

func declareInventory(flags *flag.FlagSet, s streams) func([]string) error {
	j := declareJob(flags, s)
	declareConfig(flags, &j.config.ConfigFile)
	j.declareShow(flags)
	j.declareBinary(flags)
	o := declareOutput(flags, map[string]func(*report.Report) string{
		"text":     (*report.Report).InventoryText,
		"markdown": (*report.Report).InventoryMarkdown,
		"json":     (*report.Report).InventoryJSON,
	})
	return func(patterns []string) error {
		if err := j.prepare(patterns); err != nil {
			return err
		}
		if err := o.resolve(j.config.Dir, j.config.ConfigFile, j.binaryFile()); err != nil {
			return err
		}
		defer j.close()
		result, err := j.analyse()
		if err != nil {
			return err
		}
		return o.write(j.report(result), s.stdout)
	}
}
