package kernel

import (
	"math"
	"unsafe"
)

var (
	softmaxColumns     = softmaxColumnsGo
	softmaxColumnsGrad = softmaxColumnsGradGo
)

// SoftmaxColumns turns each column of x into softmax(factor·column), for a
// positive factor. Going down columns, it never has to sum across a vector.
func SoftmaxColumns(x Matrix, factor float32) {
	if x.check(); x.Rows > 0 {
		softmaxColumns(&x.Data[0], x.Rows, x.Cols, x.Stride, factor)
	}
}

func softmaxColumnsGo(first *float32, rows, cols, stride int, factor float32) {
	x := unsafe.Slice(first, (rows-1)*stride+cols)
	for j := range cols {
		top, sum := x[j], float32(0)
		for i := j; i < len(x); i += stride {
			top = max(top, x[i])
		}
		for i := j; i < len(x); i += stride {
			x[i] = exp2((x[i] - top) * factor * math.Log2E)
			sum += x[i]
		}
		for i := j; i < len(x); i += stride {
			x[i] /= sum
		}
	}
}

// SoftmaxColumnsGrad turns d from the gradient of the result p of
// [SoftmaxColumns] into that of its input. The two have the same layout.
func SoftmaxColumnsGrad(d, p Matrix, factor float32) {
	if d.Rows != p.Rows || d.Cols != p.Cols || d.Stride != p.Stride {
		panic("kernel: the shapes of a softmax disagree")
	}
	d.check()
	if p.check(); p.Rows > 0 {
		softmaxColumnsGrad(&d.Data[0], &p.Data[0], p.Rows, p.Cols, p.Stride, factor)
	}
}

func softmaxColumnsGradGo(firstD, firstP *float32, rows, cols, stride int, factor float32) {
	d, p := unsafe.Slice(firstD, (rows-1)*stride+cols), unsafe.Slice(firstP, (rows-1)*stride+cols)
	for j := range cols {
		var mean float32
		for i := j; i < len(d); i += stride {
			mean += d[i] * p[i]
		}
		for i := j; i < len(d); i += stride {
			d[i] = (d[i] - mean) * p[i] * factor
		}
	}
}
