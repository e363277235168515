package encoders

import (
	"errors"
	"math"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/nn"
)

// JMARS is the recommender of Diao et al. (2014). From the condition, a user's
// and a product's latent factors, it predicts how much each aspect matters (θ) and
// how it is rated (r), and gives θ ⊙ r. It reads the text only in training, where
// the same θ and r must explain the words: a word is background, or names an aspect
// drawn by θ, or praises or blames that aspect by σ(r). The paper samples these
// choices; here they are summed out, so that all of it learns by gradient.
type JMARS struct {
	Aspects int     `yaml:"aspects" default:"5" min:"1" max:"100" help:"the number of aspects"`
	Factors int     `yaml:"factors" default:"8" min:"1" max:"1024" help:"products of the user's and the product's factors"`
	Text    float64 `yaml:"text" default:"1" min:"1e-9" max:"1000" help:"weight of a text's mean loss for a word, beside that of its rating"`
}

// Build implements [emotion.SentenceEncoder].
func (j JMARS) Build(b *emotion.Builder, in emotion.Input) (emotion.Encoder, error) {
	if !in.Words {
		return emotion.Encoder{}, errors.New("it needs words, so it cannot follow another encoder")
	}
	layer := func(name string, in, out int) *nn.Linear { return nn.NewLinear(b.Scope.Sub(name), in, out) }
	var (
		width       = max(in.Condition, 1)
		left, right = layer("left", width, j.Factors), layer("right", width, j.Factors)
		interest    = layer("interest", width, j.Aspects)
		rating      = layer("rating", width+j.Factors, j.Aspects)
		topics      = layer("topics", in.Width, 1+3*j.Aspects)
		vocabulary  = make([]int32, b.Words.Vocabulary.Len())
		embed       = b.Words.Embed
	)
	for id := range vocabulary {
		vocabulary[id] = int32(id)
	}
	return emotion.Encoder{Width: j.Aspects, Conditioned: true, Encode: func(g *nn.Graph, s emotion.Sequences) *nn.Value {
		c := s.Condition
		if c == nil {
			c = g.Zeros(s.Spans.Len(), width)
		}
		shares := softmax(g, g.Dense(g.Map(interest, c)), false)
		ratings := g.Map(rating, g.Concat(c, g.Mul(g.Map(left, c), g.Map(right, c))))
		if g.Training() {
			praise, blame := g.Map(nn.Gate, g.Concat(shares, ratings)), g.Map(nn.Gate, g.Concat(shares, g.Scale(ratings, -1)))
			background := g.Fill(g.Zeros(shares.Rows, 1), make([]bool, shares.Rows), 1)
			mixes := g.Scale(g.Concat(background, shares, praise, blame), 1.0/3)
			words := softmax(g, g.Dense(g.Map(topics, embed(g, vocabulary))), true)
			addMixtureLoss(g, mixes, words, s, float32(j.Text)*float32(s.Documents)/float32(len(s.Words)))
		}
		return g.Mul(shares, ratings)
	}}, nil
}

// softmax makes each row of a dense value sum to one, or each column.
func softmax(g *nn.Graph, x *nn.Value, columns bool) *nn.Value {
	y := g.New(x.Rows, x.Cols)
	lines, length, apart, step := x.Rows, x.Cols, x.Cols, 1
	if columns {
		lines, length, apart, step = x.Cols, x.Rows, 1, x.Cols
	}
	for line := range lines {
		in, out := x.Data().Data[line*apart:], y.Data().Data[line*apart:]
		top, sum := in[0], float32(0)
		for i := range length {
			top = max(top, in[i*step])
		}
		for i := range length {
			out[i*step] = float32(math.Exp(float64(in[i*step] - top)))
			sum += out[i*step]
		}
		for i := range length {
			out[i*step] /= sum
		}
	}
	if g.Recording() {
		g.OnBackward(func() {
			for line := range lines {
				out, dy, dx := y.Data().Data[line*apart:], y.Grad().Data[line*apart:], x.Grad().Data[line*apart:]
				var mean float32
				for i := range length {
					mean += out[i*step] * dy[i*step]
				}
				for i := range length {
					dx[i*step] += out[i*step] * (dy[i*step] - mean)
				}
			}
		})
	}
	return y
}

// addMixtureLoss adds −weight·log P(word) for each word, given each sequence's mix
// of topics and each word's chance in the topics.
func addMixtureLoss(g *nn.Graph, mixes, words *nn.Value, s emotion.Sequences, weight float32) {
	each := func(do func(sequence, word int, chance float32)) {
		for i := range s.Spans.Len() {
			for _, id := range s.Words[s.Spans[i]:s.Spans[i+1]] {
				if id != nn.None {
					do(i, int(id), nn.Dot(mixes.Row(i), words.Row(int(id)))+1e-20)
				}
			}
		}
	}
	each(func(_, _ int, chance float32) { g.AddLoss(-float64(weight) * math.Log(float64(chance))) })
	g.OnBackward(func() {
		each(func(sequence, word int, chance float32) {
			nn.Axpy(mixes.GradRow(sequence), -weight/chance, words.Row(word))
			nn.Axpy(words.GradRow(word), -weight/chance, mixes.Row(sequence))
		})
	})
}
