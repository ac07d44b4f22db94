package decoy

// Thorough returns a copy of s that decodes even what it could rule out.
func Thorough(s *Scanner) *Scanner {
	thorough := *s
	thorough.onlyASCII = false
	return &thorough
}
