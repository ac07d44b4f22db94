// Package framework holds the table that says what libraries mean for triggers
// and switches. frameworks.txt explains its format.
package framework

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/zerotelemetry/zerotelemetry/internal/base/importpath"
)

// A Role is what a row says that its member does.
type Role string

// The roles, as frameworks.txt describes them.
const (
	Command   Role = "command"
	Create    Role = "create"
	Words     Role = "words"
	Children  Role = "children"
	Action    Role = "action"
	Execute   Role = "execute"
	Hook      Role = "hook"
	Table     Role = "table"
	Arguments Role = "arguments"
	Argument  Role = "argument"

	Handler   Role = "handler"
	Group     Role = "group"
	Subrouter Role = "subrouter"
	Registrar Role = "registrar"
	Event     Role = "event"
	Key       Role = "key"
	Keypress  Role = "keypress"
	Accept    Role = "accept"
	Reflect   Role = "reflect"

	Go       Role = "go"
	Timer    Role = "timer"
	Schedule Role = "schedule"
	Every    Role = "every"
	Sleep    Role = "sleep"
	Exit     Role = "exit"
	Fatal    Role = "fatal"

	Env         Role = "env"
	Setenv      Role = "setenv"
	Ambient     Role = "ambient"
	Flag        Role = "flag"
	GetFlag     Role = "getflag"
	WithDefault Role = "withdefault"
	WithEnv     Role = "withenv"
	Setting     Role = "setting"
	Section     Role = "section"
	Informs     Role = "informs"
	Default     Role = "default"
	BindEnv     Role = "bindenv"
	BindFlag    Role = "bindflag"
	IsSet       Role = "isset"
	Store       Role = "store"
	AutoEnv     Role = "autoenv"
	EnvPrefix   Role = "envprefix"
	EnvSpelling Role = "envspelling"
	List        Role = "list"
	Carrier     Role = "carrier"
	Request     Role = "request"
	FlagGiven   Role = "flaggiven"
	NewError    Role = "newerror"
	Self        Role = "self"
	Spawn       Role = "spawn"
	Environ     Role = "environ"
	Change      Role = "change"
	SetFlag     Role = "setflag"
	Printf      Role = "printf"
	Defaults    Role = "defaults"
	Decode      Role = "decode"
	File        Role = "file"
	Pass        Role = "pass"
	Assign      Role = "assign"
	Literal     Role = "literal"
	Apply       Role = "apply"
	Format      Role = "format"
	Implicit    Role = "implicit"
)

var roles = []Role{
	Command, Create, Words, Children, Action, Execute, Hook, Table, Arguments, Argument,
	Handler, Group, Subrouter, Registrar, Event, Key, Keypress, Accept, Reflect,
	Go, Timer, Schedule, Every, Sleep, Exit, Fatal,
	Env, Setenv, Ambient, Flag, GetFlag, WithDefault, WithEnv, Setting, Section, Informs, Default, BindEnv, BindFlag, Defaults,
	Carrier, Request, FlagGiven, Self, Spawn, Environ, Change, SetFlag, Printf, NewError, IsSet, Store, AutoEnv, EnvPrefix, EnvSpelling, List,
	Decode, File, Pass, Assign, Literal, Apply, Format, Implicit,
}

// None is the index of an argument that a row does not have.
const None = -1

// A Row describes one member of a package. The zero Role means that there is none.
type Row struct {
	Role    Role
	Library string // the first path of its section
	As      string
	Root    bool
	Default string   // of a flag that takes none
	Fields  []string // each may list alternatives, as "A|B"

	Name, Path, Method, Value, Into, From, Env, Alias int

	// These are for formats.
	Tags, Run                                               []string
	Spell                                                   string
	DefaultTag, EnvTag, PrefixTag, EnvPrefixTag, CommandTag string
	OnlyFiles, Dashed                                       bool
}

var (
	//go:embed frameworks.txt
	text string

	table = sync.OnceValue(func() map[string]map[string]*Row {
		rows, err := parse("frameworks.txt", text)
		if err != nil {
			panic(err)
		}
		return rows
	})

	noRow = &Row{}
	// byPath spares each look-up the canonical spelling of its path.
	byPath sync.Map
)

// Of returns the row of a symbol such as "net/http ServeMux.Handle". It is never nil.
func Of(symbol string) *Row {
	path, member, ok := strings.Cut(symbol, " ")
	if !ok {
		return noRow // and the table need not be read
	}
	members, ok := byPath.Load(path)
	if !ok {
		members, _ = byPath.LoadOrStore(path, table()[importpath.Canonical(path)])
	}
	if row := members.(map[string]*Row)[member]; row != nil {
		return row
	}
	return noRow
}
