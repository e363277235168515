package encoders

import (
	"cmp"
	"errors"
	"math"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/lexicon"
	"github.com/affect/affect/nn"
)

// PMIRAE is an [RAE] whose nodes also learn their polarity, which a lexicon and
// the rules of negation and degree give them with no annotation. The lexicon is
// Lexicon or File if either is given, and is otherwise built from the training text.
//
// Labels and Clauses go beyond the paper. With Labels, a word's polarity is its
// log-odds by the training labels, with that lexicon as a prior. It then moves the
// word's vector along a learned direction, and a node's target is the sigmoid of its sum.
type PMIRAE struct {
	RAE      `yaml:",inline"`
	Polarity float64         `yaml:"polarity" default:"0.8" min:"1e-9" max:"1000" help:"weight of a node's error in telling its polarity"`
	Neutral  *float64        `yaml:"neutral" default:"0.3" min:"0" max:"1" help:"words of a weaker polarity count as having none"`
	Labels   bool            `yaml:"labels" help:"the lexicon also learns from the training labels, and the leaves carry its polarities"`
	Clauses  bool            `yaml:"clauses" help:"trees keep clauses whole, and give negators and adverbs their scope"`
	File     string          `yaml:"file" local:"true" help:"a file of words and their scores"`
	Lexicon  lexicon.Lexicon `yaml:"-"`
}

// Build implements [emotion.SentenceEncoder].
func (p PMIRAE) Build(b *emotion.Builder, in emotion.Input) (_ emotion.Encoder, err error) {
	if !in.Words {
		return emotion.Encoder{}, errors.New("it needs words, so it cannot follow another encoder")
	}
	j := &judge{softmax: nn.NewLinear(b.Scope.Sub("polarity"), in.Width, 2), weight: float32(p.Polarity), odds: p.Labels}
	j.softmax.W.Decay = 1e-7
	if b.Corpus != nil {
		if err := p.learn(b, j); err != nil {
			return emotion.Encoder{}, err
		}
	} else if b.NewWords != nil { // which mean what the unknown word does
		nn.Lengthen(b.Store, "lexicon", b.Words.Vocabulary.Len())
		nn.Lengthen(b.Store, "grammar", b.Words.Vocabulary.Len())
	}
	if j.table, err = b.Store.Get[float32]("lexicon", b.Words.Vocabulary.Len(), 2); err != nil {
		return emotion.Encoder{}, err
	}
	var parts grammar
	if p.Clauses {
		parts, err = newGrammar(b)
	}
	encoder := p.build(b, in.Width, j, parts)
	if p.Labels {
		direction := &nn.Linear{W: b.Param("direction", 1, in.Width, nn.Uniform(math.Sqrt(3/float64(in.Width))))}
		encoder.Enrich = func(g *nn.Graph, s emotion.Sequences) *nn.Value {
			polarities := g.New(len(s.Words), 1)
			j.eachLeaf(g, s, func(i int, leaf sense) { polarities.Row(i)[0] = leaf.polarity })
			return g.Add(s.Vectors, g.Map(direction, polarities))
		}
	}
	return encoder, err
}

// learn stores each word's sense, and gives the judge those of the folds.
func (p PMIRAE) learn(b *emotion.Builder, j *judge) error {
	polarities, err := lexicon.ForTask(b.Corpus.Context, b.Corpus.Task, b.Tokenizer, p.Lexicon, p.File)
	if err != nil {
		return err
	}
	words := b.Words.Vocabulary.Words()
	rules, table := lexicon.DefaultRules(), make([]float32, 2*len(words))
	for id, word := range words {
		if factor, ok := rules.Factor(word); ok {
			table[2*id+1] = float32(factor)
		} else if math.Abs(polarities[word]) >= *p.Neutral {
			table[2*id] = float32(polarities[word])
		}
	}
	if p.Labels {
		t := teacher{Builder: b, seeded: table}
		if j.folds, err = t.teach(); err != nil {
			return err
		}
		table, j.foldOf = j.folds[folds], t.foldOf
	}
	b.Store.Put("lexicon", table, len(words), 2)
	return nil
}

// judge labels the nodes of trees, and learns to tell those labels.
type judge struct {
	table   []float32 // each word's polarity and factor
	odds    bool      // polarities are log-odds, and not from -1 to 1
	softmax *nn.Linear
	weight  float32

	folds  [][]float32 // the tables of the training rows; see [teacher]
	foldOf map[uint64]uint8
}

// sense is a phrase's polarity, or the factor that it puts on its sibling's.
type sense struct{ polarity, factor float32 }

func (j *judge) join(a, b sense) sense {
	s := sense{a.polarity*cmp.Or(b.factor, 1) + b.polarity*cmp.Or(a.factor, 1), a.factor * b.factor}
	limit := float32(1)
	if j.odds {
		limit = 10
	}
	s.polarity = min(max(s.polarity, -limit), limit)
	return s
}

// eachLeaf calls do with the sense of each row's word.
func (j *judge) eachLeaf(g *nn.Graph, s emotion.Sequences, do func(row int, leaf sense)) {
	for i := range s.Spans.Len() {
		from, to := s.Spans.At(i)
		table := j.table
		if g.Training() {
			if part, ok := j.foldOf[keyOf(s.Words[from:to])]; ok {
				table = j.folds[part]
			}
		}
		for row := from; row < to; row++ {
			var leaf sense
			if id := s.Words[row]; id != nn.None {
				leaf = sense{table[2*id], table[2*id+1]}
			}
			do(row, leaf)
		}
	}
}

func (j *judge) addLoss(g *nn.Graph, f *forest, s emotion.Sequences, perNode float32) {
	senses, answers, weights := make([]sense, f.nodes.Rows), g.Matrix(f.nodes.Rows, 2), g.Floats(f.nodes.Rows)
	j.eachLeaf(g, s, func(i int, leaf sense) { senses[i] = leaf })
	for i := range senses {
		if i >= f.leaves {
			senses[i] = j.join(senses[f.children[0][i-f.leaves]], senses[f.children[1][i-f.leaves]])
		}
		polarity, positive := senses[i].polarity, float32(0)
		switch weights[i] = j.weight * perNode; {
		case j.odds:
			positive = float32(1 / (1 + math.Exp(-float64(polarity))))
		case polarity > 0:
			positive = 1
		case polarity == 0:
			weights[i] = 0
		}
		answers.Row(i)[0], answers.Row(i)[1] = 1-positive, positive
	}
	g.CrossEntropy(g.Map(j.softmax, f.nodes), answers, weights)
}

// polarities is P(positive) − P(negative) of each node, or zeros with no judge.
func (j *judge) polarities(g *nn.Graph, nodes *nn.Value) []float64 {
	polarities := make([]float64, nodes.Rows)
	if j != nil {
		logits := g.Map(j.softmax, nodes)
		for i := range polarities {
			polarities[i] = math.Tanh(float64(logits.Row(i)[1]-logits.Row(i)[0]) / 2)
		}
	}
	return polarities
}
