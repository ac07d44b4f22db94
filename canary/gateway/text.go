package gateway

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/config"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/jsontext"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/upstream"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

// A censor makes text that came from the gateway fit for a report.
type censor struct{ secrets *strings.Replacer }

// Hiding a shorter header value, such as 1, would only garble the text.
// A part of a value has to be longer still.
const (
	minSecret     = 4
	minSecretPart = 8
)

func newCensor(c *config.Config, target *url.URL) censor {
	var secrets []string
	add := func(least int, texts ...string) {
		for _, text := range texts {
			if len(text) >= least {
				secrets = append(secrets, text, jsontext.Escape(text), url.QueryEscape(text))
			}
		}
	}
	for _, h := range c.Headers {
		add(minSecret, h.Value)
		add(minSecret, h.Variables...)
		add(minSecretPart, strings.FieldsFunc(h.Value, func(r rune) bool { return strings.ContainsRune(` ",;=`, r) })...)
	}
	password, _ := target.User.Password()
	add(minSecret, password)
	for _, values := range target.Query() {
		add(minSecretPart, values...)
	}
	for _, f := range c.Faults {
		add(minSecretPart, f.Before, f.After)
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, secret := range secrets {
		pairs = append(pairs, secret, "[hidden]")
	}
	return censor{strings.NewReplacer(pairs...)}
}

// line returns text on one line and without secrets.
func (c censor) line(text string) string { return display.Line(c.secrets.Replace(text)) }

const maxExcerpt = 160

// excerpt returns the start of text, on one line and without secrets.
func (c censor) excerpt(text string) string {
	return display.Line(clip([]rune(c.secrets.Replace(text)), 0, maxExcerpt))
}

// difference returns excerpts that begin shortly before want and got differ.
func (c censor) difference(want, got string) (string, string) {
	const lead = 30
	a, b := []rune(c.secrets.Replace(want)), []rune(c.secrets.Replace(got))
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	from := max(same-lead, 0)
	return display.Line(clip(a, from, maxExcerpt)), display.Line(clip(b, from, maxExcerpt))
}

// Lengths of a request in a report, and of the part of that in a terminal.
const (
	maxRequest      = 4000
	maxShownRequest = 400
)

// request spells a request to the upstream, near value if it is long. Its query
// and headers may hold the gateway's own key, so they are left out.
func (c censor) request(record upstream.Record, value string) string {
	if len(record.URL) == 0 {
		return "(not valid HTTP)"
	}
	start, _, _ := strings.Cut(string(record.URL), "?")
	return display.Line(around(c.secrets.Replace(strings.TrimSpace(start+" "+string(record.Body))), value, maxRequest))
}

// around returns size characters of text: the first, or else those around value.
func around(text, value string, size int) string {
	before, _, found := strings.Cut(text, value)
	end := utf8.RuneCountInString(before) + utf8.RuneCountInString(value)
	if !found || end <= size {
		return clip([]rune(text), 0, size)
	}
	return clip([]rune(text), end-size*3/4, size)
}

func clip(runes []rune, from, size int) string {
	text := string(runes[from:min(from+size, len(runes))])
	if from > 0 {
		text = "…" + text
	}
	if from+size < len(runes) {
		text += "…"
	}
	return text
}

// publicURL drops the parts of a URL that may hold a credential.
func publicURL(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// bareError drops the URL that net/http puts in its errors.
func bareError(err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return withURL.Err
	}
	return err
}

var plainWord = regexp.MustCompile(`^[\w./:@%+,=-]+$`)

// shellWord quotes text for a POSIX shell, if it needs it.
func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(display.Line(text), "'", `'\''`) + "'"
}
