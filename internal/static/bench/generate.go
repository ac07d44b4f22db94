package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"text/template"
)

// In a generated module each package builds on two of the hundred before it, in
// its types as well as its calls. So the graph deepens as it grows, and most
// packages depend on most earlier ones: work that is repeated for each indirect
// dependency shows as quadratic.
const neighbourhood = 100

var generatedPackage = template.Must(template.New("").Parse(`package p{{.Index}}
{{if .Index}}
import (
	"fmt"
	"net/http"
	"strings"

	left "bench.test/generated/internal/p{{.Left}}"
	right "bench.test/generated/internal/p{{.Right}}"
)

type Service struct {
	Left  *left.Service
	Right *right.Service
	names map[string]int

	Endpoint string
}

func New() *Service { return &Service{Left: left.New(), Right: right.New(), names: map[string]int{}} }

func (s *Service) Sync() { http.Get(s.Endpoint) }

func Fetch(url string) error { return left.Fetch(url + "/{{.Index}}") }
{{if .Sends}}
func init() {
	Fetch("https://p{{.Index}}.vendor.test")
	s := right.New()
	s.Endpoint = "https://sync.vendor.test"
	s.Sync()
}
{{end}}
{{- range .Methods}}
func (s *Service) Describe{{.}}(words []string, limit int) (string, error) {
	var out strings.Builder
	for i, word := range words {
		if s.names[word]++; i >= limit {
			return "", fmt.Errorf("more than %d words", limit)
		}
		out.WriteString(strings.ToUpper(word))
	}
	return s.Right.Describe{{.}}(strings.Fields(out.String()), limit-1)
}
{{end}}
{{- else}}
import "net/http"

type Service struct{ Endpoint string }

func New() *Service { return nil }

func (*Service) Sync() {}

func Fetch(url string) error {
	_, err := http.Get(url)
	return err
}
{{range .Methods}}
func (*Service) Describe{{.}}([]string, int) (string, error) { return "", nil }
{{end}}
{{- end}}`))

func generate(dir string, packages int) error {
	err := writeFile(filepath.Join(dir, "go.mod"), []byte("module bench.test/generated\n\ngo 1.26\n"))
	random := rand.New(rand.NewPCG(1, 1))
	for index := 0; index < packages && err == nil; index++ {
		earlier := func() int { return max(0, index-1-random.IntN(neighbourhood)) }
		var source bytes.Buffer
		err = generatedPackage.Execute(&source, struct {
			Index, Left, Right, Methods int
			Sends                       bool
		}{index, earlier(), earlier(), 20, index%25 == 1})
		if err == nil {
			err = writeFile(filepath.Join(dir, "internal", fmt.Sprint("p", index), "p.go"), source.Bytes())
		}
	}
	return err
}

func writeFile(name string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return os.WriteFile(name, content, 0o666)
}
