package emotion

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/affect/affect/store"
)

// Network is the family of neural models, composed of parts:
//
//	text → Tokenizer → Words → Sentence → Document → join → Classifier
//	                              ↑          ↑        ↑
//	                              └────── Sources ────┘
//
// Without Document, Sentence reads the whole text as one sequence. Without
// either, the sources alone are the model.
type Network struct {
	Tokenizer  Tokenizer       `yaml:"tokenizer" help:"cuts text into words and sentences"`
	Words      WordVectors     `yaml:"words" help:"gives each word a vector"`
	Sentence   SentenceEncoder `yaml:"sentence" help:"reads the words of a sentence; none leaves the text out"`
	Document   DocumentEncoder `yaml:"document" help:"reads the sentences; none makes the whole text one sentence"`
	Sources    []SideSource    `yaml:"sources" help:"what is known around the text"`
	Classifier Classifier      `yaml:"classifier" help:"turns the joined vector into scores"`
	Optimizer  Optimizer       `yaml:"optimizer" help:"how the network is trained"`

	Precision string `yaml:"precision" default:"auto" oneof:"auto float32 bfloat16 int8" help:"of products in prediction; auto takes the fastest that agrees with float32 on the data"`
	TableMB   int    `yaml:"table_mb" default:"64" min:"1" max:"65536" help:"memory for the per-word tables of prediction"`
}

// Validate reports parts that are missing.
func (n Network) Validate() error {
	switch {
	case n.Classifier == nil:
		return errors.New("a network needs a classifier")
	case n.Sentence == nil && len(n.Sources) == 0:
		return errors.New("a network needs a sentence encoder or a side source")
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
	}
	net, corpus, err := prepare(ctx, task)
	if err != nil {
		return nil, err
	}
	corpus.renumber(net.words.Vocabulary)
	trained, err := newTrainer(net, corpus).run(ctx)
	if !trained {
		return nil, err
	}
	err = cmp.Or(err, net.choosePrecision(ctx, task))
	net.settled = true
	return net, err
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
	if corpus.Counter.Len() == 0 && n.readsOnlyText() {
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
	net, err := parts.build(cloneWeights(start.state), task.Target, start.tokenizer, nil)
	return net, corpus, err
}

// fitTo drops the sources that no row has, and settles the tokenizer.
func (n Network) fitTo(task *Task) (Network, error) {
	docs := task.Train.Docs
	n.Sources = slices.DeleteFunc(slices.Clone(n.Sources), func(source SideSource) bool {
		absent := !slices.ContainsFunc(docs, func(doc Document) bool { return source.Has(&doc) })
		if absent {
			task.Noticef("no training row has what the source %s reads, so it is left out", describe(source))
		}
		return absent
	})
	if n.Sentence == nil && len(n.Sources) == 0 {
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

// texts lists all that the network reads text from.
func (n Network) texts() []TextSource {
	var texts []TextSource
	if n.Sentence != nil {
		texts = append(texts, mainText{})
	}
	for _, source := range n.Sources {
		if text, ok := source.(TextSource); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

func (n Network) readsOnlyText() bool {
	return !slices.ContainsFunc(n.Sources, func(source SideSource) bool {
		_, text := source.(TextSource)
		return !text
	})
}

type mainText struct{}

func (mainText) AppendTexts(texts []string, doc *Document) []string { return append(texts, doc.Text) }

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
