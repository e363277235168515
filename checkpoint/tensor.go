package checkpoint

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
)

// element is the type of a tensor's numbers, by its name in safetensors.
type element string

const (
	f32  element = "F32"
	f16  element = "F16"
	bf16 element = "BF16"
)

// elementSizes has the types that may be met, of which only three can be read.
var elementSizes = map[element]int64{f32: 4, f16: 2, bf16: 2, "F64": 8, "I64": 8, "I32": 4, "I16": 2, "I8": 1, "U8": 1, "BOOL": 1}

// tensor says where a tensor is in its file.
type tensor struct {
	element    element
	shape      []int
	order      order
	start, end int64 // the bytes that it may take
}

type order int

const (
	rowMajor    order = iota
	columnMajor       // as in checkpoints converted from TensorFlow
	scattered
)

func (t tensor) columns() int { return t.shape[len(t.shape)-1] }

func (t tensor) rows() int {
	if len(t.shape) == 1 {
		return 1
	}
	return t.shape[0]
}

func (t tensor) bytes() int64 { return int64(t.rows()) * int64(t.columns()) * elementSizes[t.element] }

// check reports a tensor that cannot be read. One that passes has all its
// numbers in the file, so that the file's size bounds the memory it takes.
func (t tensor) check() error {
	switch {
	case t.element != f32 && t.element != f16 && t.element != bf16:
		return fmt.Errorf("its type is %.20q, not float32, float16 or bfloat16", t.element)
	case len(t.shape) < 1 || len(t.shape) > 2 || t.rows() < 1 || t.columns() < 1:
		return errors.New("it is not a vector or a matrix")
	case t.order == scattered:
		return errors.New("its numbers are not contiguous")
	case (t.end-t.start)/elementSizes[t.element]/int64(t.rows()) < int64(t.columns()):
		return errors.New("it has fewer numbers than its shape says")
	}
	return nil
}

func (t tensor) readRows(file io.ReaderAt, dst []float32, first int) error {
	columns := t.columns()
	rows := len(dst) / columns
	if len(dst)%columns != 0 || first < 0 || first > t.rows()-rows {
		return fmt.Errorf("%d numbers from row %d are not whole rows of %v", len(dst), first, t.shape)
	}
	buffer := make([]byte, 4*min(len(dst), 1<<15))
	if t.order == rowMajor {
		return t.read(file, dst, int64(first)*int64(columns), buffer)
	}
	column := make([]float32, rows)
	for j := range columns {
		if err := t.read(file, column, int64(j)*int64(t.rows())+int64(first), buffer); err != nil {
			return err
		}
		for i, x := range column {
			dst[i*columns+j] = x
		}
	}
	return nil
}

// read fills dst with the numbers that follow the first skip in the file.
func (t tensor) read(file io.ReaderAt, dst []float32, skip int64, buffer []byte) error {
	size := elementSizes[t.element]
	for len(dst) > 0 {
		n := min(int64(len(dst)), int64(len(buffer))/size)
		if err := readAt(file, buffer[:n*size], t.start+skip*size); err != nil {
			return err
		}
		t.element.decode(dst[:n], buffer)
		for _, x := range dst[:n] {
			if x-x != 0 {
				return fmt.Errorf("it holds %v", x)
			}
		}
		dst, skip = dst[n:], skip+n
	}
	return nil
}

func (e element) decode(dst []float32, src []byte) {
	switch e {
	case f32:
		for i := range dst {
			dst[i] = math.Float32frombits(binary.LittleEndian.Uint32(src[4*i:]))
		}
	case bf16:
		for i := range dst {
			dst[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(src[2*i:])) << 16)
		}
	case f16:
		for i := range dst {
			dst[i] = fromFloat16(binary.LittleEndian.Uint16(src[2*i:]))
		}
	}
}

// fromFloat16 moves the fields to their places in a float32, and then corrects
// the exponent's bias by a product, which is also right for subnormal numbers.
func fromFloat16(h uint16) float32 {
	bits := uint32(h&0x8000)<<16 | uint32(h&0x7fff)<<13
	if h&0x7c00 == 0x7c00 { // infinite, or not a number
		return math.Float32frombits(bits | 0x7f800000)
	}
	return math.Float32frombits(bits) * 0x1p112
}
