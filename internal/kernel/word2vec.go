package kernel

var (
	skipGram = skipGramGo
	cbow     = cbowGo
)

const (
	// TargetCount is how many targets one update takes: a word and five negatives.
	TargetCount = 6

	widest = 16 // float32s in the widest vector, and in a cache line
)

// Targets are the rows of Out that a window is to predict or reject. One with a
// rate of zero takes no part.
type Targets struct {
	Labels, Rates [widest]float32
	Rows          [TargetCount]int32
}

// Windows makes word2vec's updates, in place, on two tables of rows.
type Windows struct {
	In, Out []float32
	stride  int
	most    int
	scratch []float32
}

// WindowStride is the length that rows of dim numbers are padded to, with zeros.
func WindowStride(dim int) int { return (dim + widest - 1) / widest * widest }

// NewWindows prepares for rows of dim numbers, and contexts of up to most words.
func NewWindows(dim, most int) Windows {
	stride := WindowStride(dim)
	return Windows{stride: stride, most: most, scratch: make([]float32, most*widest+TargetCount*stride)}
}

// SkipGram takes one gradient step for every pair of a row x of context and a
// target y: with g = rate·(label − σ(x·y)), x gains g·y and y gains g·x.
func (w *Windows) SkipGram(context []int32, t *Targets) {
	w.check(context, t)
	skipGram(w.In, w.Out, w.stride, context, &t.Rows, &t.Labels, &t.Rates, w.scratch)
}

// CBOW is SkipGram with the mean of the context as x. Every row of the context
// gains all that the mean would.
func (w *Windows) CBOW(context []int32, t *Targets) {
	w.check(context, t)
	cbow(w.In, w.Out, w.stride, context, &t.Rows, &t.Labels, &t.Rates, w.scratch)
}

func (w *Windows) check(context []int32, t *Targets) {
	var in, out uint32
	for _, row := range context {
		in = max(in, uint32(row))
	}
	for _, row := range &t.Rows {
		out = max(out, uint32(row))
	}
	if len(context) == 0 || len(context) > w.most ||
		(uint64(in)+1)*uint64(w.stride) > uint64(len(w.In)) || (uint64(out)+1)*uint64(w.stride) > uint64(len(w.Out)) {
		panic("kernel: window out of range")
	}
}

func skipGramGo(in, out []float32, stride int, context []int32, targets *[TargetCount]int32, labels, rates *[widest]float32, scratch []float32) {
	gains, steps := scratch[:TargetCount*stride], scratch[TargetCount*stride:]
	clear(gains)
	for i, word := range context {
		for t, target := range targets {
			score := dotGo(tableRow(in, word, stride), tableRow(out, target, stride))
			steps[i*widest+t] = rates[t] * (labels[t] - sigmoid32(score))
		}
	}
	for i, word := range context {
		x := tableRow(in, word, stride)
		for t := range targets {
			axpyGo(gains[t*stride:][:stride], steps[i*widest+t], x)
		}
		for t, target := range targets {
			axpyGo(x, steps[i*widest+t], tableRow(out, target, stride))
		}
	}
	for t, target := range targets {
		axpyGo(tableRow(out, target, stride), 1, gains[t*stride:][:stride])
	}
}

func cbowGo(in, out []float32, stride int, context []int32, targets *[TargetCount]int32, labels, rates *[widest]float32, scratch []float32) {
	mean, gain := scratch[:stride], scratch[stride:2*stride]
	clear(scratch[:2*stride])
	for _, word := range context {
		axpyGo(mean, 1/float32(len(context)), tableRow(in, word, stride))
	}
	var steps [TargetCount]float32
	for t, target := range targets {
		y := tableRow(out, target, stride)
		steps[t] = rates[t] * (labels[t] - sigmoid32(dotGo(mean, y)))
		axpyGo(gain, steps[t], y)
	}
	for t, target := range targets {
		axpyGo(tableRow(out, target, stride), steps[t], mean)
	}
	for _, word := range context {
		axpyGo(tableRow(in, word, stride), 1, gain)
	}
}

func tableRow(table []float32, row int32, stride int) []float32 {
	return table[int(row)*stride:][:stride]
}
