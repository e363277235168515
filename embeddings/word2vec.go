package embeddings

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/internal/options"
	"github.com/affect/affect/internal/parallel"
)

// The methods of [Word2Vec].
const (
	SkipGram = "skipgram" // each word of a window predicts its center
	CBOW     = "cbow"     // their mean does: faster, but weaker on rare words
)

// Word2Vec is the [Trainer] of Mikolov et al. (2013), with negative sampling. A
// zero field takes its default. A seed gives the same vectors at any thread count.
type Word2Vec struct {
	Method    string  `yaml:"method" default:"skipgram" oneof:"skipgram cbow" help:"whether each word of a window predicts its center, or their mean does"`
	Dim       int     `yaml:"dim" default:"100" min:"1" max:"2048" help:"size of a vector"`
	Window    int     `yaml:"window" default:"5" min:"1" max:"100" help:"most words of context on each side"`
	Negatives int     `yaml:"negatives" default:"5" min:"1" max:"100" help:"noise words for each window"`
	Sample    float64 `yaml:"sample" default:"0.001" min:"0" max:"1" help:"words above this share of the text are thinned out; 1 keeps them all"`
	MinCount  int     `yaml:"min_count" default:"5" min:"1" max:"1000000000" help:"rarer words get no vector"`
	MaxWords  int     `yaml:"max_words" default:"2000000" min:"1" max:"16777216" help:"only this many of the commonest words get a vector"`
	Epochs    int     `yaml:"epochs" min:"0" max:"10000" help:"passes over the text; 0 makes 5, or up to 20 over a small corpus"`
	Rate      float64 `yaml:"rate" default:"0.05" min:"0" max:"1" help:"first learning rate, which falls to zero"`

	// From are vectors to go on from, whose size Dim must be, if it is set. The result
	// has all their words first, and those that the corpus lacks are unchanged.
	From *Vectors `yaml:"-"`
}

// Train learns a vector for each frequent word of the corpus, the commonest first.
func (w Word2Vec) Train(ctx context.Context, corpus *Corpus, training emotion.Training) (*Vectors, error) {
	w, err := w.resolve()
	if err != nil {
		return nil, fmt.Errorf("word2vec: %w", err)
	}
	r, err := newRun(w, corpus, training.Seed)
	if err != nil {
		return nil, err
	}
	ctx = parallel.WithWorkers(ctx, training.Threads)
	progress := emotion.Progress{Stage: "word vectors", Total: r.jobs}
	for progress.Done < r.jobs {
		training.Report(progress)
		r.holding = w.From != nil && progress.Done < r.jobs/2
		shards := r.shardsAfter(progress.Done)
		if err := r.round(ctx, shards, progress.Done); err != nil {
			return nil, err
		}
		progress.Done += len(shards)
	}
	progress.Result = fmt.Sprintf("%d words, %d epochs", r.vocabulary.Len(), r.Epochs)
	training.Report(progress)
	vectors, err := r.vectors()
	if err != nil || w.From == nil {
		return vectors, err
	}
	return r.join(vectors), nil
}

func (w Word2Vec) resolve() (Word2Vec, error) {
	if w.From != nil {
		if err := w.From.Validate(); err != nil {
			return w, err
		}
		if w.Dim = cmp.Or(w.Dim, w.From.Dim); w.Dim != w.From.Dim {
			return w, fmt.Errorf("the vectors to go on from have %d dimensions, not %d", w.From.Dim, w.Dim)
		}
	}
	return options.Resolve(w)
}

const (
	blockSize = 1 << 14 // ids in a job
	maxShards = 16
)

// run is one training. A job is one pass over one block of the corpus. In a
// round, each shard does a job on its own copy of the rows that the job touches,
// and then the copies are merged. Nothing in this depends on the thread count.
type run struct {
	Word2Vec
	corpus     *Corpus
	seed       uint64
	vocabulary *emotion.Vocabulary
	fates      []fate // by id in the corpus
	noise      noise
	stride     int // Dim, padded with zeros for the kernels
	tables     [2][]float32
	blocks     []int // their order in an epoch
	jobs       int
	shards     []shard
	start
}

// The two tables: words as context, which is the result, and as targets.
const (
	inputs = iota
	outputs
)

// fate says what becomes of a word of the corpus.
type fate struct {
	word int32  // its id in the vocabulary
	keep uint32 // its chance, out of 1<<31, to outlive subsampling
}

func newRun(w Word2Vec, corpus *Corpus, seed uint64) (*run, error) {
	words, counts := w.chooseWords(corpus)
	if len(words) < 2 {
		return nil, fmt.Errorf("%w: fewer than two words occur at least %d times (min_count)", ErrTooLittleText, w.MinCount)
	}
	if limit := maxNumbers / w.Dim; len(words) > limit {
		return nil, fmt.Errorf("%d words are past the limit of %d at %d dimensions: raise min_count or lower max_words", len(words), limit, w.Dim)
	}
	if err := w.checkMemory(len(words), corpus); err != nil {
		return nil, err
	}
	r := &run{Word2Vec: w, corpus: corpus, seed: seed, vocabulary: emotion.NewVocabulary(words), noise: newNoise(counts)}
	r.decideFates(counts)
	r.Epochs = cmp.Or(r.Epochs, defaultEpochs(corpus.Len()))

	random := rand.New(rand.NewPCG(seed, 0))
	r.stride = kernel.WindowStride(r.Dim)
	for t := range r.tables {
		r.tables[t] = make([]float32, len(words)*r.stride)
	}
	for word := range words {
		for i := range r.Dim {
			r.tables[inputs][word*r.stride+i] = (2*random.Float32() - 1) / float32(r.Dim)
		}
	}
	r.inherit(counts)
	r.blocks = random.Perm(int((corpus.Len() + blockSize - 1) / blockSize))
	r.jobs = r.Epochs * len(r.blocks)
	return r, nil
}

