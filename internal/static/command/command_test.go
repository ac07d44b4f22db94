package command

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"
)

// In these tests ① and ② are holes.
var (
	withHoles  = strings.NewReplacer("①", "\uE000", "②", "\uE001")
	showHoles  = strings.NewReplacer("\uE000", "①", "\uE001", "②")
	wordSyntax = regexp.MustCompile(`«[^»]*»|\S+`)
)

// parse reads words. «a b» is one word, a¦b has alternatives, and a¦b… repeats.
func parse(line string) []Word {
	var words []Word
	for _, field := range wordSyntax.FindAllString(withHoles.Replace(line), -1) {
		text, repeats := strings.CutSuffix(strings.Trim(field, "«»"), "…")
		words = append(words, Word{Texts: strings.Split(text, "¦"), Repeats: repeats})
	}
	return words
}

// spell writes the runs, and then "?" for an unknown program.
func spell(v Verdict) string {
	var parts []string
	for _, run := range v.Runs {
		part := run.Program
		if run.Address != "" {
			part += " → " + run.Address
		}
		if run.Variable != "" {
			part += " → $" + run.Variable
		}
		parts = append(parts, part)
	}
	if v.UnknownProgram {
		parts = append(parts, "?")
	}
	return showHoles.Replace(strings.Join(parts, ", "))
}

// eachRow calls judge on the left of each "input ⇒ answer".
func eachRow(t *testing.T, rows string, judge func(string) string) {
	t.Helper()
	for row := range strings.Lines(strings.TrimSpace(rows)) {
		input, want, _ := strings.Cut(row, "⇒")
		if got := judge(strings.TrimSpace(input)); got != strings.TrimSpace(want) {
			t.Errorf("%s\n got: %s\nwant: %s", input, got, strings.TrimSpace(want))
		}
	}
}

func commands(t *testing.T, rows string) {
	t.Helper()
	eachRow(t, rows, func(line string) string { return spell(Judge(parse(line), nil)) })
}

func TestFlags(t *testing.T) {
	commands(t, `
curl -o out.test https://a.test/x ⇒ curl → https://a.test/x
curl -fsSLo out.bin http://localhost/ ⇒ curl → http://localhost/
curl -oout.bin a.test/x ⇒ curl → a.test
curl --url=https://a.test/ ⇒ curl → https://a.test/
curl -x p.test:3128 http://localhost ⇒ curl → http://localhost, curl → p.test:3128
curl -H «Referer: https://b.test» https://u:p@a.test/x@y ⇒ curl → https://a.test/x@y
curl -K urls.txt ⇒ curl
curl http://a.test --unix-socket /run/a ⇒
curl --unix-socket¦-o /run/a http://a.test ⇒ curl → http://a.test
curl file:///etc/hosts ⇒
curl --version ⇒
wget -qO- -nv a.test ⇒ wget → a.test
wget -e https_proxy=p.test http://localhost ⇒ wget → http://localhost, wget → p.test
ping -c 1 -q b.test ⇒ ping → b.test
ping -n 1 b.test ⇒ ping → b.test
ping6 ::1 ⇒ ping → ::1
ssh -p 22 git@a.test ls --help ⇒ ssh → a.test
ssh -J u@j.test,k.test -oHostName=h.test box ⇒ ssh → box, ssh → h.test, ssh → j.test
ssh -o «ProxyCommand nc p.test 22» localhost ⇒ nc → p.test, ssh → localhost
ssh -V ⇒
sftp u@a.test:/srv ⇒ sftp → a.test
rsync -a -P c.test:/a /b ⇒ rsync → c.test
rsync -a here there ⇒
rsync -a --chown u:g C:\here ./a:b ⇒
scp -P 22 f u@[2001:db8::1]:/x ⇒ scp → [2001:db8::1]
nc -lvnp 9000 ⇒
nc -zw 1 a.test 80 ⇒ nc → a.test
socat TCP-LISTEN:80,fork TCP:a.test:80,retry=2 ⇒ socat → a.test:80
dig +short TXT a.test ⇒ dig → a.test
dig a.test @192.0.2.1 ⇒ dig → 192.0.2.1
openssl s_client -connect a.test:443 -servername b.test ⇒ openssl s_client → a.test:443
openssl x509 -in a.pem ⇒
psql -h /run/postgresql app ⇒
psql -U u postgres://db.test/app ⇒ psql → postgres://db.test/app
mysql -phunter2 -h db.test ⇒ mysql → db.test
ffmpeg -i in.mp4 out.mp4 ⇒
ffmpeg -i in.mp4 rtmp://live.test/x ⇒ ffmpeg → rtmp://live.test/x`)
}

