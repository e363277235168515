package nn

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/internal/memory"
	"github.com/affect/affect/store"
)

// MaxParams limits the numbers in a model, to 2 GB.
const MaxParams = 1 << 29

// Param is a matrix of learned numbers.
type Param struct {
	Name string
	Matrix
	Decay  float32 // L2 penalty, on top of the optimizer's weight decay
	Rate   float32 // factor on the learning rate; 1 unless changed
	Frozen bool    // training leaves it as it is
	Fresh  int     // its last rows, which a model that goes on training has just gained

	id     int
	owner  *Params
	packed [packings]atomic.Pointer[kernel.Packed]
	table  atomic.Pointer[table]
	mu     sync.Mutex
	stored
}

// Params is all the parameters of a model.
type Params struct {
	List []*Param

	seed       uint64
	size       int
	err        error
	tableBytes int
	tables     *tableMemory
}

// NewParams returns an empty set. The seed draws the first values; tableBytes
// bounds the per-word tables of prediction.
func NewParams(seed uint64, tableBytes int) *Params {
	return &Params{seed: seed, tableBytes: tableBytes, tables: &tableMemory{left: tableBytes}}
}

// Err reports the first parameter that could not be made or found.
func (p *Params) Err() error { return p.err }

// Changed must be called after changing the numbers of parameters directly.
// It drops all that was computed from them.
func (p *Params) Changed() {
	p.dropTables()
	for _, param := range p.List {
		for i := range param.packed {
			param.packed[i].Store(nil)
		}
	}
}

func (p *Params) dropTables() {
	p.tables = &tableMemory{left: p.tableBytes}
	for _, param := range p.List {
		param.table.Store(nil)
	}
}

// Scope makes the parameters of one part. They live in a store: a new model's
// are drawn and put there, and a saved model's are found there.
type Scope struct {
	Store store.Store

	params *Params
	path   string
	saved  bool
}

// Scope returns the outermost scope; saved says that s holds the parameters already.
func (p *Params) Scope(s store.Store, saved bool) Scope {
	return Scope{Store: s, params: p, saved: saved}
}

// Sub returns a scope inside s.
func (s Scope) Sub(name string) Scope {
	return Scope{s.Store.Sub(name), s.params, s.path + name + ".", s.saved}
}

// Init draws the first numbers of a parameter, which start as zeros.
type Init func(m Matrix, r *rand.Rand)

// Uniform draws from [-limit, limit].
func Uniform(limit float64) Init {
	return func(m Matrix, r *rand.Rand) {
		for i := range m.Data {
			m.Data[i] = float32(limit) * (2*r.Float32() - 1)
		}
	}
}

// Glorot keeps the variance of signals and gradients through a layer of these sizes.
func Glorot(in, out int) Init { return Uniform(math.Sqrt(6 / float64(in+out))) }

// Param makes a parameter; a nil init leaves zeros. If it cannot, the parameter
// has no numbers and [Params.Err] says why.
func (s Scope) Param(name string, rows, cols int, init Init) *Param {
	return s.ParamFrom(name, rows, cols, func() ([]float32, error) {
		m := kernel.NewMatrix(make([]float32, rows*cols), rows, cols)
		if init != nil { // keyed by name, so that adding a part leaves the others as they were
			key := fnv.New64a()
			key.Write([]byte(s.path + name))
			init(m, rand.New(rand.NewPCG(s.params.seed, key.Sum64())))
		}
		return m.Data, nil
	})
}

// ParamFrom is Param for weights that start from elsewhere, such as a file. It
// calls read only for a new model, and keeps the numbers that it returns.
func (s Scope) ParamFrom(name string, rows, cols int, read func() ([]float32, error)) *Param {
	all := s.params
	p := &Param{Name: s.path + name, Rows: rows, Cols: cols, Stride: cols, Rate: 1, id: len(all.List), owner: all}
	switch {
	case all.err != nil:
		return p
	case rows < 1 || cols < 1:
		all.err = fmt.Errorf("%s would be %d×%d", p.Name, rows, cols)
	case rows > (MaxParams-all.size)/cols:
		all.err = fmt.Errorf("%s, at %d×%d, takes the model past the limit of %d parameters", p.Name, rows, cols, MaxParams)
	case slices.ContainsFunc(all.List, func(other *Param) bool { return other.Name == p.Name }):
		all.err = errors.New("two parameters are named " + p.Name)
	case s.saved:
		p.Data, all.err = s.Store.Get[float32](name, rows, cols)
	default:
		p.Data, all.err = s.start(name, rows, cols, read)
	}
	all.List, all.size = append(all.List, p), all.size+len(p.Data)
	return p
}

func (s Scope) start(name string, rows, cols int, read func() ([]float32, error)) ([]float32, error) {
	const copies = 3 // with Adam's moments
	if err := memory.Check("training this network", 4*copies*float64(s.params.size+rows*cols)); err != nil {
		return nil, err
	}
	data, err := read()
	if err == nil && len(data) != rows*cols {
		err = fmt.Errorf("there are %d numbers to start from, not %d×%d", len(data), rows, cols)
	}
	if err != nil {
		return nil, fmt.Errorf("%s%s: %w", s.path, name, err)
	}
	s.Store.Put(name, data, rows, cols)
	return data, nil
}
