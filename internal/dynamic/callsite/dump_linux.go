package callsite

import (
	"fmt"
	"strconv"
	"strings"
)

const ancestorMark = "[originating from goroutine "

// A goroutine is its part of the text of runtime.Stack.
type goroutine string

func splitDump(dump string) (all []goroutine) {
	for text := range strings.SplitSeq(dump, "\n\n") {
		all = append(all, goroutine(text))
	}
	return all
}

// calls reports whether the goroutine's own stack holds text.
func (g goroutine) calls(text string) bool {
	own, _, _ := strings.Cut(string(g), "\ncreated by ")
	return strings.Contains(own, text)
}

func (g goroutine) isHeldIn(number, socket int) bool {
	args := fmt.Sprintf("(%#x, %#x,", number, socket)
	return g.calls("\nsyscall.Syscall"+args) || g.calls("\nsyscall.Syscall6"+args)
}

// frames returns the goroutine's calls and then its ancestors', innermost first.
// Others are the goroutines of the same dump.
func (g goroutine) frames(p *program, others []goroutine) (frames []frame) {
	var function string
	var running []string // the functions that the ancestor is in now
	var inAncestor, creation bool
	for line := range strings.SplitSeq(string(g), "\n") {
		place, isPlace := strings.CutPrefix(line, "\t")
		if !isPlace {
			if id, ok := strings.CutPrefix(line, ancestorMark); ok {
				inAncestor, running = true, functionsOf(others, strings.TrimSuffix(id, "]:"))
			}
			if function, creation = strings.CutPrefix(line, "created by "); creation {
				function, _, _ = strings.Cut(function, " in goroutine ")
			} else {
				function = line[:max(strings.LastIndexByte(line, '('), 0)]
			}
			continue
		}
		var offset uint64
		if i := strings.LastIndex(place, " +0x"); i >= 0 {
			offset, _ = strconv.ParseUint(place[i+len(" +0x"):], 16, 64)
			place = place[:i]
		}
		colon := strings.LastIndexByte(place, ':')
		f := frame{function: function, file: place[:max(colon, 0)]}
		f.line, _ = strconv.Atoi(place[colon+1:])
		if inAncestor && !creation {
			// The frames of inlined calls follow each other, and share their function.
			likely := running
			if len(frames) > 0 {
				likely = append([]string{frames[len(frames)-1].function}, running...)
			}
			f = p.callBefore(f, offset, likely...)
		}
		frames = append(frames, f)
	}
	return frames
}

// functionsOf returns those on the stack of one goroutine, if it still runs.
func functionsOf(all []goroutine, id string) (names []string) {
	for _, g := range all {
		if strings.HasPrefix(string(g), "goroutine "+id+" ") {
			own, _, _ := strings.Cut(string(g), "\ncreated by ")
			for _, f := range goroutine(own).frames(nil, nil) {
				names = append(names, f.function)
			}
		}
	}
	return names
}
