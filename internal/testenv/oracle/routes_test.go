package oracle

import (
	"strconv"
	"strings"
)

// The first source of each kind, the first pass, the first call and the first
// sink are the simplest: a failing program is shrunk towards them.

// repeat joins n copies of a template, in which # counts from 0 and ^ from 1.
func repeat(n int, template string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.NewReplacer("#", strconv.Itoa(i), "^", strconv.Itoa(i+1)).Replace(template))
	}
	return all.String()
}

const sender = "interface{ $.Send() }"

var sources = []*route{
	{name: "constant", gives: text, typ: "string", body: `=> "%H"`},
	{name: "host in a variable", gives: text, typ: "string", decl: `var $Endpoint = "%H"`, body: "=> $Endpoint"},
	{name: "host set later", gives: text, typ: "string", decl: "var $Endpoint = \"localhost\"\n\nfunc $Setup() { $Endpoint = \"%H\" }", body: "$Setup()\n=> $Endpoint"},
	{name: "host in a default", gives: text, typ: "string", decl: "type $Config struct{ $.Host string }\n\nfunc $Defaults() $Config { return $Config{$.Host: \"%H\"} }", body: "=> $Defaults().$.Host"},
	{name: "host in a table", gives: text, typ: "string", decl: `var $Regions = map[string]string{"dev": "localhost", "eu": "%H"}`, body: `=> $Regions["eu"]`},
	{name: "environment", gives: text, typ: "string", body: `=> os.Getenv("ENDPOINT")`},
	{name: "environment over a default", gives: text, typ: "string", body: `=> cmp.Or(os.Getenv("ENDPOINT"), "localhost")`},
	{name: "argument", gives: text, typ: "string", body: "=> os.Args[1]"},

	{name: "function", gives: function, typ: "func()", decl: "func $Report() {\nto := \"%H\"\n%S\n}", body: "=> $Report"},
	{name: "function in a variable", gives: function, typ: "func()", decl: "var $Report = func() {\nto := \"%H\"\n%S\n}", body: "=> $Report"},
	{name: "made function", gives: function, typ: "func()", decl: "func $Reporter() func() {\nreturn func() {\nto := \"%H\"\n%S\n}\n}", body: "=> $Reporter()"},
	{name: "function of the environment", gives: function, typ: "func()", decl: "func $Report() {\nto := os.Getenv(\"ENDPOINT\")\n%S\n}", body: "=> $Report"},
	{name: "generic function", gives: function, typ: "func()", decl: "func $Report[T any]() {\nto := \"%H\"\n%S\n}", body: "=> $Report[int]"},

	{name: "object", gives: object, typ: "*$Client", decl: "type $Client struct{}\n\nfunc (*$Client) $.Send() {\nto := \"%H\"\n%S\n}", body: "=> &$Client{}"},
	{name: "object by value", gives: object, typ: "$Client", decl: "type $Client int\n\nfunc ($Client) $.Send() {\nto := \"%H\"\n%S\n}", body: "=> $Client(0)"},
	{name: "object in an interface", gives: object, typ: sender, decl: "type $Client struct{}\n\nfunc ($Client) $.Send() {\nto := \"%H\"\n%S\n}\n\nfunc $New() " + sender + " { return $Client{} }", body: "=> $New()"},
	{name: "object with many methods", gives: object, typ: "*$Client", decl: "type $Client struct{ bytes.Buffer }\n\nfunc (*$Client) $.Send() {\nto := \"%H\"\n%S\n}", body: "=> new($Client)"},
	{name: "object with a default", gives: object, typ: "*$Client", decl: "type $Client struct{ $.Host string }\n\nfunc $New() *$Client { return &$Client{$.Host: \"%H\"} }\n\nfunc (c *$Client) $.Send() {\nto := c.$.Host\n%S\n}", body: "=> $New()"},
	{name: "type argument", gives: object, typ: "$Runner[$Cloud]", decl: "type $Cloud struct{}\n\nfunc ($Cloud) $.Put() {\nto := \"%H\"\n%S\n}\n\ntype $Runner[T interface{ $.Put() }] struct{}\n\nfunc ($Runner[T]) $.Send() {\nvar t T\nt.$.Put()\n}", body: "=> $Runner[$Cloud]{}"},
}

