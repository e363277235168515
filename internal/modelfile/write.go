package modelfile

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/nlpodyssey/safetensors"

	"github.com/affect/affect/store"
)

// Write writes a file, the same bytes for the same content. If the content is
// refused, nothing is written.
func Write(w io.Writer, header Header, from store.Store) error {
	views := map[string]safetensors.TensorView{}
	for name, tensor := range from.All() {
		if !utf8.ValidString(name) || name == "__metadata__" {
			return fmt.Errorf("%q cannot be the name of a tensor", name)
		}
		view, err := viewOf(tensor)
		if err != nil {
			return fmt.Errorf("tensor %q: %w", name, err)
		}
		views[name] = view
	}
	metadata := map[string]string{
		"format": formatName, "version": strconv.Itoa(Version), "checksum": blank,
		"spec": header.Spec, "target": header.Target,
	}
	// The checksum comes first in the file, so it takes a pass of its own.
	var rehearsal meter
	if err := safetensors.SerializeToWriter(views, metadata, &rehearsal); err != nil {
		return err
	}
	if size := binary.LittleEndian.Uint64(rehearsal.start[:]); size > MaxHeaderBytes {
		return fmt.Errorf("the model's header has %d bytes; the limit is %d", size, MaxHeaderBytes)
	}
	if rehearsal.bytes > MaxBytes {
		return fmt.Errorf("the model has %d bytes; the limit is %d", rehearsal.bytes, MaxBytes)
	}
	metadata["checksum"] = formatChecksum(rehearsal.checksum)
	return safetensors.SerializeToWriter(views, metadata, w)
}

// meter measures a file without keeping it.
type meter struct {
	start    [lengthBytes]byte
	bytes    int64
	checksum uint32
}

func (m *meter) Write(p []byte) (int, error) {
	copy(m.start[min(m.bytes, lengthBytes):], p)
	m.bytes += int64(len(p))
	m.checksum = crc32.Update(m.checksum, castagnoli, p)
	return len(p), nil
}
