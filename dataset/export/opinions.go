package export

import (
	"cmp"
	"io"
	"strings"

	"github.com/affect/affect/aspects"
	"github.com/affect/affect/dataset"
	"github.com/affect/affect/internal/terminal"
)

// OpinionWriter writes what rows say of aspects: in JSON Lines an object for
// each row, and in the other formats a line for each opinion.
type OpinionWriter struct {
	sheet       *SheetWriter
	started, id bool
	rows        int
}

// WriteOpinions is [WriteSheets] for an OpinionWriter.
func WriteOpinions(w io.Writer, o Options, fill func(*OpinionWriter) error) error {
	return WriteSheets(w, o, func(sheet *SheetWriter) error {
		writer := &OpinionWriter{sheet: sheet}
		if err := fill(writer); err != nil {
			return err
		}
		return writer.start(false)
	})
}

// start names each opinion's row by its id, or else by its number among the rows.
func (w *OpinionWriter) start(id bool) error {
	if w.started {
		return nil
	}
	w.started, w.id = true, id
	first := Heading{"row", 5}
	if id {
		first = Heading{"id", 8}
	}
	return w.sheet.Start("Aspects", first, Heading{"aspect", 12}, Heading{"label", 8}, Heading{"score", 5}, Heading{"quote", TextWidth})
}

// Write adds the opinions of the next row, which may be none.
func (w *OpinionWriter) Write(row *dataset.Row, opinions []aspects.Opinion) error {
	if w.rows++; w.sheet.format == JSONL {
		line := appendEach(append(appendID([]byte{'{'}, row), `"aspects":[`...), opinions, appendOpinion, ']')
		return w.sheet.text.write(terminal.EscapeJSON(append(line, '}', '\n')))
	}
	err := w.start(hasID(row))
	var name any = w.rows
	if w.id {
		name = row.ID
	}
	for _, o := range opinions {
		err = cmp.Or(err, w.sheet.Add(name, o.Aspect, o.Label, o.Score, o.Quote))
	}
	return err
}

// Flush is as [SheetWriter.Flush].
func (w *OpinionWriter) Flush() error { return w.sheet.Flush() }

func appendOpinion(to []byte, o aspects.Opinion) []byte {
	to = appendString(append(to, `{"aspect":`...), o.Aspect)
	to = appendString(append(to, `,"label":`...), o.Label)
	to = appendNumber(append(to, `,"score":`...), o.Score)
	to = appendString(append(to, `,"quote":`...), o.Quote)
	return append(appendString(append(to, `,"term":`...), o.Term), '}')
}

// WriteAspects writes a list that [aspects.ReadFile] reads back: as lines of text for a Table, or as CSV or a workbook.
func WriteAspects(w io.Writer, o Options, list aspects.List) error {
	if o.Format == Table {
		var lines strings.Builder
		for line := range strings.Lines(list.String()) {
			lines.WriteString(terminal.OneLine(strings.TrimSpace(line)) + "\n")
		}
		_, err := io.WriteString(w, lines.String())
		return err
	}
	return WriteSheets(w, o, func(sheet *SheetWriter) error {
		err := sheet.Start("Aspects", Heading{"aspect", 16}, Heading{"words", 2 * TextWidth})
		for _, a := range list {
			err = cmp.Or(err, sheet.Add(a.Name, strings.Join(a.Words, ", ")))
		}
		return err
	})
}
