package trie

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestPrefixesAreThePiecesThatStartAText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string {
		letters := make([]byte, random.IntN(5))
		for i := range letters {
			letters[i] = "\x00ab\xff"[random.IntN(4)]
		}
		return string(letters)
	}
	for size := range 100 {
		pieces := make([]string, size)
		for i := range pieces {
			pieces[i] = word()
		}
		trie, text, want := New(pieces), word()+word(), map[int32]int{}
		for id, piece := range pieces {
			if piece != "" && strings.HasPrefix(text, piece) && !slices.Contains(pieces[id+1:], piece) {
				want[int32(id)] = len(piece)
			}
		}
		if got := maps.Collect(trie.Prefixes(0, text)); !maps.Equal(got, want) {
			t.Fatalf("%q in %q: got %v, want %v", pieces, text, got, want)
		}
	}
}
