package egress

import (
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// Functions and slots are named across packages by keys:
//
//	"path Func"  "path Type.Method"  "path Func$1"    functions and closures
//	"path Var"   "path Type.Field"   "path Type.*"    slots; * is what a decoder stores
//	"path Func#2"                                     what callers pass to a parameter
const (
	initName    = "init"
	allFields   = "*"
	paramMarker = "#"
)

func keyOf(pkg *types.Package, name string) string {
	if pkg == nil {
		return " " + name
	}
	return pkg.Path() + " " + name
}

func splitKey(key string) (path, name string) {
	path, name, _ = strings.Cut(key, " ")
	return path, name
}

func symbolOf(fn *types.Func) string {
	if recv := fn.Signature().Recv(); recv != nil {
		if named, ok := deref(recv.Type()).(*types.Named); ok {
			return named.Obj().Name() + "." + fn.Name()
		}
		return "interface." + fn.Name()
	}
	return fn.Name()
}

func paramSlotKey(function string, i int) string { return function + paramMarker + strconv.Itoa(i) }

func isParamSlot(key string) bool { return strings.Contains(key, paramMarker) }

func isVariableSlot(key string) bool {
	_, name := splitKey(key)
	return !strings.ContainsAny(name, "."+paramMarker)
}

func isExportedSlot(key string) bool {
	return isParamSlot(key) || token.IsExported(key[strings.LastIndexAny(key, ". ")+1:])
}

// decoderSlotKey returns the slot that holds what decoders store in a field.
func decoderSlotKey(key string) (string, bool) {
	if isParamSlot(key) || isVariableSlot(key) || !isExportedSlot(key) {
		return "", false
	}
	return key[:strings.LastIndexByte(key, '.')+1] + allFields, true
}

// shortName writes a key as code would, such as "url.URL.Host".
func shortName(key string) string {
	path, name := splitKey(key)
	name, _, _ = strings.Cut(name, "$")
	if before, after, found := strings.Cut(name, "@"); found { // an unnamed or local type
		_, field, _ := strings.Cut(after, ".")
		return strings.TrimPrefix(before+"."+field, "struct.")
	}
	segments := strings.Split(path, "/")
	last := segments[len(segments)-1]
	if _, err := strconv.Atoi(strings.TrimPrefix(last, "v")); err == nil && len(segments) > 1 {
		last = segments[len(segments)-2]
	}
	return strings.TrimPrefix(last+"."+name, ".")
}

func describeSlot(key string) string {
	if function, _, found := strings.Cut(key, paramMarker); found {
		return "a parameter of " + shortName(function)
	} else if isVariableSlot(key) {
		return "the variable " + shortName(key)
	}
	return "the field " + shortName(key)
}

// isImportable reports whether other modules can import a package.
func isImportable(path, name string) bool {
	return name != "main" && !strings.HasSuffix(name, "_test") && !slices.Contains(strings.Split(path, "/"), "internal")
}

func containsAny(name string, words []string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}

// Names are only ever trusted to save work or to spare a false alarm where the
// code cannot be followed, as in reflection.
var (
	addressWords = []string{"addr", "url", "uri", "host", "endpoint", "target", "dsn", "server", "domain", "network", "socket", "proxy"}
	readerWords  = []string{"print", "log", "debug", "info", "warn", "error", "fatal", "panic", "trace", "dump", "format", "equal", "diff",
		"encode", "write", "render", "valid", "hash", "assert", "with", "enabled", "any", "respond", "send", "publish", "emit", "save"}
)

// onlyReads reports whether a function is unlikely to store through its arguments.
func onlyReads(name string) bool {
	if containsAny(name, []string{"unmarshal", "decode", "parse", "load", "bind", "scan"}) {
		return false
	}
	return containsAny(name, readerWords) || containsAny(name, []string{"marshal"})
}
