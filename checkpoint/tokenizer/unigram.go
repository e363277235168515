package tokenizer

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/affect/affect/internal/trie"
)

// wordMark stands in a piece for the space before a word.
const wordMark = "▁"

// unigram is XLM-R's algorithm: a word is the pieces whose scores have the
// largest sum.
type unigram struct {
	charMap
	trie         *trie.Trie
	scores       []float64
	prefixSpace  bool
	unknown      int32
	unknownScore float64
}

// unknownPenalty puts an unknown character below every piece, as in SentencePiece.
const unknownPenalty = 10

func (u *unigram) cut(w *work, start, end int) {
	for i := start; i < end; {
		r, size := utf8.DecodeRune(w.text[i:end])
		if unicode.IsSpace(r) {
			u.cutWord(w, start, i)
			start = i + size
		} else if r == '▁' {
			u.cutWord(w, start, i)
			start = i
		}
		i += size
	}
	u.cutWord(w, start, end)
}

// path is the best way found to cut the start of a word.
type path struct {
	score float64
	id    int32 // of its last piece
	size  int32 // of its last piece; 0 until a way is found
}

func (u *unigram) cutWord(w *work, start, end int) {
	if start == end {
		return
	}
	word := w.bytes[:0]
	if r, _ := utf8.DecodeRune(w.text[start:end]); u.prefixSpace && r != '▁' {
		word = append(word, wordMark...)
	}
	mark := len(word)
	word = append(word, w.text[start:end]...)
	w.bytes, w.paths = word, slices.Grow(w.paths[:0], len(word)+1)
	paths := w.paths[:len(word)+1]
	u.search(paths, word)

	count := len(w.out.IDs)
	for to := len(word); to > 0; {
		id, from := paths[to].id, to-int(paths[to].size)
		for id == u.unknown && from > 0 && paths[from].id == u.unknown {
			from -= int(paths[from].size) // a run of unknown characters is one token
		}
		w.emit(id, start+max(from-mark, 0), start+to-mark)
		to = from
	}
	slices.Reverse(w.out.IDs[count:])
	slices.Reverse(w.out.Spans[count:])
}

// search is Viterbi's algorithm: it sets paths[i] for each end i of a character.
func (u *unigram) search(paths []path, word []byte) {
	clear(paths)
	extend := func(from, size int, id int32, score float64) {
		score += paths[from].score
		if p := &paths[from+size]; p.size == 0 || score > p.score {
			*p = path{score, id, int32(size)}
		}
	}
	for from := 0; from < len(word); {
		_, char := utf8.DecodeRune(word[from:])
		known := false
		for id, size := range u.trie.Prefixes(0, word[from:]) {
			extend(from, size, id, u.scores[id])
			known = known || size == char
		}
		if !known {
			extend(from, char, u.unknown, u.unknownScore)
		}
		from += char
	}
}
