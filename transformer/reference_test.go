package transformer_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/affect/affect/checkpoint"
)

// reference is the encoder in plain loops and float64, straight from a checkpoint's tensors.
type reference struct {
	*checkpoint.Checkpoint
	t *testing.T
}

type vector = []float64

func (r reference) tensor(name string, shape ...int) (values vector) {
	data, err := r.Tensor(name, shape...)
	if err != nil {
		r.t.Fatal(err)
	}
	for _, x := range data {
		values = append(values, float64(x))
	}
	return values
}

func dot(a, b vector) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

func each[From, To any](xs []From, f func(i int, x From) To) (ys []To) {
	for i, x := range xs {
		ys = append(ys, f(i, x))
	}
	return ys
}

func sum(rows ...vector) vector {
	return each(rows[0], func(j int, _ float64) (total float64) {
		for _, row := range rows {
			total += row[j]
		}
		return total
	})
}

func mean(rows ...vector) vector {
	return each(sum(rows...), func(_ int, x float64) float64 { return x / float64(len(rows)) })
}

func softmax(x vector) vector {
	powers := each(x, func(_ int, x float64) float64 { return math.Exp(x) })
	total := dot(powers, slices.Repeat(vector{1}, len(x)))
	return each(powers, func(_ int, x float64) float64 { return x / total })
}

func (r reference) dense(name string, out int, xs []vector, f func(float64) float64) []vector {
	in := len(xs[0])
	w, b := r.tensor(name+".weight", out, in), r.tensor(name+".bias", out)
	return each(xs, func(_ int, x vector) vector {
		return each(b, func(j int, bias float64) float64 { return f(dot(x, w[j*in:]) + bias) })
	})
}

func same(x float64) float64 { return x }

func (r reference) addAndNorm(name string, a, b []vector) []vector {
	n := r.Config.Width
	gain, bias := r.tensor(name+".LayerNorm.weight", n), r.tensor(name+".LayerNorm.bias", n)
	return each(a, func(i int, x vector) vector {
		x = sum(x, b[i])
		centre := dot(x, slices.Repeat(vector{1}, n)) / float64(n)
		deviation := math.Sqrt(dot(x, x)/float64(n) - centre*centre + float64(r.Config.Epsilon))
		return each(x, func(j int, x float64) float64 { return (x-centre)/deviation*gain[j] + bias[j] })
	})
}

// states returns the last hidden states; the last second ids have token type 1.
func (r reference) states(ids []int32, second int) []vector {
	c := r.Config
	lookup := func(name string, rows int, row func(i int) int) []vector {
		table := r.tensor("embeddings."+name+"_embeddings.weight", rows, c.Width)
		return each(ids, func(i int, _ int32) vector { return table[row(i)*c.Width:][:c.Width] })
	}
	x := lookup("word", c.Vocabulary, func(i int) int { return int(ids[i]) })
	if c.TokenTypes > 0 {
		types := lookup("token_type", c.TokenTypes, func(i int) int { return min(max(i+1-(len(ids)-second), 0), c.TokenTypes-1) })
		x = each(x, func(i int, x vector) vector { return sum(x, types[i]) })
	}
	x = r.addAndNorm("embeddings", x, lookup("position", c.Positions, func(i int) int { return c.PositionOffset + i }))
	for layer := range c.Layers {
		name := fmt.Sprintf("encoder.layer.%d.", layer)
		attended := r.dense(name+"attention.output.dense", c.Width, r.attend(name+"attention.self.", x), same)
		x = r.addAndNorm(name+"attention.output", x, attended)
		inner := r.dense(name+"intermediate.dense", c.Inner, x, func(x float64) float64 { return x * (1 + math.Erf(x/math.Sqrt2)) / 2 })
		x = r.addAndNorm(name+"output", x, r.dense(name+"output.dense", c.Width, inner, same))
	}
	return x
}

func (r reference) attend(name string, x []vector) []vector {
	width, size := r.Config.Width, r.Config.Width/r.Config.Heads
	keys, values := r.dense(name+"key", width, x, same), r.dense(name+"value", width, x, same)
	return each(r.dense(name+"query", width, x, same), func(_ int, query vector) (y vector) {
		for at := 0; at < width; at += size {
			weights := softmax(each(keys, func(_ int, key vector) float64 { return dot(query[at:at+size], key[at:]) / math.Sqrt(float64(size)) }))
			for j := range size {
				y = append(y, dot(weights, each(values, func(_ int, value vector) float64 { return value[at+j] })))
			}
		}
		return y
	})
}

// distance is the largest difference between the numbers.
func distance[F float32 | float64](got []F, want vector) float64 {
	return slices.Max(each(want, func(i int, x float64) float64 { return math.Abs(x - float64(got[i])) }))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
