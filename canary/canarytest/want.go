package canarytest

import (
	"cmp"
	"fmt"
	"go/parser"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
)

type line struct {
	file   string
	number int
}

func (l line) String() string { return fmt.Sprintf("%s:%d", shown(l.file), l.number) }

func readWants(files []string) (map[line][]*regexp.Regexp, error) {
	wants := map[line][]*regexp.Regexp{}
	fset := token.NewFileSet()
	for _, name := range files {
		file, err := parser.ParseFile(fset, name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, group := range file.Comments {
			for _, comment := range group.List {
				position := fset.Position(comment.Pos())
				at := line{position.Filename, position.Line}
				patterns, err := parseWant(comment.Text)
				if err != nil {
					return nil, fmt.Errorf("%s: %w", at, err)
				}
				wants[at] = append(wants[at], patterns...)
			}
		}
	}
	return wants, nil
}

// parseWant reads a comment. As in analysistest, the want may follow other
// text, after a second //.
func parseWant(comment string) (patterns []*regexp.Regexp, err error) {
	if strings.HasPrefix(comment, "/*") {
		comment = "//" + comment[len("/*"):len(comment)-len("*/")]
	}
	start := regexp.MustCompile("//\\s*want\\s*[\"`]|^//\\s*want\\s*$").FindStringIndex(comment)
	if start == nil {
		return nil, nil
	}
	_, rest, _ := strings.Cut(comment[start[0]:], "want")
	for rest = strings.TrimSpace(rest); len(patterns) == 0 || rest != "" && !strings.HasPrefix(rest, "//"); rest = strings.TrimSpace(rest) {
		quoted, err := strconv.QuotedPrefix(rest)
		if err != nil {
			return nil, fmt.Errorf("want takes Go strings, as in // want `tcp host\\.test:443`, not %q", rest)
		}
		text, _ := strconv.Unquote(quoted)
		pattern, err := regexp.Compile(text)
		if err != nil {
			return nil, err
		}
		patterns, rest = append(patterns, pattern), rest[len(quoted):]
	}
	return patterns, nil
}

// compare returns the differences, in the order of the source.
func compare(attempts []sandbox.Attempt, wants map[line][]*regexp.Regexp) (problems []string) {
	seen := map[line][]string{}
	for _, a := range attempts {
		at := line{a.Site.File, a.Site.Line}
		switch {
		case at.file == "":
			problems = append(problems, fmt.Sprintf("unexpected attempt by process %s, from no known line: %s", display.Line(a.Program.Name), describe(a)))
		case !slices.Contains(seen[at], describe(a)):
			seen[at] = append(seen[at], describe(a))
		}
	}
	lines := slices.AppendSeq(slices.Collect(maps.Keys(seen)), maps.Keys(wants))
	slices.SortFunc(lines, func(a, b line) int { return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.number, b.number)) })
	for _, at := range slices.Compact(lines) {
		matched := pair(wants[at], seen[at])
		for i, text := range seen[at] {
			if matched[i] < 0 {
				problems = append(problems, fmt.Sprintf("%s: unexpected attempt: %s", at, text))
			}
		}
		for i, pattern := range wants[at] {
			if !slices.Contains(matched, i) {
				problems = append(problems, fmt.Sprintf("%s: no attempt matched %#q", at, pattern))
			}
		}
	}
	return problems
}

// pair gives as many texts as it can a pattern of their own, whatever their
// order, and returns the index of each text's pattern, or -1.
func pair(patterns []*regexp.Regexp, texts []string) []int {
	matched := slices.Repeat([]int{-1}, len(texts))
	var place func(pattern int, tried []bool) bool
	place = func(pattern int, tried []bool) bool {
		for i, text := range texts {
			if !tried[i] && patterns[pattern].MatchString(text) {
				if tried[i] = true; matched[i] < 0 || place(matched[i], tried) {
					matched[i] = pattern
					return true
				}
			}
		}
		return false
	}
	for pattern := range patterns {
		place(pattern, make([]bool, len(texts)))
	}
	return matched
}
