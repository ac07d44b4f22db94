package report

import (
	"fmt"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

const (
	screenWidth = 110
	maxColumn   = 44 // a longer cell pushes only its own row out
)

// A table is a titled list of aligned rows, each with lines of its own below.
type table struct {
	title string
	rows  []tableRow
}

type tableRow struct{ cells, below []string }

func (t *table) add(cells []string, below ...string) {
	t.rows = append(t.rows, tableRow{cells, appendNew(nil, below...)})
}

func (r *Report) writeTable(b *strings.Builder, t table) {
	if len(t.rows) == 0 {
		return
	}
	widths := map[int]int{}
	for _, row := range t.rows {
		for i, cell := range row.cells[:len(row.cells)-1] {
			if n := cells(cell); n <= maxColumn {
				widths[i] = max(widths[i], n)
			}
		}
	}
	fmt.Fprintln(b, r.paint(bold, t.title))
	for _, row := range t.rows {
		line := "  "
		for i, cell := range row.cells {
			line += display.Line(cell) + strings.Repeat(" ", max(0, widths[i]-cells(cell))+3)
		}
		fmt.Fprintln(b, strings.TrimRight(line, " "))
		for _, text := range row.below {
			fmt.Fprintf(b, "      %s\n", display.Line(text))
		}
	}
	b.WriteByte('\n')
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

func (t *table) addWrapped(lead string, items []string) {
	if len(items) > 0 {
		for _, line := range wrap(lead, items) {
			t.add([]string{line})
		}
	}
}
