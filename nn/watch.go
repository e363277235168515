package nn

import "github.com/affect/affect/internal/kernel"

// Watch returns x with its rows faded to a share, strength, of their way from zero.
// Backward then adds to weights[places[i]] the slope there times the whole way of
// row i. A row whose place is [None] stays as it is.
//
// Where x is words, their tables are still used: rows are faded and weighed at the
// end of each chain of row-wise operations, on their way from a zero vector's result.
func (g *Graph) Watch(x *Value, places []int32, strength float32, weights []float64) *Value {
	w := &watch{strength: strength, weights: weights}
	g.OnBackward(w.weigh)
	y := g.value(Value{Rows: x.Rows, Cols: x.Cols, table: x.table, index: x.index, watched: &watched{watch: w, places: places}})
	if x.table == nil {
		y.fade(g.Concat(x).data, g.zeroMatrix(1, x.Cols).Data)
	}
	return y
}

// watch is one call of [Graph.Watch].
type watch struct {
	strength float32
	weights  []float64
	faded    []*Value
}

// watched is what a value knows of the watch that its rows come from.
type watched struct {
	*watch
	places []int32
	blank  []float32 // where the rows' way starts
}

// follow returns the record of a value made from the rows at index, or from all if that is nil.
func (w *watched) follow(g *Graph, index []int32) *watched {
	if w == nil {
		return nil
	}
	places := w.places
	if index != nil {
		places = g.pick(places, index)
	}
	return &watched{watch: w.watch, places: places}
}

// fetchFaded reads the rows of a watched value from t, in the way that add reads them.
func (v *Value) fetchFaded(t *table, add func(dst, row, next []float32)) {
	g := v.graph
	found := t.fetch(g, append(append(g.Ints(v.Rows + 1)[:0], v.index...), None))
	rows := g.Matrix(len(found), v.Cols)
	for i, row := range found {
		clear(rows.Row(i))
		add(rows.Row(i), row, found[min(i+1, v.Rows)])
	}
	v.fade(rows.Slice(0, v.Rows), rows.Row(v.Rows))
}

// fade makes rows those of v, once it has moved them towards blank.
func (v *Value) fade(rows Matrix, blank []float32) {
	w := v.watched
	v.data, v.found, w.blank, w.faded = rows, v.graph.rows.take(v.Rows), blank, append(w.faded, v)
	for i, place := range w.places {
		if v.found[i] = rows.Row(i); place != None {
			kernel.Scale(rows.Row(i), w.strength, rows.Row(i))
			kernel.Axpy(rows.Row(i), 1-w.strength, blank)
		}
	}
}

func (w *watch) weigh() {
	for _, v := range w.faded {
		for i, place := range v.watched.places {
			if slope := v.GradRow(i); place != None {
				w.weights[place] += float64((kernel.Dot(slope, v.Row(i)) - kernel.Dot(slope, v.watched.blank)) / w.strength)
			}
		}
	}
}
