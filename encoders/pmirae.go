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
type PMIRAE struct {
	RAE      `yaml:",inline"`
	Polarity float64         `yaml:"polarity" default:"0.8" min:"1e-9" max:"1000" help:"weight of a node's error in telling its polarity"`
	Neutral  *float64        `yaml:"neutral" default:"0.3" min:"0" max:"1" help:"words of a weaker polarity count as having none"`
	File     string          `yaml:"file" local:"true" help:"a file of words and their scores"`
	Lexicon  lexicon.Lexicon `yaml:"-"`
}

// Build implements [emotion.SentenceEncoder].
func (p PMIRAE) Build(b *emotion.Builder, in emotion.Input) (emotion.Encoder, error) {
	if !in.Words {
		return emotion.Encoder{}, errors.New("it needs words, so it cannot follow another encoder")
	}
	words := b.Words.Vocabulary.Words()
	if b.Corpus != nil {
		polarities, err := lexicon.ForTask(b.Corpus.Context, b.Corpus.Task, b.Tokenizer, p.Lexicon, p.File)
		if err != nil {
			return emotion.Encoder{}, err
		}
		rules, table := lexicon.DefaultRules(), make([]float32, 2*len(words))
		for id, word := range words {
			if factor, ok := rules.Factor(word); ok {
				table[2*id+1] = float32(factor)
			} else if math.Abs(polarities[word]) >= *p.Neutral {
				table[2*id] = float32(polarities[word])
			}
		}
		b.Store.Put("lexicon", table, len(words), 2)
	}
	table, err := b.Store.Get[float32]("lexicon", len(words), 2)
	j := &judge{table, nn.NewLinear(b.Scope.Sub("polarity"), in.Width, 2), float32(p.Polarity)}
	j.softmax.W.Decay = 1e-7
	return p.build(b, in.Width, j), err
}

// judge labels the nodes of trees, and learns to tell those labels.
type judge struct {
	table   []float32 // each word's polarity and factor
	softmax *nn.Linear
	weight  float32
}

// sense is a phrase's polarity, or the factor that it puts on its sibling's.
type sense struct{ polarity, factor float32 }

func (a sense) with(b sense) sense {
	s := sense{a.polarity*cmp.Or(b.factor, 1) + b.polarity*cmp.Or(a.factor, 1), a.factor * b.factor}
	s.polarity = min(max(s.polarity, -1), 1)
	return s
}

func (j *judge) addLoss(g *nn.Graph, f *forest, words []int32, perNode float32) {
	senses, answers, weights := make([]sense, f.nodes.Rows), g.Zeros(f.nodes.Rows, 2), g.Floats(f.nodes.Rows)
	for i := range senses {
		if i >= f.leaves {
			senses[i] = senses[f.children[0][i-f.leaves]].with(senses[f.children[1][i-f.leaves]])
		} else if words[i] != nn.None {
			senses[i] = sense{j.table[2*words[i]], j.table[2*words[i]+1]}
		}
		switch weights[i] = j.weight * perNode; {
		case senses[i].polarity < 0:
			answers.Row(i)[0] = 1
		case senses[i].polarity > 0:
			answers.Row(i)[1] = 1
		default:
			weights[i] = 0
		}
	}
	g.CrossEntropy(g.Map(j.softmax, f.nodes), answers.Data(), weights)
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
