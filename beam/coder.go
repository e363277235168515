package affectbeam

import (
	"bytes"
	"cmp"
	"io"
	"reflect"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/graph/coder"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/lexicon"
)

// Elements travel in Beam's row encoding, but as bytes that a runner does not look
// into. Flink would decode a row itself, and it misreads a document as Go writes it.
func init() {
	for _, element := range []any{emotion.Document{}, Tagged{}, Rejected{}, lexicon.Tally{}, wordTally{}} {
		t := reflect.TypeOf(element)
		encode, encodeErr := coder.RowEncoderForStruct(t)
		decode, decodeErr := coder.RowDecoderForStruct(t)
		if err := cmp.Or(encodeErr, decodeErr); err != nil {
			panic(err)
		}
		rowCoders[t] = rowCoder{encode, decode}
		beam.RegisterCoder(t, encodeRow, decodeRow)
	}
}

type rowCoder struct {
	encode func(any, io.Writer) error
	decode func(io.Reader) (any, error)
}

var rowCoders = map[reflect.Type]rowCoder{}

func encodeRow(t reflect.Type, element beam.T) ([]byte, error) {
	var row bytes.Buffer
	err := rowCoders[t].encode(element, &row)
	return row.Bytes(), err
}

func decodeRow(t reflect.Type, row []byte) (beam.T, error) {
	return rowCoders[t].decode(bytes.NewReader(row))
}
