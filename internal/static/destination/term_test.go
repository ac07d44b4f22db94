package destination

import (
	"strconv"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// The second round gives the same numbers to other texts, so a memo that stayed would show.
func TestTextsAndMemosGoWithTheLastHolder(t *testing.T) {
	Hold()()
	for _, host := range []Text{"first.test", "second.test"} {
		outer, inner := Hold(), Hold()
		url := Concat(Of("https://"), Of(host))
		variable := Of(host + From(flagNamed(host)).Text())
		for i := range maxIdleTexts {
			Of(Text(strconv.Itoa(i)))
		}
		inner()
		if got := url[0].Text(); got != "https://"+host {
			t.Errorf("got %s for %s", got, host)
		}
		if runs, _ := JudgeCommand(Of("curl").Placed(1).Union(url.Placed(2)), nil); len(runs) != 1 || runs[0].Verdict.Host != string(host) {
			t.Errorf("got %v for %s", runs, host)
		}
		if hole, _ := variable.Blurred()[0].Text().Lone(); hole.Origin() != flagNamed(host) {
			t.Errorf("got %v for %s", hole.Origin(), host)
		}
		if outer(); len(texts.numbers) != int(texts.kept) {
			t.Fatalf("%d texts are left, of which %d are for good", len(texts.numbers), texts.kept)
		}
	}
	if got := OfHole(Lost)[0].Text(); got != lostText {
		t.Errorf("a constant became %s", got)
	}
}

func flagNamed(name Text) observed.Origin {
	return observed.Origin{Kind: observed.Flag, Name: string(name)}
}
