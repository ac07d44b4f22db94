package drivers

import (
	"crypto/rand"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/cli"
	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
)

// go vet caches each unit's facts and diagnostics under a key that leaves out
// our config, and whether diagnostics were wanted: a package first seen as a
// dependency is clean for good. So go vet may keep only units that can never be
// reported on. That takes two measures:
//
//   - The tool's ID, which is part of the key, is constant only when the
//     command line can name nothing but the user's own folders. Otherwise it is
//     random, and nothing that go vet stored is used.
//   - Only third-party dependencies hand go vet facts that it can store; see
//     [unit.cacheableByVet].
//
// The other units run every time, and are served from our own cache, whose key
// leaves nothing out.

// IsVet reports whether args are one of the calls that go vet makes to its tool.
func IsVet(args []string) bool {
	if len(args) == 0 {
		return false
	}
	last := args[len(args)-1]
	if last == "-flags" || last == "-V=full" {
		return true
	}
	// A subcommand's flag may name such a file too.
	if !strings.HasSuffix(last, ".cfg") || len(args) > 1 && !isFlag(args[0]) {
		return false
	}
	info, err := os.Stat(last)
	return err == nil && info.Mode().IsRegular()
}

// Vet answers one call from go vet and returns the exit code, unless it exits.
func Vet(args []string, stdout, stderr io.Writer) int {
	o := newOptions()
	var err error
	switch last := args[len(args)-1]; last {
	case "-flags":
		err = printFlags(stdout, o.flags)
	case "-V=full":
		_, err = fmt.Fprintf(stdout, "zerotelemetry version devel buildID=%s\n", toolID())
		openCache().Trim()
	default:
		if slices.Contains(args, "-fix") {
			fmt.Fprintln(stderr, "zerotelemetry: findings have no automatic fixes; run go vet without -fix")
			return cli.ExitUsage
		}
		if err = o.flags.Parse(args); err == nil && len(o.analyzers()) == 0 {
			err = errNoAnalyzers
		}
		if err != nil {
			fmt.Fprintln(stderr, "zerotelemetry:", err)
			return cli.ExitUsage
		}
		err = runUnit(o, last, stdout, stderr)
	}
	if err != nil {
		if err != errReported {
			fmt.Fprintln(stderr, err)
		}
		return cli.ExitUnverified
	}
	return cli.ExitClean
}

func printFlags(w io.Writer, flags *flag.FlagSet) error {
	type description struct {
		Name  string
		Bool  bool
		Usage string
	}
	var all []description
	flags.VisitAll(func(f *flag.Flag) {
		_, isBool := f.Value.(interface{ IsBoolFlag() bool })
		all = append(all, description{f.Name, isBool, f.Usage})
	})
	return json.NewEncoder(w).Encode(all)
}

func toolID() string {
	if cache.BuildID() == "" || !findCaller().namesOwnFoldersOnly() {
		return rand.Text()
	}
	return fmt.Sprintf("%x", cache.NewHash("vet tool").Sum())
}
