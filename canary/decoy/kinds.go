package decoy

// This file sorts 8 characters at a time, for loops that branch on words instead.

// These are the kinds of character that kindsOf tells, by the place of their byte.
const (
	kindBlob = 8 * iota
	kindAlnum
	kindLower
	kindDigit
	kindBeyondHex
	kindIntroducer
)

var kinds = func() (table [256]uint64) {
	digits, beyondHex := setOf("0123456789"), setOf("ghijklmnopqrstuvwxyzGHIJKLMNOPQRSTUVWXYZ")
	for kind, set := range map[int]*byteSet{
		kindBlob: blobChars, kindAlnum: alnum, kindLower: lowerCase,
		kindDigit: digits, kindBeyondHex: beyondHex, kindIntroducer: introducers,
	} {
		for c, member := range set {
			table[c] |= uint64(member) << kind
		}
	}
	return table
}()

// kindsOf returns a byte for each kind, whose bit i says whether c[i] is of it.
func kindsOf(c *[8]byte) uint64 {
	return kinds[c[0]] + 2*kinds[c[1]] + 4*(kinds[c[2]]+2*kinds[c[3]]) + 16*(kinds[c[4]]+2*kinds[c[5]]+4*(kinds[c[6]]+2*kinds[c[7]]))
}
