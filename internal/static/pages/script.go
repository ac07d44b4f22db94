package pages

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Scripts are not parsed. An address in quotes counts by what stands before it.
var (
	imports   = regexp.MustCompile(`(\bimport\s*\(?|\b(import|export)\b[^;"'` + "`" + `]*\bfrom|\}\s*from|\bimportScripts\s*\()\s*$`)
	setSource = regexp.MustCompile(`(\.src\s*=|\.setAttribute\(\s*["']src["']\s*,)\s*$`)
	commented = regexp.MustCompile(`\n[ \t]*(//|/?\*)[^\n]*$`)
)

// scriptReferences returns what a script imports, or sets as an element's src.
func scriptReferences(script string) []reference {
	return quotedAddresses(script, loadedBy)
}

// snippetReferences is for a script within a page. There the address of a
// script is there to be loaded, as in the snippets of analytics vendors. In a
// bundle it is as often a library's home page.
func snippetReferences(script string) []reference {
	return quotedAddresses(script, func(before, address string) Kind {
		if kind := loadedBy(before, address); kind != "" || kindByName(address) != Script {
			return kind
		}
		return Script
	})
}

func importMapReferences(importMap string) []reference {
	return quotedAddresses(importMap, func(before, _ string) Kind {
		if strings.HasSuffix(strings.TrimSpace(before), ":") {
			return Script
		}
		return ""
	})
}

func loadedBy(before, address string) Kind {
	// A bundle can hold many thousands of addresses, and the patterns are slow.
	switch {
	case (strings.Contains(before, "import") || strings.Contains(before, "from")) && imports.MatchString(before):
		return Script
	case !strings.Contains(before, "src") || !setSource.MatchString(before):
		return ""
	case kindByName(address) == Script:
		return Script
	case strings.Contains(before, "Image") || slices.Contains([]string{".gif", ".png", ".jpg", ".jpeg", ".webp", ".svg"}, path.Ext(pathOf(address))):
		return Image
	case strings.Contains(before, "iframe"):
		return Frame
	}
	return Script
}

// quotedAddresses returns the absolute addresses in quotes to which kindOf gives a kind.
func quotedAddresses(script string, kindOf func(before, address string) Kind) []reference {
	const context, longest = 120, 2048
	var references []reference
	for at := 0; ; at += len("//") {
		next := strings.Index(script[at:], "//")
		if next < 0 {
			return references
		}
		at += next
		quote := len(strings.TrimSuffix(strings.TrimSuffix(script[:at], "https:"), "http:")) - 1
		if quote < 0 {
			continue
		}
		address, size := quoted(script[quote:min(quote+longest, len(script))])
		before := script[max(0, quote-context):quote]
		if quote <= context {
			before = "\n" + before
		}
		if size == 0 {
			continue
		}
		// What is added to an address that stops short of its path may be more of the host.
		if strings.HasPrefix(strings.TrimLeft(script[quote+size:], " "), "+") {
			address += unknown
		}
		if kind := kindOf(before, strings.TrimSuffix(address, unknown)); kind != "" && !commented.MatchString(before) {
			references = append(references, reference{kind, address, quote})
		}
	}
}
