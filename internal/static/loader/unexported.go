package loader

import (
	"bytes"
	"go/ast"
	"slices"
)

// A declaration is one at the top of an outline, or a group of them.
type declaration struct {
	text  []byte
	lacks int // how many more of its names must be used for it to be kept
}

// dropUnexported takes out of a package's outlines the declarations that no exported
// one leads to. They are most of the standard library's. It goes by words alone, so
// it may keep too many. It overwrites the outlines.
func dropUnexported(outlines [][]byte) {
	files := make([][]declaration, len(outlines))
	waiting := map[string][]*declaration{}
	var kept []*declaration
	for i, src := range outlines {
		files[i] = declarationsOf(src)
		for j := range files[i] {
			d := &files[i][j]
			var names [][]byte
			if names, d.lacks = namesOf(d.text); d.lacks == 0 {
				kept = append(kept, d)
			}
			for _, name := range names {
				waiting[string(name)] = append(waiting[string(name)], d)
			}
		}
	}
	for i := 0; i < len(kept); i++ {
		for word := range wordsOf(kept[i].text) {
			if !isUnexported(word) || string(word) == "_" || waiting[string(word)] == nil {
				continue
			}
			for _, d := range waiting[string(word)] {
				if d.lacks--; d.lacks == 0 {
					kept = append(kept, d)
				}
			}
			delete(waiting, string(word))
		}
	}
	for i, declarations := range files {
		outlines[i] = outlines[i][:0]
		for _, d := range declarations {
			if d.lacks <= 0 {
				outlines[i] = append(outlines[i], d.text...)
			}
		}
	}
}

// dropUnusedImports takes out of an outline's syntax the imports that its text does not name.
func dropUnusedImports(file *ast.File, src []byte, imports importer) {
	var qualifiers wordFilter
	qualifiers.addQualifiers(src)
	isUnused := func(spec ast.Spec) bool {
		imported, ok := spec.(*ast.ImportSpec)
		if !ok {
			return false
		}
		name := imports.nameOf(imported)
		return name != "" && !qualifiers.mayUse([]byte(name))
	}
	file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
		group, ok := decl.(*ast.GenDecl)
		if ok {
			group.Specs = slices.DeleteFunc(group.Specs, isUnused)
		}
		return ok && len(group.Specs) == 0
	})
}

// declarationsOf splits an outline before each keyword that starts a declaration.
func declarationsOf(src []byte) (all []declaration) {
	start, depth := 0, 0
	for i := 0; i < len(src); {
		c, next := src[i], i+1
		switch {
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		case isSpecial[c]:
			next = skipText(src, i)
		case depth == 0 && isWordByte(c):
			word := firstWord(src[i:])
			if next = i + len(word); startsDeclaration(src[start:i], word) {
				all, start = append(all, declaration{text: src[start:i]}), i
			}
		}
		i = next
	}
	return append(all, declaration{text: src[start:]})
}

func startsDeclaration(before, word []byte) bool {
	switch string(word) {
	case "const", "type", "var":
		return true
	case "func":
		code := bytes.TrimRight(before, spaces)
		if len(code) == 0 {
			return false
		}
		last := code[len(code)-1] // a dot ends a number
		return last == ';' || bytes.Contains(before[len(code):], newline) && (endsStatement(last) || last == '.')
	}
	return false
}

// namesOf returns the unexported names that a declaration waits for, and for how many
// of them: a method for its own and its type's, and all else for any that it declares.
func namesOf(text []byte) (names [][]byte, count int) {
	keyword, rest := cutWord(text)
	inner, isGroup := bytes.CutPrefix(rest, []byte("("))
	switch string(keyword) {
	case "func":
		if isGroup {
			var receiver []byte
			receiver, rest, _ = bytes.Cut(inner, []byte(")"))
			receiver, _, _ = bytes.Cut(receiver, []byte("["))
			names = append(names, lastWord(receiver))
		}
		name, _ := cutWord(rest)
		names = slices.DeleteFunc(append(names, name), func(name []byte) bool { return !isUnexported(name) })
		return names, len(names)
	case "const", "type", "var":
		specs := [][]byte{rest}
		if isGroup {
			specs = bytes.FieldsFunc(inner, func(r rune) bool { return r == '\n' || r == ';' })
		}
		for _, spec := range specs {
			for name, rest := cutWord(spec); len(name) > 0; name, rest = cutWord(rest[1:]) {
				// The methods of an alias are another type's.
				if !isUnexported(name) || string(keyword) == "type" && bytes.HasPrefix(rest, []byte("=")) {
					return nil, 0
				} else if names = append(names, name); !bytes.HasPrefix(rest, []byte(",")) {
					break
				}
			}
		}
		return names, 1
	}
	return nil, 0
}

// isUnexported is false of the names that start with no ASCII letter, which are then kept.
func isUnexported(name []byte) bool {
	return len(name) > 0 && ('a' <= name[0] && name[0] <= 'z' || name[0] == '_')
}