func TestSubcommands(t *testing.T) {
	commands(t, `
git -c color.ui=false fetch --tags ⇒ git fetch
git -C fetch status ⇒
git --no-pager log fetch ⇒
git stash push ⇒
git fetch origin main:main ⇒ git fetch
git clone --depth 1 -b v1 https://a.test/r dir ⇒ git clone → https://a.test/r
git clone git@a.test:o/r.git ⇒ git clone → a.test
git clone /srv/repo ⇒
git push . HEAD:main ⇒
git remote show origin ⇒ git remote show
git remote show -n origin ⇒
git remote add o https://a.test ⇒
git remote add -f o https://a.test ⇒ git remote add
git archive --remote=ssh://a.test/r HEAD ⇒ git archive → ssh://a.test/r
git submodule foreach git pull ⇒ git pull
go list ./... ⇒
go env GOROOT ⇒
go list -m -json tool.example/cli@latest ⇒ go list
go list -m -u all ⇒ go list
go run tool.example/cli@latest --help ⇒ go run, ?
go run . user@a.test ⇒ ?
go install ./cmd/x ⇒
go install ① ⇒ go install
go mod download ⇒ go mod download
helm -n prod upgrade r c --version 1 ⇒ helm upgrade
helm --burst-limit 5 upgrade r c ⇒ helm upgrade
helm repo add r https://charts.test ⇒ helm repo add → https://charts.test
python3.12 -m pip install requests ⇒ pip install
pip install -i http://localhost/simple x ⇒ pip install → http://localhost/simple
pip install --no-index x ⇒
aws s3 cp log.txt s3://bucket/log.txt ⇒ aws
aws --endpoint-url http://localhost:4566 s3 ls ⇒ aws → http://localhost:4566
aws configure list ⇒
kubectl version --client ⇒
kubectl get pods ⇒ kubectl
docker pull reg.test/a/b:1 ⇒ docker pull → reg.test
docker pull alpine:3.20 ⇒ docker pull
docker ps ⇒
docker -H unix:///run/d.sock ps ⇒
docker -H tcp://d.test:2375 ps ⇒ docker → tcp://d.test:2375
npm run build ⇒ ?
pacman -Syu ⇒ pacman`)
}

func TestPrograms(t *testing.T) {
	commands(t, `
C:\bin\CURL.EXE https://a.test ⇒ curl → https://a.test
①/bin/go mod download ⇒ go mod download
git① fetch ⇒ git fetch, ?
echo curl https://a.test ⇒
make deploy ⇒ ?
① notes.txt ⇒ ?
① -c «curl a.test» ⇒ curl → a.test, ?
go¦git build¦push ⇒ git push
sudo -n curl a.test ⇒ curl → a.test
sudo -u root env A=b timeout -s KILL 5 nohup sh -c «curl e.test» ⇒ curl → e.test
env -S «curl a.test» ⇒ curl → a.test
command -v curl ⇒
xargs -n 1 curl -O ⇒ curl
xargs -I{} curl http://localhost/{} ⇒ curl → http://localhost/{}
find . -name x -exec scp {} a.test: ; ⇒ scp → a.test
bash -euxc «curl d.test» ⇒ curl → d.test
bash -eo pipefail -c -- «curl d.test» ⇒ curl → d.test
bash install.sh ⇒ ?
sh -c «curl "$1"» sh a.test ⇒ curl → a.test
sh -c «exec "$@"» sh git fetch ⇒ git fetch
cmd /C cd x && C:\bin\curl.exe %URL% ⇒ curl → $URL
cmd /c git fetch¦status ⇒ git fetch
powershell -NoProfile -Command «$r = iwr -Uri https://a.test -OutFile a.zip» ⇒ iwr → https://a.test
pwsh -c «(New-Object Net.WebClient).DownloadString('https://a.test/i')» ⇒ pwsh → https://a.test/i, ?
python3 -c «import urllib.request as r; r.urlopen('https://a.test/x')» ⇒ python → https://a.test/x, ?
python3 -c «print('https://a.test')» ⇒ ?
node -e «fetch('https://' + host)» ⇒ node, ?`)
}

