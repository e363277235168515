// Package topics finds which topics stirred which feelings when, and predicts
// how readers will take a new article.
//
// The zero [Learner] is BTMESE (Liu, Zhu and Zhu): every topic has a bigram
// model of words, a Beta density over time and a Dirichlet density over
// readers' vote shares. Its options turn it into eToT and the emotion-topic
// model. What it fits is an [emotion.Model]; [Of] gives the topics inside.
//
// Sampling is shared out by word, so a seed gives the same model on any number of
// cores: the counts of words and pairs are exact between batches of draws, while
// those of documents, and the densities, are renewed after each sweep. A model is the
// mean of every fifth sweep after the burn-in. Prediction draws no random numbers:
// a few rounds of EM find a text's topic mix, over which the topics' votes are averaged.
package topics

import (
	"cmp"
	"context"
	"math"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/tokenize"
)

// Learner fits topic models by collapsed Gibbs sampling. An epoch is one sweep
// over all words; there are 500 unless [emotion.Training] says otherwise.
type Learner struct {
	Tokenizer emotion.Tokenizer `yaml:"tokenizer" help:"cuts the text; words if not set"`
	MinCount  int               `yaml:"min_count" default:"5" min:"1" max:"1000000" help:"leave out rarer words"`
	MinDocs   int               `yaml:"min_docs" default:"5" min:"1" max:"1000000" help:"leave out words of fewer documents, such as most names"`
	MaxWords  int               `yaml:"max_words" default:"100000" min:"1" max:"2000000" help:"keep the commonest words"`
	StopList  string            `yaml:"stop_list" default:"built-in" oneof:"built-in none" help:"leave out Chinese and English function words"`
	StopWords []string          `yaml:"stop_words" help:"further words to leave out"`
	StopFile  string            `yaml:"stop_file" local:"true" help:"a file of such words, which join stop_words"`
	Encoding  string            `yaml:"encoding" local:"true" help:"that of stop_file, unless it is UTF-8"`

	Topics  int     `yaml:"topics" default:"50" min:"1" max:"1000" help:"the number of topics"`
	Alpha   float64 `yaml:"alpha" default:"0.5" min:"0.000001" max:"1000" help:"prior of a document's topics"`
	Beta    float64 `yaml:"beta" default:"0.05" min:"0.000001" max:"100" help:"prior of a topic's words"`
	Bigrams Bigrams `yaml:"bigrams" default:"backoff" oneof:"backoff flat none" help:"how a word depends on the one before"`
	Backoff float64 `yaml:"backoff" default:"1000" min:"0.001" max:"1000000" help:"weight, in words, of a topic's unigrams in its bigrams"`

	Votes         VoteModel `yaml:"votes" default:"dirichlet" oneof:"dirichlet mixture" help:"topics give the votes, or the votes give the topics"`
	VoteWeight    *float64  `yaml:"vote_weight" default:"1" min:"0" max:"10" help:"power of the votes' density in sampling"`
	TimeWeight    *float64  `yaml:"time_weight" default:"0.2" min:"0" max:"10" help:"power of the time's density in sampling"`
	Consensus     bool      `yaml:"consensus" help:"weigh a text's votes by how low their entropy is, as RPWM does"`
	ShortText     int       `yaml:"short_text" default:"20" min:"1" max:"1000000" help:"in a longer text, those powers fall with the root of its length"`
	MinShare      *float64  `yaml:"min_share" default:"0.6" min:"0" max:"1" help:"sampling favours a topic that falls below this much of an equal share of the words"`
	Concentration float64   `yaml:"concentration" default:"50" min:"1" max:"10000" help:"the most that a topic may narrow its votes and times"`
	Slice         Slice     `yaml:"slice" default:"none" oneof:"none day week month year" help:"round times down to this"`

	MixPrior  float64 `yaml:"mix_prior" default:"0.01" min:"0.000001" max:"1000" help:"alpha in prediction"`
	Sharpness float64 `yaml:"sharpness" default:"2" min:"0.1" max:"10" help:"power of a prediction's departure from the mean votes"`
	UseTime   bool    `yaml:"use_time" help:"predict from a document's time as well as its text"`
	Excerpt   *int    `yaml:"excerpt" default:"160" min:"0" max:"2000" help:"characters that a survey of given articles quotes of each; the model keeps none"`
}

// Bigrams is the way a word depends on the one before it.
type Bigrams string

// The word models.
const (
	Backoff   Bigrams = "backoff" // pair counts, smoothed by the topic's unigrams
	FlatPrior Bigrams = "flat"    // pair counts, smoothed by Beta, as in the paper
	NoBigrams Bigrams = "none"    // unigrams alone, as in eToT
)

// VoteModel is the way topics and votes are tied together.
type VoteModel string

// The vote models.
const (
	// Dirichlet gives each topic a density over vote shares, as BTMESE and eToT do.
	Dirichlet VoteModel = "dirichlet"
	// Mixture is the emotion-topic model: each word draws an emotion from the
	// votes and a topic from that emotion. Time plays no part in sampling.
	Mixture VoteModel = "mixture"
)

const defaultSweeps = 500

// FillParts puts in the default tokenizer.
func (l *Learner) FillParts() {
	l.Tokenizer = cmp.Or[emotion.Tokenizer](l.Tokenizer, tokenize.Words{})
}

// Fit trains a topic model on readers' votes, or on labels, which count as
// unanimous votes. Examples without votes or a time still add their words,
// and if none has votes or a label, the model is plain topics over time.
func (l Learner) Fit(ctx context.Context, examples []emotion.Example, t emotion.Training) (emotion.Model, error) {
	return emotion.Fit(ctx, l, examples, t)
}

// LearnsWithoutAnswers implements [emotion.Unsupervised].
func (Learner) LearnsWithoutAnswers() string { return "plain topics over time" }

// damping scales the powers of the densities in a text of so many words. Every
// word repeats the votes and the time, so they would rule the topics of a long text.
func (l *Learner) damping(words int) float64 {
	return math.Sqrt(float64(l.ShortText) / float64(max(words, l.ShortText)))
}

// smoothing is the weight of the prior in a topic's bigrams.
func (l *Learner) smoothing(words int) float64 {
	if l.Bigrams == FlatPrior {
		return float64(words) * l.Beta
	}
	return l.Backoff
}

// pairPrior is what a topic of some size adds to the count of a pair that ends
// in a word: the word's own count times scale, plus floor. Over all words it sums to smoothing.
func (l *Learner) pairPrior(size float64, words int) (scale, floor float32) {
	if l.Bigrams == FlatPrior {
		return 0, float32(l.Beta)
	}
	unit := l.Backoff / (size + float64(words)*l.Beta)
	return float32(unit), float32(unit * l.Beta)
}

// paired reports whether w is drawn given what stands before it. Under the flat
// prior there are no unigrams, so the start of a phrase counts as a word.
func (b Bigrams) paired(w word) bool { return b == FlatPrior || b == Backoff && w.after != noWord }
