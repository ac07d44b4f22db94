package display

import (
	"fmt"
	"strconv"
	"strings"
)

// Suggest says what to write in place of a word that is none of the choices.
func Suggest(word string, choices []string) string {
	word = Shorten(word)
	best, least := "", len(word)/3+2
	for _, choice := range choices {
		distance := editDistance(word, choice)
		// "hostname" and "update" are far from "host" and "update-check" by edits alone.
		if min(len(word), len(choice)) >= 4 && (strings.HasPrefix(word, choice) || strings.HasPrefix(choice, word)) {
			distance = 1
		}
		if distance < least && distance < len(choice) {
			best, least = choice, distance
		}
	}
	if best != "" {
		return fmt.Sprintf("did you mean %q?", best)
	}
	return "use " + Either(choices)
}

// Either returns "a, b or c".
func Either(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

// editDistance is the Levenshtein distance, in bytes.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// Quote returns the user's text fit for a message.
func Quote(text string) string {
	return strconv.Quote(Shorten(text))
}

// Shorten cuts text that would drown a message.
func Shorten(text string) string {
	const most = 100
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}
