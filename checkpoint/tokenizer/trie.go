package tokenizer

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// none is no id, or no node.
const none = -1

// trie finds the pieces that start a text. Its nodes are numbered level by
// level from the root, 0, so that the children of a node lie side by side.
type trie struct {
	labels   []byte  // the byte that leads to each node
	children []int32 // those of node n are children[n] to children[n+1]
	ids      []int32 // the piece that ends at each node, or none
}

// newTrie leaves out empty pieces. Of two that are equal, the later counts.
func newTrie(pieces []string) *trie {
	order := make([]int32, 0, len(pieces))
	for id, piece := range pieces {
		if piece != "" {
			order = append(order, int32(id))
		}
	}
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(strings.Compare(pieces[a], pieces[b]), int(a-b))
	})
	t := &trie{labels: []byte{0}}
	level := [][]int32{order} // for each node, the pieces under it
	for depth := 0; len(level) > 0; depth++ {
		var next [][]int32
		for _, under := range level {
			id := int32(none)
			for len(under) > 0 && len(pieces[under[0]]) == depth {
				id, under = under[0], under[1:]
			}
			t.ids, t.children = append(t.ids, id), append(t.children, int32(len(t.labels)))
			for len(under) > 0 {
				label, n := pieces[under[0]][depth], 1
				for n < len(under) && pieces[under[n]][depth] == label {
					n++
				}
				t.labels, next, under = append(t.labels, label), append(next, under[:n]), under[n:]
			}
		}
		level = next
	}
	t.children = append(t.children, int32(len(t.labels)))
	return t
}

func (t *trie) child(node int32, label byte) int32 {
	first := t.children[node]
	i := bytes.IndexByte(t.labels[first:t.children[node+1]], label)
	if i < 0 {
		return none
	}
	return first + int32(i)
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
		return t.ids[node]
	}
	return none
}

// longest follows text from a node, and returns the last piece met and how many
// bytes led to it, or none and 0.
func (t *trie) longest[T string | []byte](node int32, text T) (id int32, length int) {
	id = none
	for i := 0; i < len(text) && node != none; i++ {
		if node = t.child(node, text[i]); node != none && t.ids[node] != none {
			id, length = t.ids[node], i+1
		}
	}
	return id, length
}
