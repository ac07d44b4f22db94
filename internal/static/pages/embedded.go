package pages

import (
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
)

// MaxFileSize is the most text that is read of one embedded file.
const MaxFileSize = 32 << 20

// embeddedFiles follows the patterns itself. Asked for the files, go list fails
// on a package whose user interface has not been built yet.
func (r *Result) embeddedFiles(pkg Package) []string {
	var paths []string
	for _, pattern := range pkg.EmbedPatterns {
		pattern, all := strings.CutPrefix(pattern, "all:")
		names := matching(os.DirFS(pkg.Dir), pattern, all)
		if len(names) == 0 {
			r.Unread = append(r.Unread, Unread{filepath.Join(pkg.Dir, pattern), "it is embedded, but missing; build or generate it first"})
		}
		for _, name := range names {
			paths = append(paths, filepath.Join(pkg.Dir, name))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// matching returns the files that a pattern embeds, by the rules of package embed.
func matching(dir fs.FS, pattern string, all bool) []string {
	roots, _ := fs.Glob(dir, pattern)
	var names []string
	for _, root := range roots {
		// The go command refuses to embed a link, and WalkDir would follow this one.
		if info, err := fs.Lstat(dir, root); err != nil || info.Mode()&fs.ModeSymlink != 0 {
			continue
		}
		fs.WalkDir(dir, root, func(name string, entry fs.DirEntry, err error) error {
			if err != nil {
				names = append(names, name) // reading it will say what is wrong
				return nil
			}
			hidden := name != root && !all && strings.ContainsAny(entry.Name()[:1], "._")
			if entry.IsDir() {
				if _, err := fs.Stat(dir, name+"/go.mod"); err == nil || hidden {
					return fs.SkipDir
				}
			} else if entry.Type().IsRegular() && !hidden {
				names = append(names, name)
			}
			return nil
		})
	}
	return names
}

// languages lists the endings of the files that a browser is given.
var languages = map[string]func(string) []reference{
	".html": htmlReferences, ".htm": htmlReferences, ".xhtml": htmlReferences, ".svg": htmlReferences,
	".css": cssReferences, ".js": scriptReferences, ".mjs": scriptReferences,
}

// templates lists the endings of templates, which hold HTML unless their name
// has another ending before, as style.css.tmpl and mail.txt.tmpl do.
var templates = []string{
	".tmpl", ".tpl", ".gotmpl", ".gotpl", ".template", ".gohtml", ".gtpl", ".jet", ".plush",
	".hbs", ".handlebars", ".mustache", ".liquid", ".j2", ".jinja", ".django",
}

var otherText = []string{".md", ".txt", ".go", ".json", ".yaml", ".yml", ".toml", ".sh"}

// languageOf returns the reader for a file's name in lower case, or nil.
func languageOf(name string) func(string) []reference {
	ending := filepath.Ext(name)
	if !slices.Contains(templates, ending) {
		return languages[ending]
	}
	inner := filepath.Ext(strings.TrimSuffix(name, ending))
	if language := languages[inner]; language != nil || slices.Contains(otherText, inner) {
		return language
	}
	return htmlReferences
}

// scanFile reads one of the embedded files, which are sorted.
func (r *Result) scanFile(path string, embedded []string) {
	_, hasPlainCopy := slices.BinarySearch(embedded, strings.TrimSuffix(path, filepath.Ext(path)))
	name, zipped := strings.CutSuffix(strings.ToLower(filepath.Base(path)), ".gz")
	language := languageOf(name)
	switch ending := filepath.Ext(name); {
	case ending == ".zip" || ending == ".tar" || ending == ".tgz":
		r.Unread = append(r.Unread, Unread{path, "it is an archive"})
	case (ending == ".br" || ending == ".zst") && languageOf(strings.TrimSuffix(name, ending)) != nil && !hasPlainCopy:
		r.Unread = append(r.Unread, Unread{path, "it is compressed, and not with gzip"})
	case language != nil && !(zipped && hasPlainCopy):
		text, err := readText(path, zipped)
		if errors.Is(err, files.ErrTooLarge) {
			err = errors.New("it is over the limit of 32 MB")
		}
		if err != nil {
			r.Unread = append(r.Unread, Unread{path, err.Error()})
			return
		}
		lines := lineCounter{text: text, line: 1}
		r.add(language(text), func(offset int) (string, int) { return path, lines.at(offset) })
	}
}

func readText(path string, zipped bool) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	var content io.Reader = file
	if zipped {
		if content, err = gzip.NewReader(file); err != nil {
			return "", err
		}
	}
	text, err := files.Read(content, MaxFileSize)
	return string(text), err
}
