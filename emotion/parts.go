package emotion

import "github.com/affect/affect/nn"

// A part of a [Network] is a struct of options. Its Build method makes its
// parameters and returns the functions that use them, which must be safe for
// concurrent use and must treat each sequence or document on its own.

// Builder is what a part is built with, both for training and for loading.
//
// A part that learns from the training data before fitting does so if Corpus is
// not nil, and puts the result in Store. Either way, it then reads it from Store.
type Builder struct {
	nn.Scope
	Target    Target
	Tokenizer Tokenizer // nil if the network reads no text
	Words     Words     // empty if it reads no text, or while they are being built
	Corpus    *Corpus   // nil when loading
	NewWords  *Counter  // when a saved network goes on training, the words of the new rows
}

// Sub returns the builder of a part inside the present one.
func (b *Builder) Sub(name string) *Builder {
	sub := *b
	sub.Scope = b.Scope.Sub(name)
	return &sub
}

// WordVectors is the part that gives every word a vector.
type WordVectors interface {
	Build(b *Builder) (Words, error)
}

// Words are built [WordVectors].
type Words struct {
	Vocabulary *Vocabulary // id 0 stands for all unknown words
	Width      int
	// Stretchy says to find a word by [Vocabulary.FindStretched].
	Stretchy bool
	// Embed returns a row for each id; [nn.None] is the one word of an empty text.
	Embed func(g *nn.Graph, ids []int32) *nn.Value
	// Settled, if not nil, replaces the part in the model's spec: it has the options that the data decided.
	Settled WordVectors
}

// ID returns the id of a word, or zero.
func (w *Words) ID(word []byte) (id int32) {
	if w.Stretchy {
		id, _ = w.Vocabulary.FindStretched(word)
	} else {
		id, _ = w.Vocabulary.Find(word)
	}
	return id
}

// SentenceEncoder is the part that turns a sentence's word vectors into one vector.
type SentenceEncoder interface {
	Build(b *Builder, in Input) (Encoder, error)
}

// DocumentEncoder is the part that turns a document's sentence vectors into one
// vector. The built-in encoders serve at either level.
type DocumentEncoder interface {
	Build(b *Builder, in Input) (Encoder, error)
}

// Input describes the [Sequences] that an encoder will get.
type Input struct {
	Width     int
	Condition int  // the width of the condition, or zero
	Words     bool // whether the rows are the vectors of words
}

// Sequences is a batch of sentences or of documents, without padding.
type Sequences struct {
	Vectors   *nn.Value
	Spans     nn.Spans
	Condition *nn.Value // a row for each sequence, or nil
	Words     []int32   // the id of each row, if the rows are words
	Documents int       // how many the sequences come from; a loss of an encoder's own is a sum over them
	// Trees is not nil when explaining. A recursive encoder appends a tree for
	// each sequence, whose Start and End count rows.
	Trees *[]*Tree
}

// Encoder is a built [SentenceEncoder] or [DocumentEncoder].
type Encoder struct {
	Width  int
	Encode func(g *nn.Graph, s Sequences) *nn.Value // a row for each sequence

	// States, if not nil, gives a row of this Width for each row, so that
	// another encoder can be stacked on this one.
	States func(g *nn.Graph, s Sequences) *nn.Value
	// Conditioned says that Encode uses the condition.
	Conditioned bool
	// Enrich, if not nil, returns the vectors of words with what a sentence encoder knows
	// of them. Encode gets those, and explanations count all of it as the word's.
	Enrich func(g *nn.Graph, s Sequences) *nn.Value
}

// SideSource is the part that brings in what is known around the text.
type SideSource interface {
	// Has reports whether a document has this source. A source that no training
	// row has is dropped, and for a row that lacks it a neutral vector stands in.
	Has(doc *Document) bool
	Build(b *Builder) (Source, error)
}

// TextSource is a SideSource that reads text with a [Reader]. Its words join
// the network's vocabulary.
type TextSource interface {
	AppendTexts(texts []string, doc *Document) []string
}

// Source is a built [SideSource].
type Source struct {
	Name   string // for messages and explanations
	Width  int
	Join   Join
	Encode func(b *Batch) (*nn.Value, error) // a row for each document, whether it has the source or not
}

// Join is how a source meets the text.
type Join string

// The joins. The empty one is Concat.
const (
	Concat    Join = "concat"    // beside the text's vector, before the classifier
	Product   Join = "product"   // multiplied into the text's vector, which must be as wide
	Condition Join = "condition" // into the attention of the text's encoders
)

// Classifier is the part that turns a document's vector into logits.
type Classifier interface {
	Build(b *Builder, width int) (Head, error)
}

// Head is a built [Classifier].
type Head struct {
	Logits func(g *nn.Graph, x *nn.Value) *nn.Value // a column for each label of the target
	// Loss adds the loss of each row, by its weight; it may change answers.
	Loss func(g *nn.Graph, logits *nn.Value, answers nn.Matrix, weights []float32)
	// Settled, if not nil, replaces the part in the model's spec.
	Settled Classifier
}
