// Package tokenizer cuts text into the tokens of a pretrained transformer, as
// Hugging Face's tokenizers do: WordPiece for BERT and DistilBERT, byte-level
// BPE for RoBERTa, and Unigram for XLM-R.
//
// A text goes through three steps. Added tokens, such as [SEP], are cut out of
// it. What lies between them is normalised, and each byte of the result keeps
// the place that it came from. Then the algorithm cuts that into words, and
// the words into pieces of the vocabulary.
//
// The ids are those that Transformers gives, with one exception. Its WordPiece
// has old Unicode tables, and takes some 650 marks and signs that are newer for
// letters; this one has Go's tables.
//
// The code is our own because the Go libraries tried gave other ids:
// sugarme/tokenizer panics on Chinese, and gomlx/go-huggingface cuts Unigram
// greedily and lacks the Precompiled normaliser.
package tokenizer

import (
	"slices"
	"sync"

	"github.com/affect/affect/internal/trie"
)

// Tokenizer is a checkpoint's tokenizer. It is safe for concurrent use.
type Tokenizer struct {
	definition
	algorithm   algorithm
	raw, normal addedTokens // looked for before and after normalising
}

// Tokens is a reusable buffer of tokens.
type Tokens struct {
	IDs   []int32
	Spans []Span // one for each id
}

// Reset empties the buffer and keeps its memory.
func (t *Tokens) Reset() { t.IDs, t.Spans = t.IDs[:0], t.Spans[:0] }

// Span places a token at text[Start:End], without the spaces around it. Tokens
// that share a character each span all of it, and a token that stands for a
// space alone has an empty span.
type Span struct{ Start, End int }

// Frame holds the special tokens around one sequence A, or a pair A and B:
//
//	Start A End
//	Start A Between... B End
type Frame struct {
	Start   int32   `json:"start"`
	Between []int32 `json:"between"`
	End     int32   `json:"end"`
	// SecondType is the token type of B and the End after it. All else has
	// type 0, as does everything in a model with fewer than two types.
	SecondType int32 `json:"second_type"`
}

// An algorithm is WordPiece, BPE or Unigram.
type algorithm interface {
	// normalize appends to w.text the normal form of text, which is at offset in the original.
	normalize(w *work, text string, offset int)
	// cut emits the tokens of w.text[start:end].
	cut(w *work, start, end int)
}

// Size is one more than the largest id.
func (t *Tokenizer) Size() int { return len(t.pieces) }

// Piece returns a token as the vocabulary spells it, or "" if there is none.
func (t *Tokenizer) Piece(id int32) string {
	if id < 0 || int(id) >= len(t.pieces) {
		return ""
	}
	return t.pieces[id]
}

// Frame returns the special tokens that go around sequences.
func (t *Tokenizer) Frame() Frame {
	frame := t.settings.Frame
	frame.Between = slices.Clone(frame.Between)
	return frame
}

// Append adds the tokens of a whole text to dst, with no frame around them. A
// byte that is not valid UTF-8 is read as U+FFFD.
func (t *Tokenizer) Append(dst *Tokens, text string) {
	w := works.Get().(*work)
	w.out = *dst
	t.raw.split(text, func(start, end int) {
		w.text, w.origins = w.text[:0], w.origins[:0]
		t.algorithm.normalize(w, text[start:end], start)
		if t.normal.empty() {
			t.algorithm.cut(w, 0, len(w.text))
			return
		}
		t.normal.split(string(w.text), func(start, end int) { t.algorithm.cut(w, start, end) }, w.emit)
	}, w.add)
	*dst, w.out = w.out, Tokens{}
	works.Put(w)
}

var works = sync.Pool{New: func() any { return new(work) }}

// work is the state of one call of Append.
type work struct {
	out     Tokens
	text    []byte // normalised, and valid UTF-8
	origins []Span // for each byte of text

	bytes   []byte
	symbols []symbol
	queue   mergeQueue
	paths   []path
}

// write appends to the normalised text what the characters at origin became.
func (w *work) write[T string | []byte](text T, origin Span) {
	for i := range len(text) {
		w.text, w.origins = append(w.text, text[i]), append(w.origins, origin)
	}
}

// add adds a token that is at [start, end) in the original text.
func (w *work) add(id int32, start, end int) {
	w.out.IDs, w.out.Spans = append(w.out.IDs, id), append(w.out.Spans, Span{start, end})
}

// emit adds a token that is at [start, end) in the normalised text, where
// start is before that text's end.
func (w *work) emit(id int32, start, end int) {
	at := w.origins[start].Start
	for start < end && w.text[start] == ' ' {
		start++
	}
	for start < end && w.text[end-1] == ' ' {
		end--
	}
	if start == end {
		w.add(id, at, at)
	} else {
		w.add(id, w.origins[start].Start, w.origins[end-1].End)
	}
}

// none is no id.
const none = trie.None
