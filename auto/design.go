package auto

import (
	"cmp"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/encoders"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/tokenize"
)

// design is a network that may join the blend.
type design struct {
	name     string
	sentence emotion.SentenceEncoder
	document emotion.DocumentEncoder
	dim      int

	epochs      int
	adversarial bool
	byWord      bool // Chinese is read by word, not by character
	around      bool // the article and the context are read too
}

// designs lists the networks that suit the data, those that gain most for their work first.
func (s *survey) designs(topical bool) []design {
	attentive := encoders.GRU{Units: 32, Bidirectional: true, Pool: encoders.Attention}
	var (
		recurrent = design{
			name: "recurrent network", sentence: encoders.GRU{Units: 64, Bidirectional: true, Pool: encoders.Max},
			dim: 128, epochs: 5, adversarial: true, byWord: s.chinese(),
		}
		layeredRecurrent = design{
			name: "recurrent network over sentences", sentence: attentive, document: attentive,
			dim: 100, epochs: 3, adversarial: true, byWord: s.chinese(),
		}
		layeredConvolution = design{
			name: "convolutional network over sentences", sentence: encoders.Conv{Filters: 64, Activation: encoders.ReLU}, document: attentive,
			dim: 64, epochs: 2, byWord: s.chinese(), around: true,
		}
		bag = design{name: "mean of word vectors", sentence: encoders.Pool{}, dim: 200, epochs: 12, around: true}
	)
	switch {
	case topical:
		return []design{bag}
	case s.long():
		return []design{layeredConvolution, layeredRecurrent}
	}
	second := recurrent
	second.byWord, second.around = false, true
	if !s.chinese() {
		second.sentence = encoders.LSTM{Units: 64, Bidirectional: true, Pool: encoders.Attention}
		second.name = "recurrent network with attention"
	}
	return []design{recurrent, second}
}

// batch is the rows in a step: more where they are many and short, which is faster.
func (s *survey) batch() int {
	if !s.long() && s.Rows >= 10_000 {
		return 64
	}
	return 32
}

func (d design) describe(l Learner) string {
	about := "a " + d.name
	if d.byWord && l.Tokenizer == nil {
		about += ", on Chinese words"
	}
	if d.adversarial {
		about += ", with adversarial training"
	}
	return about
}

func (d design) network(l Learner, s *survey) emotion.Network {
	n := emotion.Network{
		Tokenizer: tokenize.Unicode{},
		Words:     embeddings.Table{Dim: d.dim, Dropout: 0.25, File: l.Words.File, Vectors: l.Words.Vectors},
		Sentence:  d.sentence,
		Document:  d.document,
		Sources:   d.sources(s),
		Optimizer: emotion.Optimizer{Rate: 0.004, Batch: s.batch(), Epochs: d.epochs, Average: true},
	}
	if d.byWord {
		n.Tokenizer = s.wordTokenizer()
	}
	n.Tokenizer = cmp.Or(l.Tokenizer, n.Tokenizer)
	if d.adversarial {
		n.Optimizer.Adversarial = 0.02
	}
	classifier := fusion.Softmax{Dropout: 0.2}
	if s.has("user") { // the same words mean another rating from another author
		classifier.Hidden = 64
	}
	n.Classifier = classifier
	return n
}

func (d design) sources(s *survey) (sources []emotion.SideSource) {
	add := func(wanted bool, source emotion.SideSource) {
		if wanted {
			sources = append(sources, source)
		}
	}
	add(s.has("article") && d.around, fusion.Article{Sentence: encoders.Pool{}})
	add(s.has("context") && d.around, fusion.Context{Sentence: encoders.Pool{}})
	add(s.has("user") && d.document != nil, fusion.User{Dim: 32, Join: emotion.Condition})
	add(s.has("user"), fusion.User{Dim: 32, Join: emotion.Concat})
	add(s.has("product"), fusion.Product{Dim: 16, Join: emotion.Concat})
	add(s.has("votes"), fusion.Votes{})
	return sources
}

// workload is the data as the design's tokenizer cuts it.
func (d design) workload(s *survey) emotion.Workload {
	const wordsPerHan = 0.7
	w := s.Workload
	if d.byWord {
		w.Tokens -= (1 - wordsPerHan) * w.Han
	}
	return w
}

// cheaper returns the design with less training, or false if it has the least.
func (d design) cheaper() (_ design, ok bool) {
	const fewestAdversarial = 3 // it needs more epochs to pay
	switch {
	case d.adversarial && d.epochs <= fewestAdversarial:
		d.adversarial = false
	case d.epochs > 1:
		d.epochs--
	default:
		return d, false
	}
	return d, true
}
