// Package exchange passes numbers between affect and Gonum's [mat.Matrix].
// Word vectors, document vectors and scores go out as views, without copying;
// word vectors and side [Features] come in. Package tensors adds Gorgonia.
//
// Importing it registers the side source "features".
package exchange

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/mat"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/kernel"
)

// Float32 is a [mat.Matrix] over row-major float32 numbers, which Gonum's own
// matrices cannot hold. It converts to the type that package blas32 computes on.
type Float32 blas32.General

// Dims implements [mat.Matrix].
func (m Float32) Dims() (rows, cols int) { return m.Rows, m.Cols }

// At implements [mat.Matrix].
func (m Float32) At(i, j int) float64 { return float64(m.row(i)[j]) }

// T implements [mat.Matrix].
func (m Float32) T() mat.Matrix { return mat.Transpose{Matrix: m} }

func (m Float32) row(i int) []float32 {
	if i < 0 || i >= m.Rows {
		panic(mat.ErrRowAccess)
	}
	return m.Data[i*m.Stride:][:m.Cols:m.Cols]
}

// row returns a row of m, as a part of m where it can.
func row(m mat.Matrix, i int) []float32 {
	if m, ok := m.(Float32); ok {
		return m.row(i)
	}
	_, cols := m.Dims()
	numbers := make([]float32, cols)
	for j := range numbers {
		numbers[j] = float32(m.At(i, j))
	}
	return numbers
}

// view is a matrix that reads its numbers where they are.
type view struct {
	rows, cols int
	at         func(i, j int) float64
}

func (v view) Dims() (rows, cols int) { return v.rows, v.cols }
func (v view) At(i, j int) float64    { return v.at(i, j) }
func (v view) T() mat.Matrix          { return mat.Transpose{Matrix: v} }

// WordVectors views v with a row for each word, in the order of its vocabulary.
func WordVectors(v *embeddings.Vectors) Float32 {
	return Float32{Rows: v.Len(), Cols: v.Dim, Stride: v.Dim, Data: v.Data}
}

// DocumentVectors views the result of an [emotion.Vectorizer], with a row for each document.
func DocumentVectors(vectors [][]float32) mat.Matrix {
	v := view{rows: len(vectors), at: func(i, j int) float64 { return float64(vectors[i][j]) }}
	if len(vectors) > 0 {
		v.cols = len(vectors[0])
	}
	return v
}

// Scores views predictions with a row for each, and a column for each of labels:
// all of the model's, or some in any order. A label that has no score is an error.
func Scores(predictions []emotion.Prediction, labels []string) (mat.Matrix, error) {
	for i := range predictions {
		for _, label := range labels {
			if _, ok := predictions[i].Scores[label]; !ok {
				return nil, fmt.Errorf("prediction %d has no score for %q", i, label)
			}
		}
	}
	return view{len(predictions), len(labels), func(i, j int) float64 { return predictions[i].Scores[labels[j]] }}, nil
}

// NewVectors gives each word its row of m, to search or for an [embeddings.Table]
// to start from. The result shares the numbers of a [Float32] without gaps
// between its rows; any other matrix is converted. Training never changes them.
func NewVectors(words []string, m mat.Matrix) (*embeddings.Vectors, error) {
	vocabulary, err := nameRows("word", words, m)
	if err != nil {
		return nil, err
	}
	rows, cols := m.Dims()
	v := &embeddings.Vectors{Vocabulary: vocabulary, Dim: cols}
	if packed, ok := m.(Float32); ok && packed.Stride == cols {
		v.Data = packed.Data[: rows*cols : rows*cols]
	} else {
		v.Data = make([]float32, 0, rows*cols)
		for i := range rows {
			v.Data = append(v.Data, row(m, i)...)
		}
	}
	if i := slices.IndexFunc(v.Data, func(x float32) bool { return !kernel.Finite(x) }); i >= 0 {
		return nil, fmt.Errorf("the vector of %q holds %v, which is not a finite float32", words[i/cols], m.At(i/cols, i%cols))
	}
	return v, nil
}

// nameRows checks that there is one name of this kind for each row of m, and numbers them.
func nameRows(kind string, names []string, m mat.Matrix) (*emotion.Vocabulary, error) {
	if m == nil {
		return nil, errors.New("the matrix is nil")
	}
	rows, cols := m.Dims()
	if rows != len(names) || cols < 1 {
		return nil, fmt.Errorf("the matrix is %d×%d; it needs a row of numbers for each of the %d %ss", rows, cols, len(names), kind)
	}
	if m, ok := m.(Float32); ok && (m.Stride < cols || len(m.Data) < (rows-1)*m.Stride+cols) {
		return nil, fmt.Errorf("%d numbers with a stride of %d do not make a %d×%d matrix", len(m.Data), m.Stride, rows, cols)
	}
	numbers := emotion.NewVocabulary(slices.Clone(names))
	for i, name := range names {
		if name == "" {
			return nil, fmt.Errorf("the %s of row %d is empty", kind, i)
		}
		if first, _ := numbers.ID(name); int(first) != i {
			return nil, fmt.Errorf("rows %d and %d have the same %s, %q", first, i, kind, name)
		}
	}
	return numbers, nil
}
