package report

import (
	"fmt"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

var propertyEscapes = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")

// GitHub returns the report as workflow commands, which GitHub Actions shows
// as annotations.
func (r *Report) GitHub() string {
	var b strings.Builder
	sendOf := r.sendOf()
	for _, f := range r.result.Findings {
		// The job's log shows only the message, so that names the place too.
		lines := append([]string{r.Describe(f)}, r.chainLines(f)...)
		if send := sendOf[f.ID]; send != nil {
			lines = append(lines, triggerSentence(*send))
		}
		place := r.annotated(f.Start.File, r.tree.region(f.Start, f.End))
		annotate(&b, "error", place+"title=zerotelemetry "+string(f.Kind), appendNew(lines, r.onlyOn(f.Platforms))...)
	}
	for _, unused := range r.result.Unused {
		place := r.annotated(unused.Position.File, region{StartLine: unused.Position.Line})
		annotate(&b, "warning", place+"title=zerotelemetry unused allowance", r.tree.fileAndLine(unused.Position)+": "+unused.Rule+" "+unusedMessage)
	}
	for _, note := range r.Notes {
		annotate(&b, "notice", "title=zerotelemetry", note)
	}
	for _, note := range r.leftOutNotes(anyWidth) {
		annotate(&b, "notice", "title=zerotelemetry not checked", note)
	}
	return b.String() + r.Summary()
}

func (r *Report) annotated(file string, at region) string {
	place := fmt.Sprintf("file=%s,line=%d,", propertyEscapes.Replace(display.Line(r.tree.hosted(file))), at.StartLine)
	switch {
	case at.EndLine > at.StartLine:
		// GitHub takes columns only within one line.
		place += fmt.Sprintf("endLine=%d,", at.EndLine)
	case at.StartColumn > 0 && at.EndColumn > 0:
		place += fmt.Sprintf("col=%d,endColumn=%d,", at.StartColumn, at.EndColumn-1)
	}
	return place
}

func annotate(b *strings.Builder, level, properties string, lines ...string) {
	escaped := convert(lines, func(line string) string { return strings.ReplaceAll(display.Line(line), "%", "%25") })
	fmt.Fprintf(b, "::%s %s::%s\n", level, properties, strings.Join(escaped, "%0A"))
}
