package decoy_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/canary/decoy"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// Seeded, unless the command line says otherwise.
	flag.Set("rapid.seed", "1")
	flag.Set("rapid.checks", "2000")
	flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// cutTwice reports whether chain cuts up text that has separators already, or
// cuts through escapes of separators. That is four disguises, not three.
func cutTwice(chain []disguise) bool {
	cuts := []string{"spaced", "groups", "dashed", "lines", "labels"}
	separated := append([]string{"mime", "hex:", "hex0x", "query", "zerowidth"}, cuts...)
	return len(chain) == 3 && slices.Contains(separated, chain[1].id) && slices.Contains(cuts, chain[2].id)
}

func TestEveryChainOfThreeIsFound(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	try := func(chain ...disguise) {
		key := seededKey(rng)
		value, text := decoy.Value{Name: "key", Text: key, Decoy: true}, key
		switch rng.IntN(4) {
		case 0:
			start := len("sk-") + rng.IntN(17)
			text = key[start : start+16]
		case 1:
			text = personal[rng.IntN(len(personal))]
			value = decoy.Value{Name: "personal", Text: text}
		}
		disguised, ok := compose(text, chain...)
		if !ok || cutTwice(chain) {
			return
		}
		if rng.IntN(2) == 0 {
			disguised = "see this: " + disguised + " and more"
		}
		if matches, err := newScanner(t, value).Scan([]byte(disguised)); len(matches) != 1 || err != nil {
			t.Errorf("%s in %v: got %v, %v\n%.300q", text, ids(chain), matches, err, disguised)
		}
	}
	for _, inner := range disguises {
		for _, middle := range disguises {
			try(inner, middle)
			for _, outer := range disguises {
				if !testing.Short() || rng.IntN(20) == 0 {
					try(inner, middle, outer)
				}
			}
		}
	}
}

func drawDisguised(t *rapid.T, text string) string {
	chain := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) int {
		return rapid.IntRange(0, len(disguises)-1).Draw(t, "disguise")
	}), 0, 3).Draw(t, "chain")
	var picked []disguise
	for _, i := range chain {
		picked = append(picked, disguises[i])
	}
	t.Log(ids(picked))
	disguised, ok := compose(text, picked...)
	if !ok || cutTwice(picked) {
		t.Skip()
	}
	return disguised
}

func TestFoundAmongAnyBytesAndAcrossAnyPieces(t *testing.T) {
	scanner := keyScanner(t)
	noise := rapid.SliceOfN(rapid.Byte(), 0, 300)
	words := rapid.StringMatching(`[a-zA-Z ,]{0,40}`)
	rapid.Check(t, func(t *rapid.T) {
		inner := words.Draw(t, "before") + key + words.Draw(t, "after")
		data := slices.Concat(noise.Draw(t, "head"), []byte(" \t "+drawDisguised(t, inner)+" \t "), noise.Draw(t, "tail"))
		stream := scanner.NewStream()
		for piece := range slices.Chunk(data, rapid.IntRange(1, 50).Draw(t, "piece")) {
			stream.Write(piece)
		}
		if matches, err := stream.Scan(); len(matches) != 1 || err != nil {
			t.Fatalf("got %v, %v", matches, err)
		}
	})
}

func TestFifteenCharactersAreNeverAMatch(t *testing.T) {
	scanner := keyScanner(t)
	rapid.Check(t, func(t *rapid.T) {
		start := len("sk-") + rapid.IntRange(0, 17).Draw(t, "start")
		// The ends differ from the key, which has no e or u.
		text := strings.Repeat("e", 4) + key[start:start+15] + strings.Repeat("u", 4)
		if matches, err := scanner.Scan([]byte(drawDisguised(t, text))); matches != nil || err != nil {
			t.Fatalf("got %v, %v", matches, err)
		}
	})
}

func TestEncodedTextIsFoundHoweverItIsCut(t *testing.T) {
	scanner := keyScanner(t)
	rapid.Check(t, func(t *rapid.T) {
		id := rapid.SampledFrom([]string{"base64", "base64+1", "base32lower", "hex", "rot13"}).Draw(t, "encoding")
		text := disguises[slices.IndexFunc(disguises, func(d disguise) bool { return d.id == id })].apply(key)
		var cut []byte
		for _, c := range []byte(text) {
			cut = append(append(cut, c), rapid.StringMatching(`[ \n./_,"*-]{0,2}`).Draw(t, "gap")...)
		}
		if matches, err := scanner.Scan(cut); len(matches) != 1 || err != nil {
			t.Fatalf("got %v, %v for %q", matches, err, cut)
		}
	})
}

// FuzzScan feeds the decoders arbitrary bytes, before and inside a disguise.
// They must not crash, nor lose a key that stands beside those bytes.
func FuzzScan(f *testing.F) {
	for i, d := range disguises {
		f.Add([]byte(d.apply(key[:20]+" Zoë")), uint8(i))
	}
	scanner := newScanner(f,
		decoy.Value{Name: "key", Text: key, Decoy: true},
		decoy.Value{Name: "phone", Text: personal[0]},
		decoy.Value{Name: "short", Text: "Zoë"},
		decoy.Value{Name: "cyrillic", Text: "Мария Иванова"})
	f.Fuzz(func(t *testing.T, data []byte, pick uint8) {
		scanner.ScanJSON(data)
		d := disguises[int(pick)%len(disguises)]
		matches, err := scanner.Scan([]byte(d.apply(string(data) + " " + key)))
		if err == nil && (len(matches) == 0 || matches[0].Name != "key") {
			t.Errorf("the key is lost in %s", d.id)
		}
	})
}

func TestShortcutsChangeNoResult(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	source := goFiles(t, "go/types/[a-c]*.go")
	separators := []string{"", "", " ", "é", "~", "—", "😀", "\t"}
	found, rounds := 0, 20_000
	if testing.Short() {
		rounds /= 10
	}
	for range rounds {
		value := seededKey(rng)[3:][:8+rng.IntN(3)*rng.IntN(5)]
		cut := rng.IntN(len(value) + 1)
		var chain []disguise
		for range 1 + rng.IntN(3) {
			chain = append(chain, disguises[rng.IntN(len(disguises))])
		}
		disguised, ok := compose(value[:cut]+separators[rng.IntN(len(separators))]+value[cut:], chain...)
		if !ok {
			continue
		}
		at := rng.IntN(len(source) - 200)
		data := slices.Concat(source[at:at+rng.IntN(100)], []byte(disguised), source[at+100:at+100+rng.IntN(3)*rng.IntN(50)])
		scanner := newScanner(t, decoy.Value{Text: value})
		got, _ := scanner.Scan(data)
		want, _ := decoy.Thorough(scanner).Scan(data)
		if found += len(want); !slices.Equal(got, want) {
			t.Errorf("%s in %v: got %v, want %v\n%q", value, ids(chain), got, want, data)
		}
	}
	if found < rounds/3 {
		t.Errorf("only %d of %d were found", found, rounds)
	}
}
