package emotion

import "github.com/affect/affect/nn"

// TextEncoder is the part that turns a document's text into one vector, as a
// pretrained transformer does. It stands for a network's tokenizer, word vectors,
// sentence encoder and document encoder at once, and owns its tokenizer and window.
type TextEncoder interface {
	// Build gets the width of the sources that join by [Condition], or zero.
	Build(b *Builder, condition int) (Text, error)
}

// Text is a built [TextEncoder].
type Text struct {
	Width int
	// Encode returns a row for each document. The condition has one too, or is nil.
	Encode func(b *Batch, condition *nn.Value) (*nn.Value, error)
	// Conditioned says that Encode uses the condition.
	Conditioned bool
	// Tokenizer gives the tokens that explanations weigh (see [Batch.Watch]).
	Tokenizer Tokenizer
	// Proportional says that in [nn.Trace] a token's slope times its vector is its share
	// of the result, as in a transformer, so that explanations need not fade the tokens.
	Proportional bool
	// Words, if not nil, lists the whole words that it knows, the commonest first.
	Words func() []string
	// Length counts the tokens that Encode reads of a document. If it is nil, they are the Tokenizer's.
	Length func(doc *Document) int
	// Rate, unless it is zero, is the highest learning rate of the part's own
	// parameters, in place of the optimizer's: pretrained weights need a lower one.
	Rate float64
	// Window is the most tokens of one text that Encode holds activations for at
	// once (see [Batch.AddPiece]), or zero if it holds them all.
	Window int
	// Fields names what Encode reads, as [FieldReader] does; nil is the text alone.
	Fields []string
	// Settled, if not nil, replaces the part in the model's spec.
	Settled TextEncoder
}

// wordPipeline is the TextEncoder that a network's tokenizer, words and encoders make.
type wordPipeline struct {
	sentence SentenceEncoder
	document DocumentEncoder
}

func (w wordPipeline) String() string {
	if w.document == nil {
		return describe(w.sentence)
	}
	return describe(w.sentence) + " and " + describe(w.document)
}

func (wordPipeline) AppendTexts(texts []string, doc *Document) []string {
	return append(texts, doc.Text)
}

func (w wordPipeline) Build(b *Builder, condition int) (Text, error) {
	r, err := newReader(b, w, w.sentence, w.document, condition)
	if err != nil {
		return Text{}, err
	}
	var fields []string
	if r.aspects, err = newAspectMarks(b.Sub("aspect")); r.aspects != nil {
		fields = []string{"aspect"}
	}
	conditioned := r.sentence.Conditioned || r.document.Conditioned
	return Text{Width: r.Width, Encode: r.readEach, Conditioned: conditioned, Tokenizer: b.Tokenizer, Window: pieceWords, Fields: fields}, err
}
