package nn

import (
	"fmt"
	"maps"
	"slices"

	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/store"
)

// stored is the part of a [Param] that lets it be kept in 8 or 16 bits.
type stored struct {
	home    store.Store
	key     string          // in home, or empty if it must stay in float32
	rounded *kernel.Compact // if not nil, Data is
}

const stepsSuffix = ".steps"

// roundable leaves out biases and other slim matrices, where there is little to gain.
func roundable(rows, cols int) bool { return min(rows, cols) >= 32 }

// PutMatrix puts a matrix in s for [Scope.Stored]: in 8 bits for Int8 and in 16
// for BFloat16, unless it is slim. read fills dst with whole rows from first on,
// so that a matrix which is rounded need never be held in float32.
func PutMatrix(s store.Store, name string, rows, cols int, precision Precision, read func(dst []float32, first int) error) error {
	if precision == Float32 || !roundable(rows, cols) {
		data := make([]float32, rows*cols)
		s.Put(name, data, rows, cols)
		return read(data, 0)
	}
	const blockRows = 256
	rounded, buffer := kernel.NewCompact(rows, cols, precision), make([]float32, min(rows, blockRows)*cols)
	for first := 0; first < rows; first += blockRows {
		block := kernel.NewMatrix(buffer, min(blockRows, rows-first), cols)
		if err := read(block.Data, first); err != nil {
			return err
		}
		rounded.Set(first, block)
	}
	putRounded(s, name, rounded)
	return nil
}

func putRounded(s store.Store, name string, c *kernel.Compact) {
	if c.Levels == nil {
		s.Put(name, c.Halves, c.Rows, c.Cols)
		return
	}
	s.Put(name, c.Levels, c.Rows, c.Cols)
	s.Put(name+stepsSuffix, c.Steps)
}

// getRounded returns nil unless s holds a rounded matrix of this name and shape.
func getRounded(s store.Store, name string, rows, cols int) *kernel.Compact {
	c := &kernel.Compact{Rows: rows, Cols: cols}
	c.Halves, _ = s.Get[uint16](name, rows, cols)
	c.Levels, _ = s.Get[uint8](name, rows, cols)
	c.Steps, _ = s.Get[float32](name+stepsSuffix, rows)
	if c.Halves == nil && (c.Levels == nil || c.Steps == nil) {
		return nil
	}
	return c
}

// Lengthen gives a matrix in s, rounded or not, so many rows, by adding copies of its first.
func Lengthen(s store.Store, name string, rows int) {
	all := maps.Collect(s.All())
	for _, name := range []string{name, name + stepsSuffix} {
		switch shape := all[name].Shape; data := all[name].Data.(type) {
		case []float32:
			lengthen(s, name, data, shape, rows)
		case []uint16:
			lengthen(s, name, data, shape, rows)
		case []uint8:
			lengthen(s, name, data, shape, rows)
		}
	}
}

func lengthen[T store.Number](into store.Store, name string, data []T, shape []int, rows int) {
	if len(shape) == 0 || shape[0] < 1 || shape[0] >= rows {
		return
	}
	first := data[:len(data)/shape[0]]
	into.Put(name, slices.Concat(data, slices.Repeat(first, rows-shape[0])), append([]int{rows}, shape[1:]...)...)
}

// Stored makes a parameter from a matrix that is in the store already, in a new
// model too. While it is rounded it has no Data and does not learn; it serves
// [Graph.Lookup] and products.
func (s Scope) Stored(name string, rows, cols int) *Param {
	if s.saved = true; !roundable(rows, cols) {
		return s.Param(name, rows, cols, nil)
	}
	rounded, all := getRounded(s.Store, name, rows, cols), s.params
	var p *Param
	if rounded == nil {
		p = s.Param(name, rows, cols, nil)
	} else {
		p = &Param{Name: s.path + name, Rows: rows, Cols: cols, Stride: cols, Rate: 1, id: len(all.List), owner: all}
		all.List = append(all.List, p)
	}
	p.stored = stored{s.Store, name, rounded}
	return p
}

// Roundable is [Scope.Param] for a matrix that is kept as those of [Scope.Stored] are.
func (s Scope) Roundable(name string, rows, cols int, init Init) *Param {
	if s.saved {
		return s.Stored(name, rows, cols)
	}
	p := s.Param(name, rows, cols, init)
	if roundable(rows, cols) {
		p.stored = stored{home: s.Store, key: name}
	}
	return p
}

// Round ends training: it keeps the matrices of [Scope.Stored], here and in
// their store, in 8 bits for Int8 and otherwise in 16.
func (p *Params) Round(precision Precision) {
	for _, param := range p.List {
		if param.key != "" && param.rounded == nil {
			param.rounded = kernel.NewCompact(param.Rows, param.Cols, precision)
			param.rounded.Set(0, param.Matrix)
			putRounded(param.home, param.key, param.rounded)
			param.Data = nil
		}
	}
	p.Changed()
}

// Expand brings the rounded parameters that are not frozen back to float32, so that they can learn.
func (p *Params) Expand() error {
	for _, param := range p.List {
		if param.rounded == nil || param.Frozen {
			continue
		}
		if p.size += param.Rows * param.Cols; p.size > MaxParams {
			return fmt.Errorf("%s takes the model past the limit of %d parameters", param.Name, MaxParams)
		}
		param.Matrix, param.rounded = param.rounded.Expand(0, param.Rows, new(kernel.Scratch)), nil
		param.home.Put(param.key, param.Data, param.Rows, param.Cols)
		param.home.Delete(param.key + stepsSuffix)
	}
	p.Changed()
	return nil
}
