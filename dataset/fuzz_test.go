package dataset_test

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/affect/affect/dataset"
)

// checkFile reads anything, and sees that each row read is sound.
func checkFile(t *testing.T, content string, o options) {
	o.Skip = func(*dataset.RowError) {}
	_, _ = read("fuzz", content, o)
	for row, err := range dataset.RowsFrom(strings.NewReader(content), "fuzz", o) {
		if err != nil {
			break
		}
		if err := row.Validate(); err != nil || !utf8.ValidString(row.Text+row.Label) {
			t.Fatalf("unsound row %+v: %v", row, err)
		}
	}
}

func FuzzFile(f *testing.F) {
	formats := append([]dataset.Format{""}, dataset.Formats()...)
	for _, content := range spellings {
		f.Add(content, uint8(0))
	}
	for _, files := range exports {
		for _, content := range files {
			f.Add(content, uint8(0))
		}
	}
	for _, content := range []string{tang, sina, ecisa, semEval, "text\tlabel\n\"a\t1\nb\"\t2\n"} {
		f.Add(content, uint8(0))
	}
	f.Fuzz(func(t *testing.T, content string, format uint8) {
		checkFile(t, content, options{Format: formats[int(format)%len(formats)]})
	})
}

func FuzzCell(f *testing.F) {
	for _, cell := range []string{
		"{'joy': 1}", "joy:1,200 anger:2", "['a', \"b\"]", "a;b", "-5.0", "1.200,5", "[1 0 1]", "a#b", `[{"choices":["a"]}]`, "('a',)",
	} {
		f.Add(cell)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		for _, name := range []string{"votes", "votes.joy", "label", "labels", "context"} {
			checkFile(t, "text;"+name+"\na;\""+strings.ReplaceAll(cell, `"`, `""`)+`"`, options{Format: dataset.CSV})
		}
	})
}

// FuzzSheet changes a sheet inside the archive, where checksums do not hide it.
func FuzzSheet(f *testing.F) {
	const path = "xl/worksheets/sheet2.xml"
	packed := workbook(f, false, "data")
	book, _ := zip.NewReader(strings.NewReader(packed), int64(len(packed)))
	part, _ := book.Open(path)
	sheet, _ := io.ReadAll(part)
	f.Add(sheet)
	f.Fuzz(func(t *testing.T, sheet []byte) {
		var b bytes.Buffer
		changed := zip.NewWriter(&b)
		for _, file := range book.File {
			if file.Name != path {
				_ = changed.Copy(file)
			}
		}
		w, _ := changed.CreateHeader(&zip.FileHeader{Name: path})
		_, _ = w.Write(sheet)
		changed.Close()
		checkFile(t, b.String(), options{})
	})
}
