package decoy

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// MaxSize is the largest input that is scanned, in bytes.
const MaxSize = 128 << 20

const (
	maxDepth    = 8
	maxInflated = 64 << 20
	// Decoding may yield workFactor times the input, which keeps time linear.
	workFactor = 64
	workFloor  = 4 << 20
)

// ErrCouldNotScan is wrapped by every error of a scan: the input is past a
// limit of size, depth or inflation, so it must not be taken for clean.
var ErrCouldNotScan = errors.New("could not scan")

var (
	errSize     = fmt.Errorf("%w: the input is larger than %d MiB", ErrCouldNotScan, MaxSize>>20)
	errDepth    = fmt.Errorf("%w: the input is encoded more than %d layers deep", ErrCouldNotScan, maxDepth)
	errInflated = fmt.Errorf("%w: the input inflates to more than %d MiB", ErrCouldNotScan, maxInflated>>20)
	errWork     = fmt.Errorf("%w: the input decodes to more than %d times its size", ErrCouldNotScan, workFactor)
)

// A Value is something to look for.
type Value struct {
	// Name stands for the value in matches and errors.
	Name string
	// Text is the value. Its case, spaces and punctuation do not matter,
	// unless it has fewer than 8 letters and digits: then it is found only as
	// a whole word.
	Text string
	// Decoy says that Text ends in 32 random characters, as the result of New
	// does. Any 16 consecutive ones are then a match.
	Decoy bool
}

// A Match says that a value was found. It holds nothing of the input.
type Match struct {
	// Name is the value's name.
	Name string
	// Disguise is "plain", or the disguises from the outermost inwards, such
	// as "base64 → gzip".
	Disguise string
}

// A Scanner finds a fixed set of values. It is safe for concurrent use.
type Scanner struct {
	values []Value
	index  index
	words  []word
	// shortest is the length below which decoded text is not worth scanning.
	shortest int
	// longest is the most text that a match can need.
	longest int
	// pages holds the high bytes of the UTF-16 code units that can be part of
	// a disguised value.
	pages [256]bool
	// onlyASCII says that every value is found by its ASCII letters and digits.
	onlyASCII bool
}

// NewScanner returns a scanner for values. It refuses a value that is shorter
// than 4 bytes, since chance alone would match it.
func NewScanner(values ...Value) (*Scanner, error) {
	s := &Scanner{values: append([]Value(nil), values...), shortest: partLen, longest: partLen}
	s.pages[0x00], s.pages[0xff] = true, true
	for i, v := range values {
		if err := s.add(i, v); err != nil {
			return nil, fmt.Errorf("value %q: %w", v.Name, err)
		}
	}
	s.index.build()
	s.onlyASCII = len(s.words) == 0 && !slices.Contains(s.pages[0x01:0xff], true)
	return s, nil
}

func (s *Scanner) add(i int, v Value) error {
	text := compact(nil, []byte(v.Text))
	letters := squeeze([]byte(v.Text))
	switch {
	case v.Decoy:
		if len(v.Text) < randomLen || !strings.HasSuffix(string(text), v.Text[len(v.Text)-randomLen:]) || len(text) < randomLen {
			return fmt.Errorf("a decoy must end in %d letters and digits", randomLen)
		}
		s.index.add(i, text[len(text)-randomLen:], partLen)
	case len(strings.TrimSpace(v.Text)) < minValueLen:
		return fmt.Errorf("it is too short to tell from chance: use at least %d characters", minValueLen)
	case len(text) >= gramLen && 2*len(text) >= len(letters):
		s.index.add(i, text, len(text))
		s.shortest = min(s.shortest, len(text))
	default:
		s.words = append(s.words, wordsOf(i, v.Text)...)
		s.shortest = gramLen
	}
	if !v.Decoy {
		s.longest = max(s.longest, len(v.Text))
	}
	for _, r := range v.Text {
		s.pages[byte(r>>8)] = true
	}
	return nil
}

// Scan returns one match for each value that data holds, in the order of the
// values. An error wraps ErrCouldNotScan, and comes with the matches in what
// could be read.
func (s *Scanner) Scan(data []byte) ([]Match, error) {
	if len(data) > MaxSize {
		return nil, errSize
	}
	run := s.newScan(len(data))
	run.visit(&layer{data: data})
	return run.result()
}

// A Stream finds values that are spread over the pieces written to it. It
// keeps them, up to MaxSize, since compressed data can only be read from its
// start. It is not safe for concurrent use.
type Stream struct {
	scanner  *Scanner
	data     []byte
	overflow bool
}

// NewStream returns an empty stream.
func (s *Scanner) NewStream() *Stream { return &Stream{scanner: s} }

// Write adds a piece. It never fails: Scan reports a stream that grew too long.
func (s *Stream) Write(piece []byte) (int, error) {
	kept := min(len(piece), MaxSize-len(s.data))
	s.data = append(s.data, piece[:kept]...)
	s.overflow = s.overflow || kept < len(piece)
	return len(piece), nil
}

// Scan is Scanner.Scan for all the pieces so far. Each call reads them all, so
// call it when the stream ends, not after every piece.
func (s *Stream) Scan() ([]Match, error) {
	matches, err := s.scanner.Scan(s.data)
	if s.overflow {
		err = errSize
	}
	return matches, err
}
