package table

import (
	"errors"
	"io"
	"iter"

	"github.com/affect/affect/dataset/textfile"
	"github.com/affect/affect/internal/wordfile"
)

func init() { wordfile.Table = wordRows }

// wordRows is [Rows] for the packages that read lexicons and word lists, which must not import this one.
func wordRows(r io.Reader, f wordfile.File) iter.Seq2[wordfile.Row, error] {
	return func(yield func(wordfile.Row, error) bool) {
		for row, err := range Rows(r, f.Path, Options{Encoding: f.Encoding, Sheet: f.Sheet, Separators: f.Separators}) {
			if errors.Is(err, textfile.ErrEncoding) { // whose advice is for data files
				err = wordfile.At(f.Path, max(textfile.PositionOf(err).Line, 1), wordfile.ErrEncoding)
			}
			if !yield(wordfile.Row{Line: row.Line, Cells: row.Cells}, err) {
				return
			}
		}
	}
}
