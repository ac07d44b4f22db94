package gatecmd

import (
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"
)

// isTerminal reports whether w is a terminal that understands escapes.
func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" && enableEscapes(file)
}

func wantsColor(w io.Writer) bool { return os.Getenv("NO_COLOR") == "" && isTerminal(w) }

// progress keeps one line of a terminal up to date. It needs no escapes, so it
// suits NO_COLOR too.
type progress struct {
	w     io.Writer
	shown time.Time
	width int
}

func (p *progress) update(done, total int) {
	if time.Since(p.shown) < 100*time.Millisecond {
		return
	}
	line := fmt.Sprintf("analysing: %d of %d packages", done, total)
	p.shown, p.width = time.Now(), max(p.width, len(line))
	fmt.Fprintf(p.w, "\r%-*s", p.width, line)
}

func (p *progress) clear() {
	if p.width > 0 {
		fmt.Fprintf(p.w, "\r%*s\r", p.width, "")
	}
}
