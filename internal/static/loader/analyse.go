package loader

import (
	"crypto/sha256"
	"go/ast"

	"github.com/zerotelemetry/zerotelemetry/internal/static/loader/typedata"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// analyse makes a node's entry from its source.
func (r *run) analyse(n *node, src *sources) (e entry, err error) {
	c, err := r.parseAndCheck(n, src, n.isCut())
	if err != nil {
		return e, err
	}
	defer c.release()
	if e.types, e.mentioned = typedata.Encode(c.pkg, n.isCut()); n.Standard {
		return e, nil
	}
	e.typesSum = sha256.Sum256(e.types)
	if len(c.files) > 0 {
		r.summarise(n, c, &e)
	} else { // a folder with nothing but tests
		e.observed = (&observed.Package{Path: n.path, Module: n.module.Path}).Encode()
	}
	if n.reported {
		c.lines = map[*ast.File][]int{}
		for i, file := range c.files[:len(n.GoFiles)] {
			offsets, gaps := codeLines(src.files[i].content)
			c.lines[file], e.lineGaps = offsets, append(e.lineGaps, gaps)
		}
		e.sketch = r.draw(n, c).Encode()
		e.sketchSum = sha256.Sum256(e.sketch)
	} else if n.isLikelyOnChain && n.needsBodies() {
		n.sketch = r.draw(n, c).Encode()
	}
	return e, nil
}
