package modelfile

import (
	"bytes"
	"encoding/binary"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"

	"github.com/nlpodyssey/safetensors"

	"github.com/affect/affect/store"
)

// Read reads and checks a whole file. The tensors are views of one buffer.
func Read(r io.Reader) (Header, store.Store, error) {
	available, into := sizeOf(r), store.New()
	header, start, err := readHeader(r)
	if err != nil {
		return header, into, err
	}
	file, err := readAll(io.MultiReader(bytes.NewReader(start), r), header.Bytes+1, available)
	switch size := int64(len(file)); {
	case err != nil:
		return header, into, err
	case size < header.Bytes:
		return header, into, fmt.Errorf("%w: it has %d of its %d bytes", ErrTruncated, size, header.Bytes)
	case size > header.Bytes:
		return header, into, fmt.Errorf("%w: it goes on after its %d bytes", ErrDamaged, header.Bytes)
	case !Seal(file):
		return header, into, fmt.Errorf("%w: its checksum does not match", ErrDamaged)
	}
	tensors, err := safetensors.Deserialize(file)
	if err != nil {
		return header, into, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	for _, tensor := range tensors.Tensors() {
		if err := putView(into, tensor.Name, tensor.TensorView); err != nil {
			return header, into, fmt.Errorf("%w: tensor %q: %w", ErrDamaged, tensor.Name, err)
		}
	}
	return header, into, nil
}

// ReadHeader reads no further than the header, and so verifies no checksum.
func ReadHeader(r io.Reader) (Header, error) {
	header, _, err := readHeader(r)
	return header, err
}

// readHeader also returns the bytes that it read.
func readHeader(r io.Reader) (Header, []byte, error) {
	start, err := io.ReadAll(io.LimitReader(r, lengthBytes+2))
	switch {
	case err != nil:
		return Header{}, nil, err
	case len(start) == 0:
		return Header{}, nil, fmt.Errorf("%w: it is empty", ErrNotModel)
	case !bytes.HasSuffix(start, []byte(`{"`)) || len(start) < lengthBytes+2:
		return Header{}, nil, ErrNotModel
	}
	length := binary.LittleEndian.Uint64(start)
	if length > MaxHeaderBytes {
		return Header{}, nil, ErrNotModel
	}
	end := lengthBytes + int(length)
	start, err = io.ReadAll(io.MultiReader(bytes.NewReader(start), io.LimitReader(r, int64(end-len(start)))))
	if err != nil {
		return Header{}, nil, err
	}
	if len(start) < end {
		return Header{}, nil, fmt.Errorf("%w: it ends within its header", ErrTruncated)
	}
	header, err := parseHeader(start[lengthBytes:end])
	return header, start, err
}

func parseHeader(text []byte) (Header, error) {
	var top struct {
		Metadata map[string]string `json:"__metadata__"`
	}
	if err := json.Unmarshal(text, &top); err != nil || top.Metadata["format"] != formatName {
		if bytes.Contains(text, []byte(formatMark)) {
			return Header{}, fmt.Errorf("%w: its header cannot be read", ErrDamaged)
		}
		return Header{}, ErrNotModel
	}
	version, err := strconv.Atoi(top.Metadata["version"])
	if err != nil || version < 1 {
		return Header{}, fmt.Errorf("%w: it states no version", ErrDamaged)
	}
	if version > Version {
		return Header{}, fmt.Errorf("%w: its format is version %d, and this program reads up to %d", ErrNewer, version, Version)
	}
	var layout safetensors.Metadata
	if err := layout.UnmarshalJSON(text); err != nil {
		return Header{}, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	before, data := uint64(lengthBytes+len(text)), uint64(0)
	for _, tensor := range layout.Tensors() {
		data = max(data, tensor.DataOffsets[1])
	}
	if data > MaxBytes-before {
		return Header{}, fmt.Errorf("%w: it claims %d bytes of tensors; the limit is %d", ErrDamaged, data, MaxBytes)
	}
	return Header{top.Metadata["spec"], top.Metadata["target"], version, int64(before + data)}, nil
}

// readAll reads up to limit bytes. It allocates them at once only if r is known
// to have about as many, since the limit is the file's own claim.
func readAll(r io.Reader, limit, available int64) ([]byte, error) {
	if available < limit-1 {
		return io.ReadAll(io.LimitReader(r, limit))
	}
	buffer := make([]byte, limit)
	n, err := io.ReadFull(r, buffer)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return buffer[:n], err
}

// sizeOf returns the most bytes that r can have left, or zero if it does not tell.
func sizeOf(r io.Reader) int64 {
	switch r := r.(type) {
	case interface{ Len() int }:
		return int64(r.Len())
	case fs.File:
		if info, err := r.Stat(); err == nil {
			return info.Size()
		}
	}
	return 0
}
