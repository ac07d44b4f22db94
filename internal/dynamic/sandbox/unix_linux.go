package sandbox

import (
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// resolverSockets are hidden inside the sandbox. A C library never tries them
// there, so a program that does is asking for a name. It tries nscd's for any
// user or group, which is why that one is hidden and not listed.
var resolverSockets = []string{"/run/systemd/resolve/io.systemd.Resolve", "/run/avahi-daemon/socket"}

// A socketFile tells one socket from another, by whichever name it is reached.
type socketFile struct {
	device, inode uint64
	changed       unix.Timespec
}

func statSocket(name string) (socketFile, bool) {
	var info unix.Stat_t
	err := unix.Stat(name, &info)
	return socketFile{uint64(info.Dev), info.Ino, info.Ctim}, err == nil && info.Mode&unix.S_IFMT == unix.S_IFSOCK
}

// judgeUnix catches a socket that leads out: no namespace confines a file.
func (b *box) judgeUnix(c *call, name string) {
	if name == "" {
		return // an abstract name, which the network namespace confines
	}
	reached := procPath(c.Thread, "root") + name
	if !path.IsAbs(name) {
		dir, _ := os.Readlink(procPath(c.Thread, "cwd"))
		reached, name = procPath(c.Thread, "cwd/")+name, path.Join(dir, name)
	}
	name = plainSocketPath(name)
	if slices.Contains(resolverSockets, name) {
		b.record(c, Attempt{Network: "unix", Address: name, Detail: "a name lookup through the machine's resolver"})
		return
	}
	l := &b.local
	file, ok := statSocket(reached)
	if !ok || l.judgedSockets[file] || strings.HasPrefix(name, "/run/nscd/") {
		return
	}
	if l.judgedSockets == nil || len(l.judgedSockets) == maxCached {
		l.judgedSockets = map[socketFile]bool{}
	}
	l.judgedSockets[file] = true

	inside := boundIn(b.ns.PID(), file, name)
	if inside == surely {
		return
	}
	switch outside := boundIn(b.outsidePID(), file, name); {
	case outside != no && outside >= inside:
		b.ledger.note("%s used %s, whose server runs outside the sandbox; what that server sends is not seen", identify(c.Thread).Name, name)
	case inside == no: // stale, or mounted into this container
		b.ledger.note("%s tried %s, which nothing in the sandbox serves; if a server outside the sandbox does, what it sends is not seen", identify(c.Thread).Name, name)
	}
}

type certainty int

const (
	no certainty = iota
	perhaps
	surely
)

// boundIn says whether a socket of a process's network namespace has the file.
// The kernel lists each name as it was given, so a relative one proves little.
func boundIn(pid int, file socketFile, name string) certainty {
	const column = 7
	found := no
	for _, row := range socketTable(pid, "unix") {
		if len(row) <= column {
			continue
		}
		if bound := strings.Join(row[column:], " "); path.IsAbs(bound) {
			if other, _ := statSocket(bound); other == file {
				return surely
			}
		} else if bound[0] != '@' && path.Base(bound) == path.Base(name) {
			found = perhaps
		}
	}
	return found
}

func plainSocketPath(socket string) string {
	if rest, ok := strings.CutPrefix(path.Clean(socket), "/var/run/"); ok {
		return "/run/" + rest
	}
	return path.Clean(socket)
}
