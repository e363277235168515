package emotion

import (
	"iter"
	"slices"

	"github.com/affect/affect/nn"
)

// pieceWords is the most words of a text that are encoded at once. Encoders
// take kilobytes a word, and a text may have a million.
const pieceWords = 8192

// page is the texts that are about to be encoded.
type page struct {
	numbered          // ends starts with zero, as spans do
	documents []int32 // spans of sentences
	marks     []int32 // for each word, if the reader has aspects
	skipped   int     // of a piece: the words of its text that come before it
}

func (p *page) reset() {
	p.ids, p.marks, p.ends, p.documents = p.ids[:0], p.marks[:0], append(p.ends[:0], 0), append(p.documents[:0], 0)
}

// write adds b.texts to the page as one document.
func (b *Batch) write(inSentences bool) error {
	p := &b.page
	words, sentences := len(p.ids), len(p.ends)
	for _, text := range b.texts {
		if known := b.known[text]; known != nil {
			for _, end := range known.ends {
				p.ends = append(p.ends, int32(len(p.ids))+end)
			}
			p.ids = append(p.ids, known.ids...)
			continue
		}
		b.tokens.Reset()
		if err := b.net.tokenizer.Tokenize(text, &b.tokens); err != nil {
			return err
		}
		p.add(&b.tokens, b.net.words.ID)
	}
	empty := len(p.ids) == words
	if empty {
		p.ids = append(p.ids, nn.None)
	}
	if empty || !inSentences {
		p.ends = append(p.ends[:sentences], int32(len(p.ids)))
	}
	p.documents = append(p.documents, int32(len(p.ends)-1))
	return nil
}

// words returns the words [from, to) of a document.
func (p *page) words(doc int) (from, to int32) {
	return p.ends[p.documents[doc]], p.ends[p.documents[doc+1]]
}

// needsPieces reports whether the page has a very long text, or many long ones.
func (p *page) needsPieces() bool {
	docs := len(p.documents) - 1
	if len(p.ids) > max(2*pieceWords, docs*pieceWords/4) {
		return true
	}
	for doc := range docs {
		if from, to := p.words(doc); to-from > pieceWords {
			return true
		}
	}
	return false
}

// pieces cuts a document into pages of its own, between sentences if it can,
// and yields each with its share of the words.
func (p *page) pieces(doc int) iter.Seq2[*page, float32] {
	return func(yield func(*page, float32) bool) {
		first, last := p.words(doc)
		for from, next := first, p.documents[doc]+1; from < last; {
			ends := []int32{0}
			for ; next <= p.documents[doc+1] && p.ends[next]-from <= pieceWords; next++ {
				ends = append(ends, p.ends[next]-from)
			}
			if len(ends) == 1 {
				ends = append(ends, pieceWords)
			}
			length := ends[len(ends)-1]
			piece := &page{numbered{slices.Clone(p.ids[from:][:length]), ends}, []int32{0, int32(len(ends) - 1)}, nil, int(from - first)}
			if len(p.marks) > 0 {
				piece.marks = slices.Clone(p.marks[from:][:length])
			}
			if !yield(piece, float32(length)/float32(last-first)) {
				return
			}
			from += length
		}
	}
}
