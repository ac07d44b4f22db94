package source

import (
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/zerotelemetry/zerotelemetry/internal/base/distinct"
)

// A layout says what a module holds. Folders start at its root, with slashes.
type layout struct {
	Library  bool     // the path that was named has something to import, or there is no program
	Programs []string // the folders of main packages, without the examples
	Examples []string // and a library's own tools; they are left out, since no user runs them
	Nested   []string // modules that go.mod points to, which are published apart
	Replaced []string // dependencies whose replace directive was dropped
}

var exampleFolders = []string{"example", "examples", "demo", "demos", "sample", "samples"}

// survey reads the package clauses in folder and, for a tree, beneath it.
func (l *layout) survey(root fs.FS, folder string, isTree bool) {
	packages := 0
	// What cannot be read is left for the go command to report.
	_ = fs.WalkDir(root, folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil
		}
		if base := path.Base(name); name != folder && (!isTree || base[0] == '.' || base[0] == '_' || base == "testdata") {
			return fs.SkipDir
		}
		pkg := packageName(root, name)
		switch example := exampleAbove(folder, name); {
		case pkg == "":
		case example != "":
			l.Examples = distinct.Append(l.Examples, example)
		case pkg == "main":
			l.Programs, packages = append(l.Programs, name), packages+1
		default:
			l.Library, packages = l.Library || name == folder && exports(root, name), packages+1
		}
		return nil
	})
	if packages == 0 {
		l.Examples = nil // they are all there is
		return
	}
	if l.Library {
		// By custom, what a library ships for its users to run lies in cmd.
		l.Programs = slices.DeleteFunc(l.Programs, func(program string) bool {
			isTool := !strings.HasPrefix(program+"/", path.Join(folder, "cmd")+"/")
			if isTool {
				l.Examples = append(l.Examples, program)
			}
			return isTool
		})
	}
	l.Library = l.Library || len(l.Programs) == 0
}

// exampleAbove returns the outermost folder of examples between top and name.
func exampleAbove(top, name string) (example string) {
	for ; name != top; name = path.Dir(name) {
		if slices.Contains(exampleFolders, strings.ToLower(path.Base(name))) {
			example = name
		}
	}
	return example
}

// exports tells a library from a program whose root holds only its documentation.
func exports(root fs.FS, folder string) bool {
	entries, _ := fs.ReadDir(root, folder)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		if !isSource(entry.Name()) {
			return false
		}
		content, _ := fs.ReadFile(root, path.Join(folder, entry.Name()))
		file, err := parser.ParseFile(token.NewFileSet(), "", content, parser.SkipObjectResolution)
		return err == nil && slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
			function, ok := decl.(*ast.FuncDecl)
			return ok && function.Name.IsExported()
		})
	})
}

func isSource(name string) bool {
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && name[0] != '.' && name[0] != '_'
}

// packageName passes over generators and tool lists, which build tags keep out.
func packageName(root fs.FS, folder string) string {
	entries, _ := fs.ReadDir(root, folder)
	for _, entry := range entries {
		name := entry.Name()
		if !isSource(name) {
			continue
		}
		content, _ := fs.ReadFile(root, path.Join(folder, name))
		file, err := parser.ParseFile(token.NewFileSet(), name, content, parser.PackageClauseOnly|parser.ParseComments)
		if err != nil {
			continue
		}
		built := true
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if expr, err := constraint.Parse(comment.Text); err == nil {
					built = built && (expr.Eval(func(tag string) bool { return tag != "ignore" && tag != "tools" }) || expr.Eval(func(string) bool { return false }))
				}
			}
		}
		if built {
			return file.Name.Name
		}
	}
	return ""
}

// adopt makes the published go.mod that of the copy. A program keeps the
// replacements that it is built with; those of a library reach nobody.
func (m *Module) adopt(goMod string) error {
	return m.edit(goMod, func(f *modfile.File) {
		f.DropToolchainStmt()
		for _, replace := range slices.Clone(f.Replace) {
			folder := path.Clean(replace.New.Path)
			switch {
			case replace.New.Version == "" && folder != "." && filepath.IsLocal(folder):
				m.Nested = distinct.Append(m.Nested, folder)
			case replace.New.Version == "" || m.Library:
				m.Replaced = distinct.Append(m.Replaced, replace.Old.Path)
			default:
				continue
			}
			_ = f.DropReplace(replace.Old.Path, replace.Old.Version)
		}
		if m.Library {
			for _, exclude := range slices.Clone(f.Exclude) {
				_ = f.DropExclude(exclude.Mod.Path, exclude.Mod.Version)
			}
		}
		ignore(f, m.Examples)
	})
}

// LeaveOutPrograms keeps the patterns from matching the main packages.
func (m *Module) LeaveOutPrograms() error {
	return m.edit(filepath.Join(m.Dir, "go.mod"), func(f *modfile.File) { ignore(f, m.Programs) })
}

// Pin builds each dependency from the given version, of itself or of a fork.
func (m *Module) Pin(builtFrom map[module.Version]module.Version) error {
	return m.edit(filepath.Join(m.Dir, "go.mod"), func(f *modfile.File) {
		for required, actual := range builtFrom {
			_ = f.AddRequire(required.Path, required.Version)
			if actual != required {
				_ = f.AddReplace(required.Path, "", actual.Path, actual.Version)
			}
		}
	})
}

func ignore(f *modfile.File, folders []string) {
	for _, folder := range folders {
		_ = f.AddIgnore("./" + folder)
	}
}

// edit writes the copy's go.mod. The methods of a modfile.File that change
// calls return an error only for the sake of their signatures.
func (m *Module) edit(from string, change func(*modfile.File)) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	f, err := modfile.Parse(m.Path+"@"+m.Version+"/go.mod", content, nil)
	if err != nil {
		return err
	}
	change(f)
	f.Cleanup()
	return os.WriteFile(filepath.Join(m.Dir, "go.mod"), modfile.Format(f.Syntax), 0o666)
}
