package embeddings

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fnv"
	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/internal/parallel"
	"github.com/affect/affect/nn"
	"github.com/affect/affect/store"
)

// Paragraph is the side source of Le and Mikolov's paragraph vectors (PV-DM, 2014).
// A text's vector, added to the mean of a word's neighbours, predicts that word.
// Words learn with the training texts and see no answers. Any text's vector is then
// inferred in the same way, with the words held still.
type Paragraph struct {
	Dim      int `yaml:"dim" default:"100" min:"1" max:"2048" help:"size of a vector"`
	Window   int `yaml:"window" default:"5" min:"1" max:"100" help:"words of context on each side"`
	Epochs   int `yaml:"epochs" default:"5" min:"1" max:"200" help:"passes over a text, in training and in inference"`
	MinCount int `yaml:"min_count" default:"3" min:"1" max:"1000000" help:"rarer words are passed over"`
}

func (Paragraph) String() string { return "paragraph" }

// Has implements [emotion.SideSource]. Any text has a vector.
func (Paragraph) Has(*emotion.Document) bool { return true }

// Fields implements [emotion.FieldReader].
func (Paragraph) Fields() []string { return []string{"text"} }

// Build implements [emotion.SideSource].
func (p Paragraph) Build(b *emotion.Builder) (emotion.Source, error) {
	if b.Tokenizer == nil {
		return emotion.Source{}, errors.New("it reads with the network's tokenizer, and there is none")
	}
	m := &paragraphs{Paragraph: p, tokenizer: b.Tokenizer}
	if b.Corpus != nil {
		if err := m.choose(b.Corpus.Task.Train.Docs, b.Store); err != nil {
			return emotion.Source{}, err
		}
	}
	err := m.load(b.Store)
	if err == nil && b.Corpus != nil {
		err = m.learn(b.Corpus.Context, b.Corpus.Task)
	}
	return emotion.Source{Width: p.Dim, Encode: func(batch *emotion.Batch) (*nn.Value, error) {
		vectors := batch.Zeros(len(batch.Docs), p.Dim)
		for i, doc := range batch.Docs {
			if known, ok := m.known[fnv.Extend(fnv.Empty, doc.Text)]; ok {
				copy(vectors.Row(i), known)
			} else if err := m.infer(vectors.Row(i), doc.Text); err != nil {
				return nil, &emotion.DocumentError{Index: i, Err: err}
			}
		}
		return vectors, nil
	}}, err
}

// paragraphs is a built [Paragraph].
type paragraphs struct {
	Paragraph
	tokenizer  emotion.Tokenizer
	vocabulary *emotion.Vocabulary
	in, out    kernel.Matrix
	keep       []float32            // each word's chance to outlive subsampling
	noise      []int32              // words, each about as often as it should be drawn
	known      map[uint64][]float32 // the vectors that every epoch of the network asks for, by text
}

// choose stores the vocabulary and empty tables.
func (m *paragraphs) choose(docs []emotion.Document, into store.Store) error {
	const mostWords = 100_000
	var (
		counter emotion.Counter
		tokens  emotion.Tokens
	)
	for i, doc := range docs {
		tokens.Reset()
		if err := m.tokenizer.Tokenize(doc.Text, &tokens); err != nil {
			return &emotion.DocumentError{Index: i, Err: err}
		}
		for w := range tokens.Len() {
			counter.Count(tokens.Word(w), 1)
		}
	}
	words, counts := counter.Frequent(m.MinCount, mostWords)
	if len(words) == 0 {
		return ErrTooLittleText
	}
	if err := checkMemory(2*len(words)+2*len(docs), m.Dim); err != nil {
		return err
	}
	into.PutStrings("vocabulary", words)
	into.Put("counts", counts)
	into.Put("in", make([]float32, len(words)*m.Dim), len(words), m.Dim)
	into.Put("out", make([]float32, len(words)*m.Dim), len(words), m.Dim)
	return nil
}

func (m *paragraphs) load(from store.Store) error {
	const sample, fewest, draws = 1e-4, 100, 16 // a small corpus cannot spare words seen so few times
	words, err := from.GetStrings("vocabulary")
	counts, countsErr := from.Get[int64]("counts", len(words))
	in, inErr := from.Get[float32]("in", len(words), m.Dim)
	out, outErr := from.Get[float32]("out", len(words), m.Dim)
	if err := cmp.Or(err, countsErr, inErr, outErr); err != nil {
		return err
	}
	if len(words) == 0 || slices.Min(counts) < 1 {
		return errors.New("the counts of the words are out of range")
	}
	m.vocabulary = emotion.NewVocabulary(words)
	noise := newNoise(counts)
	for i := range poolSize * draws {
		m.noise = append(m.noise, noise.word(i/draws, (float64(i%draws)+0.5)/draws))
	}
	m.in, m.out = kernel.NewMatrix(in, len(words), m.Dim), kernel.NewMatrix(out, len(words), m.Dim)
	total := 0.0
	for _, count := range counts {
		total += float64(count)
	}
	for _, chance := range survival(counts, max(sample, fewest/total)) {
		m.keep = append(m.keep, float32(chance))
	}
	return nil
}

