package gateway_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway"
)

func TestBadConfigIsRefusedWithItsLine(t *testing.T) {
	const template = "templates:\n- name: own\n"
	for config, want := range map[string]string{
		"seed: 1\ntargets: {}":                        `2: unknown key "targets" in the config`,
		"target:\n  routes:\n  - protocol: gemini":    `3: unknown protocol "gemini"`,
		"target:\n  routes:\n  - path: /x":            "3: a route needs protocol",
		"target:\n  routes: []":                       "2: routes is empty",
		"target:\n  base_url: localhost:4000":         "2: base_url: not an HTTP URL",
		"target:\n  headers: {A: '${NOT_SET_HERE}'}":  "2: header A needs the environment variable NOT_SET_HERE",
		"target:\n  duty: mask":                       `2: unknown duty "mask"`,
		"seed: 1\nSeed: 2":                            `2: "Seed" is already set on line 1`,
		"target:\n\tduty: restore":                    "2: not valid YAML",
		"seed: -1":                                    "1: seed must be a whole number",
		"seed: 1\n---\nseed: 2":                       "2: a second YAML document",
		"timeouts:\n  request: 30":                    "2: timeouts.request must be a time",
		"canary_types: [passport]":                    `1: unknown canary type "passport"`,
		"generators:\n  iban: {country: XX}":          `2: generator iban: unknown country "XX"`,
		"generators:\n  a: {pattern: '('}":            "2: generator a: error parsing regexp",
		"generators:\n  a: {pattern: '\\d{3}'}":       "2: generator a: the pattern of a makes no usable value",
		"generators:\n  a: {pattern: 'a{999}'}":       "2: generator a: it can make values longer than 200",
		"generators:\n  a: {values: [Anna, Annabel]}": "2: generator a: \"Anna\" and \"Annabel\" cannot be told apart",
		"generators:\n  a: {checksum: luhn}":          "2: generator a needs values or a pattern",
		"faults:\n- name: a":                          "2: a fault needs before",
		"faults:\n- {name: a, before: x, settle: 1}":  `2: unknown key "settle" in a fault`,
		"report:\n  template_output: ../x":            "2: template_output must be a file name",
		"report:\n  template: missing.tmpl":           " report.template: open missing.tmpl",
		"templates: [own]":                            `1: unknown template "own"`,

		template + "  request: {stream: true}\n  messages: [Hi]\n  reply: Hi":           "3: every template is played both plain and streamed",
		template + "  request: user\n  messages: [Hi]\n  reply: Hi":                     "3: request must be a mapping",
		template + "  protocols: [gemini]\n  messages: ['{{ card.raw }}']\n  reply: Hi": `3: unknown protocol "gemini"`,
		template + "  messages: [Hi]\n  reply: Hi":                                      "2: template own: the template has no canary",
		template + "  messages: ['{{ mail.raw }}']\n  reply: Hi":                        "3: template own: {{ mail.raw }}: unknown canary type",
		template + "  messages: ['{{ card.raw }}']\n  reply: '{{ card.raw }}'":          "4: template own: {{ card.raw }}: write {{ card.masked }}",
		template + "  messages: ['{{ card.raw }}']\n  reply: '{{ iban.masked }}'":       "4: template own: {{ iban.masked }}: no earlier message",
		template + "  messages:\n  - {{ card.raw }}\n  reply: Hi":                       "4: YAML reads {{ as a mapping",
		template + "  messages: ['{{ card.raw }}{{ iban.raw }}']\n  reply: Hi":          "3: template own: two slots touch",
		template + "  messages: [" + strings.Repeat("a", 9000) + "]\n  reply: Hello":    "3: template own: the template is longer than",
	} {
		if _, err := gateway.ParseConfig(config); err == nil || !strings.Contains(err.Error(), "config:"+want) {
			t.Errorf("%.200q: got %v, want %s", config, err, want)
		}
	}
}

func TestConfigAsPeopleSaveIt(t *testing.T) {
	const clean = "target:\n  duty: mask-only\ntimeouts:\n  request: 2s\nfaults:\n  - name: a\n    before: |\n      echo é\n      true\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	want := gateway.Settings(parse(t, clean))
	for name, text := range map[string]string{
		"BOM":        "\ufeff" + clean,
		"CRLF":       strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":     wide,
		"other case": strings.NewReplacer("duty: mask-only", "Duty: Mask-Only", "2s", "2 S").Replace(clean),
		"pasted":     strings.ReplaceAll(clean, "  ", "\u00a0\u00a0"),
	} {
		file := filepath.Join(t.TempDir(), "gateway.yaml")
		os.WriteFile(file, []byte(text), 0o600)
		if c, err := gateway.LoadConfig(file); err != nil || gateway.Settings(c) != want {
			t.Errorf("%s: got %s, %v", name, gateway.Settings(c), err)
		}
	}
}

func FuzzParseConfig(f *testing.F) {
	f.Add("target: {routes: [{protocol: openai-chat, path: ''}], headers: {a: b}}\ngenerators: {a: {pattern: 'x\\d{7}', checksum: mod11}}")
	f.Add("templates: [{name: a, messages: &m ['x {{ card.raw }}'], reply: {tool_calls: [{name: f, arguments: &a {k: [*m, *a]}}]}}]")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := gateway.ParseConfig(text); err != nil && !strings.HasPrefix(err.Error(), "config") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