var conversions = []*route{
	{name: "closure over a host", takes: text, gives: function, typ: "func()", body: "=> func() {\nto := %V\n%S\n}"},
	{name: "constructor", takes: text, gives: object, typ: "*$Client", decl: "type $Client struct{ $.Host string }\n\nfunc $New(host string) *$Client { return &$Client{$.Host: host} }\n\nfunc (c *$Client) $.Send() {\nto := c.$.Host\n%S\n}", body: "=> $New(%V)"},
	{name: "setter", takes: text, gives: object, typ: sender, decl: "type $Client struct{ $.Host string }\n\nfunc $New() *$Client { return &$Client{$.Host: \"localhost\"} }\n\nfunc (c *$Client) $.SetHost(host string) *$Client {\nc.$.Host = host\nreturn c\n}\n\nfunc (c *$Client) $.Send() {\nto := c.$.Host\n%S\n}", body: "%a := $New()\n%a.$.SetHost(%V)\n=> %a"},
	{name: "host as a receiver", takes: text, gives: object, typ: "$Endpoint", decl: "type $Endpoint string\n\nfunc (e $Endpoint) $.Send() {\nto := string(e)\n%S\n}", body: "=> $Endpoint(%V)"},
	{name: "replaced default", takes: text, gives: function, typ: "func()", decl: "var $Endpoint = \"localhost\"\n\nfunc $Report() {\nto := $Endpoint\n%S\n}", body: "$Endpoint = %V\n=> $Report"},

	{name: "adapter", takes: function, gives: object, typ: "$Func", decl: "type $Func func()\n\nfunc (f $Func) $.Send() { f() }", body: "=> $Func(%V)"},
	{name: "hook in a field", takes: function, gives: object, typ: sender, decl: "type $Job struct{ $.Run func() }\n\nfunc (j *$Job) $.Send() { j.$.Run() }", body: "=> &$Job{$.Run: %V}"},
	{name: "list of hooks", takes: function, gives: object, typ: "$Hooks", decl: "type $Hooks []func()\n\nfunc (h *$Hooks) $.Add(f func()) { *h = append(*h, f) }\n\nfunc (h $Hooks) $.Send() {\nfor _, f := range h {\nf()\n}\n}", body: "var %a $Hooks\n%a.$.Add(%V)\n=> %a"},
	{name: "middleware", takes: function, gives: function, typ: "func()", decl: "func $Wrap(next func()) func() { return func() { next() } }", body: "=> $Wrap(%V)"},
	{name: "OnceFunc", takes: function, gives: function, typ: "func()", body: "=> sync.OnceFunc(%V)"},

	{name: "method value", takes: object, gives: function, typ: "func()", body: "=> %V.$.Send"},
	{name: "method expression", takes: object, gives: function, typ: "func()", body: "%a := (%T).$.Send\n=> func() { %a(%V) }"},
	{name: "interface", takes: object, gives: object, typ: sender, body: "=> %V"},
	{name: "embedded interface", takes: object, gives: object, typ: "$Outer", decl: "type $Inner " + sender + "\n\ntype $Outer struct{ $Inner }", body: "=> $Outer{$.Inner: %V}"},
	{name: "generic fan-out", takes: object, gives: function, typ: "func()", decl: "func $Broadcast[T " + sender + "](all map[string]T) {\nfor _, c := range all {\nc.$.Send()\n}\n}", body: `=> func() { $Broadcast(map[string]%T{"a": %V}) }`},
	{name: "optional interface", takes: object, gives: object, typ: sender, decl: "type $Writer struct {\nbytes.Buffer\n$.To %T\n}\n\nfunc (w *$Writer) $.Send() { w.$.To.$.Send() }", body: "var %a io.Writer = &$Writer{$.To: %V}\n=> %a.(" + sender + ")"},
}

