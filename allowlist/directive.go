package allowlist

import "github.com/zerotelemetry/zerotelemetry/internal/base/directive"

// ParseDirective reads the raw text of one Go comment, markers included, as a
// //zerotelemetry:allow directive. A directive whose reason is "" lacks one,
// and must allow nothing.
func ParseDirective(comment string) (reason string, isDirective bool) {
	return directive.Parse(comment)
}
