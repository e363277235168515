// Package trie finds the pieces of a vocabulary that start a text.
package trie

import (
	"bytes"
	"iter"
	"slices"
)

const (
	// None is no id, or no node.
	None = -1
	// MaxPieces is the most that a trie holds.
	MaxPieces = 1 << 23
)

// Trie gives each piece its index as an id. Its root is node 0.
type Trie struct {
	nodes  []branch
	labels []byte // the byte that leads to each node
}

type branch struct {
	id         int32 // of the piece that ends here, or None
	first, end int32 // its children, which lie side by side
}

// New leaves out empty pieces. Of two that are equal, the later counts.
func New(pieces []string) *Trie {
	under := make([]uint32, 0, len(pieces))
	for id, piece := range pieces {
		if piece != "" {
			under = append(under, uint32(id))
		}
	}
	expected := 1 + 4*len(pieces)
	t := &Trie{make([]branch, 1, expected), make([]byte, 1, expected)}
	t.grow(0, 0, pieces, under)
	return t
}

// grow adds all that is below a node, given the ids of the pieces under it. It
// sorts them by one byte at a time, which is several times faster than sorting
// strings: above its id, each gets its next byte plus one, or 0 if it ends here.
func (t *Trie) grow(node int32, depth int, pieces []string, under []uint32) {
	for i := range under {
		under[i] %= MaxPieces
		if piece := pieces[under[i]]; depth < len(piece) {
			under[i] += (uint32(piece[depth]) + 1) * MaxPieces
		}
	}
	slices.Sort(under)
	n := branch{id: None, first: int32(len(t.nodes))}
	for len(under) > 0 && under[0] < MaxPieces {
		n.id, under = int32(under[0]), under[1:]
	}
	label := func(i int) byte { return byte(under[i]/MaxPieces - 1) }
	for i := range under {
		if i == 0 || label(i) != label(i-1) {
			t.nodes, t.labels = append(t.nodes, branch{}), append(t.labels, label(i))
		}
	}
	n.end = int32(len(t.nodes))
	t.nodes[node] = n
	for child, start, end := n.first, 0, 0; child < n.end; child, start = child+1, end {
		for end < len(under) && label(end) == t.labels[child] {
			end++
		}
		t.grow(child, depth+1, pieces, under[start:end])
	}
}

func (t *Trie) child(node int32, label byte) int32 {
	n := t.nodes[node]
	i := bytes.IndexByte(t.labels[n.first:n.end], label)
	if i < 0 {
		return None
	}
	return n.first + int32(i)
}

// Node returns the node that a prefix leads to, or None.
func (t *Trie) Node[T string | []byte](prefix T) (node int32) {
	for i := 0; i < len(prefix) && node != None; i++ {
		node = t.child(node, prefix[i])
	}
	return node
}

// ID returns the id of a piece, or None.
func (t *Trie) ID[T string | []byte](piece T) int32 {
	if node := t.Node(piece); node != None {
		return t.nodes[node].id
	}
	return None
}

// Prefixes follows text from a node, and yields the id of each piece met and how many bytes led to it.
func (t *Trie) Prefixes[T string | []byte](node int32, text T) iter.Seq2[int32, int] {
	return func(yield func(int32, int) bool) {
		for i, node := 0, node; i < len(text) && node != None; i++ {
			if node = t.child(node, text[i]); node != None && t.nodes[node].id != None && !yield(t.nodes[node].id, i+1) {
				return
			}
		}
	}
}

// Longest returns the last of the [Trie.Prefixes], or None and 0.
func (t *Trie) Longest[T string | []byte](node int32, text T) (id int32, length int) {
	id = None
	for next, size := range t.Prefixes(node, text) {
		id, length = next, size
	}
	return id, length
}