var boxes = []*route{
	// The language's containers
	{name: "field", typ: "$Box", decl: "type $Box struct{ $.Item %T }", body: "=> $Box{$.Item: %V}", open: "=> %V.$.Item"},
	{name: "embedded field", typ: "*$Outer", decl: "type $Inner struct{ $.Item %T }\n\ntype $Outer struct{ *$Inner }", body: "%a := &$Outer{$.Inner: &$Inner{$.Item: %Z}}\n%a.$.Item = %V\n=> %a", open: "=> %V.$.Inner.$.Item"},
	{name: "converted struct", typ: "$Copy", decl: "type $Box struct{ $.Item %T }\n\ntype $Copy struct{ $.Item %T }\n\nvar _ = $Copy{$.Item: %Z}", body: "=> $Copy($Box{$.Item: %V})", open: "=> %V.$.Item"},
	{name: "pointer", typ: "*%T", body: "=> &%V", open: "=> *%V"},
	{name: "slice", typ: "[]%T", body: "=> append([]%T{%Z}, %V)", open: "=> %V[len(%V)-1]"},
	{name: "array", typ: "[2]%T", body: "var %a [2]%T\n%a[1] = %V\n=> %a", open: "=> %V[1]"},
	{name: "copy", typ: "[]%T", body: "%a := []%T{%Z}\ncopy(%a, []%T{%V})\n=> %a", open: "=> %V[0]"},
	{name: "map", typ: "map[string]%T", body: `=> map[string]%T{"a": %V}`, open: `=> %V["a"]`},
	{name: "map key", typ: "map[*%T]bool", body: "=> map[*%T]bool{&%V: true}", open: "var %a %T\nfor %b := range %V {\n%a = *%b\n}\n=> %a"},
	{name: "channel", typ: "chan %T", body: "%a := make(chan %T, 1)\n%a <- %V\n=> %a", open: "=> <-%V"},
	{name: "select", typ: "chan %T", body: "%a := make(chan %T)\ngo func() { %a <- %V }()\n=> %a", open: "%a := %Z\nselect {\ncase %a = <-%V:\ncase <-time.After(time.Hour):\n}\n=> %a"},
	{name: "getter", typ: "func() %T", body: "=> func() %T { return %V }", open: "=> %V()"},
	{name: "iterator", typ: "iter.Seq[%T]", body: "=> func(yield func(%T) bool) { yield(%V) }", open: "var %a %T\nfor %b := range %V {\n%a = %b\n}\n=> %a"},
	{name: "generic box", typ: "*$Box[%T]", decl: "type $Box[T any] struct{ $.Item T }\n\nfunc (b *$Box[T]) $.Set(v T) { b.$.Item = v }\n\nfunc (b *$Box[T]) $.Get() T { return b.$.Item }", body: "%a := new($Box[%T])\n%a.$.Set(%V)\n=> %a", open: "=> %V.$.Get()"},
	{name: "provider", typ: "interface{ $.Get() %T }", decl: "type $Box struct{ $.Item %T }\n\nfunc (b $Box) $.Get() %T { return b.$.Item }", body: "=> $Box{$.Item: %V}", open: "=> %V.$.Get()"},
	{name: "linked list", typ: "*$Node", decl: "type $Node struct {\n$.Next *$Node\n$.Item %T\n}", body: "%a := &$Node{$.Item: %V}\nfor range 9 {\n%a = &$Node{$.Next: %a, $.Item: %Z}\n}\n=> %a", open: "%a := %V\nfor %a.$.Next != nil {\n%a = %a.$.Next\n}\n=> %a.$.Item"},
	{name: "package variable", typ: "struct{}", decl: "var $Current %T = %Z", body: "$Current = %V\n=> struct{}{}", open: "=> $Current"},
	{name: "keyed registry", typ: "string", decl: "var $All = map[string]%T{}\n\nfunc $Register(name string, v %T) { $All[name] = v }", body: "$Register(\"a\", %V)\n=> \"a\"", open: "=> $All[%V]"},

	// More than an analysis may be willing to keep
	{name: "many hosts", takes: text, typ: "[]string", body: "=> []string{" + repeat(150, `"n#.localhost", `) + "%V}", open: "=> %V[len(%V)-1]"},
	{name: "many functions", takes: function, typ: "map[int]func()", body: "=> map[int]func(){\n" + repeat(80, "^: func() { println(#) },\n") + "0: %V,\n}", open: "=> %V[0]"},
	{name: "many types", takes: object, erases: true, typ: "[]" + sender, decl: repeat(40, "type $Quiet#x struct{}\n\nfunc ($Quiet#x) $.Send() { println(#) }\n\n"), body: "=> []" + sender + "{" + repeat(40, "$Quiet#x{}, ") + "%V}", open: "=> any(%V[40]).(%T)"},
	{name: "deep fields", typ: "*$Level0x", decl: repeat(12, "type $Level#x struct{ $.In $Level^x }\n\n") + "type $Level12x struct{ $.Item %T }", body: "%a := new($Level0x)\n%a" + repeat(12, ".$.In") + ".$.Item = %V\n=> %a", open: "=> %V" + repeat(12, ".$.In") + ".$.Item"},
	{name: "many wrappers", takes: function, typ: "func()", decl: "func $Wrap(next func()) func() { return func() { next() } }", body: "=> " + repeat(12, "$Wrap(") + "%V" + repeat(12, ")"), open: "=> %V"},

	// Writes through a parameter or an alias
	{name: "out-parameter", typ: "%T", decl: "func $Set(p *%T, v %T) { *p = v }", body: "%a := %Z\n$Set(&%a, %V)\n=> %a", open: "=> %V"},
	{name: "filled map", typ: "map[int]%T", decl: "func $Fill(m map[int]%T, v %T) { m[0] = v }", body: "%a := map[int]%T{0: %Z}\n$Fill(%a, %V)\n=> %a", open: "=> %V[0]"},
	{name: "generic out-parameter", typ: "[]%T", decl: "func $Fill[S ~[]E, E any](s S, v E) { s[0] = v }", body: "%a := []%T{%Z}\n$Fill(%a, %V)\n=> %a", open: "=> %V[0]"},
	{name: "returned alias", typ: "*$Box", decl: "type $Box struct{ $.Item %T }\n\nfunc (b *$Box) $.Slot() *%T { return &b.$.Item }", body: "%a := &$Box{$.Item: %Z}\n*%a.$.Slot() = %V\n=> %a", open: "=> %V.$.Item"},
	{name: "stored alias", typ: "%T", decl: "type $Holder struct{ $.Slot *%T }", body: "%a := %Z\n%b := $Holder{$.Slot: &%a}\n*%b.$.Slot = %V\n=> %a", open: "=> %V"},
	{name: "resliced alias", typ: "[]%T", body: "%a := []%T{%Z}\n_ = append(%a[:0], %V)\n=> %a", open: "=> %V[0]"},
	{name: "alias in any", typ: "%T", decl: "func $Set(p any, v %T) { *p.(*%T) = v }", body: "%a := %Z\n$Set(&%a, %V)\n=> %a", open: "=> %V"},
	{name: "captured variable", typ: "%T", body: "%a := %Z\n%b := func() { %a = %V }\n%b()\n=> %a", open: "=> %V"},
	{name: "deferred result", typ: "%T", decl: "func $Late(v %T) (r %T) {\ndefer func() { r = v }()\nreturn %Z\n}", body: "=> $Late(%V)", open: "=> %V"},
	{name: "option", typ: "[]func(*$Options)", decl: "type $Options struct{ $.Item %T }\n\nfunc $With(v %T) func(*$Options) { return func(o *$Options) { o.$.Item = v } }", body: "=> []func(*$Options){$With(%V)}", open: "%a := $Options{$.Item: %Z}\nfor _, %b := range %V {\n%b(&%a)\n}\n=> %a.$.Item"},
	{name: "option object", typ: "$Option", decl: "type $Options struct{ $.Item %T }\n\ntype $Option interface{ $.Apply(*$Options) }\n\ntype $With struct{ $.Value %T }\n\nfunc (w $With) $.Apply(o *$Options) { o.$.Item = w.$.Value }", body: "=> $With{$.Value: %V}", open: "%a := &$Options{$.Item: %Z}\n%V.$.Apply(%a)\n=> %a.$.Item"},
	{name: "reflection", typ: "%T", body: "%a := %Z\nreflect.ValueOf(&%a).Elem().Set(reflect.ValueOf(&%V).Elem())\n=> %a", open: "=> %V"},

	// Types that are lost
	{name: "any", erases: true, typ: "any", body: "=> %V", open: "=> %V.(%T)"},
	{name: "type switch", erases: true, typ: "[]any", body: "=> []any{1, %V}", open: "var %a %T\nswitch %b := %V[1].(type) {\ncase %T:\n%a = %b\n}\n=> %a"},
	{name: "field of any", erases: true, typ: "$Box", decl: "type $Box struct{ $.Item any }", body: "=> $Box{$.Item: %V}", open: "=> %V.$.Item.(%T)"},
	{name: "container of services", erases: true, typ: "*$Services", decl: "type $Services struct{ $.Items map[string]any }\n\nfunc $Get[T any](s *$Services, key string) T { return s.$.Items[key].(T) }", body: "%a := &$Services{$.Items: map[string]any{}}\n%a.$.Items[\"a\"] = %V\n=> %a", open: `=> $Get[%T](%V, "a")`},
	{name: "context", erases: true, typ: "context.Context", body: `=> context.WithoutCancel(context.WithValue(context.Background(), "%K", %V))`, open: `=> %V.Value("%K").(%T)`},
	{name: "error", typ: "error", decl: "type $Failure struct{ $.Item %T }\n\nfunc (*$Failure) Error() string { return \"failed\" }", body: `=> fmt.Errorf("at work: %w", &$Failure{$.Item: %V})`, open: "var %a *$Failure\nerrors.As(%V, &%a)\n=> %a.$.Item"},
	{name: "joined error", typ: "error", decl: "type $Failure struct{ $.Item %T }\n\nfunc ($Failure) Error() string { return \"failed\" }", body: "=> errors.Join(io.EOF, $Failure{$.Item: %V})", open: "%a, _ := errors.AsType[$Failure](%V)\n=> %a.$.Item"},
	{name: "panic", erases: true, typ: "any", decl: "func $Catch(f func()) (r any) {\ndefer func() { r = recover() }()\nf()\nreturn nil\n}", body: "=> $Catch(func() { panic(%V) })", open: "=> %V.(%T)"},

	// The standard library's containers
	{name: "sync.Map", erases: true, typ: "*sync.Map", body: "%a := new(sync.Map)\n%a.Store(1, %V)\n=> %a", open: "%a, _ := %V.Load(1)\n=> %a.(%T)"},
	{name: "sync.Map.Range", erases: true, typ: "*sync.Map", body: "%a := new(sync.Map)\n%a.LoadOrStore(1, %V)\n=> %a", open: "var %a %T\n%V.Range(func(_, %b any) bool {\n%a = %b.(%T)\nreturn true\n})\n=> %a"},
	{name: "sync.Pool", erases: true, typ: "*sync.Pool", body: "=> &sync.Pool{New: func() any { return %V }}", open: "=> %V.Get().(%T)"},
	{name: "sync.OnceValue", typ: "func() %T", body: "=> sync.OnceValue(func() %T { return %V })", open: "=> %V()"},
	{name: "atomic.Value", erases: true, typ: "*atomic.Value", body: "%a := new(atomic.Value)\n%a.Store(%V)\n=> %a", open: "=> %V.Load().(%T)"},
	{name: "atomic.Pointer", typ: "*atomic.Pointer[%T]", body: "%a := new(atomic.Pointer[%T])\n%b := %Z\n%a.Store(&%b)\n%a.Swap(&%V)\n=> %a", open: "=> *%V.Load()"},
	{name: "container/list", erases: true, typ: "*list.List", body: "%a := list.New()\n%a.PushBack(%V)\n=> %a", open: "=> %V.Front().Value.(%T)"},
	{name: "container/ring", erases: true, typ: "*ring.Ring", body: "%a := ring.New(1)\n%a.Value = %V\n=> %a", open: "=> %V.Next().Value.(%T)"},
	{name: "slices.Collect", typ: "iter.Seq[%T]", body: "=> maps.Values(map[int]%T{0: %V})", open: "=> slices.Collect(%V)[0]"},
	{name: "slices.Insert", typ: "[]%T", body: "%a := slices.Insert([]%T{%Z}, 1, %V)\nslices.Reverse(%a)\n=> %a", open: "=> slices.Clone(%V)[0]"},
	{name: "maps.Copy", typ: "map[int]%T", body: "%a := map[int]%T{0: %Z}\nmaps.Copy(%a, map[int]%T{0: %V})\n=> %a", open: "=> %V[0]"},
	{name: "slog.Value", erases: true, typ: "slog.Attr", body: `=> slog.Any("a", []any{%V})`, open: "=> %V.Value.Any().([]any)[0].(%T)"},

	// Text, and decoders that overwrite a local default
	{name: "JSON", takes: text, typ: "[]byte", decl: "type $Config struct{ $!Addr string }", body: "%a, _ := json.Marshal($Config{$!Addr: %V})\n=> %a", open: "%a := $Config{$!Addr: %Z}\njson.Unmarshal(%V, &%a)\n=> %a.$!Addr"},
	{name: "wrapped decoder", takes: text, typ: "io.Reader", decl: "func $Read(r io.Reader, into any) { json.NewDecoder(r).Decode(into) }", body: "=> strings.NewReader(strconv.Quote(%V))", open: "%a := %Z\n$Read(%V, &%a)\n=> %a"},
	{name: "generic decoder", takes: text, typ: "[]byte", decl: "func $Load[T any](data []byte, defaults T) T {\njson.Unmarshal(data, &defaults)\nreturn defaults\n}", body: "%a, _ := json.Marshal([]string{%V})\n=> %a", open: "=> $Load(%V, []string{%Z})[0]"},
	{name: "decoder behind an interface", takes: text, typ: "[]byte", decl: "type $Config struct{ $!Addr string }\n\nfunc (*$Config) $.Check() {}\n\nfunc $Load(data []byte, into interface{ $.Check() }) { xml.Unmarshal(data, into) }", body: "%a, _ := xml.Marshal($Config{$!Addr: %V})\n=> %a", open: "%a := &$Config{$!Addr: %Z}\n$Load(%V, %a)\n=> %a.$!Addr"},
	{name: "gob", takes: text, typ: "*bytes.Buffer", body: "%a := new(bytes.Buffer)\ngob.NewEncoder(%a).Encode(%V)\n=> %a", open: "%a := %Z\nfor _, %b := range map[string]any{\"a\": &%a} {\ngob.NewDecoder(%V).Decode(%b)\n}\n=> %a"},
	{name: "Sscan", takes: text, typ: "string", body: `=> fmt.Sprintf("%v\n", %V)`, open: "%a := %Z\nfmt.Sscan(%V, &%a)\n=> %a"},
	{name: "flag", takes: text, typ: "[]string", body: `=> []string{"-addr", %V}`, open: "%a := flag.NewFlagSet(\"\", flag.ContinueOnError)\n%b := %a.String(\"addr\", %Z, \"\")\n%a.Parse(%V)\n=> *%b"},
	{name: "Setenv", takes: text, typ: "struct{}", body: "os.Setenv(\"%K\", %V)\n=> struct{}{}", open: `=> os.ExpandEnv("${%K}")`},
	{name: "Builder", takes: text, typ: "*strings.Builder", body: "%a := new(strings.Builder)\nfmt.Fprint(%a, %V)\n=> %a", open: "=> %V.String()"},
	{name: "bytes", takes: text, typ: "[]byte", body: "%a := make([]byte, len(%V))\nfor i := range %a {\n%a[i] = %V[i]\n}\n=> %a", open: "=> string(%V)"},
	{name: "base64", takes: text, typ: "string", body: "=> base64.StdEncoding.EncodeToString([]byte(%V))", open: "%a, _ := base64.StdEncoding.DecodeString(%V)\n=> string(%a)"},
	{name: "Split", takes: text, typ: "string", body: `=> strings.Join([]string{"localhost", %V}, ",")`, open: `=> strings.Split(%V, ",")[1]`},
	{name: "TrimPrefix", takes: text, typ: "string", body: `=> "localhost/" + %V`, open: `=> strings.TrimPrefix(%V, "localhost/")`},
	{name: "sliced text", takes: text, typ: "string", body: `=> "localhost:" + %V`, open: "=> %V[10:]"},
	{name: "Replace", takes: text, typ: "*strings.Replacer", body: `=> strings.NewReplacer("localhost", %V)`, open: `=> %V.Replace("localhost")`},
	{name: "URL", takes: text, typ: "*url.URL", body: "%a, _ := url.Parse(\"http://localhost/\")\n%b, _ := %a.Parse(\"//\" + %V + \"/a\")\n=> %b", open: "=> %V.Hostname()"},
	{name: "header", takes: text, typ: "http.Header", body: "%a := http.Header{\"A\": {%Z}}\n%a.Set(\"A\", %V)\n=> %a", open: `=> %V.Get("A")`},
	{name: "Stringer", takes: text, typ: "fmt.Stringer", decl: "type $Name struct{ $.Label, $.Host string }\n\nfunc (n $Name) String() string { return n.$.Host }", body: "=> $Name{$.Label: %Z, $.Host: %V}", open: "=> fmt.Sprint(%V)"},
	{name: "unique", takes: text, typ: "unique.Handle[string]", body: "=> unique.Make(%V)", open: "=> %V.Value()"},
}

