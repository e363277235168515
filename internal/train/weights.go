package train

import (
	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/nn"
)

// weights is a copy of the numbers of the parameters that learn.
type weights [][]float32

// take makes w a copy of the parameters.
func (w *weights) take(params *nn.Params) {
	if *w == nil {
		*w = make(weights, len(params.List))
	}
	for i, p := range params.List {
		if !p.Frozen {
			(*w)[i] = append((*w)[i][:0], p.Data...)
		}
	}
}

// takeFresh copies the rows that are new, and so have nothing to forget.
func (w weights) takeFresh(params *nn.Params) {
	for i, own := range w {
		if p := params.List[i]; own != nil {
			old := len(own) - p.Fresh*p.Cols
			copy(own[old:], p.Data[old:])
		}
	}
}

// approach moves w towards the parameters, by a share of the way.
func (w weights) approach(params *nn.Params, share float32) {
	for i, own := range w {
		kernel.Scale(own, 1-share, own)
		kernel.Axpy(own, share, params.List[i].Data[:len(own)])
	}
}

// swap exchanges w with the parameters, unless it is nil.
func (w weights) swap(params *nn.Params) {
	var held [1024]float32
	for i, own := range w {
		data := params.List[i].Data
		for at := 0; at < len(own); at += len(held) {
			n := copy(held[:], data[at:])
			copy(data[at:at+n], own[at:])
			copy(own[at:], held[:n])
		}
	}
	if w != nil {
		params.Changed()
	}
}
