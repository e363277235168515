package nn

import (
	"math"
	"slices"

	"github.com/affect/affect/internal/kernel"
)

// Gradients collects the parameters' gradients over one or more passes. The
// zero value is empty; it serves one goroutine at a time.
type Gradients struct {
	params []gradient // by Param.id
	push   float32
}

// gradient is dense, or else the rows at ids of a parameter that is looked up.
type gradient struct {
	data   []float32
	sparse bool
	ids    []int32
	slots  []int32 // by id: its place in ids, plus one
}

// Reset empties the gradients and keeps their memory.
func (s *Gradients) Reset() {
	for i := range s.params {
		s.params[i].reset()
	}
	s.push = 0
}

func (d *gradient) reset() {
	for _, id := range d.ids {
		d.slots[id] = 0
	}
	d.data, d.ids = d.data[:0], d.ids[:0]
}

func (s *Gradients) of(p *Param) *gradient {
	if len(s.params) <= p.id {
		s.params = append(s.params, make([]gradient, len(p.owner.List)-len(s.params))...)
	}
	return &s.params[p.id]
}

// Gradient returns the gradient of p, to add to. Outside training, or if p is frozen, it is scrap.
func (g *Graph) Gradient(p *Param) Matrix {
	if !g.Training() || p.Frozen {
		return g.zeroMatrix(p.Rows, p.Cols)
	}
	sum, untouched := g.pass.Gradients.dense(p)
	if untouched {
		clear(sum.Data)
	}
	return sum
}

// dense returns the gradient of p. An untouched one is not cleared.
func (s *Gradients) dense(p *Param) (_ Matrix, untouched bool) {
	d := s.of(p)
	if untouched = len(d.data) == 0; untouched {
		d.data = slices.Grow(d.data, len(p.Data))[:len(p.Data)]
	}
	return kernel.NewMatrix(d.data, p.Rows, p.Cols), untouched
}

// row returns the gradient of a row, or nil if it has none.
func (d *gradient) row(p *Param, id int32) []float32 {
	if !d.sparse || d.slots[id] == 0 {
		return nil
	}
	return d.data[int(d.slots[id]-1)*p.Cols:][:p.Cols]
}

func (s *Gradients) addRows(p *Param, ids []int32, rows Matrix) {
	d := s.of(p)
	if !d.sparse {
		d.sparse, d.slots = true, make([]int32, p.Rows)
	}
	for i, id := range ids {
		if id == None {
			continue
		}
		if row := d.row(p, id); row != nil {
			addTo(row, rows.Row(i))
			continue
		}
		d.data, d.ids = append(d.data, rows.Row(i)...), append(d.ids, id)
		d.slots[id] = int32(len(d.ids))
	}
}

// Of returns a copy of the gradient of p, in the shape of its data.
func (s *Gradients) Of(p *Param) []float32 {
	d, all := s.of(p), make([]float32, len(p.Data))
	if !d.sparse {
		copy(all, d.data)
	}
	for _, id := range d.ids {
		copy(all[int(id)*p.Cols:], d.row(p, id))
	}
	return all
}

// Bytes is the size of the gradients collected.
func (s *Gradients) Bytes() (n int) {
	for _, d := range s.params {
		n += 4 * len(d.data)
	}
	return n
}

// Oppose makes the next passes adversarial: the rows that they look up are moved
// up the gradient collected so far, by the given share of their length overall.
func (s *Gradients) Oppose(share float64) { s.push = float32(share) }

func (s *Gradients) perturb(p *Param, ids []int32, rows Matrix) {
	if s.push == 0 {
		return
	}
	d := s.of(p)
	slope := kernel.Dot(d.data, d.data)
	if slope < 1e-20 {
		return
	}
	step := s.push * float32(math.Sqrt(float64(kernel.Dot(rows.Data, rows.Data)/slope)))
	for i, id := range ids {
		if id != None && d.row(p, id) != nil {
			kernel.Axpy(rows.Row(i), step, d.row(p, id))
		}
	}
}
