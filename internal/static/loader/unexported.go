package loader

import "bytes"

// dropUnexported takes out of a package's outlines the unexported functions and
// methods that no other declaration names, as an initialiser or an interface may.
// They are most of the standard library's. It overwrites the outlines.
func dropUnexported(outlines [][]byte) {
	type function struct {
		start, end int
		name       []byte
	}
	var named wordFilter
	unexported := make([][]function, len(outlines))
	for i, src := range outlines {
		read := 0
		for start, open, end := nextFunction(src, 0); start >= 0; start, open, end = nextFunction(src, end) {
			named.addLowerCase(src[read:start])
			if read = end; mayNameAFunction(src[start:open]) {
				read = start
			} else if name := declaredName(src[start:open]); isLowerCase(name) {
				unexported[i] = append(unexported[i], function{start, end, name})
			}
		}
		named.addLowerCase(src[read:])
	}
	for i, src := range outlines {
		rest, kept := src[:0], 0
		for _, fn := range unexported[i] {
			if !named.mayHave(fn.name) {
				rest, kept = append(rest, src[kept:fn.start]...), fn.end
			}
		}
		outlines[i] = append(rest, src[kept:]...)
	}
}

// mayNameAFunction looks for the likes of interface{ m() } and [unsafe.Sizeof(f())]byte.
func mayNameAFunction(signature []byte) bool {
	return bytes.Contains(signature, []byte("interface")) || bytes.Contains(signature, []byte("of("))
}

// declaredName returns the name in a function's signature.
func declaredName(signature []byte) []byte {
	depth := 0
	for i := len("func "); i < len(signature); i++ {
		switch c := signature[i]; {
		case (c == '(' || c == '[') && depth == 0 && i > len("func "):
			return lastWord(signature[:i])
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		}
	}
	return nil
}

func isLowerCase(word []byte) bool { return len(word) > 0 && 'a' <= word[0] && word[0] <= 'z' }
