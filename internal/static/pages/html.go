package pages

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// fetched lists the attributes whose address an element fetches.
var fetched = map[string]map[string]Kind{
	"script":  {"src": Script, "href": Script, "xlink:href": Script},
	"img":     {"src": Image, "srcset": Image},
	"image":   {"src": Image, "href": Image, "xlink:href": Image},
	"feimage": {"href": Image, "xlink:href": Image},
	"input":   {"src": Image},
	"body":    {"background": Image},
	"table":   {"background": Image},
	"td":      {"background": Image},
	"source":  {"src": Media, "srcset": Image},
	"video":   {"src": Media, "poster": Image},
	"audio":   {"src": Media},
	"track":   {"src": Media},
	"iframe":  {"src": Frame},
	"frame":   {"src": Frame},
	"embed":   {"src": Frame},
	"object":  {"data": Frame},
}

// relations lists the values of a link element's rel that fetch its href, and
// preloads those of its as.
var (
	relations = map[string]Kind{
		"stylesheet": Style, "modulepreload": Script,
		"icon": Image, "apple-touch-icon": Image, "apple-touch-icon-precomposed": Image, "mask-icon": Image,
		"preconnect": Connection, "dns-prefetch": Connection, "manifest": Connection,
		"preload": Connection, "prefetch": Connection, "prerender": Connection,
	}
	preloads = map[string]Kind{"script": Script, "style": Style, "font": Font, "image": Image, "document": Frame, "audio": Media, "video": Media}
)

// A page gathers the references of one document.
type page struct {
	references []reference
	base       *url.URL
	nested     bool // it is the srcdoc of a frame
}

// htmlReferences takes fragments too, so it uses the tokenizer and builds no tree.
func htmlReferences(text string) []reference {
	var p page
	// A string may stop in the middle of a tag, which the next one finishes.
	p.read(maskActions(text) + ` ">'>`)
	return p.references
}

func (p *page) read(text string) {
	z := html.NewTokenizer(strings.NewReader(text))
	var inner func(string) []reference // reads the text of the open script or style
	for offset := 0; ; {
		kind := z.Next()
		raw := text[offset : offset+len(z.Raw())]
		switch kind {
		case html.ErrorToken:
			return
		case html.TextToken:
			if inner != nil {
				for _, ref := range inner(raw) {
					p.refer(ref.kind, ref.address, offset+ref.offset)
				}
			}
			inner = nil
		case html.StartTagToken, html.SelfClosingTagToken:
			e := element{z.Token(), raw, offset}
			p.element(e)
			if inner = e.innerLanguage(); kind == html.SelfClosingTagToken || e.Data == "noscript" {
				z.NextIsNotRawText()
				inner = nil
			}
		default:
			inner = nil
		}
		offset += len(raw)
	}
}

func (p *page) refer(kind Kind, address string, offset int) {
	if address = strings.TrimSpace(address); p.base != nil && address != "" && !strings.HasPrefix(address, unknown) {
		if resolved, err := p.base.Parse(address); err == nil {
			address = resolved.String()
		}
	}
	p.references = append(p.references, reference{kind, address, offset})
}

// An element is a start tag.
type element struct {
	html.Token
	raw    string
	offset int
}

func (e element) attribute(name string) string {
	if i := slices.IndexFunc(e.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return e.Attr[i].Val
	}
	return ""
}

func (e element) keyword(name string) string {
	return strings.ToLower(strings.TrimSpace(e.attribute(name)))
}

// offsetOf finds a value in a tag, which may take many lines.
func (e element) offsetOf(value string) int {
	const longTag = 1 << 16
	return e.offset + max(0, strings.Index(e.raw[:min(len(e.raw), longTag)], pathPrefix(value)))
}

// pathPrefix returns the start of a value, before any entity could be in it.
func pathPrefix(value string) string {
	start, _, _ := strings.Cut(value, "&")
	return start
}

// runs reports whether a script element holds code, as opposed to data.
func (e element) runs() bool {
	kind := e.keyword("type")
	return kind == "" || kind == "module" || strings.HasSuffix(kind, "script")
}

func (e element) innerLanguage() func(string) []reference {
	switch {
	case e.Data == "style":
		return cssReferences
	case e.Data == "script" && e.keyword("type") == "importmap":
		return importMapReferences
	case e.Data == "script" && e.runs():
		return snippetReferences
	}
	return nil
}

// kindOf says what the element fetches through an attribute; "" if nothing.
func (e element) kindOf(attribute string) Kind {
	switch {
	case e.Data == "script" && !e.runs(), e.Data == "input" && e.keyword("type") != "image":
		return ""
	case e.Data == "link" && (attribute == "href" || attribute == "imagesrcset"):
		var kind Kind
		for relation := range strings.FieldsSeq(e.keyword("rel")) {
			if kind == "" || kind == Connection {
				kind = cmp.Or(relations[relation], kind)
			}
		}
		if kind == Connection {
			return cmp.Or(preloads[e.keyword("as")], kind)
		}
		return kind
	}
	return fetched[e.Data][attribute]
}

func (p *page) element(e element) {
	if e.Data == "base" && p.base == nil {
		if _, address, ok := thirdParty(e.attribute("href")); ok {
			p.base, _ = url.Parse(address)
		}
	}
	// The browser takes the first of a repeated attribute.
	seen := map[string]bool{}
	for _, a := range e.Attr {
		if seen[a.Key] {
			continue
		}
		seen[a.Key] = true
		for _, ref := range p.inAttribute(e, a) {
			p.refer(ref.kind, ref.address, e.offsetOf(ref.address))
		}
	}
}

func (p *page) inAttribute(e element, a html.Attribute) []reference {
	switch {
	case a.Key == "style":
		return cssReferences(a.Val)
	case a.Key == "srcdoc" && e.Data == "iframe" && !p.nested:
		frame := page{nested: true}
		frame.read(a.Val)
		return frame.references
	case !slices.Contains([]string{"src", "srcset", "imagesrcset", "href", "xlink:href", "background", "poster", "data"}, a.Key):
		return nil
	}
	kind := e.kindOf(a.Key)
	if kind == "" {
		return nil
	}
	// A value has several addresses if it is a srcset, or a template's branches.
	var references []reference
	separators := " \t\r\n\f"
	if strings.HasSuffix(a.Key, "srcset") {
		separators += ","
	}
	for i, address := range strings.FieldsFunc(a.Val, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if i == 0 || absolute.MatchString(address) && !strings.HasPrefix(a.Val, "data:") {
			references = append(references, reference{kind: kind, address: address})
		}
	}
	return references
}
