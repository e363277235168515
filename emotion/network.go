package emotion

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/affect/affect/internal/experience"
	"github.com/affect/affect/internal/options"
	"github.com/affect/affect/store"
)

// Network is the family of neural models, composed of parts:
//
//	text → Tokenizer → Words → Sentence → Document → join → Classifier
//	                              ↑          ↑        ↑
//	                              └────── Sources ────┘
//
// Without Document, Sentence reads the whole text as one sequence. Text, such as a
// transformer, takes the place of all four; Tokenizer and Words then serve only the
// sources that read text. With neither Text nor Sentence, the sources alone are the model.
type Network struct {
	Tokenizer  Tokenizer       `yaml:"tokenizer" help:"cuts text into words and sentences"`
	Words      WordVectors     `yaml:"words" help:"gives each word a vector"`
	Sentence   SentenceEncoder `yaml:"sentence" help:"reads the words of a sentence; none leaves the text out"`
	Document   DocumentEncoder `yaml:"document" help:"reads the sentences; none makes the whole text one sentence"`
	Text       TextEncoder     `yaml:"text" help:"reads the whole text with a tokenizer of its own, in place of sentence and document"`
	Sources    []SideSource    `yaml:"sources" help:"what is known around the text"`
	Classifier Classifier      `yaml:"classifier" help:"turns the joined vector into scores"`
	Optimizer  Optimizer       `yaml:"optimizer" help:"how the network is trained"`

	Precision string `yaml:"precision" default:"auto" oneof:"auto float32 bfloat16 int8" help:"of products in prediction; auto takes the fastest that agrees with float32 on the data"`
	TableMB   int    `yaml:"table_mb" default:"64" min:"1" max:"65536" help:"memory for the per-word tables of prediction"`

	base     *network // whose reading of text it starts from, or nil
	newWords *Counter // of the rows that it goes on with, or nil
}

// Validate reports parts that are missing.
func (n Network) Validate() error {
	switch {
	case n.Classifier == nil:
		return errors.New("a network needs a classifier")
	case n.textEncoder() == nil && len(n.Sources) == 0:
		return errors.New("a network needs a sentence encoder, a text encoder or a side source")
	case n.Text != nil && (n.Sentence != nil || n.Document != nil):
		return errors.New("a text encoder takes the place of the sentence and document encoders; set those to none")
	case n.Sentence == nil && n.Document != nil:
		return errors.New("a document encoder needs a sentence encoder; set both to none to leave the text out")
	case slices.Contains(n.Sources, nil):
		return errors.New("a side source is nil")
	case len(n.texts()) > 0 && (n.Tokenizer == nil || n.Words == nil):
		return errors.New("a network that reads text needs a tokenizer and words")
	}
	return nil
}

// Fit implements [Learner].
func (n Network) Fit(ctx context.Context, examples []Example, t Training) (Model, error) {
	return Fit(ctx, n, examples, t)
}

// Train implements [Family]. Going on from a model keeps its parts and
// vocabulary, and takes only the optimizer and precision from n.
func (n Network) Train(ctx context.Context, task *Task) (Scorer, error) {
	prepare := n.begin
	if task.Start != nil {
		prepare = n.resume
	} else if n.base != nil {
		prepare = n.transfer
	}
	net, corpus, err := prepare(ctx, task)
	if err != nil {
		return nil, err
	}
	corpus.renumber(&net.words)
	trained, err := net.train(ctx, corpus)
	if !trained {
		return nil, err
	}
	err = cmp.Or(err, net.choosePrecision(ctx, task))
	net.params.Round(net.precision)
	net.settled = true
	return net, err
}

// Refine implements [Refiner], by one epoch at a lower rate.
func (n Network) Refine(ctx context.Context, task *Task) (Scorer, error) {
	const gentle = 0.3
	once := *task
	once.Epochs, once.pace = 1, gentle
	return n.Train(ctx, &once)
}

