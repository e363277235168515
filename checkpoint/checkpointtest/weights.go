package checkpointtest

import "encoding/binary"

// Tensor is a tensor in a file of weights.
type Tensor struct {
	Name   string
	Shape  []int
	Values []float32
}

// Safetensors returns a model.safetensors that holds these tensors as float32.
func Safetensors(tensors []Tensor) []byte {
	entries := object{"__metadata__": object{"format": "pt"}}
	var body []byte
	for _, t := range tensors {
		start := len(body)
		body, _ = binary.Append(body, binary.LittleEndian, t.Values) // which fails only for other types
		entries[t.Name] = object{"dtype": "F32", "shape": t.Shape, "data_offsets": []int{start, len(body)}}
	}
	header := marshal(entries)
	return append(append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...), body...)
}
