package tokenizer

import (
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/affect/affect/internal/trie"
)

// bpe is RoBERTa's algorithm: a word starts as its bytes, and neighbours are
// merged, the pair of the lowest rank first, until no pair is known.
type bpe struct {
	prefixSpace bool
	byteIDs     [256]int32
	merges      map[[2]int32]merge
}

type merge struct{ rank, id int32 }

// newBPE takes three ids for each merge: left, right and result.
func newBPE(pieces *trie.Trie, merges []int32, prefixSpace bool) (*bpe, error) {
	if len(merges)%3 != 0 {
		return nil, fmt.Errorf("%d ids are not whole merges", len(merges))
	}
	b := &bpe{prefixSpace: prefixSpace, merges: make(map[[2]int32]merge, len(merges)/3)}
	for i := 0; i < len(merges); i += 3 {
		b.merges[[2]int32(merges[i:])] = merge{int32(i), merges[i+2]}
	}
	for i, piece := range BytePieces() {
		b.byteIDs[i] = pieces.ID(piece)
	}
	return b, nil
}

// BytePieces returns how a byte-level vocabulary spells each byte: as itself
// where that is visible in Latin-1, and otherwise by the letters from U+0100 on.
func BytePieces() (pieces [256]string) {
	spare := rune(0x100)
	for r := range rune(256) {
		if r != ' ' && unicode.IsPrint(r) {
			pieces[r] = string(r)
		} else {
			pieces[r] = string(spare)
			spare++
		}
	}
	return pieces
}

func (b *bpe) normalize(w *work, text string, offset int) {
	for i := 0; i < len(text); {
		char, size := firstChar(text[i:])
		w.write(char, Span{offset + i, offset + i + size})
		i += size
	}
}

// firstChar returns the first character of a text as valid UTF-8, and how many bytes it takes there.
func firstChar(text string) (char string, size int) {
	r, size := utf8.DecodeRuneInString(text)
	if r == utf8.RuneError {
		return "\ufffd", size
	}
	return text[:size], size
}

func (b *bpe) cut(w *work, start, end int) {
	if b.prefixSpace && start < end && w.text[start] != ' ' {
		start, end = w.prefixed(" ", start, end)
	}
	for start < end {
		length := wordLength(w.text[start:end])
		b.cutWord(w, start, start+length)
		start += length
	}
}

// prefixed appends prefix and a copy of w.text[start:end] to that text, and returns their place.
func (w *work) prefixed(prefix string, start, end int) (int, int) {
	at, place := w.origins[start].Start, len(w.text)
	w.write(prefix, Span{at, at})
	w.text, w.origins = append(w.text, w.text[start:end]...), append(w.origins, w.origins[start:end]...)
	return place, len(w.text)
}

type charClass int

const (
	letter charClass = iota
	number
	space
	other
)

func classOf(text []byte) (class charClass, size int) {
	switch r, size := utf8.DecodeRune(text); {
	case unicode.IsLetter(r):
		return letter, size
	case unicode.IsSpace(r):
		return space, size
	case unicode.IsNumber(r):
		return number, size
	default:
		return other, size
	}
}

// wordLength matches GPT-2's pattern, whose look-ahead package regexp lacks:
//
//	's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
func wordLength(text []byte) int {
	if text[0] == '\'' {
		for _, ending := range [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"} {
			if len(text) >= len(ending) && string(text[:len(ending)]) == ending {
				return len(ending)
			}
		}
	}
	last := 0 // where the last character taken starts
	if text[0] == ' ' && len(text) > 1 {
		last = 1
	}
	class, size := classOf(text[last:])
	for last+size < len(text) {
		next, nextSize := classOf(text[last+size:])
		if next != class {
			if class == space && last > 0 {
				return last // the last space goes with what follows
			}
			break
		}
		last, size = last+size, nextSize
	}
	return last + size
}

// symbol is a piece of a word, in a linked list.
type symbol struct {
	id             int32 // none once it is merged into the one before
	previous, next int
	start, end     int
}

func (b *bpe) cutWord(w *work, start, end int) {
	w.symbols, w.queue = w.symbols[:0], w.queue[:0]
	for i := start; i < end; i++ {
		if id, n := b.byteIDs[w.text[i]], len(w.symbols); id != none {
			w.symbols = append(w.symbols, symbol{id, n - 1, n + 1, i, i + 1})
		}
	}
	symbols := w.symbols
	mergeAt := func(i int) (merge, bool) {
		if i < 0 || symbols[i].next == len(symbols) {
			return merge{}, false
		}
		m, ok := b.merges[[2]int32{symbols[i].id, symbols[symbols[i].next].id}]
		return m, ok
	}
	offer := func(i int) {
		if m, ok := mergeAt(i); ok {
			w.queue.push(candidate{m.rank, i})
		}
	}
	for i := range symbols {
		offer(i)
	}
	for len(w.queue) > 0 {
		c := w.queue.pop()
		m, ok := mergeAt(c.left)
		if !ok || m.rank != c.rank { // an earlier merge took one of the two
			continue
		}
		left := &symbols[c.left]
		right := &symbols[left.next]
		left.id, left.next, left.end, right.id = m.id, right.next, right.end, none
		if left.next < len(symbols) {
			symbols[left.next].previous = c.left
		}
		offer(left.previous)
		offer(c.left)
	}
	for i := 0; i < len(symbols); i = symbols[i].next {
		w.emit(symbols[i].id, symbols[i].start, symbols[i].end)
	}
}

// candidate is a merge of the symbol left and the next.
type candidate struct {
	rank int32
	left int
}

func (c candidate) before(d candidate) bool {
	return c.rank < d.rank || c.rank == d.rank && c.left < d.left
}

// mergeQueue is a binary heap; container/heap would allocate for each candidate.
type mergeQueue []candidate

func (q *mergeQueue) push(c candidate) {
	*q = append(*q, c)
	for h, i := *q, len(*q)-1; i > 0 && h[i].before(h[(i-1)/2]); i = (i - 1) / 2 {
		h[i], h[(i-1)/2] = h[(i-1)/2], h[i]
	}
}

func (q *mergeQueue) pop() candidate {
	h, n := *q, len(*q)-1
	first := h[0]
	h[0], *q = h[n], h[:n]
	for i, child := 0, 1; child < n; i, child = child, 2*child+1 {
		if child+1 < n && h[child+1].before(h[child]) {
			child++
		}
		if !h[child].before(h[i]) {
			break
		}
		h[i], h[child] = h[child], h[i]
	}
	return first
}