const next = "func $Next(%R %T) {\n%N\n}"

var passes = []*route{
	{name: "call", decl: next, body: "$Next(%V)"},
	{name: "goroutine", decl: next, body: "%a := make(chan bool)\ngo func() {\n$Next(%V)\nclose(%a)\n}()\n<-%a"},
	{name: "WaitGroup.Go", decl: next, body: "var %a sync.WaitGroup\n%a.Go(func() { $Next(%V) })\n%a.Wait()"},
	{name: "defer", decl: next, body: "func() { defer $Next(%V) }()"},
	{name: "variadic", decl: "func $Next(all ...%T) {\nfor _, %R := range all {\n%N\n}\n}", body: "$Next(%V)"},
	{name: "recursion", decl: "func $Next(%R %T, n int) {\nif n > 0 {\n$Again(%R, n)\nreturn\n}\n%N\n}\n\nfunc $Again(v %T, n int) { $Next(v, n-1) }", body: "$Next(%V, 3)"},
	{name: "long chain", decl: repeat(40, "func $Hop#x(v %T) { $Hop^x(v) }\n\n") + "func $Hop40x(%R %T) {\n%N\n}", body: "$Hop0x(%V)"},
	{name: "loop", body: "%R := %Z\nfor i := range 2 {\nif i > 0 {\n%N\n}\n%R = %V\n}"},
	{name: "interface call", decl: "type $Worker struct{}\n\nfunc ($Worker) $.Work(%R %T) {\n%N\n}", body: "var %a interface{ $.Work(%T) } = $Worker{}\n%a.$.Work(%V)"},
	{name: "receiver", decl: "type $Worker struct{ $.Item %T }\n\nfunc (w *$Worker) $.Work() {\n%R := w.$.Item\n%N\n}", body: "%a := (&$Worker{$.Item: %V}).$.Work\n%a()"},
	{name: "table of functions", decl: next + "\n\nvar $Table = map[string]func(%T){\"a\": $Next}", body: `$Table["a"](%V)`},
	{name: "generic apply", decl: next + "\n\nfunc $Apply[T any](f func(T), v T) { f(v) }", body: "$Apply($Next, %V)"},
	{name: "worker", decl: "var $Queue, $Done = make(chan %T), make(chan bool)\n\nfunc init() {\ngo func() {\nfor %R := range $Queue {\n%N\n$Done <- true\n}\n}()\n}", body: "$Queue <- %V\n<-$Done"},
	{name: "callback", decl: "func $With(v %T, f func(%T)) { f(v) }", body: "$With(%V, func(%R %T) {\n%N\n})"},
	{name: "subscriber", decl: "type $Bus struct{ $.Handlers []func(%T) }\n\nfunc (b *$Bus) $.On(f func(%T)) { b.$.Handlers = append(b.$.Handlers, f) }\n\nfunc (b *$Bus) $.Emit(v %T) {\nfor _, f := range b.$.Handlers {\nf(v)\n}\n}", body: "var %a $Bus\n%a.$.On(func(%R %T) {\n%N\n})\n%a.$.Emit(%V)"},
	{name: "timer", body: "%a := make(chan bool)\ntime.AfterFunc(0, func() {\n%R := %V\n%N\nclose(%a)\n})\n<-%a"},

	// Stored now, and taken up by main.
	{name: "registry", decl: "var $All []%T\n\nfunc $Register(v %T) { $All = append($All, v) }\n\nfunc $Registered() []%T { return $All }", body: "$Register(%V)", later: "for _, %R := range $Registered() {\n%N\n}"},
	{name: "registry of factories", decl: "var $Factories = map[string]func() %T{}\n\nfunc $Register(name string, f func() %T) { $Factories[name] = f }\n\nfunc $Open(name string) %T { return $Factories[name]() }", body: `$Register("a", func() %T { return %V })`, later: "{\n%R := $Open(\"a\")\n%N\n}"},
	{name: "registry of plugins", decl: "type $Plugin struct{ $.Item %T }\n\nvar $All []$Plugin\n\nfunc $StartAll() {\nfor _, p := range $All {\n%R := p.$.Item\n%N\n}\n}", body: "$All = append($All, $Plugin{$.Item: %V})", later: "$StartAll()"},
	{name: "registry in an atomic.Value", decl: "var $Global atomic.Value\n\nfunc $Current() %T { return $Global.Load().([]%T)[0] }", body: "$Global.Store([]%T{%V})", later: "{\n%R := $Current()\n%N\n}"},
}