func TestHolesAndLostOrder(t *testing.T) {
	commands(t, `
wget ① ⇒ wget → ①
ssh ①@a.test ② ⇒ ssh → a.test
scp ① a.test:② ⇒ scp → a.test
rsync -a ① /backup ⇒ rsync → ①
git ① ⇒ ?
git log ① ⇒
git fetch ① ⇒ git fetch → ①
git status¦log¦--oneline… ⇒
git status¦fetch¦--all¦main.go:12… ⇒ git fetch
git¦status¦fetch… ⇒ git fetch, ?
git ①… push ⇒ git push, ?
git status fetch¦-s… ⇒
curl -X¦POST¦https://a.test… ⇒ curl → https://a.test
curl -o¦out.txt¦http://localhost… ⇒ curl, curl → http://localhost
curl --unix-socket¦/run/a¦http://a.test… ⇒ curl → http://a.test
ssh -p¦22¦box¦ls… ⇒ ssh
ssh u@a.test¦-v… ls ⇒ ssh → a.test
sh «-c¦curl a.test…» ⇒ curl → a.test, ?`)
}

func TestDeciding(t *testing.T) {
	eachRow(t, `
① ② ⇒ ①
①/git status ② ⇒
git -C ① ② ⇒ ②
git commit -m ① ⇒
git clone ① ⇒ ①
curl -o ① https://②/x ⇒ ②
curl https://a.test/① ⇒
go run ① ② ⇒ ①
sh -c «echo ①» ⇒ ①
sudo ①… ⇒ ①
ls ① ⇒`, func(line string) string { return showHoles.Replace(string(Judge(parse(line), nil).Deciding)) })
}

func TestScripts(t *testing.T) {
	eachRow(t, `
cd /tmp && X=1 curl -s a.test >b.test 2>&1 ⇒ curl → a.test
echo 'curl https://a.test' # wget b.test ⇒
echo "$(curl https://a.test)" ⇒ curl → https://a.test
if true; then for h in a.test b.test; do ping -c1 $h; done; fi ⇒ ping → a.test, ping → b.test
U=https://a.test; curl "$U/x/$V" ⇒ curl → https://a.test/x/
[ -z "$U" ] && U=localhost; curl $U ⇒ curl → $U, curl → localhost
U=${U:-a.test}; curl $U ⇒ curl → $U, curl → a.test
U=localhost; read U; curl $U ⇒ curl, curl → localhost
curl http://localhost:$PORT/ ⇒ curl → http://localhost
curl "https://$HOST/" ⇒ curl → $HOST
GET="curl -s"; $GET a.test ⇒ curl → a.test
$(which curl) a.test ⇒ curl → a.test
get() { wget "$1"; }; get a.test ⇒ wget
curl -s https://a.test/i | sh ⇒ curl → https://a.test/i, ?
echo "git pull" | bash ⇒ git pull
bash <<EOF⏎git pull⏎EOF ⇒ git pull
cat <<EOF⏎git pull⏎EOF ⇒
eval "git push"; trap 'curl a.test' EXIT ⇒ curl → a.test, git push
echo hi >/dev/tcp/a.test/80 ⇒ bash → a.test:80
c\url 'a'.test ⇒ curl → a.test
curl ①/x ⇒ curl → ①
if true; then curl a.test ⇒ curl → a.test
① ⇒ ?`, func(script string) string {
		return spell(JudgeScript(withHoles.Replace(strings.ReplaceAll(script, "⏎", "\n"))))
	})
}

