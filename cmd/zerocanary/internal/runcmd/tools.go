package runcmd

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
)

const (
	maxToolsBytes = 1 << 20
	maxTools      = 10_000
)

// A tool is a line of a -tools file.
type tool struct {
	name string
	args []string
}

func readTools(path string) ([]tool, error) {
	content, err := files.ReadFile(path, maxToolsBytes)
	if errors.Is(err, files.ErrTooLarge) {
		return nil, fmt.Errorf("%s: a tools file is at most 1 MiB; split it", path)
	}
	if err != nil {
		return nil, fmt.Errorf("read the tools: %w", err)
	}
	var tools []tool
	firstLine := map[string]int{}
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content)), "\n") {
		t, err := parseTool(line)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
		case t.name == "":
			continue
		case firstLine[t.name] > 0:
			return nil, fmt.Errorf("%s:%d: %q is already on line %d; remove one, or name them as in \"NAME: ARGUMENTS\"", path, i+1, t.name, firstLine[t.name])
		case len(tools) == maxTools:
			return nil, fmt.Errorf("%s:%d: a tools file names at most %d tools; split it", path, i+1, maxTools)
		}
		tools, firstLine[t.name] = append(tools, t), i+1
	}
	if len(tools) == 0 {
		return nil, fmt.Errorf("%s names no tool; write one subcommand on each line", path)
	}
	return tools, nil
}

// parseTool returns the zero tool for a line that is blank or a comment.
func parseTool(line string) (tool, error) {
	if !utf8.ValidString(line) || strings.ContainsFunc(line, func(r rune) bool { return r == '\ufeff' || unicode.IsControl(r) && r != '\t' }) {
		return tool{}, errors.New("this line is not plain text; save the file as UTF-8")
	}
	words, err := splitWords(line)
	if err != nil || len(words) == 0 {
		return tool{}, err
	}
	t := tool{strings.Join(words, " "), words}
	if name, named := strings.CutSuffix(words[0], ":"); named && strings.HasPrefix(strings.TrimSpace(line), words[0]) {
		t = tool{name, words[1:]}
	}
	if t.name == "" {
		return tool{}, errors.New(`this tool has no name; write "NAME: ARGUMENTS"`)
	}
	return t, nil
}

// splitWords knows a shell's quotes, backslashes and comments. It expands nothing.
func splitWords(line string) (words []string, err error) {
	var (
		word            strings.Builder
		quote           rune
		inWord, escaped bool
	)
	for _, r := range line + "\n" {
		switch {
		case escaped:
			if quote == '"' && !strings.ContainsRune("\"\\$`", r) {
				word.WriteByte('\\')
			}
			word.WriteRune(r)
			escaped = false
		case r == quote:
			quote = 0
		case r == '\\' && quote != '\'':
			escaped, inWord = true, true
		case quote != 0:
			word.WriteRune(r)
		case r == '"' || r == '\'':
			quote, inWord = r, true
		case r == '#' && !inWord:
			return words, nil
		case !unicode.IsSpace(r):
			word.WriteRune(r)
			inWord = true
		case inWord:
			words, inWord = append(words, word.String()), false
			word.Reset()
		}
	}
	switch {
	case quote != 0:
		return nil, fmt.Errorf("a %c is not closed; close it, or write \\%[1]c", quote)
	case inWord:
		return nil, errors.New("the line ends in a backslash; write each tool on one line")
	}
	return words, nil
}
