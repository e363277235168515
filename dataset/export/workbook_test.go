package export

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
)

func newBook(t *testing.T, to io.Writer) *Writer {
	t.Helper()
	w, err := NewWriter(to, Options{Format: XLSX, Labels: []string{"1"}, Carry: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Discard)
	return w
}

func textRow(text string) Result {
	return Result{Row: dataset.Row{Text: text, File: "in.txt", Line: 3}}
}

func TestWorkbookKeepsTextAsText(t *testing.T) {
	const input = "id,text,order,price\n" +
		"7,=1+1,1234567890123456789,12.5\n" +
		"1234567890123456789,123,007,-3\n" +
		"x,\" a_x0041_<b>😀\n\",1.10,2024-03-01\n"
	var file bytes.Buffer
	w := newBook(t, &file)
	p := emotion.Prediction{Label: "1", Scores: map[string]float64{"1": 0.75}, Rating: new(1.5)}
	for row, err := range dataset.RowsFrom(strings.NewReader(input), "in.csv", dataset.Options{}) {
		if err := errors.Join(err, w.Write(Result{Row: row, Prediction: p})); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	book, err := excelize.OpenReader(&file)
	if err != nil {
		t.Fatal(err)
	}
	rows, _ := book.GetRows(firstSheet)
	for y, row := range rows {
		for x := range row {
			cell, _ := excelize.CoordinatesToCellName(x+1, y+1)
			if kind, _ := book.GetCellType(firstSheet, cell); kind != excelize.CellTypeInlineString {
				row[x] = "#" + row[x]
			}
		}
	}
	want := [][]string{
		{"id", "text", "order", "price", "label", "rating", "score_1"},
		{"7", "=1+1", "1234567890123456789", "#12.5", "1", "#1.5", "#0.75"},
		{"1234567890123456789", "123", "007", "#-3", "1", "#1.5", "#0.75"},
		{"x", " a_x0041_<b>😀\n", "1.10", "2024-03-01", "1", "#1.5", "#0.75"},
	}
	if !slices.EqualFunc(rows, want, slices.Equal) {
		t.Errorf("got  %q\nwant %q", rows, want)
	}
}

func TestWorkbookRefusesWhatExcelCannotHold(t *testing.T) {
	w := newBook(t, io.Discard)
	if err := w.Write(textRow(strings.Repeat("😀", MaxCellCharacters/2+1))); !errors.As(err, new(*dataset.RowError)) || !strings.Contains(err.Error(), "in.txt:3") {
		t.Errorf("a text that is too long gave %v", err)
	}
	w.sink.(*workbook).rows = MaxSheetRows
	if err := w.Write(textRow(strings.Repeat("好", MaxCellCharacters))); err != nil {
		t.Errorf("the longest text in the last row gave %v", err)
	}
	if err := w.Write(textRow("a")); err == nil || errors.As(err, new(*dataset.RowError)) || !strings.Contains(err.Error(), "1048575 rows") {
		t.Errorf("a row too many gave %v", err)
	}
}

func TestLargeWorkbookLeavesNoTemporaryFile(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	w, long := newBook(t, io.Discard), textRow(strings.Repeat("a", MaxCellCharacters))
	for range excelize.StreamChunkSize/MaxCellCharacters + 1 {
		if err := w.Write(long); err != nil {
			t.Fatal(err)
		}
	}
	w.Discard()
	if files, _ := os.ReadDir(dir); len(files) > 0 {
		t.Errorf("left %v", files)
	}
}

func TestWorkbookReportsAFailedWrite(t *testing.T) {
	r, closed := io.Pipe()
	r.Close()
	if err := newBook(t, closed).Close(); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}
