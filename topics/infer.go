package topics

import (
	"math"
	"math/bits"
	"slices"
	"sync"
	"time"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/calendar"
	"github.com/affect/affect/internal/kernel"
)

// window is the most words that share one topic mix in inference, which bounds its memory.
const window = 4096

// reader is one goroutine's scratch memory for inference.
type reader struct {
	tokens emotion.Tokens
	words  []word
	places []int // of the words among the tokens

	repeats            []int32   // by word id; zeros between calls
	voices             []float32 // the weight of each word
	likelihoods        []float32 // by word and topic
	mix, weights, sums []float32 // by topic
}

var readers = sync.Pool{New: func() any { return new(reader) }}

// read fills words and places from a text.
func (r *reader) read(m *Model, text string) error {
	r.tokens.Reset()
	if err := m.options.Tokenizer.Tokenize(text, &r.tokens); err != nil {
		return err
	}
	r.words, r.places = appendKnown(r.words[:0], r.places[:0], &r.tokens, m.vocabulary)
	return nil
}

// infer returns the topic mix of a text, valid until the next call. It uses
// expectation-maximisation, so nothing is random. favour, if not nil, weighs the
// topics; visit, if not nil, hears each word's chances of the topics, in order.
func (r *reader) infer(m *Model, words []word, favour []float32, visit func(i int, chances []float32)) []float32 {
	topics, alpha := m.options.Topics, float32(m.options.MixPrior)
	r.mix, r.weights, r.sums = sized(r.mix, topics), sized(r.weights, topics), sized(r.sums, topics)
	kernel.Scale(r.mix, alpha*float32(topics), m.shares)
	if favour != nil {
		kernel.Mul(r.mix, r.mix, favour)
	}
	windows := (len(words) + window - 1) / window
	for w := range windows {
		first, last := w*len(words)/windows, (w+1)*len(words)/windows
		r.likelihoods = sized(r.likelihoods, (last-first)*topics)
		rows := kernel.NewMatrix(r.likelihoods, last-first, topics)
		for i := range rows.Rows {
			m.likelihood(rows.Row(i), words[first+i])
			if favour != nil {
				kernel.Mul(rows.Row(i), rows.Row(i), favour)
			}
		}
		r.dampRepeats(words[first:last])
		copy(r.weights, m.shares)
		// Run to the end, EM would stake a short text on one topic; stopping early spreads the risk.
		for range max(bits.Len(uint(rows.Rows)), 3) - 1 {
			r.expect(rows)
			for k, count := range r.sums {
				r.weights[k] = count + alpha
			}
		}
		r.expect(rows)
		kernel.Add(r.mix, r.mix, r.sums)
		for i := 0; visit != nil && i < rows.Rows; i++ {
			row := rows.Row(i)
			kernel.Mul(row, row, r.weights)
			visit(first+i, normalize(row))
		}
	}
	return normalize(r.mix)
}

// dampRepeats gives a word that occurs n times the weight √n in all, as texts repeat their names and terms.
func (r *reader) dampRepeats(words []word) {
	for _, w := range words {
		if missing := int(w.id) + 1 - len(r.repeats); missing > 0 {
			r.repeats = append(r.repeats, make([]int32, missing)...)
		}
		r.repeats[w.id]++
	}
	r.voices = r.voices[:0]
	for _, w := range words {
		r.voices = append(r.voices, float32(1/math.Sqrt(float64(r.repeats[w.id]))))
	}
	for _, w := range words {
		r.repeats[w.id] = 0
	}
}

// expect sets sums to the expected number of words in each topic, given the weights.
func (r *reader) expect(likelihoods kernel.Matrix) {
	clear(r.sums)
	for i := range likelihoods.Rows {
		row := likelihoods.Row(i)
		kernel.Axpy(r.sums, r.voices[i]/max(kernel.Dot(row, r.weights), tiny), row)
	}
	kernel.Mul(r.sums, r.sums, r.weights)
}

// tiny is the least divisor.
const tiny = 1e-30

func normalize(x []float32) []float32 {
	kernel.Scale(x, 1/max(sum(x), tiny), x)
	return x
}

func sized(buffer []float32, n int) []float32 { return slices.Grow(buffer[:0], n)[:n] }

// likelihood sets row to P(word | the word before, topic). A word that the model
// does not know is equally likely in all topics.
func (m *Model) likelihood(row []float32, w word) {
	known := int32(m.words.Rows)
	if w.id >= known {
		for k := range row {
			row[k] = 1
		}
		return
	}
	if w.after >= known {
		w.after = noWord
	}
	copy(row, m.floor)
	kernel.MulAdd(row, m.words.Row(int(w.id)), m.scale)
	if !m.options.Bigrams.paired(w) {
		kernel.Scale(row, float32(1/m.options.Backoff), row)
		return
	}
	m.pairs.addTo(row, w)
	kernel.Mul(row, row, m.contexts.Row(int(w.after+1)))
}

// favour returns the weight that a time gives each topic in a text of so many words, or nil if it gives none.
func (m *Model) favour(when time.Time, words int) []float32 {
	if !m.readsTime() || !calendar.Given(when) {
		return nil
	}
	t, favour := m.clock.position(m.options.Slice.Start(when)), make([]float32, m.options.Topics)
	for k, d := range m.timeDensities {
		favour[k] = float32(*m.options.TimeWeight * m.options.damping(words) * d.logBeta(t))
	}
	kernel.Odds(favour)
	return favour
}

// expected returns the mean votes of the topics in a mix, for one label.
func (m *Model) expected(mix []float32, label int) float64 {
	return float64(kernel.Dot(mix, m.emotions.Row(label)))
}

// logits scores a topic mix. A mean over topics keeps too close to the mean of
// all votes, so its ratio to that is raised to the power Sharpness.
func (m *Model) logits(row, mix []float32) {
	for label, mean := range m.meanVotes {
		row[label] = float32(math.Log(mean) + m.options.Sharpness*math.Log(max(m.expected(mix, label), tiny)/mean))
	}
	if m.target.Kind == emotion.MultiLabel {
		kernel.Softmax(row)
		for label, p := range row {
			row[label] = float32(math.Log(float64(p / max(1-p, 1e-6))))
		}
	}
}
