package allowlist

import (
	"errors"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/zerotelemetry/zerotelemetry/internal/base/importpath"
)

// matches reports whether the value of an in key covers p. The pattern is
// compared with p's package instead of being split, because a dot may belong
// to the path (gopkg.in/yaml.v3) or start a symbol.
func (p Place) matches(pattern string) bool {
	pattern, symbol := plainSymbol(pattern), plainSymbol(p.Symbol)
	// A package's external tests count as part of it.
	tested, isTest := strings.CutSuffix(p.Package, "_test")
	return covers(pattern, p.Package, symbol) || isTest && covers(pattern, tested, symbol)
}

func covers(pattern, pkg, symbol string) bool {
	if root, ok := strings.CutSuffix(pattern, "/..."); ok {
		return importpath.Within(pkg, root)
	}
	if pkg == "" || len(pattern) < len(pkg) || !strings.EqualFold(pattern[:len(pkg)], pkg) {
		return false
	}
	rest := pattern[len(pkg):]
	if rest == "" {
		return true
	}
	// Case counts here: Get and get are often two functions of one package.
	name, ok := strings.CutPrefix(rest, ".")
	return ok && name != "" && (symbol == name || strings.HasPrefix(symbol, name+"."))
}

var (
	typeParameters = regexp.MustCompile(`\[[^\[\]/]+\]`)
	receiver       = regexp.MustCompile(`(^|\.)\(\*?([^()*]+)\)(\.|$)`)
)

// plainSymbol turns the spellings of stack traces and go/types, such as
// pkg.(*Type[T]).Method and (*pkg.Type).Method, into pkg.Type.Method.
func plainSymbol(s string) string {
	if !strings.ContainsAny(s, "([") {
		return s
	}
	s = typeParameters.ReplaceAllString(strings.TrimSuffix(s, "()"), "")
	return receiver.ReplaceAllString(s, "$1$2$3")
}

// cleanPlace checks the value of an in key.
func cleanPlace(value string) (string, error) {
	plain := plainSymbol(value)
	// Identifiers may hold letters that import paths may not, so try it without them too.
	for range 2 {
		dot := strings.LastIndexByte(plain, '.')
		if dot < 0 || !token.IsIdentifier(plain[dot+1:]) {
			break
		}
		plain = plain[:dot]
		if module.CheckImportPath(plain) == nil {
			return value, nil
		}
	}
	if _, err := cleanPackages(plainSymbol(value)); err != nil {
		return "", err
	}
	return strings.TrimSuffix(value, "/"), nil
}

// cleanPackages checks an import path, which may end in "/...".
func cleanPackages(value string) (string, error) {
	value = strings.TrimSuffix(value, "/")
	root := strings.TrimSuffix(value, "/...")
	first, _, _ := strings.Cut(root, "/")
	switch {
	case strings.Contains(root, "://"):
		return "", errors.New("write an import path, with no scheme")
	case strings.Contains(root, "@"):
		return "", errors.New("write an import path, with no @version")
	case slices.Contains([]string{"", ".", ".."}, first) || strings.Contains(root, `\`):
		return "", errors.New("write the full import path, starting with the module's path, not a folder")
	case strings.Contains(root, "*") || strings.Contains(root, "..."):
		return "", errors.New("the only wildcard is a final /... after an import path")
	case module.CheckImportPath(root) != nil:
		return "", errors.New("write one import path, such as example.com/app/update")
	}
	return value, nil
}
