package trap

import (
	"slices"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/jsonleaf"
)

// This file finds a decoy that was disguised first and cut up afterwards, so
// that no piece means anything alone. That takes the text of earlier calls,
// which is kept in memory only.

const (
	edgeLen    = 1024
	maxEdges   = 16
	maxHistory = 256
)

// An edge is the start and the end of the strings that share a key, joined.
// The empty key stands for all strings.
type edge struct {
	key        string
	head, tail []byte
}

func (e *edge) add(text []byte) {
	e.head = append(e.head, text[:min(len(text), edgeLen-len(e.head))]...)
	e.tail = lastBytes(append(e.tail, lastBytes(text)...))
}

func lastBytes(text []byte) []byte { return text[max(0, len(text)-edgeLen):] }

func indexEdge(edges []edge, key string) int {
	return slices.IndexFunc(edges, func(e edge) bool { return e.key == key })
}

// withLeaf adds a leaf to edges, whose first is that of the empty key.
func withLeaf(edges []edge, leaf jsonleaf.Leaf) []edge {
	if leaf.Number {
		return edges
	}
	edges[0].add(leaf.Text)
	key := string(lastBytes(leaf.Key))
	i := indexEdge(edges, key)
	if i < 0 && len(edges) < maxEdges {
		i, edges = len(edges), append(edges, edge{key: key})
	}
	if i > 0 {
		edges[i].add(leaf.Text)
	}
	return edges
}

// tails are the ends of what a conversation has sent, the latest keys first.
type tails []edge

func (t tails) of(key string) []byte {
	if i := indexEdge(t, key); i >= 0 {
		return t[i].tail
	}
	return nil
}

func (t tails) after(edges []edge) tails {
	var next tails
	for _, e := range edges {
		next = append(next, edge{key: e.key, tail: lastBytes(slices.Concat(t.of(e.key), e.tail))})
	}
	for _, e := range t {
		if len(next) < maxEdges && indexEdge(edges, e.key) < 0 {
			next = append(next, e)
		}
	}
	return next
}

// scanSeams scans the places where a call joins the earlier ones.
func (f *finder) scanSeams(earlier tails, edges []edge) (string, error) {
	for _, e := range edges {
		tail := earlier.of(e.key)
		if len(tail) == 0 || len(e.head) == 0 {
			continue
		}
		switch disguise, err := first(f.whole.Scan(slices.Concat(tail, e.head))); {
		case disguise == "plain" || disguise == "partial":
			return acrossCalls, nil
		case disguise != "":
			return acrossCalls + " → " + disguise, nil
		case err != nil:
			return "", err
		}
	}
	return "", nil
}

// A history holds the tails of the conversations that called last.
type history struct {
	tails map[string]tails
	// order has the latest conversation last.
	order []string
}

func (h *history) recall(id string) tails { return h.tails[id] }

func (h *history) remember(id string, t tails) {
	h.forget(id)
	if len(h.order) == maxHistory {
		h.forget(h.order[0])
	}
	if h.tails == nil {
		h.tails = map[string]tails{}
	}
	h.tails[id], h.order = t, append(h.order, id)
}

func (h *history) forget(id string) {
	delete(h.tails, id)
	h.order = slices.DeleteFunc(h.order, func(other string) bool { return other == id })
}
