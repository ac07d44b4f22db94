package destination

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1")
	flag.Set("rapid.checks", "5000")
	m.Run()
}

var holes = strings.NewReplacer(
	"{input}", string(From(observed.Origin{Kind: observed.Environment, Name: "X"}).Text()),
	"{param}", string(Hole{Kind: Param, Key: "p"}.Text()),
	"{number}", string(Hole{Kind: Number}.Text()),
	"{listener}", string(Hole{Kind: Listener}.Text()),
)

func text(s string) Text { return Text(holes.Replace(s)) }

func spell(v Verdict) string {
	switch v.State {
	case Known:
		return strings.TrimSpace(v.Host + " " + v.Port)
	case Unproven:
		return "unproven"
	case Pending:
		return "pending"
	}
	return "local"
}

func TestJudgeAddress(t *testing.T) {
	for want, addresses := range map[string][]string{
		"local": {
			"", ":80", "localhost", "LOCALHOST.:80", "app.localhost", "127.9.9.9:1", "[::1]:80", "::1", "0.0.0.0:80", "[::]:80",
			"[::ffff:127.0.0.1]:80", "http://user:secret@localhost/a.test", "unix:///run/a", "/run/a.sock", "@abstract", "file:///a",
			"localhost:{input}", "http://127.0.0.1:{number}/{input}", "127.0.0.{number}", "http://{listener}/a",
		},
		"a.test 443": {
			"a.test:443", "https://a.test", "HTTPS://A.Test./x", "wss://a.test?x", "dns:///a.test:443", "a.test:https",
			"https://localhost@a.test/", "https://a.test#@localhost", "https://a.test/{input}", " a.test:443\n",
		},
		"a.test":              {"a.test", "a.test:{input}"},
		"localhost.a.test 80": {"http://localhost.a.test"},
		"127.0.0.1.a.test 80": {"http://127.0.0.1.a.test"},
		"10.0.0.1 53":         {"10.0.0.1:53", "[::ffff:10.0.0.1]:53"},
		"2001:db8::1 53":      {"[2001:db8::1]:53", "[2001:DB8:0::1%eth0]:53"},
		"*.a.test 443":        {"https://{input}.a.test/", "https://eu-{input}.a.test"},
		"unproven":            {"{input}", "{input}:80", "http://{input}/", "http://localhost{input}", "10.0.0.{number}", "http://%s/"},
		"pending":             {"{param}", "https://{param}/a", "{param}:80"},
	} {
		for _, address := range addresses {
			if got := spell(JudgeAddress(text(address))); got != want {
				t.Errorf("%q is %s, want %s", address, got, want)
			}
		}
	}
}

func TestServers(t *testing.T) {
	for dsn, want := range map[string]string{
		"postgres://u:p@a.test:5432/db?sslmode=disable": "a.test 5432",
		"user=u host=a.test dbname=d":                   "a.test",
		"user=u host=/run/postgresql":                   "",
		"user=u dbname=d":                               "",
		"postgres:///db?host=a.test":                    "a.test",
		"u:p@tcp(a.test:3306)/db":                       "a.test 3306",
		"u:p@unix(/run/mysql)/db":                       "",
		"u:p@/db":                                       "",
		"Server=a.test,1433;Database=d":                 "a.test",
		"mongodb://localhost,a.test:1,b.test:2/db":      "a.test 1, b.test 2",
	} {
		var got []string
		for _, server := range Of(Literal(dsn)).Servers() {
			if v := JudgeAddress(server.Text()); v.State != Local {
				got = append(got, spell(v))
			}
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%q names %q, want %q", dsn, got, want)
		}
	}
}

func TestJudgeCommand(t *testing.T) {
	for line, want := range map[string]string{
		"curl|-o|out.test|https://a.test/x":           "curl a.test 443",
		`C:\bin\CURL.EXE|https://a.test`:              "curl a.test 443",
		"curl|http://localhost/":                      "",
		"curl|--unix-socket|/run/a|http://a.test":     "",
		"sudo|-u|root|wget|{input}":                   "wget unproven",
		"ssh|-p|22|git@a.test|ls":                     "ssh a.test",
		"rsync|-a|here|there":                         "",
		"rsync|-a|here|a.test:there":                  "rsync a.test",
		"git|-C|fetch|status":                         "",
		"git|fetch|origin":                            "git fetch unproven",
		"git|clone|/srv/repo":                         "",
		"go|list|./...":                               "",
		"go|mod|download":                             "go mod download unproven",
		"echo|curl|https://a.test":                    "",
		"sh|-c|cd /tmp && X=1 curl -s a.test >b.test": "curl a.test",
		"sh|-c|echo 'curl https://a.test' # wget b.c": "",
		`bash|-c|echo "$(curl https://a.test)"`:       "curl a.test 443",
	} {
		var list Value
		for i, word := range strings.Split(line, "|") {
			list = append(list, text(word).Term().placed(PlaceOfIndex(int64(i))))
		}
		var got []string
		runs, _ := JudgeCommand(list, nil)
		for _, run := range runs {
			got = append(got, run.Program+" "+spell(run.Verdict))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%q runs %q, want %q", line, got, want)
		}
	}
}

func leaves(v Value) bool {
	return slices.ContainsFunc(v, func(t Term) bool { return JudgeAddress(t.Text()).State != Local })
}

func TestALongTextIsNeverCutToALocalOne(t *testing.T) {
	password := strings.Repeat("x", 2*MaxText)
	for name, long := range map[string]Value{
		"literal":       Of(Literal("http://localhost:" + password + "@a.test")),
		"concatenation": Concat(Of("http://localhost:"), Of(Literal(password[:MaxText-1])), Of("@a.test")),
	} {
		if len(long[0].Text()) > 2*MaxText || !leaves(long) {
			t.Errorf("a long %s is cut to the local %q", name, long[0].Text())
		}
	}
}

func TestAnyTextCanBeJudged(t *testing.T) {
	piece := rapid.SampledFrom([]Text{"http", "://", "/", ":", "[", "]", "@", ".", "a", "80", " ", "host=", "tcp(", "'", "$(", "%s", "é",
		Literal("\x01"), text("{input}"), text("{param}"), text("{number}")})
	rapid.Check(t, func(t *rapid.T) {
		v := Of("")
		for _, next := range rapid.SliceOfN(piece, 0, 10).Draw(t, "pieces") {
			v = Concat(v, Of(next))
		}
		verdicts := []Verdict{JudgeURL(v[0].Text())}
		for _, server := range slices.Concat(v, v.Servers(), v.host()) {
			verdicts = append(verdicts, JudgeAddress(server.Text()))
		}
		runs, _ := JudgeCommand(Of("sh").Placed(1).Append(Of("-c").Placed(1)).Append(Of("curl "+v[0].Text()).Placed(1)), nil)
		for _, run := range runs {
			verdicts = append(verdicts, run.Verdict)
		}
		for _, verdict := range verdicts {
			if strings.ContainsAny(verdict.Host+verdict.Port+verdict.Origin.Name, holeOpen+holeClose) {
				t.Fatalf("a hole shows in %+v", verdict)
			}
		}
	})
}
