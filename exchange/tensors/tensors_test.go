package tensors_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gorgonia.org/tensor"

	"github.com/affect/affect/exchange"
	"github.com/affect/affect/exchange/tensors"
)

// A tensor becomes word vectors and a tensor again, all over the same memory.
func Example() {
	numbers := []float32{1, 0, 0.9, 0.1, -1, 0}
	m, err := tensors.Matrix(tensor.New(tensor.WithShape(3, 2), tensor.WithBacking(numbers)))
	if err != nil {
		log.Fatal(err)
	}
	vectors, err := exchange.NewVectors([]string{"good", "fine", "bad"}, m)
	if err != nil {
		log.Fatal(err)
	}
	near, _ := vectors.Similar("good", 1)
	fmt.Println(near[0].Word)

	t, err := tensors.Dense(exchange.WordVectors(vectors))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(t.Shape(), &t.Float32s()[0] == &numbers[0])
	// Output:
	// fine
	// (3, 2) true
}

// layouts returns a tensor of this shape in each of the ways that it can lie in memory.
func layouts(t *testing.T, kind tensor.Dtype, rows, cols int) map[string]*tensor.Dense {
	counting := func(rows, cols int) *tensor.Dense {
		return tensor.New(tensor.WithShape(rows, cols), tensor.WithBacking(tensor.Range(kind, 1, rows*cols+1)))
	}
	slice := func(down, across tensor.Slice) *tensor.Dense {
		part, err := counting(2*rows+1, 2*cols+1).Slice(down, across)
		if err != nil {
			t.Fatal(err)
		}
		return part.(*tensor.Dense)
	}
	all := map[string]*tensor.Dense{
		"plain":        counting(rows, cols),
		"transposed":   counting(cols, rows),
		"column-major": tensor.New(tensor.WithShape(rows, cols), tensor.AsFortran(tensor.Range(kind, 1, rows*cols+1))),
	}
	if err := all["transposed"].T(); err != nil {
		t.Fatal(err)
	}
	if rows > 1 && cols > 1 { // slicing drops an axis of length one
		all["block"] = slice(tensor.S(1, rows+1), tensor.S(1, cols+1))
		all["every other row"] = slice(tensor.S(0, 2*rows, 2), tensor.S(0, cols))
	}
	return all
}

func TestMatrixViewsEveryLayout(t *testing.T) {
	for _, kind := range []tensor.Dtype{tensor.Float32, tensor.Float64} {
		for size := range 9 {
			rows, cols := 1+size/3, 1+size%3
			for name, dense := range layouts(t, kind, rows, cols) {
				t.Run(fmt.Sprint(kind, " ", rows, "x", cols, " ", name), func(t *testing.T) {
					m, err := tensors.Matrix(dense)
					if err != nil {
						t.Fatal(err)
					}
					dense.Set(0, tensor.Ones(kind, 1).Get(0)) // a copy would miss a change
					dense.Set(dense.DataSize()-1, dense.Get(0))
					back, err := tensors.Dense(m)
					if err != nil || !back.Shape().Eq(dense.Shape()) {
						t.Fatal(back, err)
					}
					for k := range rows * cols {
						i, j := k/cols, k%cols
						want, err := dense.At(i, j)
						got, _ := back.At(i, j)
						if err != nil || fmt.Sprint(m.At(i, j), got) != fmt.Sprint(want, want) {
							t.Errorf("at %d, %d: %v and back %v, want %v (%v)", i, j, m.At(i, j), got, want, err)
						}
					}
				})
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	sparse, err := tensor.Ones(tensor.Float32, 4, 4).Slice(nil, tensor.S(0, 4, 2))
	if err != nil {
		t.Fatal(err)
	}
	for cause, dense := range map[string]*tensor.Dense{
		"nil":         nil,
		"(2, 2, 2)":   tensor.Ones(tensor.Float32, 2, 2, 2),
		"holds int":   tensor.Ones(tensor.Int, 2, 2),
		"masked":      tensor.New(tensor.WithShape(1, 2), tensor.WithBacking([]float32{1, 2}, []bool{true, false})),
		"Materialize": sparse.(*tensor.Dense),
	} {
		if _, err := tensors.Matrix(dense); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
	for _, m := range []mat.Matrix{nil, exchange.DocumentVectors(nil)} {
		if _, err := tensors.Dense(m); err == nil {
			t.Errorf("%T made a tensor", m)
		}
	}
}
