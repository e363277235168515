package checkpoint

import (
	"encoding/binary"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
)

// indexSafetensors reads the header of a safetensors file: its length in eight
// bytes, then JSON that places each tensor in the rest of the file.
func indexSafetensors(file *io.SectionReader) (map[string]tensor, error) {
	var prefix [9]byte
	if err := readAt(file, prefix[:], 0); err != nil {
		return nil, err
	}
	length := binary.LittleEndian.Uint64(prefix[:])
	if prefix[8] != '{' {
		return nil, errors.New("it is not a safetensors file")
	} else if length > maxIndex {
		return nil, errIndex
	}
	header, body := make([]byte, length), 8+int64(length)
	if err := readAt(file, header, 8); err != nil {
		return nil, err
	}
	var entries map[string]jsontext.Value
	if err := json.Unmarshal(header, &entries); err != nil {
		return nil, fmt.Errorf("its header is damaged: %w", err)
	}
	delete(entries, "__metadata__")
	tensors := make(map[string]tensor, len(entries))
	for name, value := range entries {
		var entry struct {
			Type    element  `json:"dtype"`
			Shape   []int    `json:"shape"`
			Offsets [2]int64 `json:"data_offsets"`
		}
		if err := json.Unmarshal(value, &entry); err != nil {
			return nil, fmt.Errorf("tensor %.80q: %w", name, err)
		}
		start, end := entry.Offsets[0], entry.Offsets[1]
		if start < 0 || end < start {
			return nil, fmt.Errorf("tensor %.80q has the offsets %v", name, entry.Offsets)
		} else if end > file.Size()-body {
			return nil, errCut
		}
		tensors[name] = tensor{element: entry.Type, shape: entry.Shape, start: body + start, end: body + end}
	}
	return tensors, nil
}
