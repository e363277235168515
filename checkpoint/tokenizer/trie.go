package tokenizer

import (
	"bytes"
	"slices"
)

// none is no id, or no node.
const none = -1

// trie finds the pieces that start a text. Its root is node 0.
type trie struct {
	nodes  []trieNode
	labels []byte // the byte that leads to each node
}

type trieNode struct {
	id         int32 // of the piece that ends here, or none
	first, end int32 // its children, which lie side by side
}

// newTrie leaves out empty pieces. Of two that are equal, the later counts.
func newTrie(pieces []string) *trie {
	under := make([]uint32, 0, len(pieces))
	for id, piece := range pieces {
		if piece != "" {
			under = append(under, uint32(id))
		}
	}
	expected := 1 + 4*len(pieces)
	t := &trie{make([]trieNode, 1, expected), make([]byte, 1, expected)}
	t.grow(0, 0, pieces, under)
	return t
}

// grow adds all that is below a node, given the ids of the pieces under it. It
// sorts them by one byte at a time, which is several times faster than sorting
// strings: above its id, each gets its next byte plus one, or 0 if it ends here.
func (t *trie) grow(node int32, depth int, pieces []string, under []uint32) {
	for i := range under {
		under[i] %= maxTokens
		if piece := pieces[under[i]]; depth < len(piece) {
			under[i] += (uint32(piece[depth]) + 1) * maxTokens
		}
	}
	slices.Sort(under)
	n := trieNode{id: none, first: int32(len(t.nodes))}
	for len(under) > 0 && under[0] < maxTokens {
		n.id, under = int32(under[0]), under[1:]
	}
	label := func(i int) byte { return byte(under[i]/maxTokens - 1) }
	for i := range under {
		if i == 0 || label(i) != label(i-1) {
			t.nodes, t.labels = append(t.nodes, trieNode{}), append(t.labels, label(i))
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

func (t *trie) child(node int32, label byte) int32 {
	n := t.nodes[node]
	i := bytes.IndexByte(t.labels[n.first:n.end], label)
	if i < 0 {
		return none
	}
	return n.first + int32(i)
}

// node returns the node that a prefix leads to, or none.
func (t *trie) node(prefix string) (node int32) {
	for i := 0; i < len(prefix) && node != none; i++ {
		node = t.child(node, prefix[i])
	}
	return node
}

// id returns the id of a piece, or none.
func (t *trie) id(piece string) int32 {
	if node := t.node(piece); node != none {
		return t.nodes[node].id
	}
	return none
}

// longest follows text from a node, and returns the last piece met and how many
// bytes led to it, or none and 0.
func (t *trie) longest[T string | []byte](node int32, text T) (id int32, length int) {
	id = none
	for i := 0; i < len(text) && node != none; i++ {
		if node = t.child(node, text[i]); node != none && t.nodes[node].id != none {
			id, length = t.nodes[node].id, i+1
		}
	}
	return id, length
}
