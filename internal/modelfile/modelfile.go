// Package modelfile reads and writes a store as a checksummed safetensors file.
// doc/model-file.md describes the format.
package modelfile

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
)

// Version is the format that Write writes, and the newest that Read reads.
const Version = 2

// Limits on a file.
const (
	MaxHeaderBytes = 4 << 20
	MaxBytes       = min(8<<30, math.MaxInt-1)
)

// The ways in which a file can be unreadable.
var (
	ErrNotModel  = errors.New("not an affect model file")
	ErrTruncated = errors.New("the model file is cut short")
	ErrDamaged   = errors.New("the model file is damaged")
	ErrNewer     = errors.New("the model file needs a newer version of affect")
)

// Header is what a file says ahead of its tensors.
type Header struct {
	Spec, Target string

	// Reading also fills in these.
	Version int
	Bytes   int64 // of the whole file
}

const (
	lengthBytes = 8 // a safetensors file starts with the length of its JSON header
	formatName  = "affect"
	formatMark  = `"format":"` + formatName + `"`
	checksumKey = `"checksum":"`
	blank       = "00000000" // stands in for the checksum while that is computed
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// checksumField returns the bytes of file that hold its checksum, or nil. Only
// the metadata has keys with string values, and quotes within strings are escaped.
func checksumField(file []byte) []byte {
	_, rest, _ := bytes.Cut(file, []byte(checksumKey))
	if len(rest) < len(blank) {
		return nil
	}
	return rest[:len(blank)]
}

// Seal sets the checksum of a whole file, and reports whether it was right already.
func Seal(file []byte) bool {
	field := checksumField(file)
	stated := string(field)
	copy(field, blank)
	sum := formatChecksum(crc32.Checksum(file, castagnoli))
	copy(field, sum)
	return stated == sum
}

func formatChecksum(sum uint32) string { return fmt.Sprintf("%08x", sum) }
