package summary

import (
	"fmt"
	"strings"
)

var (
	codeNames = strings.Fields("_ const hole param union apply elem place drop narrow when printed written alloc func box assert load result " +
		"store write call invoke hand fill send return")
	classNames = strings.Fields("_ number text mutable object callable anything")
	flagNames  = strings.Fields("cell grows each fresh keyed embedded exported foreign nilable writable opaque obtained linked incoming")
	traitNames = strings.Fields("visible relays synthetic pruned getter")
)

func (c Code) String() string   { return codeNames[c] }
func (c Class) String() string  { return classNames[c] }
func (f Flags) String() string  { return bitNames(uint(f), flagNames) }
func (t Traits) String() string { return bitNames(uint(t), traitNames) }

func bitNames(bits uint, names []string) (list string) {
	for i, name := range names {
		if bits&(1<<i) != 0 {
			list += " +" + name
		}
	}
	return list
}

func (r Ref) String() string {
	if r == None {
		return "_"
	}
	return fmt.Sprint("v", int32(r))
}

func (op *Op) String() string {
	s := op.Code.String()
	if op.Code == Hole {
		s += fmt.Sprintf(" %c", op.N)
	} else if op.N != 0 || op.Code == Param || op.Code == Result || op.Code == Return {
		s += fmt.Sprint(" ", op.N)
	}
	if op.Sym != "" || op.Code == Const {
		s += fmt.Sprintf(" %q", op.Sym)
	}
	for _, arg := range op.Args {
		s += " " + arg.String()
	}
	if op.Class != Untracked {
		s += " : " + op.Class.String()
	}
	return s + op.Flags.String()
}

// String lists the operations of each function of the body, one a line.
func (b *Body) String() string {
	var out strings.Builder
	for i, scope := range b.Scopes {
		if i == 0 {
			fmt.Fprintf(&out, "func %s%s\n", b.Name, scope.Traits)
		} else {
			fmt.Fprintf(&out, "  closure %d%s\n", i, scope.Traits)
		}
		for ref := None + 1; int(ref) < len(b.Ops); ref++ {
			if op := &b.Ops[ref]; int(op.Scope) == i {
				fmt.Fprintf(&out, "    %s = %s\n", ref, op)
			}
		}
	}
	return out.String()
}

func (t *Type) String() string {
	s := "type " + t.Name + "\n"
	if len(t.Methods) > 0 {
		s += "    methods " + strings.Join(t.Methods, " ") + "\n"
	}
	for _, f := range t.Embedded {
		s += fmt.Sprintf("    embeds %q %q\n", f.Slot, f.Type)
	}
	for _, f := range t.Fields {
		s += fmt.Sprintf("    key %q %q %q %q\n", f.Key, f.Slot, f.Type, f.Default)
	}
	return s
}

// String prints every type and summary of the package.
func (p *Package) String() string {
	var out strings.Builder
	for _, offset := range p.directory().types {
		out.WriteString(p.directory().decodeType(offset).String())
	}
	for b := range p.Bodies {
		out.WriteString(b.String())
	}
	return out.String()
}
