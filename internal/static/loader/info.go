package loader

import (
	"go/ast"
	"go/token"
	"go/types"
	"math/bits"
	"sync"

	"github.com/zerotelemetry/zerotelemetry/internal/static/egress"
)

// Beyond this many, a package's lines are more likely data than code.
const maxLineBits = 16

const bytesPerLine = 20

// spareInfo holds empty maps, by the bits in the number of lines that they suit.
var spareInfo [maxLineBits + 1]sync.Pool

// borrowInfo returns the engine's maps, sized for typical code. Growing them would
// take a tenth of the whole run, and making them anew a seventh of its garbage.
func borrowInfo(fset *token.FileSet, files []*ast.File) (info *types.Info, release func()) {
	lines := 0
	for _, file := range files {
		// Where bodies were cut, most lines are empty.
		count := fset.File(file.FileStart).LineCount()
		lines += min(count, (int(file.FileEnd-file.FileStart)-count)/bytesPerLine)
		for _, group := range file.Comments {
			lines -= len(group.List)
		}
	}
	size := min(bits.Len(uint(max(lines, 0))), maxLineBits)
	info, ok := spareInfo[size].Get().(*types.Info)
	if !ok {
		info, lines = egress.NewInfo(), 1<<size/2
		info.Types = make(map[ast.Expr]types.TypeAndValue, lines*3/2)
		info.Uses = make(map[*ast.Ident]types.Object, lines*3/2)
		info.Defs = make(map[*ast.Ident]types.Object, lines*3/8)
		info.Selections = make(map[*ast.SelectorExpr]*types.Selection, lines*3/8)
	}
	return info, func() {
		clear(info.Types)
		clear(info.Uses)
		clear(info.Defs)
		clear(info.Selections)
		clear(info.Implicits)
		clear(info.Instances)
		spareInfo[size].Put(info)
	}
}
