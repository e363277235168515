// Package tensors passes numbers between affect and Gorgonia's [tensor.Dense],
// by way of the matrices of package exchange. No other package imports Gorgonia.
package tensors

import (
	"errors"
	"fmt"

	// The version that package tensor asks for panics at start-up under a recent
	// Go. Importing it keeps a later one required.
	_ "go4.org/unsafe/assume-no-moving-gc"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"
	"gorgonia.org/tensor"

	"github.com/affect/affect/exchange"
)

// Dense returns m as a float32 tensor. It shares the numbers of an
// [exchange.Float32] without gaps between its rows, as word vectors are. A tensor
// is one block of memory, so those of any other matrix are gathered once.
func Dense(m mat.Matrix) (*tensor.Dense, error) {
	if m == nil {
		return nil, errors.New("the matrix is nil")
	}
	rows, cols := m.Dims()
	if rows < 1 || cols < 1 {
		return nil, fmt.Errorf("the matrix is %d×%d, and a tensor cannot be empty", rows, cols)
	}
	var numbers []float32
	if packed, ok := m.(exchange.Float32); ok && packed.Stride == cols {
		numbers = packed.Data[: rows*cols : rows*cols]
	} else {
		numbers = make([]float32, 0, rows*cols)
		for i := range rows {
			for j := range cols {
				numbers = append(numbers, float32(m.At(i, j)))
			}
		}
	}
	return tensor.New(tensor.WithShape(rows, cols), tensor.WithBacking(numbers)), nil
}

// Matrix views a float32 or float64 tensor of two dimensions, without copying,
// for [exchange.NewVectors] or [exchange.ByID]. It may be sliced or transposed.
func Matrix(t *tensor.Dense) (mat.Matrix, error) {
	switch {
	case t == nil:
		return nil, errors.New("the tensor is nil")
	case t.Dims() != 2 || t.Size() == 0:
		return nil, fmt.Errorf("the tensor has the shape %v, not that of a matrix", t.Shape())
	case t.Dtype() != tensor.Float32 && t.Dtype() != tensor.Float64:
		return nil, fmt.Errorf("the tensor holds %v, not float32 or float64", t.Dtype())
	case t.IsMasked():
		return nil, errors.New("the tensor is masked; fill it first, with NaN for missing features")
	case !t.IsNativelyAccessible():
		return nil, errors.New("the tensor is not in main memory")
	}
	rows, cols := t.Shape()[0], t.Shape()[1]
	down, across := cols, 1
	if strides := t.Strides(); len(strides) > 0 { // a row or a column may have only one
		down, across = strides[0], strides[len(strides)-1]
	}
	switch {
	case across == 1 || cols == 1:
		return rowMajor(t, rows, cols, max(down, cols)), nil
	case down == 1 || rows == 1:
		return rowMajor(t, cols, rows, max(across, rows)).T(), nil
	}
	return nil, errors.New("the tensor skips numbers along both axes; call its Materialize method first")
}

func rowMajor(t *tensor.Dense, rows, cols, stride int) mat.Matrix {
	if t.Dtype() == tensor.Float32 {
		return exchange.Float32{Rows: rows, Cols: cols, Stride: stride, Data: t.Float32s()}
	}
	var m mat.Dense
	m.SetRawMatrix(blas64.General{Rows: rows, Cols: cols, Stride: stride, Data: t.Float64s()})
	return &m
}
