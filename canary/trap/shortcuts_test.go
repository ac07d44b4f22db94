package trap

import (
	"bytes"
	"compress/zlib"
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"go/build"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const someRandom = "q7w2m9x4k1b8z5r3t6v0c2n7j4h9d1fy"

func javaScript(t *testing.T) string {
	text, err := os.ReadFile(filepath.Join(build.Default.GOROOT, "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		t.Fatal(err)
	}
	return strings.Repeat(string(text), minLong/len(text)+1)
}

func TestAbridgingChangesNoResult(t *testing.T) {
	disguises := []func([]byte) string{
		func(b []byte) string { return string(b) },
		base64.StdEncoding.EncodeToString, base64.RawURLEncoding.EncodeToString, base32.StdEncoding.EncodeToString, hex.EncodeToString,
		func(b []byte) string { slices.Reverse(b); return string(b) },
		func(b []byte) string { return string(b[:3]) + "é~" + string(b[3:]) },
		// Only the letter of the escape completes these.
		func(b []byte) string {
			return strings.NewReplacer("n", "\n  ", "t", "\t", "r", "\r").Replace(string(b))
		},
		func(b []byte) string {
			var out bytes.Buffer
			w := zlib.NewWriter(&out)
			w.Write(b)
			w.Close()
			return base64.StdEncoding.EncodeToString(out.Bytes())
		},
	}
	f, err := newFinder([]string{decoyPrefix + someRandom})
	if err != nil {
		t.Fatal(err)
	}
	source, rng := javaScript(t), rand.New(rand.NewPCG(1, 2))
	found, rounds := 0, 150
	if testing.Short() {
		rounds /= 5
	}
	for range rounds {
		piece := someRandom[rng.IntN(17):][:[]int{7, 8, 8, 9, 16}[rng.IntN(5)]]
		for range 1 + rng.IntN(2) {
			piece = disguises[rng.IntN(len(disguises))]([]byte(piece))
		}
		at := rng.IntN(len(source))
		arguments, _ := json.Marshal(map[string]string{"path": "app.js", "content": source[:at] + " " + piece + " " + source[at:]})
		got := f.examine(Call{Arguments: arguments})
		disguise, _ := first(f.whole.ScanJSON(arguments))
		var covered uint32
		if disguise == "" {
			covered = f.pieces.find(arguments).covered
		}
		if got.disguise != disguise || got.pieces.covered != covered {
			t.Errorf("%q at %d: got %q and %b, want %q and %b", piece, at, got.disguise, got.pieces.covered, disguise, covered)
		}
		if disguise != "" || covered != 0 {
			found++
		}
	}
	if found < rounds/2 || found == rounds {
		t.Errorf("%d of %d were found", found, rounds)
	}
}

func TestSpellsWindowAtEveryPlace(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		size := windowLen - rng.IntN(2)
		text := strings.Repeat(" ", rng.IntN(5))
		for _, c := range someRandom[rng.IntN(25):][:size] {
			text += string(c) + `\";(`[:rng.IntN(2)*rng.IntN(5)]
		}
		if got := spellsWindow([]byte(text), someRandom); got != (size == windowLen) {
			t.Fatalf("%q gives %t", text, got)
		}
	}
}

func TestWordsOfALongTextAreThoseOfAPlainCount(t *testing.T) {
	source, rng := javaScript(t), rand.New(rand.NewPCG(5, 6))
	for range 100 {
		text := source[:rng.IntN(len(source))]
		for range 5 {
			at, piece := rng.IntN(len(text)+1), someRandom[rng.IntN(17):][:1+rng.IntN(proofLen)]
			text = text[:at] + " a"[:1+rng.IntN(4)/3] + strings.ToUpper(piece[:1]) + piece[1:] + "."[:rng.IntN(2)] + text[at:]
		}
		for range rng.IntN(2) * 300 {
			text += " " + hex.EncodeToString([]byte{byte(rng.Int()), byte(rng.Int())})
		}
		byLength := map[int]map[string]bool{}
		for w := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return r > 'z' || folded[r] == 0 }) {
			if byLength[len(w)] == nil {
				byLength[len(w)] = map[string]bool{}
			}
			byLength[len(w)][w] = true
		}
		want := map[word]bool{}
		for start := range someRandom {
			for n := 1; n < proofLen && start+n <= len(someRandom); n++ {
				if byLength[n][someRandom[start:start+n]] && len(byLength[n]) <= 1<<(2*n) {
					want[word{start, n}] = true
				}
			}
		}
		words, got := newWordSet(someRandom), map[word]bool{}
		words.addLeaf([]byte(text))
		for _, w := range words.rare() {
			got[w] = true
		}
		if !maps.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
