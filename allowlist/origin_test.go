package allowlist

import (
	"strconv"
	"testing"
)

func TestOrigins(t *testing.T) {
	for _, test := range []struct {
		value           string
		matches, misses []string
	}{
		{"any", []string{"$A", "the caller", "a computed value"}, nil},
		{"ANY", []string{"$A"}, nil},
		{"$URL", []string{"$URL"}, []string{"$url", "$URL2", "the environment", "the setting URL"}},
		{"${URL}", []string{"$URL"}, nil},
		{"The Flag --url", []string{"the flag -url"}, []string{"the flag -URL", "a flag"}},
		{"--url", []string{"the flag -url"}, nil},
		{"a flag", []string{"a flag"}, []string{"the flag -url"}},
		{"the  setting db.host", []string{"the setting db.host"}, []string{"the setting db"}},
		{"the file this or that.txt", []string{"the file this  or\tthat.txt"}, nil},
		{"A Server’s Reply", []string{"a server's reply"}, nil},
		{"git's own settings", []string{"git's own settings"}, []string{"hg's own settings"}},
		{"a value computed in app.(*T).M", []string{"a value computed in app.(*T).M"}, []string{"a computed value"}},
	} {
		config := mustParse(t, "allow: [{reason: why, from: "+strconv.Quote(test.value)+"}]")
		for _, origin := range test.matches {
			if config.Match(Subject{Origin: origin}) == nil {
				t.Errorf("%s misses %s", test.value, origin)
			}
			if config.Match(Subject{Origin: origin, Host: "*.a.test"}) != nil {
				t.Errorf("%s matches a known host", test.value)
			}
		}
		for _, origin := range append(test.misses, "") {
			if config.Match(Subject{Origin: origin}) != nil {
				t.Errorf("%s matches %q", test.value, origin)
			}
		}
	}
}
