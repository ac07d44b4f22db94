package command

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	variablePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%(\w+)%|\$(?i:env:)(\w+)|\$\{?\w+\}?`) })
	urlPattern      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?:https?|wss?|ftp)://[^\\s'\"`<>(),;\\\\]*") })
)

// roughScript judges a script that no parser here can read: one of cmd,
// PowerShell or fish. It knows quotes, separators, redirections and variables.
func (j *judge) roughScript(text string, f *findings) {
	text = variablePattern().ReplaceAllStringFunc(text, func(use string) string {
		if m := variablePattern().FindStringSubmatch(use); m[1]+m[2] != "" {
			return j.variable(m[1] + m[2])
		}
		return unknown
	})
	var (
		words      []Word
		word       strings.Builder
		quote      rune
		redirected bool
	)
	endWord := func() {
		switch text := word.String(); {
		case text == "":
			return
		case text == "=":
			words = nil // an assignment: the command follows
		case !redirected && (len(words) > 0 || !slices.Contains(keywords, strings.ToLower(text))):
			words = append(words, Word{Texts: []string{strings.TrimPrefix(text, "@")}})
		}
		word.Reset()
		redirected = false
	}
	endCommand := func() {
		endWord()
		f.merge(j.command(words, nil))
		words, redirected = nil, false
	}
	for _, c := range text {
		switch {
		case c == quote:
			quote = 0
		case quote != 0:
			word.WriteRune(c)
		case c == '"' || c == '\'':
			quote = c
		case strings.ContainsRune(";|&(){}`\n", c):
			endCommand()
		case c == '>' || c == '<':
			if isNumber(word.String()) {
				word.Reset() // a descriptor, as in 2>
			}
			endWord()
			redirected = true
		case c == ' ' || c == '\t' || c == '\r':
			endWord()
		default:
			word.WriteRune(c)
		}
	}
	endCommand()
}

// keywords may stand before a command.
var keywords = strings.Fields("! and begin call do elif else if not or then until while")

// code judges a program in another language (rule 5).
func (j *judge) code(g *grammar, text string) *findings {
	f := &findings{unknown: true}
	f.decide(text)
	j.addCalls(g, text, f)
	return f
}

func (j *judge) addCalls(g *grammar, text string, f *findings) {
	folded := strings.ToLower(text)
	if !slices.ContainsFunc(g.calls, func(call string) bool { return strings.Contains(folded, call) }) {
		return
	}
	urls := urlPattern().FindAllString(text, -1)
	if len(urls) == 0 {
		f.add(Run{Program: g.name}, true)
	}
	for _, url := range urls {
		// The code may put the host together: "https://" + host, f"https://{host}".
		if _, host, _ := strings.Cut(authority(hostOf(url)), "://"); isHostLike(host) && !strings.HasSuffix(host, ".") {
			f.add(j.run(g.name, hostOf(url)), true)
		} else {
			f.add(Run{Program: g.name}, true)
		}
	}
}
