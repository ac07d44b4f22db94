package gatecmd

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/allowlist"
	"github.com/zerotelemetry/zerotelemetry/denylist"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/base/importpath"
	"github.com/zerotelemetry/zerotelemetry/internal/static/report"
)

const explainHelp = `Usage: zerotelemetry explain [flags] HOST [packages]
       zerotelemetry explain [flags] FILE:LINE [packages]
       zerotelemetry explain [flags] IMPORT

Explain shows the routes, triggers and switches of the sends to a host, or from
an origin such as '$ENDPOINT', or of those that pass through a line. For an import
path, it shows what the SDK catalogue and the config's deny list say.

It exits 1 if there is nothing to show.
`

func declareExplain(flags *flag.FlagSet, s streams) func([]string) error {
	j := declareJob(flags, s)
	declareConfig(flags, &j.config.ConfigFile)
	j.declareShow(flags)
	j.declareBinary(flags)
	return func(operands []string) error {
		if len(operands) == 0 {
			return usagef("name one import path, host or FILE:LINE, such as github.com/getsentry/sentry-go")
		}
		if err := j.prepare(operands[1:]); err != nil {
			return err
		}
		config, err := loadConfig(j.config.Dir, from(j.config.Dir, j.config.ConfigFile))
		if err != nil {
			return err
		}
		text, err := explainImport(pastedPath(operands[0]), config)
		// An import path with no slash could also be a host.
		if topic, ok := parseTopic(operands[0]); ok && (err != nil || topic.line > 0) {
			defer j.close()
			return j.explainSends(topic)
		}
		switch {
		case len(operands) > 1:
			return usagef("name one import path; only a host or FILE:LINE takes packages")
		case err != nil:
			return err
		}
		_, err = io.WriteString(s.stdout, display.Lines(text))
		return err
	}
}

// loadConfig returns nil if there is no config file.
func loadConfig(dir, path string) (config *allowlist.Config, err error) {
	if path == "" {
		if path, err = allowlist.Find(dir); path == "" {
			return nil, err
		}
	}
	return allowlist.Load(path)
}

// pastedPath takes an import path from source code, go.mod or a browser.
func pastedPath(text string) string {
	text = strings.TrimPrefix(strings.Trim(text, "\"` "), "https://")
	text = strings.TrimPrefix(text, "pkg.go.dev/")
	if end := strings.IndexAny(text, "@ #?"); end >= 0 {
		text = text[:end]
	}
	return strings.TrimSuffix(strings.TrimSuffix(text, "/..."), "/")
}

func explainImport(path string, config *allowlist.Config) (string, error) {
	sdk, listed := denylist.Lookup(path)
	denial, denied := config.Denied(path)
	if !listed && !denied {
		return "", notListed(path)
	}
	var b strings.Builder
	fmt.Fprintln(&b, path)
	if listed {
		if sdk.Path != path {
			fmt.Fprintf(&b, "  Listed as:     %s\n", sdk.Path)
		}
		fmt.Fprintf(&b, "  Vendor:        %s\n", sdk.Vendor)
		fmt.Fprintf(&b, "  Category:      %s (%s)\n", sdk.Category, sdk.Category.Description())
		fmt.Fprintf(&b, "  Default hosts: %s\n", cmp.Or(strings.Join(sdk.Hosts, ", "), "none known"))
		fmt.Fprintf(&b, "  Opt-outs:      %s\n", cmp.Or(sdk.OptOut, "none known"))
		if sdk.OptOutNeeds != "" {
			fmt.Fprintf(&b, "                 only if the program uses %s\n", sdk.OptOutNeeds)
		}
		if sdk.Note != "" {
			fmt.Fprintf(&b, "  Note:          %s\n", sdk.Note)
		}
	}
	if denied {
		fmt.Fprintf(&b, "  Denied:        %s (%s:%d)\n", denial.Reason, config.Path, denial.Line)
	}
	fmt.Fprintf(&b, "\nTo allow it, add to .zerotelemetry.yaml:\n\nallow:\n%s", report.YAML(allowlist.Entry{Import: path}))
	return b.String(), nil
}

func notListed(path string) error {
	message := path + ` is not in the SDK catalogue; "zerotelemetry check" still reports whatever it sends`
	heading := "\nListed beneath it:"
	for _, entry := range denylist.Entries() {
		if importpath.Covers(path, entry.Path) {
			message += fmt.Sprintf("%s\n\t%s (%s, %s)", heading, entry.Path, entry.Vendor, entry.Category.Description())
			heading = ""
		}
	}
	return errors.New(message)
}
