package emotion

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/affect/affect/nn"
)

// farthest is the distance from an aspect's term, in words, beyond which all count alike.
const farthest = 16

// aspectMarks tell any encoder what a text is asked about. They scale and shift each
// word's vector by its distance from the aspect's term, or by the aspect itself if
// that is a category, which the text does not name.
type aspectMarks struct {
	categories    *Vocabulary
	gains, shifts *nn.Param // a row for each distance from -farthest on, then for each category
}

// newAspectMarks returns nil if no training row has an aspect.
func newAspectMarks(b *Builder) (*aspectMarks, error) {
	if b.Corpus != nil && slices.Contains(sideFields(b.Corpus.Task.Train.Docs), "aspect") {
		if err := findCategories(b); err != nil {
			return nil, err
		}
	}
	if !b.Store.Has("known") {
		return nil, nil
	}
	var names []string
	if err := b.Store.GetJSON("known", &names); err != nil {
		return nil, err
	}
	rows := 2*farthest + 1 + len(names)
	// Far words start out faint, which few rows would not teach.
	fade := func(m nn.Matrix, _ *rand.Rand) {
		for i := range (2*farthest + 1) * m.Cols {
			m.Data[i] = float32(math.Pow(0.88, math.Abs(float64(i/m.Cols-farthest))) - 1)
		}
	}
	return &aspectMarks{NewVocabulary(names), b.Param("gains", rows, b.Words.Width, fade), b.Param("shifts", rows, b.Words.Width, nn.Uniform(0.1))}, nil
}

func hasAspect(doc Document) bool { return doc.Aspect != "" }

func findCategories(b *Builder) error {
	const fewestRows, most = 2, 1000
	var (
		text, term Tokens
		counter    Counter
	)
	for i, doc := range b.Corpus.Task.Train.Docs {
		if err := tokenizeAspect(b.Tokenizer, &doc, &text, &term); err != nil {
			return &DocumentError{i, err}
		}
		if _, _, named := text.Find(&term, 0); !named && term.Len() > 0 {
			counter.Count(term.letters, 1)
		}
	}
	names, _ := counter.Frequent(fewestRows, most)
	return b.Store.PutJSON("known", names)
}

func tokenizeAspect(tokenizer Tokenizer, doc *Document, text, term *Tokens) error {
	text.Reset()
	term.Reset()
	if err := tokenizer.Tokenize(doc.Aspect, term); err != nil || term.Len() == 0 {
		return err
	}
	return tokenizer.Tokenize(doc.Text, text)
}

// mark gives each word of the page's last document its row in the tables.
func (a *aspectMarks) mark(b *Batch, doc *Document) error {
	if err := tokenizeAspect(b.net.tokenizer, doc, &b.tokens, &b.term); err != nil {
		return err
	}
	first, last, named := b.tokens.Find(&b.term, 0)
	whole := nn.None
	if id, ok := a.categories.Find(b.term.letters); ok {
		whole = 2*farthest + 1 + id
	}
	p := &b.page
	nextFirst, nextLast, more := first, last, named
	for word := range len(p.ids) - len(p.marks) {
		for more && nextFirst-word <= word-last+1 { // the next mention is nearer
			first, last = nextFirst, nextLast
			nextFirst, nextLast, more = b.tokens.Find(&b.term, last)
		}
		if distance := min(word-first, 0) + max(word-last+1, 0); named {
			whole = int32(farthest + min(max(distance, -farthest), farthest))
		}
		p.marks = append(p.marks, whole)
	}
	return nil
}

func (a *aspectMarks) apply(g *nn.Graph, words *nn.Value, marks []int32) *nn.Value {
	return g.Add(g.Add(words, g.Mul(words, g.Lookup(a.gains, marks))), g.Lookup(a.shifts, marks))
}
