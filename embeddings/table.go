package embeddings

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/nn"
)

// Table is a network's word vectors, which training tunes further. They start
// from Vectors or File if either is given, and otherwise as Start says.
type Table struct {
	Dim      int      `yaml:"dim" default:"128" min:"1" max:"8192" help:"size of a vector; given vectors bring their own"`
	Start    string   `yaml:"start" default:"skipgram" oneof:"skipgram cbow sswe random" help:"word2vec on the training texts and any unlabelled ones; skip-gram that predicts the labels too; or random numbers"`
	File     string   `yaml:"file" local:"true" help:"a file of vectors to start from"`
	Vectors  *Vectors `yaml:"-"`
	Trainer  Trainer  `yaml:"-"` // takes the place of the word2vec that Start names
	Unseen   *int     `yaml:"unseen" default:"20000" min:"0" max:"5000000" help:"most words that have a starting vector but are not in the training texts"`
	MinCount int      `yaml:"min_count" default:"2" min:"1" max:"1000000" help:"rarer words with no starting vector share one vector"`
	MaxWords int      `yaml:"max_words" default:"50000" min:"1" max:"5000000" help:"most words from the training texts"`
	Scale    float64  `yaml:"scale" default:"0.3" min:"0.0001" max:"100" help:"root mean square of the starting numbers"`
	Rate     float64  `yaml:"rate" default:"1" min:"1e-9" max:"1000" help:"factor on the learning rate"`
	Dropout  float64  `yaml:"dropout" min:"0" max:"0.95" help:"share of each distinct word's numbers cleared in a training batch"`
	L2       float64  `yaml:"l2" min:"0" max:"1" help:"penalty on the vectors of a batch's words"`
	Compact  bool     `yaml:"compact" help:"keep the vectors in 8 bits if the network's precision is int8, or else in 16"`
	Open     bool     `yaml:"open" help:"read stretched words such as goood as the plain ones, and gain new words when training goes on"`
}

// Build implements [emotion.WordVectors].
func (t Table) Build(b *emotion.Builder) (emotion.Words, error) {
	var start *Vectors
	if b.Corpus != nil {
		var err error
		if start, err = t.start(b); err != nil {
			return emotion.Words{}, err
		}
		b.Store.PutStrings("vocabulary", t.words(&b.Corpus.Counter, start))
		t.Dim, t.Vectors, t.Trainer = start.Dim, nil, nil
	}
	words, err := b.Store.GetStrings("vocabulary")
	if err != nil {
		return emotion.Words{}, err
	}
	known := len(words)
	if t.Open && b.NewWords != nil {
		words = t.grow(b.Store, words, b.NewWords)
	}
	param := b.Param
	if t.Compact {
		param = b.Roundable
	}
	vectors := param("vectors", len(words), t.Dim, func(m nn.Matrix, r *rand.Rand) { t.fill(m, words, start, r) })
	vectors.Rate, vectors.Decay, vectors.Fresh = float32(t.Rate), float32(t.L2), len(words)-known
	return emotion.Words{Vocabulary: emotion.NewVocabulary(words), Width: t.Dim, Stretchy: t.Open, Settled: t, Embed: func(g *nn.Graph, ids []int32) *nn.Value {
		return g.Dropout(g.Lookup(vectors, ids), t.Dropout)
	}}, nil
}

// start returns the vectors to start from, which may be none.
func (t Table) start(b *emotion.Builder) (vectors *Vectors, err error) {
	corpus, none := b.Corpus, &Vectors{Vocabulary: new(emotion.Vocabulary), Dim: t.Dim}
	switch {
	case t.Vectors != nil:
		vectors = t.Vectors
	case t.File != "":
		spell := speller(b.Tokenizer)
		wanted := func(word []byte) bool {
			_, ok := corpus.Counter.ID(spell(string(word)))
			return ok
		}
		if vectors, err = ReadFile(corpus.Context, t.File, Filter{Wanted: wanted, Others: *t.Unseen}); err != nil {
			return nil, err
		}
	case t.Start == "random" && t.Trainer == nil:
		return none, nil
	default:
		if vectors, err = t.train(b); errors.Is(err, ErrTooLittleText) {
			return none, nil
		}
		return vectors, err
	}
	return t.respell(vectors, b)
}