// Assemble returns the network as its parts start, with no training and no
// calibration. It serves parts whose weights all come from a file.
func (n Network) Assemble(ctx context.Context, target Target) (*Trained, error) {
	n, err := options.Resolve(n)
	if err := cmp.Or(err, target.validate()); err != nil {
		return nil, err
	}
	task := &Task{Target: target}
	net, _, err := n.begin(ctx, task)
	if err != nil {
		return nil, err
	}
	net.settled = true
	calibration := target.calibrate(nil, Rows{})
	calibration.MayBeEmpty = target.Kind == MultiLabel
	return newTrained(net, target, calibration, experience.Unknown()), net.choosePrecision(ctx, task)
}

// begin builds a new network for the task.
func (n Network) begin(ctx context.Context, task *Task) (*network, *Corpus, error) {
	n, err := n.fitTo(task)
	if err != nil {
		return nil, nil, err
	}
	state := store.New()
	if err := PackTokenizer(n.Tokenizer, state); err != nil {
		return nil, nil, err
	}
	corpus, err := newCorpus(ctx, task, n.Tokenizer, n.texts())
	if err != nil {
		return nil, nil, err
	}
	if corpus.Counter.Len() == 0 && n.Text == nil && len(n.sideTexts()) == len(n.Sources) {
		return nil, nil, errors.New("the training texts have no words to learn from")
	}
	net, err := n.build(state, task.Target, n.Tokenizer, corpus)
	return net, corpus, err
}

// resume copies the network that the task goes on from.
func (n Network) resume(ctx context.Context, task *Task) (*network, *Corpus, error) {
	start := task.Start.(*network)
	parts := start.options
	parts.Optimizer, parts.Precision = n.Optimizer, n.Precision
	corpus, err := newCorpus(ctx, task, start.tokenizer, parts.texts())
	if err != nil {
		return nil, nil, err
	}
	parts.newWords = &corpus.Counter
	net, err := parts.build(cloneWeights(start.state), task.Target, start.tokenizer, nil)
	return net, corpus, err
}

// fitTo drops the sources that no row has, and settles the tokenizer.
func (n Network) fitTo(task *Task) (Network, error) {
	docs := task.Train.Docs
	var dropped []string
	n.Sources = slices.DeleteFunc(slices.Clone(n.Sources), func(source SideSource) bool {
		absent := !slices.ContainsFunc(docs, func(doc Document) bool { return source.Has(&doc) })
		if absent {
			dropped = append(dropped, describe(source))
		}
		return absent
	})
	if dropped != nil {
		task.Noticef("side sources that no training row has are left out: %s", strings.Join(dropped, ", "))
	}
	if n.textEncoder() == nil && len(n.Sources) == 0 {
		return n, errors.New("the network reads no text, and no training row has any of its sources")
	}
	var err error
	n.Tokenizer, err = ChooseTokenizer(n.Tokenizer, task.Train.Texts())
	return n, err
}

// describe names a part in a message.
func describe(part any) string {
	if named, ok := part.(fmt.Stringer); ok {
		return named.String()
	}
	return fmt.Sprintf("%T", part)
}

// textEncoder returns what reads the text, or nil.
func (n Network) textEncoder() TextEncoder {
	if n.Sentence != nil {
		return wordPipeline{n.Sentence, n.Document}
	}
	return n.Text
}

// texts lists all that the network reads with its own tokenizer and words.
func (n Network) texts() []TextSource {
	if n.Sentence == nil {
		return n.sideTexts()
	}
	return append([]TextSource{wordPipeline{}}, n.sideTexts()...)
}

func (n Network) sideTexts() (texts []TextSource) {
	for _, source := range n.Sources {
		if text, ok := source.(TextSource); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// cloneWeights copies what training may change.
func cloneWeights(from store.Store) store.Store {
	into := store.New()
	into.Include(from)
	for name, tensor := range from.All() {
		if weights, ok := tensor.Data.([]float32); ok {
			into.Put(name, slices.Clone(weights), tensor.Shape...)
		}
	}
	return into
}

// Restore implements [Family].
func (n Network) Restore(from store.Store, target Target) (Scorer, error) {
	tokenizer, err := UnpackTokenizer(n.Tokenizer, from)
	if err != nil {
		return nil, err
	}
	net, err := n.build(from, target, tokenizer, nil)
	if err != nil {
		return nil, err
	}
	net.settled = true
	return net, nil
}
