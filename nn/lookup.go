package nn

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// None is the id of a zero vector that is never learned.
const None int32 = -1

// Lookup returns the rows of p at ids. A parameter that is looked up learns
// only in those rows, and must not be used in any other way.
func (g *Graph) Lookup(p *Param, ids []int32) *Value {
	if !g.Training() {
		if p.table.Load() == nil {
			p.table.CompareAndSwap(nil, &table{param: p, cols: p.Cols})
		}
		return g.value(Value{Rows: len(ids), Cols: p.Cols, table: p.table.Load(), index: ids})
	}
	if p.rounded != nil {
		return g.gather(p, ids)
	}
	distinct, index := g.distinct(ids, p.Rows)
	rows := g.gather(p, distinct)
	if !p.Frozen {
		g.pass.Gradients.perturb(p, distinct, rows.data)
		g.OnBackward(func() { g.pass.Gradients.addRows(p, distinct, rows.Grad()) })
	}
	return g.Take(rows, index)
}

// distinct returns the different ids, each below limit, and where each of ids is among them.
func (g *Graph) distinct(ids []int32, limit int) (distinct, index []int32) {
	if len(g.slots) <= limit {
		g.slots = make([]int32, limit+1)
	}
	distinct, index = g.Ints(len(ids))[:0], g.Ints(len(ids))
	for i, id := range ids {
		if g.slots[id+1] == 0 {
			distinct = append(distinct, id)
			g.slots[id+1] = int32(len(distinct))
		}
		index[i] = g.slots[id+1] - 1
	}
	for _, id := range distinct {
		g.slots[id+1] = 0
	}
	return distinct, index
}

func (g *Graph) gather(p *Param, ids []int32) *Value {
	y := g.New(len(ids), p.Cols)
	for i, id := range ids {
		switch {
		case id == None:
			clear(y.Row(i))
		case p.rounded != nil:
			p.rounded.Row(y.Row(i), int(id))
		default:
			copy(y.Row(i), p.Row(int(id)))
		}
	}
	return y
}

// table is a chain of RowFuncs on the rows of a parameter, with the results
// known so far. Only a table whose rows are read keeps any, so the middle of a
// chain costs nothing. It is safe for concurrent use.
type table struct {
	param  *Param
	parent *table
	f      RowFunc
	cols   int

	next sync.Map // RowFunc to *table
	once sync.Once
	rows []atomic.Pointer[float32] // by id + 1
}

func (t *table) then(f RowFunc) *table {
	next, ok := t.next.Load(f)
	if !ok {
		next, _ = t.next.LoadOrStore(f, &table{param: t.param, parent: t, f: f, cols: f.Width(t.cols)})
	}
	return next.(*table)
}

func (t *table) compute(g *Graph, ids []int32) *Value {
	if t.parent == nil {
		return g.gather(t.param, ids)
	}
	return t.f.Rows(g, t.parent.compute(g, ids))
}

// fetch returns the row of each id, computing those that the table lacks.
func (t *table) fetch(g *Graph, ids []int32) [][]float32 {
	found := g.rows.take(len(ids))
	if t.parent == nil {
		for i, id := range ids {
			if id == None || t.param.rounded != nil {
				found[i] = g.gather(t.param, ids[i:i+1]).Row(0)
			} else {
				found[i] = t.param.Row(int(id))
			}
		}
		return found
	}
	t.once.Do(func() { t.rows = make([]atomic.Pointer[float32], t.param.Rows+1) })
	missing, places := g.Ints(len(ids))[:0], g.Ints(len(ids))[:0]
	for i, id := range ids {
		if row := t.rows[id+1].Load(); row != nil {
			found[i] = unsafe.Slice(row, t.cols)
		} else {
			missing, places = append(missing, id), append(places, int32(i))
		}
	}
	if len(missing) == 0 {
		return found
	}
	distinct, index := g.distinct(missing, t.param.Rows)
	pass := g.pass
	g.pass.Mode, g.pass.Precision = Predict, min(pass.Precision, BFloat16) // done once a word, so it may as well be close
	fresh := t.compute(g, distinct)
	g.pass = pass
	for i, place := range places {
		found[place] = fresh.Row(int(index[i]))
	}
	t.param.owner.tables.keep(t, distinct, fresh)
	return found
}

// tableMemory is shared by a model's tables. Words get it as they come, which
// favours the common ones; when it is spent, the rest are computed each time.
type tableMemory struct {
	mu   sync.Mutex
	left int // bytes
	free []float32
}

func (m *tableMemory) keep(t *table, ids []int32, rows *Value) {
	const slab = 1 << 16
	size := (t.cols + 15) &^ 15
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, id := range ids {
		if t.rows[id+1].Load() != nil {
			continue
		}
		if len(m.free) < size {
			n := max(slab/size, 1) * size
			if m.left < 4*n {
				return
			}
			m.free, m.left = make([]float32, n), m.left-4*n
		}
		copy(m.free, rows.Row(i))
		t.rows[id+1].Store(&m.free[0])
		m.free = m.free[size:]
	}
}
