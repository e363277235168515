package emotion

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/internal/parallel"
	"github.com/affect/affect/nn"
)

// Optimizer says how a [Network] is trained.
type Optimizer struct {
	Method      string   `yaml:"method" default:"adam" oneof:"adam sgd" help:"the rule of descent"`
	Rate        float64  `yaml:"rate" default:"0.002" min:"1e-9" max:"1000" help:"the highest learning rate"`
	Schedule    string   `yaml:"schedule" default:"linear" oneof:"linear constant" help:"after a short warm-up, the rate falls to a tenth at the last epoch, or stays"`
	Batch       int      `yaml:"batch" default:"32" min:"1" max:"4096" help:"rows in a step"`
	Epochs      int      `yaml:"epochs" default:"10" min:"1" max:"10000" help:"most passes over the data, unless the run sets them; small data gets more"`
	Patience    int      `yaml:"patience" default:"2" min:"1" max:"10000" help:"epochs without a better validation score before stopping"`
	Clip        float64  `yaml:"clip" default:"5" min:"1e-6" max:"1e9" help:"longest gradient"`
	Decay       float64  `yaml:"decay" min:"0" max:"10" help:"weight decay, for each unit of the rate"`
	Adversarial float64  `yaml:"adversarial" min:"0" max:"10" help:"learn also from word vectors pushed this share of their length towards error; doubles the time"`
	Blank       *float64 `yaml:"blank" default:"0.1" min:"0" max:"0.9" help:"share of rows trained without their side sources, so that lacking one is learned"`
	Shards      int      `yaml:"shards" min:"0" max:"256" help:"parts of a batch that run side by side; 0 takes 2 to 8 by its size"`
	Precision   string   `yaml:"precision" default:"bfloat16" oneof:"float32 bfloat16" help:"of products in training, where the processor has it; weights and sums stay float32"`
}

const (
	fewestSteps   = 400 // small data gets epochs, and patience, to make up these
	patientSteps  = 100
	mostEpochs    = 100
	warmUpSteps   = 50
	averagedSteps = 8 // of an epoch, spread evenly; the weights kept are their running mean
)

type trainer struct {
	Optimizer
	net       *network
	task      *Task
	known     map[string]*numbered
	random    *rand.Rand
	optimizer nn.Optimizer

	steps, stepsPerEpoch int
	workers              []worker
	gradients            []*nn.Gradients // by shard
	average, best        weights
}

type worker struct {
	Batch
	docs []Document
}

func newTrainer(net *network, corpus *Corpus) *trainer {
	t := &trainer{Optimizer: net.options.Optimizer, net: net, task: corpus.Task, known: corpus.texts}
	t.random = rand.New(rand.NewPCG(t.task.Seed, 0x747261696e))
	t.optimizer = nn.Optimizer{Params: net.params, Plain: t.Method == "sgd", Decay: t.Decay}
	t.stepsPerEpoch = (len(t.task.Train.answered()) + t.Batch - 1) / t.Batch
	epochsFor := func(steps int) int { return min(steps/t.stepsPerEpoch, mostEpochs) }
	t.Epochs, t.Patience = max(t.Epochs, epochsFor(fewestSteps)), max(t.Patience, epochsFor(patientSteps))
	if t.task.Epochs > 0 {
		t.Epochs = t.task.Epochs
	}
	net.precision = precisions[t.Precision]
	return t
}

// run trains, and leaves the best weights in the network if it reports that there are any.
func (t *trainer) run(ctx context.Context) (trained bool, err error) {
	t.workers = make([]worker, parallel.Workers(ctx))
	for i := range t.workers {
		t.workers[i].Batch = Batch{Graph: new(nn.Graph), known: t.known}
	}
	t.average.take(t.net.params)
	bestQuality, bestEpoch := math.Inf(-1), 0
	for epoch := 1; epoch <= t.Epochs && epoch-bestEpoch <= t.Patience; epoch++ {
		progress := Progress{Stage: fmt.Sprintf("epoch %d/%d", epoch, t.Epochs), Total: t.stepsPerEpoch}
		if err = t.epoch(ctx, &progress); err != nil {
			break
		}
		t.average.swap(t.net.params)
		var quality float64
		if quality, err = t.validate(ctx, &progress); err != nil {
			break
		}
		// On a few validation rows, an untrained network can look best by chance.
		if quality >= bestQuality || t.steps <= min(fewestSteps, t.Epochs*t.stepsPerEpoch)/2 {
			bestQuality, bestEpoch = quality, epoch
			t.best.take(t.net.params)
		}
		t.average.swap(t.net.params)
		t.task.Report(progress)
	}
	if t.best == nil || err != nil && ctx.Err() == nil {
		return false, err
	}
	t.best.swap(t.net.params)
	return true, err
}

