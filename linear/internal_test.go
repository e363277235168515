package linear

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// someKeys are even, and crowd into a few buckets as well as spread out.
var someKeys = rapid.SliceOf(rapid.Map(rapid.Uint32(), func(k uint32) uint32 { return k &^ 1 }))

func TestNumberAgreesWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		known, others := someKeys.Draw(t, "known"), someKeys.Draw(t, "others")
		keys := slices.Concat(others, known, known[:len(known)/2])
		slices.Sort(known)
		known = slices.Compact(known)
		x, err := newIndex(append(known, endKey))
		if err != nil {
			t.Fatal(err)
		}
		counts := map[uint32]float64{}
		for _, key := range keys {
			if id, ok := slices.BinarySearch(known, key); ok {
				counts[uint32(id)]++
			}
		}
		b := bag{slices.Repeat(keys, 2), slices.Repeat([]float32{1}, 2*len(keys)), []group{{end: len(keys)}, {end: 2 * len(keys)}}}
		b.number(x, new(numberer))
		if b.groups[0].end != len(counts) || len(b.features) != 2*len(counts) {
			t.Fatalf("groups %v, want %d features in each", b.groups, len(counts))
		}
		for i, id := range b.features {
			if want := math.Sqrt(counts[id]); math.Abs(float64(b.values[i])-want) > 1e-5 {
				t.Fatalf("feature %d is %v, want %v", id, b.values[i], want)
			}
		}
	})
}

func TestFrequentKeysAreTheCommonest(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		keys, minCount, limit := someKeys.Draw(t, "keys"), rapid.IntRange(1, 3).Draw(t, "min"), rapid.IntRange(0, 20).Draw(t, "limit")
		bags, counts := []bag{{features: keys}, {features: keys[:len(keys)/2]}}, map[uint32]int{}
		for _, key := range slices.Concat(bags[0].features, bags[1].features) {
			counts[key]++
		}
		maps.DeleteFunc(counts, func(_ uint32, count int) bool { return count < minCount })
		want := slices.SortedFunc(maps.Keys(counts), func(a, b uint32) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
		want = want[:min(limit, len(want))]
		slices.Sort(want)
		if got, err := frequentKeys(ctx, bags, minCount, limit); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v; error %v", got, want, err)
		}
	})
}

// At the optimum, W - start = cost·V·Σ weight·bag·pull, where pull is minus the loss's gradient.
func TestSolverReachesTheOptimum(t *testing.T) {
	const features, width, cost = 6, 5, 3
	softmax := func(scores, answer []float32, l int) float64 {
		sum := 0.0
		for _, score := range scores {
			sum += math.Exp(float64(score - scores[l]))
		}
		return float64(answer[l]) - 1/sum
	}
	for name, c := range map[string]struct {
		step    func(*visit)
		kinship []float32
		pull    func(scores, answer []float32, l int) float64
	}{
		"softmax": {softmaxStep, nil, softmax},
		"ratings": {softmaxStep, ratingKinship(width), softmax},
		"sigmoid": {sigmoidStep, nil, func(scores, answer []float32, l int) float64 {
			return float64(answer[l]) - 1/(1+math.Exp(-float64(scores[l])))
		}},
		"hinge": {hingeStep, nil, func(scores, answer []float32, l int) float64 {
			return float64(answer[l]*max(0, 1-scores[l]) - (1-answer[l])*max(0, 1+scores[l]))
		}},
	} {
		r := rand.New(rand.NewPCG(1, 2))
		random := func(n int) (values []float32) {
			for range n {
				values = append(values, r.Float32())
			}
			return values
		}
		p := problem{width: width, start: random(features * width), weights: random(30), kinship: c.kinship, step: c.step, epochs: 200}
		if c.kinship == nil {
			p.variances = random(features * width)
		}
		for i := range p.weights {
			p.bags = append(p.bags, bag{features: []uint32{r.Uint32N(3), 3 + r.Uint32N(3)}, values: random(2)})
			p.answers = append(p.answers, make([]float32, width))
			p.answers[i][r.IntN(width)] = 0.75
			p.answers[i][r.IntN(2)] += 0.25
		}
		w, err := p.solve(t.Context(), cost)
		if err != nil {
			t.Fatal(err)
		}
		want, scores := slices.Clone(p.start), make([]float32, width)
		for i, b := range p.bags {
			product(&b, w, scores)
			for j, id := range b.features {
				for l := range width {
					at, pull := int(id)*width+l, cost*p.weights[i]*b.values[j]*float32(c.pull(scores, p.answers[i], l))
					if c.kinship == nil {
						want[at] += pull * p.variances[at]
						continue
					}
					for m := range width {
						want[int(id)*width+m] += pull * c.kinship[l*width+m]
					}
				}
			}
		}
		for i := range w {
			if !(math.Abs(float64(w[i]-want[i])) < 1e-3) {
				t.Errorf("%s: weight %d is %v, and its gradient asks for %v", name, i, w[i], want[i])
			}
		}
	}
}
