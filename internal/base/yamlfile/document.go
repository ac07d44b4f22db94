package yamlfile

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

// No-break spaces come with text pasted from a web page, and cannot be seen.
var plainSpace = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ")

// Plain returns text as it is parsed, for a caller that mends it first.
func Plain(text string) string {
	return plainSpace.Replace(strings.TrimLeft(text, "\ufeff"))
}

// Document returns the root of the one document in text, or nil if there is none.
func (r *Reader) Document(text string) *yaml.Node {
	found := r.documents(text)
	if len(found) > 1 {
		r.Fail(found[1], "a second YAML document starts here; remove the --- and merge the two")
	}
	if len(found) != 1 {
		return nil
	}
	return found[0].Content[0]
}

// Merged is [Reader.Document] for a file whose keys may be spread over several documents.
func (r *Reader) Merged(text string) *yaml.Node {
	merged := &yaml.Node{Kind: yaml.MappingNode, Line: 1}
	for _, document := range r.documents(text) {
		root := document.Content[0]
		if root.Kind != yaml.MappingNode {
			return root
		}
		merged.Content = append(merged.Content, root.Content...)
	}
	return merged
}

func (r *Reader) documents(text string) []*yaml.Node {
	text = Plain(text)
	found, err := decode(text)
	if err != nil {
		lines := slices.Collect(strings.Lines(text))
		r.findBadCharacter(lines)
		r.placeSyntaxError(lines, err)
	}
	return found
}

// decode returns the documents that are not empty.
func decode(text string) ([]*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var found []*yaml.Node
	for {
		document := new(yaml.Node)
		switch err := decoder.Decode(document); {
		case errors.Is(err, io.EOF):
			return found, nil
		case err != nil:
			return nil, err
		case len(document.Content) > 0 && !IsNull(document.Content[0]):
			found = append(found, document)
		}
	}
}

// findBadCharacter is needed because the library gives no line for one.
func (r *Reader) findBadCharacter(lines []string) {
	for i, line := range lines {
		if !utf8.ValidString(line) {
			r.failAt(i+1, "this line is not UTF-8; save the file as UTF-8")
		}
		for _, c := range line {
			if unicode.IsControl(c) && !strings.ContainsRune("\t\n\u0085", c) || c == 0xfffe || c == 0xffff {
				r.failAt(i+1, "control character %U; remove it, and save the file as UTF-8 text", c)
			}
		}
	}
}

var libraryError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)

func splitLibraryError(err error) (line int, problem string) {
	parts := libraryError.FindStringSubmatch(err.Error())
	line, _ = strconv.Atoi(parts[1])
	return max(line, 1), parts[2]
}

// placeSyntaxError finds the line where a syntax error happens. The library
// often names the start of the enclosing list, or no line, so this looks from
// there for the shortest part of the file that has the same problem.
func (r *Reader) placeSyntaxError(lines []string, err error) {
	line, problem := splitLibraryError(err)
	line = min(line, len(lines))
	line += sort.Search(len(lines)-line, func(more int) bool {
		_, err := decode(strings.Join(lines[:line+more], ""))
		if err == nil {
			return false
		}
		_, found := splitLibraryError(err)
		return found == problem
	})
	if strings.HasPrefix(strings.TrimLeft(lines[line-1], " "), "\t") {
		r.failAt(line, "not valid YAML: this line is indented with a tab; use spaces")
	}
	r.failAt(line, "not valid YAML (%s); line keys up with spaces, put a space after each key's colon, "+
		"and quote a value that holds \": \" or starts with a symbol such as *", display.Line(display.Shorten(problem)))
}
