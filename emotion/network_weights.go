package emotion

import (
	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/nn"
)

// weights is a copy of the numbers of all parameters.
type weights [][]float32

// take makes w a copy of the parameters.
func (w *weights) take(params *nn.Params) {
	if *w == nil {
		*w = make(weights, len(params.List))
	}
	for i, p := range params.List {
		(*w)[i] = append((*w)[i][:0], p.Data...)
	}
}

// approach moves w towards the parameters, by a share of the way.
func (w weights) approach(params *nn.Params, share float32) {
	for i, p := range params.List {
		kernel.Scale(w[i], 1-share, w[i])
		kernel.Axpy(w[i], share, p.Data)
	}
}

// swap exchanges w with the parameters.
func (w weights) swap(params *nn.Params) {
	var held [1024]float32
	for i, p := range params.List {
		for at := 0; at < len(p.Data); at += len(held) {
			n := copy(held[:], p.Data[at:])
			copy(p.Data[at:at+n], w[i][at:])
			copy(w[i][at:], held[:n])
		}
	}
	params.Changed()
}
