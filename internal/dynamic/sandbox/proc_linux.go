package sandbox

import (
	"os"
	"slices"
	"strconv"
	"strings"
)

func procPath(id int, name string) string { return "/proc/" + strconv.Itoa(id) + "/" + name }

// A status is the fields of /proc/ID/status. It is empty if the thread is gone.
type status map[string]string

func readStatus(id int) status {
	data, _ := os.ReadFile(procPath(id, "status"))
	s := status{}
	for line := range strings.Lines(string(data)) {
		key, value, _ := strings.Cut(line, ":")
		s[key] = strings.TrimSpace(value)
	}
	return s
}

// number returns the last number of a field. For NStgid, that is the id that
// the process knows itself by.
func (s status) number(key string) int {
	value := s[key]
	n, _ := strconv.Atoi(value[strings.LastIndexByte(value, '\t')+1:])
	return n
}

func identify(thread int) Program {
	s := readStatus(thread)
	if leader := s.number("Tgid"); leader != thread {
		s = readStatus(leader) // threads have names of their own
	}
	exe, _ := os.Readlink(procPath(thread, "exe"))
	return Program{PID: s.number("NStgid"), Name: s["Name"], Exe: strings.TrimSuffix(exe, " (deleted)")}
}

// family returns a thread's process and its ancestors below init.
func family(thread, init int) (members []Member) {
	for id := thread; id != init && id != 0; {
		s := readStatus(id)
		members, id = append(members, Member{s.number("NStgid"), s.number("Tgid")}), s.number("PPid")
	}
	return members
}

// descendants returns the living processes beneath root.
func descendants(root int) (programs []Program) {
	entries, _ := os.ReadDir("/proc")
	children := map[int][]int{}
	for _, e := range entries {
		if id, err := strconv.Atoi(e.Name()); err == nil {
			if s := readStatus(id); !strings.HasPrefix(s["State"], "Z") || s.number("Threads") > 1 {
				children[s.number("PPid")] = append(children[s.number("PPid")], id)
			}
		}
	}
	for queue := children[root]; len(queue) > 0 && len(programs) < maxListed; queue = append(queue[1:], children[queue[0]]...) {
		if p := identify(queue[0]); p.PID != 0 {
			programs = append(programs, p)
		}
	}
	slices.SortFunc(programs, func(a, b Program) int { return a.PID - b.PID })
	return programs
}
