package align

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func pattern(s string) string {
	return strings.NewReplacer("①", Slot(0), "②", Slot(1), "|", Break).Replace(s)
}

func TestPlaceholdersOfAnyForm(t *testing.T) {
	forms := []string{
		"<EMAIL_1>", "[REDACTED email]", "{{pii:7}}", "EMAIL1", "+1 555 010 0000", "a.b.c.d.e.f@example.org",
		"**** **** **** 1234", "⟦名前 1⟧", "x, and y.", `"quoted\"`, strings.Repeat("9f-", 100),
	}
	for _, first := range forms {
		for _, second := range forms {
			text := "Mail " + first + ", then call " + second + ". Thanks." + Break
			got, err := Match(pattern("Mail ①, then call ②. Thanks.|"), text)
			want := []Filling{{Slot: 0, Text: first}, {Slot: 1, Text: second}}
			if err != nil || !slices.Equal(got.Fillings, want) || got.Edited || got.Kept != 1 {
				t.Errorf("%q: got %+v, %v", text, got, err)
			}
		}
	}
}

func TestChangedSurroundings(t *testing.T) {
	for _, c := range []struct {
		name, pattern, text string
		want                []Filling
	}{
		{"system prompt added", "Mail ① now.|", "Keep <A> and <B> as they are. Mail nobody.|Mail <A> now.|", []Filling{{Text: "<A>"}}},
		{"line added after", "Mail ①|", "Mail <A>\n\nKeep every placeholder.|", []Filling{{Text: "<A>"}}},
		{"line added before", "① is mine|", "Note this.\n<A> is mine|", []Filling{{Text: "<A>"}}},
		{"other word masked", "Anna Lee has ① now.|", "<NAME> has <A> now.|", []Filling{{Text: "<A>"}}},
		{"label masked too", "My IBAN ① is new.|", "My <A> is new.|", []Filling{{Text: "<A>", Before: "IBAN "}}},
		{"glued to a word", "Use ID① now|", "Use IDX1 now|", []Filling{{Text: "IDX1", Before: "ID"}}},
		{"value removed", "Mail ① now.|", "Mail  now.|", nil},
		{"message dropped", "First ① here.|Then ② too.|", "Then <B> too.|", []Filling{{Slot: 1, Text: "<B>"}}},
		{"nothing left", "Mail ①.|", "", nil},
	} {
		got, err := Match(pattern(c.pattern), pattern(c.text))
		if err != nil || !slices.Equal(got.Fillings, c.want) || !got.Edited {
			t.Errorf("%s: got %+v, %v; want %+v, edited", c.name, got, err, c.want)
		}
	}
}

func TestTooLong(t *testing.T) {
	long := strings.Repeat("a ", 5000)
	if _, err := Match(long, long); !errors.Is(err, ErrTooLong) {
		t.Errorf("got %v", err)
	}
}

// An unedited result must rebuild the text, or a check could pass by accident.
func FuzzMatch(f *testing.F) {
	f.Add("Mail ①, call ②|", "Mail a b, call\nc|")
	f.Add("①②", "|")
	f.Fuzz(func(t *testing.T, p, text string) {
		p, text = strings.ToValidUTF8(pattern(p), "?"), pattern(text)
		result, err := Match(p, text)
		slots := 0
		Fill(p, func(int) string { slots++; return "" })
		if err != nil || result.Edited || len(result.Fillings) < slots {
			return
		}
		next := 0
		if rebuilt := Fill(p, func(int) string { next++; return result.Fillings[next-1].Text }); rebuilt != text {
			t.Errorf("rebuilt %q, want %q", rebuilt, text)
		}
	})
}
