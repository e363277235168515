package emotion

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/nn"
	"github.com/affect/affect/store"
)

// network is a built [Network], and its [Scorer].
type network struct {
	options   Network
	target    Target
	state     store.Store // holds the parameters' numbers too
	params    *nn.Params
	precision nn.Precision
	settled   bool            // training is over, so results may be remembered
	done      <-chan struct{} // see Until

	tokenizer Tokenizer
	words     Words
	text      Text // empty if the sources alone are the model
	sources   []Source
	head      Head
}

// Batch is one pass of some documents through a network, as a side source or a text encoder sees it.
type Batch struct {
	*nn.Graph
	Docs []Document

	net   *network
	known map[string]*numbered // texts that need no tokenizing
	has   []bool               // for each source, whether each document has it
	probe *probe

	tokens Tokens
	term   Tokens
	texts  []string
	keys   []textKey
	page   page
	joined []*nn.Value
	pieces nn.Graph // where long texts are encoded
}

var batches = sync.Pool{New: func() any { return &Batch{Graph: new(nn.Graph)} }}

// start begins a pass.
func (b *Batch) start(net *network, docs []Document, pass nn.Pass) {
	pass.Done = net.done
	b.Reset(pass)
	b.net, b.Docs, b.has, b.probe = net, docs, b.has[:0], nil
	for _, source := range net.options.Sources {
		for i := range docs {
			b.has = append(b.has, source.Has(&docs[i]))
		}
	}
}

// release returns a batch to the pool, unless it has grown large. A busy pool
// keeps it for ever, so it lets go of the model and the caller's documents.
func (b *Batch) release() {
	const mostBytes = 128 << 20
	if b.Bytes()+b.pieces.Bytes() > mostBytes {
		return
	}
	b.Reset(nn.Pass{})
	b.pieces.Reset(nn.Pass{})
	clear(b.texts[:cap(b.texts)])
	clear(b.joined[:cap(b.joined)])
	b.net, b.Docs, b.probe = nil, nil, nil
	batches.Put(b)
}

// AddPiece adds a share of the vector of one piece of a long text to row doc of sum.
// Pieces take turns in a graph of their own and run again when their gradients are due
// (gradient checkpointing), so memory follows the piece and not the text. Encode
// gets row doc of condition, if that is not nil, and returns one row.
func (b *Batch) AddPiece(sum *nn.Value, doc int, share float32, condition *nn.Value, encode func(g *nn.Graph, condition *nn.Value) *nn.Value) {
	if b.Stopped() {
		return
	}
	g, pass := &b.pieces, b.Fork()
	run := func() (vector, own *nn.Value) {
		if g.Reset(pass); condition != nil {
			own = g.Wrap(kernel.NewMatrix(condition.Row(doc), 1, condition.Cols))
		}
		return encode(g, own), own
	}
	vector, _ := run()
	kernel.Axpy(sum.Row(doc), share, vector.Row(0))
	if b.AddLoss(g.Loss()); b.Recording() {
		b.OnBackward(func() {
			vector, own := run()
			kernel.Axpy(vector.GradRow(0), share, sum.GradRow(doc))
			if g.Backward(); own != nil {
				kernel.Axpy(condition.GradRow(doc), 1, own.GradRow(0))
			}
		})
	}
}

func (b *Batch) present(source int) []bool { return b.has[source*len(b.Docs):][:len(b.Docs)] }

// join appends the sources that join in this way to b.joined.
func (b *Batch) join(how Join, neutral float32) error {
	for i, source := range b.net.sources {
		if source.Join != how {
			continue
		}
		x, err := source.Encode(b)
		if err != nil {
			return fmt.Errorf("source %s: %w", source.Name, err)
		}
		if x.Rows != len(b.Docs) || x.Cols != source.Width {
			return fmt.Errorf("source %s gave %d×%d numbers, not %d×%d", source.Name, x.Rows, x.Cols, len(b.Docs), source.Width)
		}
		if slices.Contains(b.present(i), false) {
			x = b.Fill(x, b.present(i), neutral)
		}
		b.joined = append(b.joined, b.watchSource(i, x, neutral))
	}
	return nil
}

// vectors returns what the classifier reads.
func (b *Batch) vectors() (*nn.Value, error) {
	b.joined = b.joined[:0]
	if b.net.text.Encode != nil {
		text, err := b.textVectors()
		if err != nil {
			return nil, err
		}
		b.joined = append(b.joined[:0], text)
	}
	if err := b.join(Concat, 0); err != nil {
		return nil, err
	}
	return b.Concat(b.joined...), nil
}

func (b *Batch) textVectors() (*nn.Value, error) {
	if err := b.join(Condition, 0); err != nil {
		return nil, err
	}
	var condition *nn.Value
	if len(b.joined) > 0 {
		condition, b.joined = b.Concat(b.joined...), b.joined[:0]
	}
	text, err := b.net.text.Encode(b, condition)
	if err != nil {
		return nil, err
	}
	if text.Rows != len(b.Docs) || text.Cols != b.net.text.Width {
		return nil, fmt.Errorf("the text encoder gave %d×%d numbers, not %d×%d", text.Rows, text.Cols, len(b.Docs), b.net.text.Width)
	}
	if err := b.join(Product, 1); err != nil {
		return nil, err
	}
	for _, factor := range b.joined {
		text = b.Mul(text, factor)
	}
	return text, nil
}

func (b *Batch) logits() (*nn.Value, error) {
	x, err := b.vectors()
	if err != nil {
		return nil, err
	}
	if b.Stopped() {
		return nil, context.Canceled
	}
	return b.net.head.Logits(b.Graph, x), nil
}

// predict gives use the rows that a pass finds for docs, in order. Only documents without an
// aspect can use per-word tables, which round less, so the two kinds never share a pass.
func (net *network) predict(docs []Document, find func(*Batch) (*nn.Value, error), use func(row []float32)) error {
	b := batches.Get().(*Batch)
	defer b.release()
	for len(docs) > 0 {
		alike := 1
		for alike < len(docs) && hasAspect(docs[alike]) == hasAspect(docs[0]) {
			alike++
		}
		b.start(net, docs[:alike], nn.Pass{Precision: net.precision})
		y, err := find(b)
		if err != nil {
			return err
		}
		for i := range alike {
			use(y.Row(i))
		}
		docs = docs[alike:]
	}
	return nil
}

// Score implements [Scorer].
func (net *network) Score(docs []Document, logits []float32) error {
	return net.predict(docs, (*Batch).logits, func(row []float32) { logits = logits[copy(logits, row):] })
}

// Embed implements [VectorScorer].
func (net *network) Embed(docs []Document) (vectors [][]float32, err error) {
	err = net.predict(docs, (*Batch).vectors, func(row []float32) { vectors = append(vectors, slices.Clone(row)) })
	return vectors, err
}

// Fields implements [FieldReader].
func (net *network) Fields() []string {
	fields := FieldsOf(net.options.Sources...)
	if fields == nil || net.text.Encode == nil {
		return fields
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(fields, net.text.Fields, []string{"text"}))))
}

// Vocabulary implements [VocabularyScorer].
func (net *network) Vocabulary() *Vocabulary {
	if net.text.Words != nil {
		return NewVocabulary(net.text.Words())
	}
	return net.words.Vocabulary
}

// Family implements [Scorer].
func (net *network) Family() Family { return net.options }

// Save implements [Scorer].
func (net *network) Save(into store.Store) error {
	into.Include(net.state)
	return nil
}