func (t *trainer) epoch(ctx context.Context, progress *Progress) error {
	rows, loss := shuffleRows(t.task.Train, t.Batch, t.random), 0.0
	stride := max(t.stepsPerEpoch/averagedSteps, 4)
	for batch := range slices.Chunk(rows, t.Batch) {
		t.task.Report(*progress)
		batchLoss, err := t.step(ctx, batch)
		if err != nil {
			return err
		}
		loss += batchLoss
		if progress.Done++; (t.stepsPerEpoch-progress.Done)%stride == 0 {
			// The mean forgets quickly at first, when the weights are far from good.
			t.average.approach(t.net.params, float32(max(0.2, min(1, 4*float64(stride)/float64(t.steps)))))
		}
	}
	progress.Result = fmt.Sprintf("loss %.3f", loss/float64(len(rows)))
	return nil
}

// validate returns the quality of the network, or zero without rows to measure it on.
func (t *trainer) validate(ctx context.Context, progress *Progress) (float64, error) {
	rows := t.task.Validation
	if len(rows.Docs) == 0 {
		return 0, nil
	}
	logits, err := t.task.Logits(ctx, t.net, rows.Docs)
	if err != nil {
		return 0, err
	}
	right := 0
	for i, answer := range rows.Answers {
		if answer[argmax(logits[i*len(answer):][:len(answer)])] == slices.Max(answer) {
			right++
		}
	}
	quality := t.task.Quality(logits, rows)
	progress.Result += fmt.Sprintf(", validation accuracy %.4f, score %.4f", float64(right)/float64(len(rows.Docs)), quality)
	return quality, nil
}

// step learns from one batch, and returns the sum of its rows' losses.
func (t *trainer) step(ctx context.Context, batch []int) (float64, error) {
	shards := cutShards(t.task.Train.Docs, batch, t.Shards)
	for len(t.gradients) < len(shards) {
		t.gradients = append(t.gradients, new(nn.Gradients))
	}
	results, seed := make([]struct{ loss, squaredNorm float64 }, len(shards)), t.random.Uint64()
	err := parallel.For(ctx, len(shards), func(worker, shard int) (err error) {
		pass := nn.Pass{Mode: nn.Train, Precision: t.net.precision, Seed: seed + uint64(shard), Gradients: t.gradients[shard]}
		pass.Gradients.Reset()
		if results[shard].loss, err = t.learn(&t.workers[worker], shards[shard], pass); err == nil && t.Adversarial > 0 {
			pass.Gradients.Oppose(t.Adversarial)
			_, err = t.learn(&t.workers[worker], shards[shard], pass)
		}
		results[shard].squaredNorm = pass.Gradients.SquaredNorm()
		return err
	})
	if err != nil {
		return 0, err
	}
	// The shards' gradients are nearly at right angles, so their lengths give that of the sum.
	var loss, squaredNorm float64
	for _, result := range results {
		loss, squaredNorm = loss+result.loss, squaredNorm+result.squaredNorm
	}
	if !kernel.Finite(loss, squaredNorm) {
		return 0, fmt.Errorf("the loss stopped being a number at step %d; try an optimizer.rate below %g", t.steps+1, t.Rate)
	}
	t.steps++
	scale := min(1/float64(len(batch)), t.Clip/math.Sqrt(squaredNorm))
	t.optimizer.Step(ctx, t.gradients[:len(shards)], scale, t.rate())
	return loss, nil
}

func (t *trainer) rate() float64 {
	step, last := float64(t.steps), float64(t.Epochs)*float64(t.stepsPerEpoch)
	rate := t.Rate * min(1, step/min(warmUpSteps, last/10))
	if t.Schedule == "linear" {
		rate *= 1 - 0.9*step/last
	}
	return rate
}

// learn adds the gradients of some rows to those of the pass.
func (t *trainer) learn(w *worker, rows []int, pass nn.Pass) (loss float64, err error) {
	train := &t.task.Train
	w.docs = w.docs[:0]
	for _, row := range rows {
		w.docs = append(w.docs, train.Docs[row])
	}
	w.start(t.net, w.docs, pass)
	w.blank(*t.Blank)
	logits, err := w.logits()
	if err != nil {
		return 0, err
	}
	answers, weights := w.Matrix(len(rows), logits.Cols), w.Floats(len(rows))
	for i, row := range rows {
		copy(answers.Row(i), train.Answers[row])
		weights[i] = train.Weights[row]
	}
	t.net.head.Loss(w.Graph, logits, answers, weights)
	w.Backward()
	return w.Loss(), nil
}

// blank hides all the sources that a document can lack from a share of the
// documents, and each of them alone from half as many again.
func (b *Batch) blank(share float64) {
	var bare Document
	for doc := range b.Docs {
		all := b.Chance(share)
		for i, source := range b.net.options.Sources {
			if (b.Chance(share/2) || all) && !source.Has(&bare) {
				b.present(i)[doc] = false
			}
		}
	}
}
