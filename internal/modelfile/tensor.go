package modelfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"unsafe"

	"github.com/nlpodyssey/safetensors"

	"github.com/affect/affect/store"
)

// element converts between the tensors of one element type and their bytes,
// without copying.
type element struct {
	slice reflect.Type
	bytes func(data any) ([]byte, error)
	put   func(into store.Store, name string, raw []byte, shape []int) error
}

var elements = map[safetensors.DType]element{
	safetensors.F32: elementOf[float32](), safetensors.F64: elementOf[float64](),
	safetensors.I8: elementOf[int8](), safetensors.U8: elementOf[uint8](),
	safetensors.I16: elementOf[int16](), safetensors.U16: elementOf[uint16](),
	safetensors.I32: elementOf[int32](), safetensors.U32: elementOf[uint32](),
	safetensors.I64: elementOf[int64](), safetensors.U64: elementOf[uint64](),
}

func elementOf[T store.Number]() element {
	return element{
		slice: reflect.TypeFor[[]T](),
		bytes: func(data any) ([]byte, error) { return cast[byte](data.([]T)), checkValues(data) },
		put: func(into store.Store, name string, raw []byte, shape []int) error {
			if len(raw) > 0 && uintptr(unsafe.Pointer(&raw[0]))%unsafe.Alignof(T(0)) != 0 {
				return errors.New("it is not aligned")
			}
			data := cast[T](raw)
			into.Put(name, data, shape...)
			return checkValues(data)
		},
	}
}

func cast[To, From store.Number](data []From) []To {
	if len(data) == 0 {
		return []To{}
	}
	size := uintptr(len(data)) * unsafe.Sizeof(data[0])
	return unsafe.Slice((*To)(unsafe.Pointer(&data[0])), size/unsafe.Sizeof(To(0)))
}

// checkValues refuses floats whose exponent is all ones: NaN and the infinities.
func checkValues(data any) error {
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		return errors.New("big-endian machines are not supported")
	}
	switch data := data.(type) {
	case []float32:
		return checkExponents(cast[uint32](data), 0xff<<23)
	case []float64:
		return checkExponents(cast[uint64](data), 0x7ff<<52)
	}
	return nil
}

func checkExponents[T uint32 | uint64](floats []T, exponent T) error {
	for i, bits := range floats {
		if bits&exponent == exponent {
			return fmt.Errorf("value %d is not a finite number", i)
		}
	}
	return nil
}

func viewOf(tensor store.Tensor) (view safetensors.TensorView, err error) {
	shape := make([]uint64, len(tensor.Shape))
	for i, size := range tensor.Shape {
		if size < 0 {
			return view, fmt.Errorf("shape %v has a negative size", tensor.Shape)
		}
		shape[i] = uint64(size)
	}
	for dtype, element := range elements {
		if element.slice != reflect.TypeOf(tensor.Data) {
			continue
		}
		raw, err := element.bytes(tensor.Data)
		if err != nil {
			return view, err
		}
		if view, err = safetensors.NewTensorView(dtype, shape, raw); err != nil {
			return view, fmt.Errorf("%d values do not have the shape %v", uint64(len(raw))/dtype.Size(), shape)
		}
	}
	return view, nil
}

func putView(into store.Store, name string, view safetensors.TensorView) error {
	element, ok := elements[view.DType()]
	if !ok {
		return fmt.Errorf("type %v is not part of the format", view.DType())
	}
	shape := make([]int, len(view.Shape()))
	for i, size := range view.Shape() {
		if size > math.MaxInt {
			return fmt.Errorf("size %d is too large", size)
		}
		shape[i] = int(size)
	}
	return element.put(into, name, view.Data(), shape)
}
