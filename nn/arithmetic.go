package nn

import (
	"fmt"

	"github.com/affect/affect/internal/kernel"
)

func (g *Graph) pairwise(a, b *Value, f func(y, a, b []float32)) *Value {
	if a.Rows != b.Rows || a.Cols != b.Cols {
		panic(fmt.Sprintf("nn: %d×%d and %d×%d disagree", a.Rows, a.Cols, b.Rows, b.Cols))
	}
	y := g.New(a.Rows, a.Cols)
	for i := range y.Rows {
		f(y.Row(i), a.Row(i), b.Row(i))
	}
	return y
}

// Add is a + b.
func (g *Graph) Add(a, b *Value) *Value {
	y := g.pairwise(a, b, kernel.Add)
	if g.Recording() {
		g.OnBackward(func() {
			for i := range y.Rows {
				addTo(a.GradRow(i), y.GradRow(i))
				addTo(b.GradRow(i), y.GradRow(i))
			}
		})
	}
	return y
}

// Mul is a ⊙ b.
func (g *Graph) Mul(a, b *Value) *Value {
	y := g.pairwise(a, b, kernel.Mul)
	if g.Recording() {
		g.OnBackward(func() {
			for i := range y.Rows {
				kernel.MulAdd(a.GradRow(i), y.GradRow(i), b.Row(i))
				kernel.MulAdd(b.GradRow(i), y.GradRow(i), a.Row(i))
			}
		})
	}
	return y
}

// Scale is factor·x, as a dense value.
func (g *Graph) Scale(x *Value, factor float32) *Value {
	y := g.New(x.Rows, x.Cols)
	for i := range y.Rows {
		kernel.Scale(y.Row(i), factor, x.Row(i))
	}
	if g.Recording() {
		g.OnBackward(func() {
			for i := range y.Rows {
				kernel.Axpy(x.GradRow(i), factor, y.GradRow(i))
			}
		})
	}
	return y
}

// Fill is x with every number of some rows, those not kept, replaced by a constant.
func (g *Graph) Fill(x *Value, keep []bool, constant float32) *Value {
	y := g.New(x.Rows, x.Cols)
	for i, kept := range keep[:x.Rows] {
		row := y.Row(i)
		if kept {
			copy(row, x.Row(i))
			continue
		}
		for j := range row {
			row[j] = constant
		}
	}
	if g.Recording() {
		g.OnBackward(func() {
			for i := range y.Rows {
				if keep[i] {
					addTo(x.GradRow(i), y.GradRow(i))
				}
			}
		})
	}
	return y
}
