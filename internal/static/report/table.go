package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

const (
	screenWidth = 100
	anyWidth    = math.MaxInt
	// A longer cell pushes only its own row out.
	maxLabel, maxColumn = 32, 50

	margin, gap = "  ", "   "
)

// A table is a titled list of aligned rows, each with lines of its own below.
type table struct {
	title string
	rows  []tableRow
	isCut bool // it leaves out what -show traces gives
}

type tableRow struct{ cells, below []string }

func (t *table) add(cells []string, below ...string) {
	t.rows = append(t.rows, tableRow{cells, appendNew(nil, below...)})
}

// widths returns those of the columns, but for the last of each row.
func (t *table) widths() map[int]int {
	widths := map[int]int{}
	for _, row := range t.rows {
		for i, cell := range row.cells[:len(row.cells)-1] {
			if i == 0 {
				widths[i] = widen(widths[i], cell, maxLabel)
			} else {
				widths[i] = widen(widths[i], cell, maxColumn)
			}
		}
	}
	return widths
}

func widen(width int, cell string, limit int) int {
	if n := cells(cell); n <= limit {
		return max(width, n)
	}
	return width
}

func align(row []string, widths map[int]int) string {
	line := margin
	for i, cell := range row {
		line += display.Line(cell) + strings.Repeat(" ", max(0, widths[i]-cells(cell))) + gap
	}
	return strings.TrimRight(line, " ")
}

// fits reports whether the first three columns fit the screen.
func (t *table) fits() bool {
	widths := t.widths()
	return !slices.ContainsFunc(t.rows, func(row tableRow) bool { return cells(align(row.cells[:min(3, len(row.cells))], widths)) > screenWidth })
}

// fit gives up a row's alignment if its first three cells are too long with it,
// and returns the cells for which the line has no room.
func fit(row []string, widths map[int]int) (line string, rest []string) {
	for kept := len(row); kept > 1; kept-- {
		line = align(row[:kept], widths)
		if cells(line) > screenWidth && kept <= 3 {
			line = align(row[:kept], map[int]int{0: widths[0]})
		}
		if cells(line) <= screenWidth {
			return line, row[kept:]
		}
	}
	return align(row[:1], nil), row[1:]
}

func (r *Report) writeTable(b *strings.Builder, t table) {
	if len(t.rows) == 0 {
		return
	}
	const indent = "      "
	widths := t.widths()
	fmt.Fprintln(b, r.paint(bold, t.title))
	for _, row := range t.rows {
		line, rest := fit(row.cells, widths)
		fmt.Fprintln(b, line)
		for _, text := range appendNew(appendNew(nil, strings.Join(appendNew(nil, rest...), gap)), row.below...) {
			for _, line := range fold(text, screenWidth-len(indent)) {
				fmt.Fprintf(b, "%s%s\n", indent, display.Line(line))
			}
		}
	}
	b.WriteByte('\n')
}

// fold breaks a text at spaces, and indents the lines after the first.
func fold(text string, width int) []string {
	if cells(text) <= width {
		return []string{text}
	}
	words := strings.Split(text, " ")
	lines := words[:1:1]
	for _, word := range words[1:] {
		if last := &lines[len(lines)-1]; cells(*last)+1+cells(word) > width {
			lines = append(lines, "  "+word)
		} else {
			*last += " " + word
		}
	}
	return lines
}

// wrap joins items with commas, in lines that fit the screen.
func wrap(lead string, items []string) []string {
	lines := []string{lead}
	for i, item := range items {
		if i < len(items)-1 {
			item += ","
		}
		last := &lines[len(lines)-1]
		if *last != "" && cells(*last)+cells(item) > screenWidth-8 {
			lines = append(lines, item)
		} else {
			*last = strings.TrimLeft(*last+" "+item, " ")
		}
	}
	return lines
}

// nameLines wraps as many items as fit in some lines, and counts the rest.
func nameLines(lead string, items []string, limit int) []string {
	if len(items) == 0 {
		return nil
	}
	lines := wrap(lead, items)
	for shown := 1; len(lines) > limit; shown++ {
		counted := func(n int) []string {
			return wrap(lead, append(slices.Clone(items[:n-1]), items[n-1]+andMore(len(items)-n)))
		}
		if len(counted(shown+1)) > limit {
			return counted(shown)
		}
	}
	return lines
}

func (t *table) addNames(lead string, items []string, limit int) {
	t.isCut = t.isCut || len(items) > 0 && len(wrap(lead, items)) > limit
	for _, line := range nameLines(lead, items, limit) {
		t.add([]string{line})
	}
}