func (t Table) train(b *emotion.Builder) (*Vectors, error) {
	var corpus Corpus
	defer corpus.Close()
	var err error
	usual := Word2Vec{Method: t.Start, Dim: t.Dim, MinCount: max(t.MinCount, 2), MaxWords: t.MaxWords + *t.Unseen}
	if t.Start == sentimentSpecific {
		usual.Method, usual.Sample = SkipGram, 1 // subsampling would drop most of the labels
		err = corpus.addLabelled(b.Corpus.Task.Train, b.Tokenizer)
	} else {
		err = corpus.AddSentences(b.Corpus.Counter.Words(), b.Corpus.Sentences())
	}
	if err != nil {
		return nil, err
	}
	if unlabeled := b.Corpus.Task.Unlabeled; unlabeled != nil {
		if err := corpus.AddTexts(b.Corpus.Context, unlabeled, b.Tokenizer); err != nil {
			return nil, err
		}
	}
	if t.Trainer == nil {
		t.Trainer = usual
	}
	return t.Trainer.Train(b.Corpus.Context, &corpus, b.Corpus.Task.Training)
}

// speller returns a word as the tokenizer gives it, or "" if that is not one token.
func speller(tokenizer emotion.Tokenizer) func(word string) string {
	if splitter, ok := tokenizer.(emotion.Splitter); ok {
		tokenizer = splitter.AsGiven()
	}
	var tokens emotion.Tokens
	return func(word string) string {
		tokens.Reset()
		if tokenizer.Tokenize(word, &tokens) != nil || tokens.Len() != 1 {
			return ""
		}
		return string(tokens.Word(0))
	}
}

// respell makes the words of vectors from elsewhere, such as "Paris", meet the tokenizer's.
func (t Table) respell(v *Vectors, b *emotion.Builder) (*Vectors, error) {
	if err := v.Validate(); err != nil {
		return nil, err
	}
	spell, words := speller(b.Tokenizer), slices.Clone(v.Vocabulary.Words())
	for i, word := range words {
		if _, used := b.Corpus.Counter.ID(word); !used {
			if words[i] = spell(word); words[i] != word {
				if _, exact := v.Vocabulary.ID(words[i]); exact {
					words[i] = ""
				}
			}
		}
	}
	v = &Vectors{emotion.NewVocabulary(words), v.Dim, v.Data}
	var covered, total int64
	for id, word := range b.Corpus.Counter.Words() {
		if total += b.Corpus.Counter.Counts[id]; v.has(word) {
			covered += b.Corpus.Counter.Counts[id]
		}
	}
	if covered == 0 {
		return nil, errors.New("the given vectors have none of the training texts' words; are they of another language or tokenizer?")
	}
	b.Corpus.Task.Noticef("the given vectors, of size %d, cover %d%% of the words in the training texts", v.Dim, 100*covered/total)
	return v, nil
}

// words lists the vocabulary: the unknown word, the corpus's, and then unseen ones.
func (t Table) words(counter *emotion.Counter, start *Vectors) []string {
	const fewWords = 2000 // so small a corpus cannot spare its rare words
	var words emotion.Vocabulary
	words.Add(nil)
	frequent, counts := counter.Frequent(1, t.MaxWords)
	for i, word := range frequent {
		if counts[i] >= int64(t.MinCount) || start.has(word) || len(frequent) < fewWords {
			words.Add([]byte(word))
		}
	}
	limit := words.Len() + *t.Unseen
	for _, word := range start.Vocabulary.Words() {
		if _, seen := counter.ID(word); !seen && words.Len() < limit {
			words.Add([]byte(word))
		}
	}
	return words.Words()
}

// fill copies the starting vectors, centred and scaled, and draws the others.
// Vectors from word2vec share a large common part, which says nothing about any word.
func (t Table) fill(m nn.Matrix, words []string, start *Vectors, r *rand.Rand) {
	var rows [][]float32
	for id, word := range words[1:] {
		if vector, ok := start.Lookup(word); ok {
			rows = append(rows, m.Row(id+1))
			copy(m.Row(id+1), vector)
		} else {
			nn.Uniform(t.Scale/2)(kernel.NewMatrix(m.Row(id+1), 1, m.Cols), r)
		}
	}
	if len(rows) < 2 {
		return
	}
	mean, squares := make([]float32, m.Cols), 1e-30
	kernel.Sum(mean, rows)
	for _, row := range rows {
		kernel.Axpy(row, -1/float32(len(rows)), mean)
		squares += float64(kernel.Dot(row, row))
	}
	for _, row := range rows {
		kernel.Scale(row, float32(t.Scale/math.Sqrt(squares/float64(len(rows)*m.Cols))), row)
	}
}