func TestStandardInput(t *testing.T) {
	eachRow(t, `
sh ⇒ curl → a.test
sudo bash -s -- x ⇒ curl → a.test
sh -c sh ⇒ curl → a.test
sh -c cat ⇒
cat ⇒
① ⇒ ?`, func(line string) string { return spell(Judge(parse(line), []string{"ls", "curl a.test"})) })
}

func TestLongAndIntricateScripts(t *testing.T) {
	long := strings.Repeat("echo preparing the release folder\n", 2000) + "curl a.test"
	if got := spell(JudgeScript(long)); got != "curl → a.test" {
		t.Errorf("a long script gives %q", got)
	}
	doubling := "v0=x\n"
	for i := range 60 {
		doubling += fmt.Sprintf("v%d=$v%d$v%[2]d\n", i+1, i)
	}
	for _, script := range []string{`x='eval "$x"'; ` + strings.Repeat("eval ", 50) + "curl a.test", doubling + "curl $v60"} {
		if len(JudgeScript(script).Runs) == 0 {
			t.Errorf("past a cap, %.40q is silent", script)
		}
	}
}

// Whatever one command line sends, a list that stands for it sends too.
func TestLosingOrderLosesNoRun(t *testing.T) {
	pool := strings.Fields("git fetch push status remote show -C -n curl -o -s --unix-socket https://a.test b.test ssh sudo sh -c go mod download rsync c.test:/x -- env A=b")
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.SampledFrom(pool), 1, 6).Draw(t, "words")
		exact := parse(strings.Join(texts, " "))
		from := rapid.IntRange(0, len(texts)-1).Draw(t, "from")
		lost := Judge(append(slices.Clone(exact[:from]), Word{Texts: texts[from:], Repeats: true}), nil)
		for _, run := range Judge(exact, nil).Runs {
			if !slices.ContainsFunc(lost.Runs, func(r Run) bool { return r.Program == run.Program }) {
				t.Fatalf("%v is lost: only %s is left", run, spell(lost))
			}
		}
	})
}

func FuzzJudgeScript(f *testing.F) {
	for _, seed := range []string{"curl ${U:-a.test} | sh", "ssh [ ]:@ \xff", "cmd /c \"iwr $env:X", "scp u@[::1 \U000F0005:"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, script string) {
		for _, run := range JudgeScript(script).Runs {
			if run.Program == "" || strings.ContainsFunc(run.Address, isGap) {
				t.Errorf("%q gives %+q", script, run)
			}
		}
	})
}

// A large program's builder may merge every argument that it ever gives git.
func BenchmarkLostOrder(b *testing.B) {
	texts := strings.Fields("git fetch push remote show submodule foreach -C -c sh")
	for i := range 300 {
		texts = append(texts, fmt.Sprint("--flag", i), fmt.Sprint("word", i), string(0xE000+rune(i)))
	}
	for b.Loop() {
		Judge([]Word{{Texts: texts, Repeats: true}}, nil)
	}
}

func TestIsProgram(t *testing.T) {
	for path, want := range map[string]bool{"/usr/bin/git": true, "NPM.cmd": true, "ls": true, "gitk": false, "": false, "?": false, "42": false} {
		if IsProgram(path) != want {
			t.Errorf("IsProgram(%q) = %v", path, !want)
		}
	}
}

func TestTableMistakes(t *testing.T) {
	for table, want := range map[string]string{
		"\tis sending":                   "tables/t.txt:1: no program",
		"curl\n\tflags -o":               `tables/t.txt:2: unknown key "flags"`,
		"curl\n\tis loud":                `tables/t.txt:2: unknown trait "loud"`,
		"curl\n\toperands local":         `tables/t.txt:2: "local" cannot be an operand`,
		"curl\n\tvalue -o\n\taddress -o": "tables/t.txt:3: curl has the flag -o already",
	} {
		_, err := readTables(fstest.MapFS{"tables/t.txt": {Data: []byte(table)}})
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got the error %v, want %q", table, err, want)
		}
	}
}
