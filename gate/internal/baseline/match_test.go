package baseline

import (
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/internal/static/origin"
)

// finding reads "package.Function|host or origins|mark…".
func finding(text string) Finding {
	fields := strings.Split(text, "|")
	f := Finding{Place: text, Send: text, SpellsHost: func() bool { return !strings.Contains(text, "|unspelt") }}
	f.Kind, f.File = "outbound-dial", "a.go"
	f.Package, f.Function, _ = strings.Cut(fields[0], ".")
	if strings.HasSuffix(fields[1], ".test") {
		f.Host = fields[1]
	} else {
		for wording := range strings.SplitSeq(fields[1], "+") {
			f.Origins = append(f.Origins, origin.Parse(wording))
		}
	}
	for _, mark := range fields[2:] {
		switch key, value, _ := strings.Cut(mark, "="); key {
		case "via":
			if f.Dependency = value; f.Host == "" {
				f.Via = value
			}
		case "file":
			f.File = value
		case "send":
			f.Send = value
		case "sender":
			f.Sender = value
		case "place":
			f.Place = value
		case "through":
			f.Through = []string{value}
		}
	}
	f.To = f.Key()
	return f
}

// released reads the same form, as an entry of the first release.
func released(text string) Entry {
	entry := finding(text).Entry
	entry.To, entry.Target = "", strings.Split(text, "|")[1]
	if !strings.Contains(entry.Target, ":") {
		entry.Target = "connects to a host taken from " + entry.Target
	}
	return entry
}

type matchTest struct {
	accepted, found []string
	want            string // for each finding: + if it is known, - if it is new
}

func (test matchTest) run(t *testing.T, name string, entry func(string) Entry) {
	t.Helper()
	var accepted []Entry
	var found []Finding
	for _, text := range test.accepted {
		accepted = append(accepted, entry(text))
	}
	for _, text := range test.found {
		found = append(found, finding(text))
	}
	got := ""
	for _, known := range Match(accepted, found).Known {
		got += map[bool]string{true: "+", false: "-"}[known]
	}
	if got != test.want {
		t.Errorf("%s: got %s, want %s", name, got, test.want)
	}
}

type list = []string

func TestMatch(t *testing.T) {
	for name, test := range map[string]matchTest{
		"new host at an old place":      {list{"p.F|a.test"}, list{"p.F|b.test"}, "-"},
		"renamed file":                  {list{"p.F|a.test"}, list{"p.F|a.test|file=b.go"}, "+"},
		"renamed function":              {list{"p.F|a.test", "p.F|a value computed in p.F"}, list{"p.G|a.test", "p.G|a value computed in p.G"}, "++"},
		"another package":               {list{"p.F|a.test"}, list{"q.F|a.test"}, "-"},
		"second call to a host":         {list{"p.F|a.test"}, list{"p.F|a.test", "p.F|a.test"}, "+-"},
		"the same function pairs first": {list{"p.F|a.test"}, list{"p.E|a.test", "p.F|a.test"}, "-+"},
		"one origin fewer":              {list{"p.F|$A+$B"}, list{"p.F|$B"}, "+"},
		"one origin more":               {list{"p.F|$A"}, list{"p.F|$A+$AB"}, "-"},
		"another dependency":            {list{"p.F|$A|via=x"}, list{"p.F|$A|via=y"}, "-"},
		"a host for a computed value":   {list{"p.F|a computed value"}, list{"p.F|a.test|unspelt"}, "-"},
	} {
		test.run(t, name, func(text string) Entry { return finding(text).Entry })
	}
}

func TestMatchReleased(t *testing.T) {
	const vague = "p.F|what json.Unmarshal stores"
	for name, test := range map[string]matchTest{
		"lost port":                   {list{"p.F|a.test:80"}, list{"p.F|a.test"}, "+"},
		"moved host":                  {list{"p.F|a.test:443"}, list{"q.G|a.test"}, "+"},
		"now at each caller":          {list{"p.F|a.test:443"}, list{"q.G|a.test|send=1", "q.H|a.test|send=1"}, "++"},
		"second send to a host":       {list{"p.F|a.test:443"}, list{"p.F|a.test", "p.G|a.test"}, "+-"},
		"reworded":                    {list{vague}, list{"p.F|the setting url"}, "+"},
		"reworded and moved":          {list{vague}, list{"q.G|the setting url"}, "+"},
		"moved up its chain":          {list{vague}, list{"q.G|$URL|through=p.F"}, "+"},
		"split by origin":             {list{"p.F|$A or $B"}, list{"p.F|$A|place=1", "p.F|$B|place=1", "p.F|$C|place=1"}, "++-"},
		"split from a vague entry":    {list{vague}, list{"p.F|$A|place=1", "p.F|a server's reply|place=1", "p.F|a.test|place=1|unspelt"}, "++-"},
		"an origin for each caller":   {list{vague}, list{"p.F|a computed value|sender=1", "q.G|the setting url|sender=1", "q.H|$NEW|sender=1"}, "++-"},
		"invented host":               {list{"p.F|hosts:443"}, list{"p.F|the setting hosts"}, "+"},
		"lost host":                   {list{vague + "|via=x"}, list{"p.F|a.test|via=x|unspelt"}, "+"},
		"new host in the call":        {list{vague}, list{"p.F|a.test"}, "-"},
		"new host elsewhere":          {list{vague}, list{"p.G|a.test|unspelt"}, "-"},
		"new host for an old one":     {list{"p.F|a.test:443"}, list{"p.F|b.test|unspelt"}, "-"},
		"new variable elsewhere":      {list{vague}, list{"p.G|$NEW"}, "-"},
		"new variable for an old one": {list{"p.F|$OLD"}, list{"p.F|$NEW"}, "-"},
		"another dependency":          {list{vague + "|via=x"}, list{"p.F|a computed value|via=y"}, "-"},
		"one more unproven send":      {list{vague}, list{"p.F|the setting url", "p.G|the setting other"}, "+-"},
	} {
		test.run(t, name, released)
	}
}
