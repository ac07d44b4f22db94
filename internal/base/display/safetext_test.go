package display

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestEscapes(t *testing.T) {
	for _, test := range []struct {
		escape   func(string) string
		in, want string
	}{
		{Line, "a → bücher.test [::1]:80", "a → bücher.test [::1]:80"},
		{Line, "\x1b[2J\r\n\xff", `\x1b[2J\x0d\x0a\xff`},
		{Line, "\u009b\u202e\U000e0041", `\u009b\u202e\U000e0041`},
		{Line, " ::error::x", ` \x3a:error::x`},
		{Line, "a ###[error]x ##vso[task]", `a ##\x23[error]x #\x23vso[task]`},
		{Lines, "a:\r\n\t::error::\x1b", "a:\n\t" + `\x3a:error::\x1b`},
		{Lines, "7\tf()\t// \x7f", "7\tf()\t// " + `\x7f`},
		{Markdown, "the user's own (local) copy.", "the user's own (local) copy."},
		{Markdown, "![a](b) <i> `c` *d*", "!\\[a\\](b) \\<i\\> \\`c\\` \\*d\\*"},
		{Markdown, "https://a.test WWW.b.test @c", `https\://a.test WWW\.b.test \@c`},
		{CodeSpan, "a.test", "`a.test`"},
		{CodeSpan, "`a``\n", "``` `a``\\x0a ```"},
	} {
		if got := test.escape(test.in); got != test.want {
			t.Errorf("%q became %q, want %q", test.in, got, test.want)
		}
	}
}

func TestPlainLineIsNotCopied(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { Line("main.go:5:2: connects to api.vendor.test:443") }); n > 0 {
		t.Errorf("%v allocations, want none", n)
	}
}

func FuzzNothingActs(f *testing.F) {
	for _, seed := range []string{"", "\x1b]0;x\a", "####[a]", "\u00a0::x::", `\##[`, "\x7f\u0085\U000e0041\xc2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		encoded, err := json.Marshal(s)
		if err != nil {
			t.Fatal(err)
		}
		for _, out := range []string{Line(s), Markdown(s), CodeSpan(s), JSON(string(encoded))} {
			if !utf8.ValidString(out) || strings.ContainsFunc(out, isHidden) ||
				strings.Contains(out, "##[") || strings.HasPrefix(strings.TrimSpace(out), "::") {
				t.Errorf("%q became %q", s, out)
			}
		}
		var back string
		if err := json.Unmarshal([]byte(JSON(string(encoded))), &back); err != nil || utf8.ValidString(s) && back != s {
			t.Errorf("%q decodes to %q, %v", s, back, err)
		}
	})
}