// checkMemory counts the two tables, the shards' copies of rows, and the vectors to go on from with their copy.
func (w Word2Vec) checkMemory(words int, corpus *Corpus) error {
	shards := min(max(int(corpus.Len()/blockSize/8), 1), maxShards)
	rows := 2*words + 2*shards*min(words, blockSize/2+poolSize)
	if w.From != nil {
		rows += 2*w.From.Len() + words
	}
	return checkMemory(rows, w.Dim)
}

// defaultEpochs is 5 from about two million words on. Five passes leave the
// vectors of a smaller text all alike, and far more than 20 learn it by heart.
func defaultEpochs(words int64) int {
	return min(max(int(8000/math.Sqrt(float64(words))), 5), 20)
}

func (r *run) decideFates(counts []int64) {
	r.fates = make([]fate, r.corpus.counter.Len())
	for word, chance := range survival(counts, r.Sample) {
		id, _ := r.corpus.counter.ID(r.vocabulary.Words()[word])
		r.fates[id] = fate{int32(word), uint32(chance * (1 << 31))}
	}
}

// survival returns each word's chance to outlive subsampling.
func survival(counts []int64, sample float64) []float64 {
	var total float64
	for _, count := range counts {
		total += float64(count)
	}
	chances := make([]float64, len(counts))
	for word, count := range counts {
		rarity := sample * total / float64(count)
		chances[word] = min(math.Sqrt(rarity)+rarity, 1)
	}
	return chances
}

// shardsAfter returns the shards of the round that follows done jobs. A shard
// misses what the others learn meanwhile, which matters while the vectors change
// fast, so their number starts at one and grows with the root of the work done.
// It is a power of two, to divide evenly among cores.
func (r *run) shardsAfter(done int) []shard {
	n := 1
	for next := 2; next <= min(maxShards, len(r.blocks)/8) && 16*next*next <= done; next *= 2 {
		n = next
	}
	for len(r.shards) < n {
		r.shards = append(r.shards, newShard(r))
	}
	return r.shards[:min(n, r.jobs-done)]
}

// rate falls in a line to zero. A skip-gram target takes the steps of a whole
// window at once, so those of a wide window are made smaller, lest it overshoot.
func (r *run) rate(job int) float32 {
	const safeWindow = 5
	rate := r.Rate * (1 - (float64(job)+0.5)/float64(r.jobs))
	if r.Method == SkipGram {
		rate *= min(1, safeWindow/float64(r.Window))
	}
	return float32(rate)
}

func (r *run) round(ctx context.Context, shards []shard, firstJob int) error {
	err := parallel.For(ctx, len(shards), func(_, i int) error { return shards[i].do(firstJob + i) })
	if err != nil {
		return err
	}
	return parallel.For(ctx, len(r.tables)*len(shards), func(_, i int) error {
		r.merge(shards, i/len(r.tables), i%len(r.tables))
		return nil
	})
}

// merge updates the rows of a table that shards[owner] is the first to hold.
//
// Adding up the shards' changes is right where they are unrelated, as for a rare
// word. For a frequent word they all make the same correction, and the sum would
// overshoot further each round. So the sum is scaled by Σ|change|² / |Σchange|²,
// which is one for orthogonal changes and gives the mean of equal ones.
func (r *run) merge(shards []shard, owner, table int) {
	sum := make([]float32, r.stride)
	copies := make([][]float32, 0, len(shards))
words:
	for _, word := range shards[owner].held(table) {
		if table == inputs && r.holding && r.known[word] {
			continue
		}
		copies = copies[:0]
		for i := range shards {
			if row := shards[i].row(table, word); row != nil {
				if i < owner {
					continue words
				}
				copies = append(copies, row)
			}
		}
		shared := r.row(table, word)
		if len(copies) == 1 {
			copy(shared, copies[0])
			continue
		}
		kernel.Sum(sum, copies)
		kernel.Axpy(sum, -float32(len(copies)), shared)
		var squares float32
		for _, row := range copies {
			squares += kernel.Distance(row, shared)
		}
		scale := float32(1)
		if square := kernel.Dot(sum, sum); square > squares {
			scale = squares / square
		}
		kernel.Axpy(shared, scale, sum)
	}
}

func (r *run) row(table int, word int32) []float32 {
	return r.tables[table][int(word)*r.stride:][:r.stride]
}

// vectors strips the padding from the input table, in place.
func (r *run) vectors() (*Vectors, error) {
	v := &Vectors{Vocabulary: r.vocabulary, Dim: r.Dim, Data: r.tables[inputs][:r.vocabulary.Len()*r.Dim]}
	for word := range v.Len() {
		row := v.Row(word)
		if copy(row, r.row(inputs, int32(word))); !kernel.Finite(kernel.Dot(row, row)) {
			return nil, fmt.Errorf("word2vec diverged: lower the rate from %g", r.Rate)
		}
	}
	return v, nil
}
