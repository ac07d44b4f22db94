package pages

import "strings"

// cssReferences returns the addresses in url(), @import and image-set().
func cssReferences(css string) []reference {
	var references []reference
	rule := ""        // the at-rule that has begun, until its ; or {
	inFont := false   // between the braces of @font-face
	imageSet := false // in a declaration that calls image-set
	refer := func(address string, offset int) {
		kind := Image
		switch {
		case rule == "import":
			kind = Style
		case rule != "": // a namespace or a condition
			return
		case inFont:
			kind = Font
		}
		references = append(references, reference{kind, address, offset})
	}
	for i := 0; i < len(css); {
		rest, size := css[i:], 1
		switch c := rest[0]; {
		case strings.HasPrefix(rest, "/*"):
			size = 2 + through(rest[2:], "*/")
		case c == '"' || c == '\'':
			var text string
			if text, size = quoted(rest); rule == "import" || imageSet {
				refer(text, i)
			}
		case c == '\\':
			size = 2
		case c == '@':
			size += len(rest[1:]) - len(strings.TrimLeft(rest[1:], "-abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"))
			rule = strings.ToLower(rest[1:size])
		case c == '{' || c == '}' || c == ';':
			inFont = c == '{' && rule == "font-face" || c == ';' && inFont
			rule, imageSet = "", false
		case c == '(' && hasSuffixFold(css[:i], "image-set"):
			imageSet = true
		case c == '(' && hasSuffixFold(css[:i], "url"):
			argument := strings.TrimLeft(rest[1:], " \t\r\n")
			size = len(rest) - len(argument)
			address, length := quoted(argument)
			if length == 0 {
				length = through(argument, ")")
				address = strings.TrimSuffix(argument[:length], ")")
			}
			refer(address, i+size)
			size += length
		}
		i += size
	}
	return references
}

// through returns the length of text up to and including end, or all of it.
func through(text, end string) int {
	before, _, _ := strings.Cut(text, end)
	return min(len(before)+len(end), len(text))
}

// quoted returns the string that text starts with, and its length in text; 0
// if it starts with none.
func quoted(text string) (content string, size int) {
	if text == "" || !strings.Contains("\"'`", text[:1]) {
		return "", 0
	}
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0], '\n':
			return text[1:i], i + 1
		}
	}
	return text[1:], len(text)
}

func hasSuffixFold(text, suffix string) bool {
	return len(text) >= len(suffix) && strings.EqualFold(text[len(text)-len(suffix):], suffix)
}
