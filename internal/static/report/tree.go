package report

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
)

// A tree names and reads the files around the directory of a check.
type tree struct {
	dir, root string
	lines     map[string][]string
	places    map[string]place
}

// A place is a file's path from the repository's root, if it lies inside.
type place struct {
	path   string
	inside bool
}

// newTree takes "" for the names of a saved report.
func newTree(dir string) *tree {
	return &tree{dir, repositoryRoot(dir), map[string][]string{}, map[string]place{}}
}

// repositoryRoot returns the folder that code hosts resolve paths against. An
// unpacked archive has no .git, so the next best thing stands in.
func repositoryRoot(dir string) string {
	if root, ok := files.Enclosing(dir, ".git"); ok {
		return root
	}
	if root := os.Getenv("GITHUB_WORKSPACE"); root != "" {
		if _, ok := within(root, dir); ok {
			return root
		}
	}
	for _, marker := range []string{"go.work", "go.mod"} {
		if root, ok := files.Enclosing(dir, marker); ok {
			return root
		}
	}
	return dir
}

func within(root, file string) (string, bool) {
	relative, err := filepath.Rel(root, file)
	return relative, err == nil && filepath.IsLocal(relative)
}

// inRepository returns a file's path from the repository's root, with slashes.
func (t *tree) inRepository(file string) (string, bool) {
	p, ok := t.places[file]
	if !ok {
		p = t.locate(file)
		t.places[file] = p
	}
	return p.path, p.inside
}

func (t *tree) locate(file string) place {
	if t.dir == "" {
		return place{} // the names are ready to show
	}
	relative, ok := within(t.root, file)
	if !ok && filepath.IsAbs(file) {
		// The go command may have seen the same folder through a link.
		root, rootErr := filepath.EvalSymlinks(t.root)
		target, fileErr := filepath.EvalSymlinks(file)
		relative, ok = within(root, target)
		ok = ok && rootErr == nil && fileErr == nil
	}
	return place{filepath.ToSlash(relative), ok}
}

// shown returns a file's path from the check's directory, or its absolute path
// if it lies outside the repository.
func (t *tree) shown(file string) string {
	if inside, ok := t.inRepository(file); ok {
		if relative, err := filepath.Rel(t.dir, filepath.Join(t.root, inside)); err == nil {
			file = relative
		}
	}
	return filepath.ToSlash(file)
}

// hosted returns the path to give a code host. For a file outside the
// repository none is right, and this one at least leads there.
func (t *tree) hosted(file string) string {
	if inside, ok := t.inRepository(file); ok {
		return inside
	}
	if relative, err := filepath.Rel(t.root, file); err == nil {
		file = relative
	}
	return filepath.ToSlash(file)
}

func (t *tree) position(p gate.Position) string {
	p.File = t.shown(p.File)
	return p.String()
}

func (t *tree) fileAndLine(p gate.Position) string {
	p.Column = 0
	return t.position(p)
}

// brief is fileAndLine for a screen: a file of the module cache is named from
// its module's folder, as in "kit@v1.2.0/log/log.go:3".
func (t *tree) brief(p gate.Position) string {
	text := t.fileAndLine(p)
	if at := strings.LastIndex(text, "@v"); at >= 0 && filepath.IsAbs(filepath.FromSlash(text)) {
		start := strings.LastIndexByte(text[:at], '/')
		if majorVersion.MatchString(text[start+1 : at]) {
			start = strings.LastIndexByte(text[:start], '/')
		}
		// The cache spells a capital as "!" and a small letter.
		return escapedCapital.ReplaceAllStringFunc(text[start+1:], func(s string) string { return strings.ToUpper(s[1:]) })
	}
	return text
}

var (
	majorVersion   = regexp.MustCompile(`^v\d+$`)
	escapedCapital = regexp.MustCompile(`![a-z]`)
)

// line returns the source line at p. A //line comment can make p name any file
// at all, so only Go files are read.
func (t *tree) line(p gate.Position) (string, bool) {
	lines, ok := t.lines[p.File]
	if !ok {
		if info, err := os.Stat(p.File); err == nil && info.Mode().IsRegular() && strings.HasSuffix(p.File, ".go") {
			if content, err := os.ReadFile(p.File); err == nil {
				lines = strings.Split(string(content), "\n")
			}
		}
		t.lines[p.File] = lines
	}
	if p.Line < 1 || p.Line > len(lines) {
		return "", false
	}
	return strings.TrimSuffix(lines[p.Line-1], "\r"), true
}

const byteOrderMark = "\ufeff"

// utf16Column returns p's column as editors and code hosts count it, or 0.
func (t *tree) utf16Column(p gate.Position) int {
	line, ok := t.line(p)
	if !ok || p.Column < 1 || p.Column > len(line)+1 {
		return 0
	}
	return 1 + len(utf16.Encode([]rune(strings.TrimPrefix(line[:p.Column-1], byteOrderMark))))
}

// A region is a range of a file in UTF-16 columns. What is unknown is 0.
type region struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn,omitempty"`
	EndLine     int `json:"endLine,omitempty"`
	EndColumn   int `json:"endColumn,omitempty"`
}

func (t *tree) region(start, end gate.Position) region {
	r := region{StartLine: max(1, start.Line), StartColumn: t.utf16Column(start)}
	if end.File == start.File && (end.Line > start.Line || end.Line == start.Line && end.Column > start.Column) {
		r.EndLine, r.EndColumn = end.Line, t.utf16Column(end)
	}
	return r
}
