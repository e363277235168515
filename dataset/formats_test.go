package dataset_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
)

const (
	tang  = "u1\t\tp1\t\t5\t\tgood food . <sssss> nice staff .\n"
	sina  = "201203010830_17\tTotal:3 感动:1 愤怒:2\t今天 下雨\n"
	ecisa = `<?xml version="1.0" encoding="utf-8"?>
<SMP2019-ECISA>
<Doc ID="3">
<Sentence ID="1">一</Sentence><Sentence ID="2">二</Sentence>
<Sentence ID="3" label="2">三 &amp; 四</Sentence>
<Sentence ID="4" label="0">五</Sentence>
</Doc>
</SMP2019-ECISA>`
)

func TestPapersFormats(t *testing.T) {
	equal(t, mustRead(t, "stdin", tang, options{}), []emotion.Example{
		{Label: "5", User: "u1", Product: "p1", Text: "good food .\nnice staff ."},
	})
	equal(t, mustRead(t, "stdin", ecisa, options{}), []emotion.Example{
		{Label: "negative", ID: "3-3", Text: "三 & 四", Context: []string{"二", "五"}},
		{Label: "neutral", ID: "3-4", Text: "五", Context: []string{"三 & 四"}},
	})
	equal(t, stream(t, "a.xml", ecisa, options{})[1].Line, 6)

	news := mustRead(t, "stdin", sina, options{})[0]
	news.Time = news.Time.UTC()
	equal(t, news.Document, emotion.Document{
		ID: "201203010830_17", Text: "今天 下雨", Votes: map[string]float64{"感动": 1, "愤怒": 2},
		Time: time.Date(2012, 3, 1, 0, 30, 0, 0, time.UTC),
	})
}

func TestFolder(t *testing.T) {
	root := folder(t, "train/pos/1.txt", "\ufeffgood\r\nfilm\r\n", "train/neg/2.txt", "bad", "train/neg/.DS_Store", "\xff",
		"train/unsup/3.txt", "unknown", "train/urls.txt", "not a review", "tables/a.csv", clean)
	train := filepath.Join(root, "train")
	set, err := dataset.Read(t.Context(), train, options{})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, brief(set.Examples), []string{"bad=neg", "good\nfilm=pos"})
	equal(t, set.Positions[0].String(), filepath.Join(train, "neg", "2.txt"))

	for path, want := range map[string][]string{train: {"bad", "good\nfilm", "unknown"}, filepath.Join(train, "neg"): {"bad"}} {
		var texts []string
		for text, err := range dataset.Texts(path, options{}) {
			equal(t, err, nil)
			texts = append(texts, text)
		}
		equal(t, texts, want)
	}
	_, err = dataset.Read(t.Context(), root, options{})
	wantError(t, err, `"train" holds folders`)
	_, err = dataset.Read(t.Context(), filepath.Join(root, "tables"), options{})
	wantError(t, err, "a.csv", "name the file")
}

// workbook has a sheet of notes, and then a table under a title on each of sheets.
func workbook(t testing.TB, from1904 bool, sheets ...string) string {
	t.Helper()
	book := excelize.NewFile()
	rounded, err := book.NewStyle(&excelize.Style{NumFmt: 1})
	err = errors.Join(err, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}),
		book.SetCellStr("Sheet1", "A1", "Some notes"))
	for _, sheet := range sheets {
		_, sheetErr := book.NewSheet(sheet)
		err = errors.Join(err, sheetErr,
			book.SetCellStr(sheet, "B1", "Reviews of March"),
			book.SetSheetRow(sheet, "B3", &[]any{"评论", "Label", "Date", "votes.joy"}),
			book.SetSheetRow(sheet, "B4", &[]any{sheet, true, time.Date(2012, 3, 1, 10, 30, 0, 0, time.UTC), 2.5}),
			book.SetSheetRow(sheet, "B6", &[]any{"two\nlines", 5.0}),
			book.SetCellStyle(sheet, "E4", "E4", rounded))
	}
	var b bytes.Buffer
	if err := errors.Join(err, book.Write(&b)); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestWorkbook(t *testing.T) {
	for _, from1904 := range []bool{false, true} {
		rows := stream(t, "stdin", workbook(t, from1904, "data"), options{})
		if len(rows) != 2 {
			t.Fatalf("%d rows", len(rows))
		}
		equal(t, rows[0].Example, emotion.Example{Label: "true",
			Text: "data", Votes: map[string]float64{"joy": 2.5}, Time: time.Date(2012, 3, 1, 10, 30, 0, 0, time.UTC)})
		equal(t, rows[0].Columns[3], dataset.Column{Name: "Date", Value: "2012-03-01 10:30:00"})
		equal(t, []any{rows[1].Text, rows[1].Label, rows[1].Line}, []any{"two\nlines", "5", 6})
	}

	two := workbook(t, false, "train", "test")
	equal(t, mustRead(t, "a.xlsx", two, options{Sheet: "Test"})[0].Text, "test")
	_, err := read("a.xlsx", two, options{})
	wantError(t, err, `"train", "test"`, "Options.Sheet")
	_, err = read("a.xlsx", two, options{Sheet: "dev"})
	wantError(t, err, `"dev"`, `"train", "test"`)
	_, err = read("a.xlsx", two[:len(two)/2], options{})
	wantError(t, err, "damaged")
	_, err = read("a.xlsx", workbook(t, false), options{})
	wantError(t, err, `"Some notes"`, "Columns.Text")
}

func TestWorkbookThatClaimsHugeSizes(t *testing.T) {
	for size, want := range map[uint64]string{1 << 63: "1024 MiB", 100 << 20: "200 times"} {
		var b bytes.Buffer
		archive := zip.NewWriter(&b)
		_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/workbook.xml", Method: zip.Deflate, UncompressedSize64: size})
		if err := errors.Join(err, archive.Close()); err != nil {
			t.Fatal(err)
		}
		_, err = read("a.xlsx", b.String(), options{})
		wantError(t, err, want)
	}
}
