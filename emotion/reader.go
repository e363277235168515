package emotion

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/affect/affect/nn"
)

// Reader turns text into a vector, with the network's tokenizer and word vectors.
// A text of more than 8,192 words gets the mean vector of pieces no longer than that.
type Reader struct {
	Width int

	source             TextSource
	embed              func(g *nn.Graph, ids []int32) *nn.Value
	sentence, document Encoder
	memory             *textMemory
	aspects            *aspectMarks // of the main text, if the rows have aspects
}

// NewReader builds the encoders of a side source; document may be nil. Rows of
// a batch that have the same text share its vector.
func NewReader(b *Builder, source TextSource, sentence SentenceEncoder, document DocumentEncoder) (*Reader, error) {
	return newReader(b, source, sentence, document, 0)
}

// Remember makes prediction keep the vectors of up to a thousand recent texts.
// A source whose texts come again and again calls it while it is built.
func (r *Reader) Remember() { r.memory = new(textMemory) }

func newReader(b *Builder, source TextSource, sentence SentenceEncoder, document DocumentEncoder, condition int) (*Reader, error) {
	if sentence == nil || b.Words.Embed == nil {
		return nil, errors.New("reading text takes a sentence encoder, and a source that is an emotion.TextSource")
	}
	r := &Reader{source: source, embed: b.Words.Embed}
	var err error
	if r.sentence, err = sentence.Build(b.Sub("sentence"), Input{b.Words.Width, condition, true}); err != nil {
		return nil, fmt.Errorf("sentence encoder %s: %w", describe(sentence), err)
	}
	if r.Width = r.sentence.Width; document == nil {
		return r, nil
	}
	if r.document, err = document.Build(b.Sub("document"), Input{r.Width, condition, false}); err != nil {
		return nil, fmt.Errorf("document encoder %s: %w", describe(document), err)
	}
	r.Width = r.document.Width
	return r, nil
}

// Read returns a row for each document of the batch.
func (r *Reader) Read(b *Batch) (vectors *nn.Value, err error) {
	if b.probe == nil || b.watchesThrough(r.source) {
		return r.read(b, b.probe != nil)
	}
	vectors = b.Constant(func() *nn.Value { // no word of it is weighed
		if vectors, err = r.read(b, false); err != nil {
			return b.Zeros(1, 1)
		}
		return vectors
	})
	return vectors, err
}

func (r *Reader) read(b *Batch, probed bool) (*nn.Value, error) {
	keys, index, fresh := b.keys[:0], b.Ints(len(b.Docs)), b.Ints(len(b.Docs))[:0]
	remembers := r.memory != nil && !b.Recording() && b.net.settled
	var known nn.Matrix
	if remembers {
		known = b.Matrix(len(b.Docs), r.Width)
	}
	b.page.reset()
	for i := range b.Docs {
		b.texts = r.source.AppendTexts(b.texts[:0], &b.Docs[i])
		key := keyOf(b.texts)
		if index[i] = int32(slices.Index(keys, key)); index[i] >= 0 {
			continue
		}
		index[i], keys = int32(len(keys)), append(keys, key)
		if remembers && r.memory.recall(key, known.Row(int(index[i]))) {
			continue
		}
		if err := b.write(r.document.Encode != nil); err != nil {
			return nil, err
		}
		fresh = append(fresh, index[i])
	}
	b.keys = keys
	if !remembers {
		return b.Take(r.encode(b, nil, probed), index), nil
	}
	if len(fresh) > 0 {
		vectors := r.encode(b, nil, false)
		if b.Stopped() { // and they must not be remembered
			return nil, context.Canceled
		}
		for i, row := range fresh {
			copy(known.Row(int(row)), vectors.Row(i))
			r.memory.keep(keys[row], vectors.Row(i))
		}
	}
	return b.Take(b.Wrap(known.Slice(0, len(keys))), index), nil
}

