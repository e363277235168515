package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestWindowsMatchTheirTwins(t *testing.T) {
	const rows = 9 // few, so that words and targets repeat
	r := rand.New(rand.NewPCG(1, 2))
	for trial := range 400 {
		dim, context := 1+r.IntN(120), make([]int32, 1+r.IntN(12))
		w, stride := NewWindows(dim, len(context)), WindowStride(dim)
		in, inIntact := guarded(r, rows*stride)
		out, outIntact := guarded(r, rows*stride)
		scratch, scratchIntact := guarded(r, len(w.scratch))
		w.In, w.Out, w.scratch = in, out, scratch
		for i := range context {
			context[i] = r.Int32N(rows)
		}
		var targets Targets
		for i := range targets.Rows {
			targets.Rows[i], targets.Labels[i], targets.Rates[i] = r.Int32N(rows), float32(r.IntN(2)), 0.1*float32(r.IntN(3))
		}
		update, twin := w.SkipGram, skipGramGo
		if trial%2 == 1 {
			update, twin = w.CBOW, cbowGo
		}
		wantIn, wantOut := slices.Clone(in), slices.Clone(out)
		twin(wantIn, wantOut, stride, context, &targets.Rows, &targets.Labels, &targets.Rates, slices.Clone(scratch))
		update(context, &targets)
		if !near(in, wantIn, 1e-4) || !near(out, wantOut, 1e-4) || !inIntact() || !outIntact() || !scratchIntact() {
			t.Fatalf("trial %d on %s differs: %d dimensions, context %v, targets %v", trial, Level(), dim, context, targets)
		}
	}
}

func TestWindowsRefuseRowsOutOfRange(t *testing.T) {
	w := NewWindows(16, 2)
	w.In, w.Out = make([]float32, 32), make([]float32, 48)
	for _, c := range []struct {
		context []int32
		target  int32
	}{{nil, 0}, {[]int32{0, 0, 0}, 0}, {[]int32{2}, 0}, {[]int32{-1}, 0}, {[]int32{1}, 3}} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%v was accepted", c)
				}
			}()
			w.SkipGram(c.context, &Targets{Rows: [TargetCount]int32{5: c.target}})
		}()
	}
}

func BenchmarkWindows(b *testing.B) {
	const dim, rows = 100, 512
	r := rand.New(rand.NewPCG(1, 2))
	w := NewWindows(dim, 10)
	w.In, w.Out = make([]float32, rows*WindowStride(dim)), make([]float32, rows*WindowStride(dim))
	text := make([]int32, 1<<16)
	for i := range text {
		text[i] = r.Int32N(rows)
	}
	for name, update := range map[string]func([]int32, *Targets){"skipgram": w.SkipGram, "cbow": w.CBOW} {
		b.Run(name, func(b *testing.B) {
			var targets Targets
			for i := 0; b.Loop(); i = (i + 1) % (len(text) / 8) {
				targets.Rows = [TargetCount]int32(text[7*i:])
				update(text[i:i+2+2*int(text[i]%5)], &targets)
			}
		})
	}
}
