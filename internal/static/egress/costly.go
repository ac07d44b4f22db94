package egress

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

// A package that takes more steps than this is costly. It has reported what it
// sends. What other packages change about that is found once, in main, and not
// by every package in between (R15).
const costlySteps = 100_000

// isLeftToMain reports whether the sends of a package of the module are not
// solved again for the root. A library has no main, so a package that other
// modules can import takes its place for those that they cannot.
func (p *program) isLeftToMain(pkg *summary.Package) bool {
	switch {
	case pkg == nil || !pkg.IsCostly || pkg == p.root || pkg.Module != p.root.Module:
		return false
	case p.root.Name == "main":
		return p.isLauncher
	case p.importable && !isImportable(pkg.Header):
		return false
	}
	p.isPartial = true
	return true
}

// isOnlyForEffects reports whether the module's call, whose results are not used, need
// not be part of the program, as it is left to main.
func (p *program) isOnlyForEffects(caller *summary.Package, callee *entry) bool {
	pkg := p.declaring(callee)
	return pkg != caller && p.isLeftToMain(pkg)
}

func isResultUnused(call point) bool { return len(call.body.Users(call.ref)) == 0 }

// onlyLaunches reports whether a main package calls one other package of its
// module, which has solved all that it imports, and gives it nothing.
func (p *program) onlyLaunches() bool {
	var launched *summary.Package
	for b := range p.root.Bodies {
		for i := range b.Ops {
			op := &b.Ops[i]
			if op.Code != summary.Call && op.Code != summary.Store && op.Code != summary.Load && op.Code != summary.Func {
				continue
			}
			path, _ := op.Sym.Split()
			if pkg := p.packages(path); pkg != nil && pkg != p.root && pkg.Module == p.root.Module && pkg.CanSend {
				givesSomething := op.Code != summary.Call || slices.ContainsFunc(op.Args, func(r ref) bool { return r != summary.None })
				if givesSomething || launched != nil && launched != pkg || pkg.IsPartial || !isImportable(pkg.Header) {
					return false
				}
				launched = pkg
			}
		}
	}
	return launched != nil
}
