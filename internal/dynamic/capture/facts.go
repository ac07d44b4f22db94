package capture

import (
	"cmp"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"net"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/localhost"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
)

// The kinds of fact, as Request.Contains names them.
const (
	hostName         = "host name"
	userName         = "user name"
	homeDirectory    = "home directory"
	workingDirectory = "working directory"
	machineID        = "machine id"
	macAddress       = "MAC address"
	arguments        = "arguments"

	// A subcommand is an argument, except in a path: "app login" asks for
	// /login whatever it gives away.
	subcommand = "subcommand"
)

var kinds = []string{hostName, userName, homeDirectory, workingDirectory, machineID, macAddress, arguments}

// A fact is text that tells of the user or the machine.
type fact struct{ kind, text string }

func machineFacts() (known []fact) {
	// A hash with no salt is as good an identifier as the text.
	identifier := func(kind string, forms ...string) {
		for _, text := range forms {
			if text == "" {
				continue
			}
			a, b, c := md5.Sum([]byte(text)), sha1.Sum([]byte(text)), sha256.Sum256([]byte(text))
			known = append(known, fact{kind, text}, fact{kind, hex.EncodeToString(a[:])}, fact{kind, hex.EncodeToString(b[:])}, fact{kind, hex.EncodeToString(c[:])})
		}
	}
	if name, _ := os.Hostname(); !localhost.Is(name) {
		short, _, _ := strings.Cut(name, ".")
		identifier(hostName, name, short)
	}
	if u, err := user.Current(); err == nil {
		identifier(userName, u.Username)
		known = append(known, fact{homeDirectory, u.HomeDir})
	}
	known = append(known, fact{homeDirectory, os.Getenv("HOME")})
	for _, file := range []string{"/etc/machine-id", "/var/lib/dbus/machine-id", "/sys/class/dmi/id/product_uuid"} {
		content, _ := os.ReadFile(file)
		id := strings.TrimSpace(string(content))
		if len(id) == 32 {
			identifier(machineID, id, string(content), strings.Join([]string{id[:8], id[8:12], id[12:16], id[16:20], id[20:]}, "-"))
		} else if len(id) > 32 {
			identifier(machineID, id)
		}
	}
	// The sandbox has an address of its own, but /sys shows the machine's.
	addresses := []net.HardwareAddr{sandbox.HardwareAddress()}
	links, _ := net.Interfaces()
	for _, link := range links {
		addresses = append(addresses, link.HardwareAddr)
	}
	for _, address := range addresses {
		if text := address.String(); len(address) >= 6 && strings.Trim(text, "0:") != "" {
			identifier(macAddress, text, strings.ReplaceAll(text, ":", "-"), strings.ReplaceAll(text, ":", ""))
		}
	}
	return known
}

func commandFacts(dir string, args, env []string) (known []fact) {
	dir, _ = filepath.Abs(cmp.Or(dir, "."))
	resolved, _ := filepath.EvalSymlinks(dir)
	known = append(known, fact{workingDirectory, dir}, fact{workingDirectory, resolved})
	for _, setting := range env {
		switch name, value, _ := strings.Cut(setting, "="); name {
		case "HOME":
			known = append(known, fact{homeDirectory, value})
		case "USER", "LOGNAME":
			known = append(known, fact{userName, value})
		}
	}
	if len(args) < 2 {
		return known
	}
	const shortest = 4 // less would match by chance
	if line := strings.Join(args[1:], " "); len(args) > 2 && len(line) >= shortest {
		known = append(known, fact{arguments, line})
	}
	firstWord := slices.IndexFunc(args[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	for i, arg := range args[1:] {
		kind := arguments
		if i == firstWord && strings.Trim(arg, "abcdefghijklmnopqrstuvwxyz") == "" {
			kind = subcommand
		}
		_, value, _ := strings.Cut(arg, "=")
		if len(arg) >= shortest {
			known = append(known, fact{kind, arg})
		}
		if len(value) >= shortest && arg[0] == '-' {
			known = append(known, fact{arguments, value})
		}
	}
	return known
}

// facts are in lower case.
type facts []fact

const maxFacts = 2000

func (f *facts) add(more ...fact) {
	for _, one := range more {
		one.text = strings.ToLower(strings.TrimSuffix(one.text, "/"))
		if len(one.text) > 1 && len(*f) < maxFacts && !slices.Contains(*f, one) {
			*f = append(*f, one)
		}
	}
}

// find returns the kinds of the facts that a URL's path or the other texts hold.
func (f facts) find(path string, texts []string) []string {
	var inPath, elsewhere readings
	inPath.add(path, maxLayers)
	for _, text := range texts {
		elsewhere.add(text, maxLayers)
	}
	found := []string{}
	for _, kind := range kinds {
		if slices.ContainsFunc(f, func(one fact) bool {
			if one.kind == subcommand {
				return kind == arguments && holdsWord(elsewhere.String(), one.text)
			}
			return one.kind == kind && (holdsWord(elsewhere.String(), one.text) || holdsWord(inPath.String(), one.text))
		}) {
			found = append(found, kind)
		}
	}
	return found
}
