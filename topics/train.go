package topics

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/memory"
)

// A model is the mean of every sampleGap-th sweep, once the chain has run for burnIn of its length.
const (
	sampleGap = 5
	burnIn    = 0.4
)

// training is one run of a Learner.
type training struct {
	*Learner
	task   *emotion.Task
	rows   emotion.Rows // those of task.Train first
	corpus *corpus
	seen   observations
	past   *state
	random *rand.Rand

	pressure *pressure

	earlier      *Survey // of the rows that made the past
	done, sweeps int
}

// Train implements [emotion.Family].
func (l Learner) Train(ctx context.Context, task *emotion.Task) (emotion.Scorer, error) {
	t, err := l.prepare(ctx, task)
	if err != nil {
		return nil, err
	}
	model, err := t.run(ctx)
	if model == nil {
		return nil, err
	}
	return model, err
}

func (l *Learner) prepare(ctx context.Context, task *emotion.Task) (*training, error) {
	t := &training{
		Learner: l, task: task, rows: task.Train, past: emptyState(l.Topics, len(task.Labels)), earlier: new(Survey),
		random: rand.New(rand.NewPCG(task.Seed, 0)), sweeps: cmp.Or(task.Epochs, defaultSweeps),
	}
	if len(task.Dev) == 0 && len(task.Validation.Docs) > 0 {
		t.rows = task.Train.Concat(task.Validation)
	}
	if len(t.rows.Given) == len(t.rows.Docs) { // counts need no softening, and a timeline must show the real votes
		t.rows.Answers = t.rows.Given
	}
	if err := checkTimes(task.Train.Docs); err != nil {
		return nil, err
	}
	if bad, ok := errors.AsType[*emotion.DocumentError](checkTimes(task.Validation.Docs)); ok {
		return nil, fmt.Errorf("the validation text %.40q: %w", task.Validation.Docs[bad.Index].Text, bad.Err)
	}
	if task.Start != nil {
		if err := t.inherit(task.Start); err != nil {
			return nil, err
		}
	}
	if len(task.Labels) == 0 { // a mixture has no emotions to draw from
		l.Votes = Dirichlet
	}
	if err := l.readStopFile(); err != nil {
		return nil, err
	}
	l.FillParts()
	var err error
	if l.Tokenizer, err = emotion.ChooseTokenizer(l.Tokenizer, t.rows.Texts()); err != nil {
		return nil, err
	}
	if err = l.checkTable(len(t.rows.Docs), "documents; lower topics"); err != nil {
		return nil, err
	}
	if t.corpus, err = l.readCorpus(ctx, task, t.rows.Docs, t.past.vocabulary.Words()); err != nil {
		return nil, err
	}
	if err := t.checkMemory(); err != nil {
		return nil, err
	}
	t.setClock()
	t.pressure = t.newPressure()
	t.seen = l.observe(t.rows, t.corpus, len(task.Labels), t.past.clock)
	return t, nil
}

// checkMemory counts the tables of the chain, of its mean and of the model, and those of the first chain, which they outlive.
func (t *training) checkMemory() error {
	const wordTables, docTables, wordBytes = 7, 4, 80
	docs, labels := float64(len(t.rows.Docs)), float64(len(t.task.Labels))
	rows := wordTables*float64(t.corpus.vocabulary.Len()) + docs*(docTables+2*labels/docsPerJob)
	bytes := 4*(rows*float64(t.Topics)+3*docs*labels) + wordBytes*float64(len(t.corpus.words))
	return memory.Check(fmt.Sprintf("%d topics over %d distinct words in %.0f texts", t.Topics, t.corpus.vocabulary.Len(), docs), bytes)
}

// weight is what a new row counts beside an earlier one. Counts already give rows
// their due share, so it is below one only where the task trusts them less than that,
// as it does rows of one label. A share of the counts is the square of that trust.
func (t *training) weight() float64 {
	if t.earlier.Articles == 0 || t.task.Trust >= 1 {
		return 1
	}
	share := t.task.Trust * t.task.Trust
	return min(share/(1-share)*float64(t.earlier.Articles)/float64(len(t.rows.Docs)), 1)
}

