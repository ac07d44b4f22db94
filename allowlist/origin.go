package allowlist

import (
	"errors"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

// anyOrigin is the value of a from key that matches every unproven destination.
const anyOrigin = "any"

// The wordings of an origin, as findings have them.
var (
	plainOrigins = []string{
		anyOrigin, "an argument", "a server's reply", "an incoming request", "the linker", "the caller",
		"the environment", "a flag", "a setting", "a file", "a program's own settings", "a computed value",
	}
	namedOrigins = []struct{ before, after string }{
		{"$", ""}, {"the flag -", ""}, {"the setting ", ""}, {"the file ", ""},
		{"a value computed in ", ""}, {"", "'s own settings"},
	}
)

// cleanOrigin checks the value of a from key, and spells it as findings do. The
// letter case of a name is kept: -h and -H are two flags.
func cleanOrigin(value string) (string, error) {
	value = strings.ReplaceAll(value, "’s ", "'s ")
	for _, plain := range plainOrigins {
		if strings.EqualFold(value, plain) {
			return plain, nil
		}
	}
	if strings.HasPrefix(value, "-") {
		value = "the flag " + value
	}
	for _, form := range namedOrigins {
		start, end := len(form.before), len(value)-len(form.after)
		if start >= end || !strings.EqualFold(value[:start], form.before) || !strings.EqualFold(value[end:], form.after) {
			continue
		}
		name := value[start:end]
		switch {
		case strings.Contains(name, " or ") && form.before != "the file ":
			return "", errors.New("write one entry for each origin")
		case form.before == "$" && len(name) > 2 && name[0] == '{' && name[len(name)-1] == '}':
			name = name[1 : len(name)-1]
		case form.before == "the flag -" && name != "-":
			name = strings.TrimPrefix(name, "-")
		}
		return form.before + name + form.after, nil
	}
	if strings.Contains(value, ".") && !strings.Contains(value, " ") {
		return "", errors.New(`to allow a known host, use host; to name a setting, write "the setting KEY"`)
	}
	if hint := display.Suggest(strings.ToLower(value), plainOrigins); strings.HasSuffix(hint, "?") {
		return "", errors.New(hint)
	}
	return "", errors.New(`write the origin as the finding words it, such as $NAME, "the flag -name", "the setting KEY" or "an argument"; or write any`)
}

func (s Subject) comesFrom(pattern string) bool {
	return s.Host == "" && s.Origin != "" && (pattern == anyOrigin || pattern == display.Folded(s.Origin))
}