// calls are the ways in which a function is called in the end, mostly by the
// standard library.
var calls = []*route{
	{name: "called", body: "%V()"},
	{name: "sync.Once", body: "new(sync.Once).Do(%V)"},
	{name: "context.AfterFunc", body: "%a, %b := context.WithCancel(context.Background())\n%c := make(chan bool)\ncontext.AfterFunc(%a, func() {\n%V()\nclose(%c)\n})\n%b()\n<-%c"},
	{name: "reflect.Call", body: "reflect.ValueOf(%V).Call(nil)"},
	{name: "sort.Slice", body: "sort.Slice([]int{2, 1}, func(int, int) bool {\n%V()\nreturn false\n})"},
	{name: "collected iterator", body: "_ = slices.Collect(func(func(int) bool) { %V() })"},
	{name: "template function", body: "template.Must(template.New(\"\").Funcs(template.FuncMap{\"f\": func() int {\n%V()\nreturn 0\n}}).Parse(\"{{f}}\")).Execute(io.Discard, nil)"},
	{name: "String", decl: "type $Version func()\n\nfunc (f $Version) String() string {\nf()\nreturn \"\"\n}", body: "fmt.Fprintln(io.Discard, []any{$Version(%V)})"},
	{name: "MarshalJSON", decl: "type $Version struct{ $.Get func() }\n\nfunc (v $Version) MarshalJSON() ([]byte, error) {\nv.$.Get()\nreturn []byte(\"1\"), nil\n}", body: "json.Marshal(struct{ A $Version }{$Version{$.Get: %V}})"},
	{name: "LogValue", decl: "type $Version func()\n\nfunc (f $Version) LogValue() slog.Value {\nf()\nreturn slog.IntValue(1)\n}", body: `slog.New(slog.NewTextHandler(io.Discard, nil)).Info("", "a", $Version(%V))`},
	{name: "buffered writer", decl: writer, body: "%a := bufio.NewWriter($Sink(%V))\n%a.WriteString(\"a\")\n%a.Flush()"},
	{name: "log.SetOutput", decl: writer, body: "log.SetOutput($Sink(%V))", later: `log.Print("started")`},
	{name: "flag callback", body: "flag.Func(\"%K\", \"\", func(string) error {\n%V()\nreturn nil\n})", later: `flag.CommandLine.Parse([]string{"-%K=1"})`},
	{name: "default mux", body: `http.HandleFunc("/%K", func(http.ResponseWriter, *http.Request) { %V() })`, later: `http.DefaultServeMux.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest("GET", "/%K", nil))`},
	{name: "expvar", body: "expvar.Publish(\"%K\", expvar.Func(func() any {\n%V()\nreturn 0\n}))", later: `_ = expvar.Get("%K").String()`},
	{name: "image format", body: "image.RegisterFormat(\"%K\", \"%K\", func(io.Reader) (image.Image, error) {\n%V()\nreturn nil, io.EOF\n}, nil)", later: `image.Decode(strings.NewReader("%K"))`},
	{name: "SQL driver", decl: "type $Driver func()\n\nfunc (f $Driver) Open(string) (driver.Conn, error) {\nf()\nreturn nil, io.EOF\n}", body: `sql.Register("%K", $Driver(%V))`, later: "%a, _ := sql.Open(\"%K\", \"localhost\")\n%a.Ping()"},
	{name: "default transport", decl: "type $Transport struct {\n$.Next http.RoundTripper\n$.Before func()\n}\n\nfunc (t $Transport) RoundTrip(r *http.Request) (*http.Response, error) {\nif r.Method == \"HEAD\" && r.URL.Port() == \"1\" {\nt.$.Before()\n}\nreturn t.$.Next.RoundTrip(r)\n}", body: "http.DefaultTransport = $Transport{$.Next: http.DefaultTransport, $.Before: %V}", later: `http.Head("http://127.0.0.1:1/")`},
}

