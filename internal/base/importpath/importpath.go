// Package importpath compares import paths by whole segments, and sees through
// the several spellings that one library has over its life.
package importpath

import "strings"

// Within reports whether path is root or lies beneath it, in any letter case.
// Case is safe to ignore: the go command refuses a build in which two paths
// differ by nothing else.
func Within(path, root string) bool {
	if root == "" || len(path) < len(root) {
		return false
	}
	return (len(path) == len(root) || path[len(root)] == '/') && strings.EqualFold(path[:len(root)], root)
}

// Covers reports whether a pattern that names a dependency covers path. The
// pattern covers everything beneath it, with or without a final "/...". One
// that names no major version covers them all; one that does covers only that.
func Covers(pattern, path string) bool {
	root := strings.TrimSuffix(pattern, "/...")
	return Within(path, root) || Within(Canonical(path), root)
}

// Canonical returns the spelling that all major versions of path share: lower
// case, with no /vN segment, and with gopkg.in replaced by the repository that
// it stands for.
func Canonical(path string) string {
	path = strings.ToLower(path)
	if rest, ok := strings.CutPrefix(path, "gopkg.in/"); ok {
		if repository, ok := gopkgRepository(rest); ok {
			path = repository
		}
	}
	return dropMajorVersions(path)
}

// gopkgRepository maps "pkg.v1/sub" to "github.com/go-pkg/pkg/sub", and
// "user/pkg.v1/sub" to "github.com/user/pkg/sub".
func gopkgRepository(rest string) (string, bool) {
	segments := strings.Split(rest, "/")
	for i, segment := range segments[:min(2, len(segments))] {
		name, version, _ := strings.Cut(strings.TrimSuffix(segment, "-unstable"), ".v")
		if !isNumber(version) {
			continue
		}
		segments[i] = name
		if i == 0 {
			segments[0] = "go-" + name + "/" + name
		}
		return "github.com/" + strings.Join(segments, "/"), true
	}
	return "", false
}

func dropMajorVersions(path string) string {
	// On GitHub the owner or the repository may itself be called "v2".
	fixed := 1
	if strings.HasPrefix(path, "github.com/") {
		fixed = 3
	}
	for start, index := 0, 0; start < len(path); index++ {
		segment, _, _ := strings.Cut(path[start:], "/")
		if index >= fixed && isMajorVersion(segment) {
			path = path[:start-1] + path[start+len(segment):]
			continue
		}
		start += len(segment) + 1
	}
	return path
}

// isMajorVersion leaves out v0 and v1, which are ordinary folder names.
func isMajorVersion(segment string) bool {
	number, ok := strings.CutPrefix(segment, "v")
	return ok && isNumber(number) && number[0] != '0' && number != "1"
}

func isNumber(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}