// learn trains the words on one goroutine, and then infers the vectors of the task's texts.
func (m *paragraphs) learn(ctx context.Context, task *emotion.Task) (err error) {
	docs, random := task.Train.Docs, rand.New(rand.NewPCG(task.Seed, 0))
	texts, vectors := make([][]int32, len(docs)), kernel.NewMatrix(make([]float32, len(docs)*m.Dim), len(docs), m.Dim)
	for i, doc := range docs {
		if texts[i], err = m.read(doc.Text); err != nil {
			return &emotion.DocumentError{Index: i, Err: err}
		}
	}
	nn.Uniform(0.5/float64(m.Dim))(m.in, random)
	for epoch := range m.Epochs {
		for _, i := range random.Perm(len(docs)) {
			if err := ctx.Err(); err != nil {
				return err
			}
			m.pass(vectors.Row(i), texts[i], epoch, random, true)
		}
		task.Report(emotion.Progress{Stage: "paragraph vectors", Done: epoch + 1, Total: m.Epochs})
	}
	m.known = map[uint64][]float32{}
	var fresh []string
	for text := range task.Train.Concat(task.Validation).Texts() {
		if key := fnv.Extend(fnv.Empty, text); m.known[key] == nil {
			m.known[key], fresh = make([]float32, m.Dim), append(fresh, text)
		}
	}
	return parallel.For(ctx, len(fresh), func(_, i int) error { return m.infer(m.known[fnv.Extend(fnv.Empty, fresh[i])], fresh[i]) })
}

// read returns the known words of a text.
func (m *paragraphs) read(text string) (ids []int32, _ error) {
	var tokens emotion.Tokens
	err := m.tokenizer.Tokenize(text, &tokens)
	for i := range tokens.Len() {
		if id, ok := m.vocabulary.Find(tokens.Word(i)); ok {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// infer turns zeros into the text's vector, of a fixed length. Its random numbers are always the same.
func (m *paragraphs) infer(vector []float32, text string) error {
	const length = 4
	ids, err := m.read(text)
	random := rand.New(rand.NewPCG(0, 0))
	for epoch := range m.Epochs {
		m.pass(vector, ids, epoch, random, false)
	}
	kernel.Scale(vector, length/float32(math.Sqrt(float64(kernel.Dot(vector, vector))+1e-12)), vector)
	return err
}

// pass takes a step of negative sampling for each word that outlives subsampling.
func (m *paragraphs) pass(vector []float32, text []int32, epoch int, random *rand.Rand, wordsLearn bool) {
	const negatives, firstRate = 5, 0.05
	rate := firstRate * (1 - (float64(epoch)+0.5)/float64(m.Epochs))
	ids := slices.DeleteFunc(slices.Clone(text), func(id int32) bool { return random.Float32() >= m.keep[id] })
	hidden, gain := make([]float32, m.Dim), make([]float32, m.Dim)
	var context [][]float32
	for at, word := range ids {
		context = context[:0]
		for i := max(at-m.Window, 0); i < min(at+m.Window+1, len(ids)); i++ {
			if i != at {
				context = append(context, m.in.Row(int(ids[i])))
			}
		}
		kernel.Sum(hidden, context)
		kernel.Scale(hidden, 1/float32(max(len(context), 1)), hidden)
		kernel.Add(hidden, hidden, vector)
		clear(gain)
		for target, label, left := word, 1.0, negatives; left >= 0; left-- {
			row := m.out.Row(int(target))
			step := float32(rate * (label - kernel.Sigmoid(float64(kernel.Dot(hidden, row)))))
			if kernel.Axpy(gain, step, row); wordsLearn {
				kernel.Axpy(row, step, hidden)
			}
			target, label = m.noise[random.IntN(len(m.noise))], 0
		}
		kernel.Add(vector, vector, gain)
		for i := 0; wordsLearn && i < len(context); i++ {
			kernel.Add(context[i], context[i], gain)
		}
	}
}