// readEach is Read for the main text, which is seldom the same twice and may be conditioned.
func (r *Reader) readEach(b *Batch, condition *nn.Value) (*nn.Value, error) {
	b.page.reset()
	for i := range b.Docs {
		b.texts = r.source.AppendTexts(b.texts[:0], &b.Docs[i])
		if err := b.write(r.document.Encode != nil); err != nil {
			return nil, err
		}
		if r.aspects != nil {
			if err := r.aspects.mark(b, &b.Docs[i]); err != nil {
				return nil, err
			}
		}
	}
	return r.encode(b, condition, b.probe != nil && b.probe.tokens.Len() > 0), nil
}

// encode returns a row for each document of the batch's page.
func (r *Reader) encode(b *Batch, condition *nn.Value, probed bool) *nn.Value {
	if b.page.needsPieces() {
		return r.encodePieces(b, condition, probed)
	}
	return r.encodePage(b, b.Graph, &b.page, condition, probed)
}

func (r *Reader) encodePage(b *Batch, g *nn.Graph, p *page, condition *nn.Value, probed bool) *nn.Value {
	lasting := func(ints []int32) []int32 { return append(g.Ints(len(ints))[:0], ints...) }
	documents := nn.Spans(lasting(p.documents))
	s := Sequences{Spans: lasting(p.ends), Words: lasting(p.ids), Documents: documents.Len()}
	s.Vectors = r.embed(g, s.Words)
	if condition != nil {
		s.Condition = g.Repeat(condition, documents)
	}
	if r.sentence.Enrich != nil {
		s.Vectors = r.sentence.Enrich(g, s)
	}
	if probed {
		b.attach(g, &s, p.skipped)
		defer b.probe.collectTrees(p.skipped)
	}
	if r.aspects != nil && (g.Training() || slices.ContainsFunc(b.Docs, hasAspect)) { // marks rule out per-word tables
		s.Vectors = r.aspects.apply(g, s.Vectors, lasting(p.marks))
	}
	vectors := encodeInBlocks(g, r.sentence, s)
	if r.document.Encode == nil {
		return vectors
	}
	if !g.Recording() { // as they are after blocks; work on a table's rows is rounded less
		vectors = g.Dense(vectors)
	}
	return r.document.Encode(g, Sequences{Vectors: vectors, Spans: documents, Condition: condition, Documents: s.Documents})
}

// encodePieces gives each document the mean vector of its pieces.
func (r *Reader) encodePieces(b *Batch, condition *nn.Value, probed bool) *nn.Value {
	all := b.Zeros(len(b.page.documents)-1, r.Width)
	for doc := range all.Rows {
		for piece, share := range b.page.pieces(doc) {
			b.AddPiece(all, doc, share, condition, func(g *nn.Graph, condition *nn.Value) *nn.Value {
				return r.encodePage(b, g, piece, condition, probed)
			})
		}
	}
	return all
}

// encodeInBlocks keeps the scratch memory of prediction small and in the cache.
func encodeInBlocks(g *nn.Graph, encoder Encoder, s Sequences) *nn.Value {
	const blockRows, blockSequences, mostRows = 384, 16, 16384
	if g.Recording() || s.Vectors.Rows <= blockRows {
		return encoder.Encode(g, s)
	}
	all := g.New(s.Spans.Len(), encoder.Width)
	for first, last := 0, 0; first < all.Rows; first = last {
		for rows := int32(0); last < all.Rows && (rows < blockRows || last-first < blockSequences && rows < mostRows); {
			last++
			rows = s.Spans[last] - s.Spans[first]
		}
		mark, from, to := g.Mark(), int(s.Spans[first]), int(s.Spans[last])
		block := Sequences{Vectors: g.Slice(s.Vectors, from, to), Spans: g.Ints(last - first + 1), Words: s.Words[from:to]}
		for i := range block.Spans {
			block.Spans[i] = s.Spans[first+i] - int32(from)
		}
		if s.Condition != nil {
			block.Condition = g.Slice(s.Condition, first, last)
		}
		vectors := encoder.Encode(g, block)
		for i := range vectors.Rows {
			copy(all.Row(first+i), vectors.Row(i))
		}
		g.Release(mark)
	}
	return all
}