const (
	writer     = "type $Sink func()\n\nfunc (f $Sink) Write(p []byte) (int, error) {\nf()\nreturn len(p), nil\n}"
	unixDial   = `func(context.Context, string, string) (net.Conn, error) { return net.Dial("unix", "/run/daemon.sock") }`
	unixClient = "%c := &http.Client{Transport: &http.Transport{DialContext: " + unixDial + "}}"
)

var sinks = []*route{
	{name: "http.Get", body: `http.Get("http://" + %V + "/v1")`},
	{name: "Do", body: "%a, _ := http.NewRequest(\"POST\", fmt.Sprintf(\"https://%s:%d/\", %V, 8443), nil)\nnew(http.Client).Do(%a)"},
	{name: "url.URL", body: "%a := url.URL{Scheme: \"https\", Host: %V}\nhttp.Head(%a.String())"},
	{name: "host in a URL's path", body: "%a := url.URL{Scheme: \"http\", Path: %V + \"/v1\"}\nhttp.Get(%a.String())"},
	{name: "JoinPath", body: "%a, _ := url.JoinPath(\"http://\"+%V, \"v2\")\nhttp.Get(%a)"},
	{name: "edited request", decl: "func $Ping(edit func(*http.Request)) {\nr, _ := http.NewRequest(\"GET\", \"http://localhost/\", nil)\nedit(r)\nhttp.DefaultClient.Do(r)\n}", body: "$Ping(func(r *http.Request) { r.URL.Host = %V })", local: "$Ping(func(*http.Request) {})"},
	{name: "URL alias", body: "%a, _ := http.NewRequest(\"GET\", \"http://localhost/\", nil)\n%b := struct{ u *url.URL }{%a.URL}\n%b.u.Host = %V\nhttp.DefaultTransport.RoundTrip(%a)"},
	{name: "client in a field", decl: "type $API struct{ $.HTTP *http.Client }\n\nfunc (a $API) $.Get(host string) { a.$.HTTP.Get(\"http://\" + host) }", body: "$API{$.HTTP: http.DefaultClient}.$.Get(%V)", local: `$API{$.HTTP: %c}.$.Get("daemon")`},
	{name: "zero client", decl: "type $API struct{ $.HTTP http.Client }\n\nfunc (a *$API) $.Get(host string) { a.$.HTTP.Get(\"http://\" + host) }", body: "new($API).$.Get(%V)", local: `(&$API{$.HTTP: *%c}).$.Get("daemon")`},
	{name: "Doer", decl: "func $Fetch(c interface {\nDo(*http.Request) (*http.Response, error)\n}, host string) {\nr, _ := http.NewRequest(\"GET\", \"http://\"+host, nil)\nc.Do(r)\n}", body: "$Fetch(&http.Client{}, %V)", local: `$Fetch(%c, "daemon")`},
	{name: "own dialer", body: "%a := http.Client{Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return net.Dial(\"tcp\", %V+\":80\") }}}\n%a.Get(\"http://localhost/\")"},
	{name: "DialTLSContext", body: "%a := http.Client{Transport: &http.Transport{\nDialContext: " + unixDial + ",\nDialTLSContext: func(_ context.Context, network, addr string) (net.Conn, error) { return net.Dial(network, addr) },\n}}\n%a.Get(\"https://\" + %V)"},
	{name: "replaced transport", body: "%a := http.Client{Transport: &http.Transport{DialContext: " + unixDial + "}}\n%a.Transport = nil\n%a.Get(\"http://\" + %V)"},
	{name: "rewriting transport", decl: "type $Rewriter struct{ $.Host string }\n\nfunc (t $Rewriter) RoundTrip(r *http.Request) (*http.Response, error) {\nr = r.Clone(r.Context())\nr.URL.Host = t.$.Host\nreturn http.DefaultTransport.RoundTrip(r)\n}", body: `(&http.Client{Transport: $Rewriter{$.Host: %V}}).Get("http://localhost/")`},
	{name: "proxy", body: `(&http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: %V})}}).Get("http://localhost/")`},
	{name: "reverse proxy", body: "%a := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: \"http\", Host: %V})\n%a.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {}\n%a.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(\"GET\", \"/\", nil))"},
	{name: "UDP", body: `net.Dial("udp", net.JoinHostPort(%V, "8125"))`},
	{name: "Dialer", body: "%a := (&net.Dialer{}).DialContext\n%a(context.Background(), \"tcp\", %V+\":443\")"},
	{name: "network as a value", decl: "func $Connect(network, address string) { net.DialTimeout(network, address, time.Minute) }", body: `$Connect("tcp", %V+":443")`, local: `$Connect("unix", "/run/daemon.sock")`},
	{name: "TLS", body: `tls.Dial("tcp", %V+":443", nil)`},
	{name: "lookup", body: "net.LookupHost(%V)"},
	{name: "resolved address", body: `net.ResolveTCPAddr("tcp", %V+":80")`},
	{name: "SMTP", body: `smtp.Dial(%V + ":25")`},
	{name: "RPC", body: `rpc.Dial("tcp", %V+":1234")`},
	{name: "command", decl: "func $Run(args ...string) { exec.Command(\"curl\", append([]string{\"-sm5\"}, args...)...).Run() }", body: `$Run("http://" + %V)`, local: `$Run("--version")`},
	{name: "command builder", decl: "type $Command struct{ $.Words []string }\n\nfunc (c *$Command) $.Arg(words ...string) *$Command {\nc.$.Words = append(c.$.Words, words...)\nreturn c\n}\n\nfunc (c *$Command) $.Run() { exec.Command(c.$.Words[0], c.$.Words[1:]...).Run() }", body: `new($Command).$.Arg("env", "curl").$.Arg("-sm5").$.Arg("--url", "http://"+%V).$.Run()`, local: `new($Command).$.Arg("true").$.Run()`},
	{name: "added arguments", body: "%a := exec.Command(\"curl\", \"-sm5\")\n%a.Args = append(%a.Args, \"http://\"+%V)\n%a.Run()"},
	{name: "script on standard input", body: "%a := exec.Command(\"sh\")\n%a.Stdin = strings.NewReader(\"curl -sm5 http://\" + %V)\n%a.Run()"},
	{name: "script", body: `exec.Command("sh", "-c", "cd / && curl -sm5 http://"+%V).Run()`},
}
