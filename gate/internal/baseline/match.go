package baseline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/importpath"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/origin"
)

// A Destination is what a finding leads to. Only Origins and Socket go together.
type Destination struct {
	Host, SDK string
	Origins   []observed.Origin
	Socket    string // what a message says of a raw socket
	Directive bool   // a faulty directive leads nowhere
}

const keySeparator = ", "

var socketFamily = regexp.MustCompile(`\bAF_\w+`)

// Key returns the value of [Entry.To], such as "host:api.vendor.test" or
// "env:ENDPOINT, flag:endpoint".
func (d Destination) Key() string {
	switch {
	case d.Directive:
		return "directive"
	case d.SDK != "":
		return "sdk:" + importpath.Canonical(d.SDK)
	case d.Host != "":
		return "host:" + strings.TrimSuffix(strings.ToLower(d.Host), ".")
	case d.Socket != "":
		return strings.TrimSuffix("socket:"+socketFamily.FindString(d.Socket), ":")
	}
	var keys []string
	for _, o := range d.Origins {
		keys = append(keys, origin.Key(o))
	}
	slices.Sort(keys)
	return strings.Join(slices.Compact(keys), keySeparator)
}

// A Finding is what is known of a finding in today's code.
type Finding struct {
	Entry
	Destination
	Place, Send string      // equal for the findings of one position, and of one send
	Sender      string      // equal for the sends of one place, whatever their origins
	Through     []string    // "package.Function" for each step of the chain
	Dependency  string      // what Via would be if the host were not known
	SpellsHost  func() bool // whether the source of the call holds the host
}

// A Pairing is the outcome of [Match].
type Pairing struct {
	Known    []bool  // for each finding, whether it is accepted
	Gone     []Entry // the entries that accept nothing
	Migrated int     // findings that a released entry accepts without naming them exactly
}

// Match says which findings the entries accept. An entry accepts one finding of
// its package, so that one more call to an accepted host is new. It takes the
// nearest: renaming a function or splitting a file makes nothing new, and does
// not shift the blame for what is.
func Match(accepted []Entry, found []Finding) Pairing {
	m := &matcher{found: found, by: make([]*stored, len(found))}
	for _, entry := range accepted {
		m.accepted = append(m.accepted, newStored(entry))
	}
	for _, scope := range []scope{inFunctionAndFile, inFunction, inFile, inPackage} {
		m.pair(exactly(scope), func(*stored, *Finding) bool { return true })
	}
	for _, scope := range []scope{inFunction, inPackage} {
		m.pair(scope, hasFewerOrigins)
	}
	exact := m.count()
	m.migrate()

	pairing := Pairing{Migrated: m.count() - exact}
	for _, entry := range m.by {
		pairing.Known = append(pairing.Known, entry != nil)
	}
	for _, entry := range m.accepted {
		if !entry.used {
			pairing.Gone = append(pairing.Gone, entry.Entry)
		}
	}
	return pairing
}

type matcher struct {
	accepted []*stored
	found    []Finding
	by       []*stored // the entry that accepts each finding
}

// A scope blanks what two entries need not share.
type scope func(Entry) Entry

func anywhere(e Entry) Entry          { return Entry{Kind: e.Kind} }
func inPackage(e Entry) Entry         { return Entry{Kind: e.Kind, Package: e.Package} }
func inFile(e Entry) Entry            { return Entry{Kind: e.Kind, Package: e.Package, File: e.File} }
func inFunction(e Entry) Entry        { return Entry{Kind: e.Kind, Package: e.Package, Function: e.Function} }
func inFunctionAndFile(e Entry) Entry { e.Target, e.Via, e.To = "", "", ""; return e }

func exactly(s scope) scope {
	return func(e Entry) Entry {
		key := s(e)
		key.To, key.Via = e.To, e.Via
		return key
	}
}

// pair gives each unused entry the first open finding in its scope that fits.
func (m *matcher) pair(s scope, fits func(*stored, *Finding) bool) {
	open := map[Entry][]int{}
	for i, f := range m.found {
		if m.by[i] == nil {
			open[s(f.Entry)] = append(open[s(f.Entry)], i)
		}
	}
	for _, entry := range m.accepted {
		if entry.used {
			continue
		}
		key := s(entry.Entry)
		if at := slices.IndexFunc(open[key], func(i int) bool { return fits(entry, &m.found[i]) }); at >= 0 {
			entry.used, m.by[open[key][at]] = true, entry
			open[key] = slices.Delete(open[key], at, at+1)
		}
	}
}

func (m *matcher) count() (known int) {
	for _, entry := range m.by {
		if entry != nil {
			known++
		}
	}
	return known
}

// hasFewerOrigins holds when a destination has lost an origin, which is no news.
func hasFewerOrigins(e *stored, f *Finding) bool {
	return len(f.Origins) > 0 && e.Via == f.Via && !slices.ContainsFunc(f.Origins, e.lacks)
}

func (e *stored) lacks(o observed.Origin) bool {
	return !strings.Contains(keySeparator+e.To+keySeparator, keySeparator+origin.Key(o)+keySeparator)
}
