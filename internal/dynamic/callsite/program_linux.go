package callsite

import (
	"debug/elf"
	"debug/gosym"
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
)

// A program is the line table of an executable, with its text at address 0.
type program struct {
	table  *gosym.Table // empty if it could not be read
	byName map[string][]gosym.Func
	found  map[returnPoint]*gosym.Func // by a search of all functions
}

type returnPoint struct {
	frame
	offset uint64
}

func readProgram(path string) *program {
	p := &program{table: new(gosym.Table), byName: map[string][]gosym.Func{}, found: map[returnPoint]*gosym.Func{}}
	f, err := elf.Open(path)
	if err != nil {
		return p
	}
	defer f.Close()
	for _, section := range f.Sections {
		if strings.HasSuffix(section.Name, ".gopclntab") {
			data, _ := section.Data()
			if table, err := gosym.NewTable(nil, gosym.NewLineTable(data, 0)); err == nil {
				p.table = table
			}
		}
	}
	for _, fn := range p.table.Funcs {
		p.byName[fn.Name] = append(p.byName[fn.Name], fn)
	}
	return p
}

// callBefore corrects a frame of an ancestor. The runtime prints the line of
// the instruction after the call, which may be any line, or in an inlined
// function. The offset into the enclosing function leads back to the call.
//
// That function is not named, and all that inline the same code at the same
// offset fit. So the likely ones are tried first.
func (p *program) callBefore(printed frame, offset uint64, likely ...string) frame {
	fits := func(fn gosym.Func) bool {
		if offset == 0 || fn.Entry+offset >= fn.End {
			return false
		}
		file, line, _ := p.table.PCToLine(fn.Entry + offset)
		return line == printed.line && file == printed.file
	}
	first := func(candidates []gosym.Func) *gosym.Func {
		if i := slices.IndexFunc(candidates, fits); i >= 0 {
			return &candidates[i]
		}
		return nil
	}
	var fn *gosym.Func
	for _, name := range append(likely, printed.function) {
		if fn = first(p.byName[name]); fn != nil {
			break
		}
	}
	if key, searched := (returnPoint{printed, offset}), false; fn == nil {
		if fn, searched = p.found[key]; !searched {
			fn = first(p.table.Funcs)
			p.found[key] = fn
		}
	}
	if fn != nil {
		printed, _ = p.callAt(fn.Entry + offset)
	}
	return printed
}

// callAt returns the call that returns to pc.
func (p *program) callAt(pc uint64) (frame, bool) {
	file, line, fn := p.table.PCToLine(pc - 1)
	if fn == nil {
		return frame{}, false
	}
	return frame{fn.Name, file, line}, true
}

const (
	wordSize    = 8
	searchWords = 32 // the first frame pointer is saved this near the stack's top
	maxDepth    = 1000
)

// walk follows the frame pointers of a held thread from outside. The register
// that holds the first one cannot be read, so it tries each word near the top
// of the stack, and takes the longest chain that ends where goroutines begin.
func (p *program) walk(c sandbox.Caller, mainAddress uint64) (longest []frame) {
	main := p.byName["runtime.main"]
	top := stackPointer(c.Thread)
	if len(main) != 1 || top == 0 {
		return nil
	}
	slide := mainAddress - main[0].Entry
	for word := range uint64(searchWords) {
		var frames []frame
		var pair [2 * wordSize]byte
		for at := top + word*wordSize - wordSize; len(frames) < maxDepth && c.Read(at, pair[:]) == nil; {
			next := binary.NativeEndian.Uint64(pair[:])
			f, ok := p.callAt(binary.NativeEndian.Uint64(pair[wordSize:]) - slide)
			frames = append(frames, f)
			if f.function == "runtime.goexit" && len(frames) > len(longest) {
				longest = frames
			}
			if !ok || next <= at {
				break
			}
			at = next
		}
	}
	return longest
}

func stackPointer(thread int) uint64 {
	const fields, sp = 9, 7 // the number, six arguments, sp and pc
	for range 1000 {
		state, _ := os.ReadFile(fmt.Sprintf("/proc/%d/syscall", thread))
		if words := strings.Fields(string(state)); len(words) == fields {
			top, _ := strconv.ParseUint(words[sp], 0, 64)
			return top
		}
		if string(state) != "running\n" {
			break
		}
		time.Sleep(time.Millisecond) // it has not gone to sleep yet
	}
	return 0
}