// setClock widens the time axis to the rows, and moves the past onto it.
func (t *training) setClock() {
	before := t.past.clock
	t.past.clock = before.widened(t.rows.Docs, t.Slice, t.earlier.Articles)
	t.past.times = t.past.times.rescaled(before, t.past.clock)
	if strays := t.past.clock.strays(t.rows.Docs, t.Slice); len(strays) > 0 {
		t.task.Noticef("%d of %d rows count as undated, as their times, such as %s, lie far from the rest",
			len(strays), len(t.rows.Docs), strays[0].Format(time.DateOnly))
	}
}

// inherit makes the counts of an earlier model the prior of this one.
func (t *training) inherit(start emotion.Scorer) error {
	earlier, ok := start.(*Model)
	if !ok {
		return errors.New("a topic model can only go on from another")
	}
	if o := &earlier.options; o.Topics != t.Topics || o.Bigrams != t.Bigrams {
		return fmt.Errorf("to go on training, keep the model's options topics=%d and bigrams=%s", o.Topics, o.Bigrams)
	}
	t.Tokenizer, t.past, t.earlier = earlier.options.Tokenizer, new(*earlier.state), earlier.survey
	t.past.pairs = earlier.pairs.repeated()
	return nil
}

// run samples the training rows. Rows that were held out from them join after the
// burn-in, once they have served for calibration, so that the model learns from all.
func (t *training) run(ctx context.Context) (*Model, error) {
	guide, _ := t.task.Start.(*Model)
	var (
		topics []uint16
		logits []float32
	)
	if docs := len(t.task.Train.Docs); docs < len(t.rows.Docs) {
		guide, topics = t.sample(ctx, t.corpus.head(docs), guide, nil, int(burnIn*float64(t.sweeps)))
		var err error
		if logits, err = t.task.Logits(ctx, guide, t.task.Validation.Docs); err != nil && ctx.Err() == nil {
			return nil, fmt.Errorf("scoring the validation rows: %v", err) //nolint:errorlint // its index would mislead
		}
	}
	model := guide
	if ctx.Err() == nil {
		model, _ = t.sample(ctx, t.corpus, guide, topics, t.sweeps-t.done)
		model.heldOut = heldOut{logits, t.task.Validation}
	}
	if t.done == 0 {
		return nil, ctx.Err()
	}
	model.survey = model.surveyCorpus(ctx, t.corpus, t.rows, t.earlier)
	if t.done < t.sweeps {
		return model, ctx.Err()
	}
	result := fmt.Sprintf("%d topics over %d words, %d distinct", t.Topics, len(t.corpus.words), t.corpus.vocabulary.Len())
	t.task.Report(emotion.Progress{Stage: "sweeps", Done: t.done, Total: t.sweeps, Result: result})
	return model, nil
}

// sample runs a chain until ctx ends, and returns its model and last topics.
// It starts from the topics given for the corpus's first words.
func (t *training) sample(ctx context.Context, c *corpus, guide *Model, topics []uint16, sweeps int) (*Model, []uint16) {
	chain := newSampler(ctx, t.Learner, c, t.seen, t.past, t.pressure, t.guess(c, guide, topics), t.random)
	mean, kept := newAverage(chain), sweeps
	if topics == nil {
		kept -= int(burnIn * float64(sweeps))
	}
	for left := sweeps - 1; left >= 0 && ctx.Err() == nil; left-- {
		chain.sweep(ctx)
		if left%sampleGap == 0 && left < kept {
			mean.add()
		}
		t.done++
		t.task.Report(emotion.Progress{Stage: "sweeps", Done: t.done, Total: t.sweeps})
	}
	return newModel(*t.Learner, t.task.Target, mean.state(t.weight())), chain.assignment()
}

// guess completes the topics of the corpus's words: as the guide sees their
// documents, or at random if there is none.
func (t *training) guess(c *corpus, guide *Model, topics []uint16) []uint16 {
	var r reader
	for d := range c.docs() {
		switch words := c.doc(d); {
		case int(c.starts[d]) < len(topics):
		case guide == nil:
			for range words {
				topics = append(topics, uint16(t.random.IntN(t.Topics)))
			}
		default:
			r.infer(guide, words, nil, func(_ int, chances []float32) {
				k, u := 0, t.random.Float32()
				for ; k < len(chances)-1 && u >= chances[k]; k++ {
					u -= chances[k]
				}
				topics = append(topics, uint16(k))
			})
		}
	}
	return topics
}
