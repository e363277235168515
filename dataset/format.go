package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/valyala/fastjson"
)

// Format is a kind of file.
type Format string

// The formats that can be read.
const (
	CSV      Format = "csv"      // split by commas, semicolons, tabs or bars, as its header is
	TSV      Format = "tsv"      // the same, trying tabs first
	XLSX     Format = "xlsx"     // an Excel workbook
	JSONL    Format = "jsonl"    // JSON Lines, or one JSON array
	Lines    Format = "lines"    // a text on each line
	FastText Format = "fasttext" // lines with __label__ words
	Tang     Format = "tang"     // user, product, rating and text, split by two tabs
	ECISA    Format = "ecisa"    // the XML of SMP-ECISA
	Sina     Format = "sina"     // time, votes and text, split by tabs
)

// Formats lists the formats that can be read.
func Formats() []Format { return []Format{CSV, TSV, XLSX, JSONL, Lines, FastText, Tang, ECISA, Sina} }

var extensions = map[string]Format{
	".csv": CSV, ".tsv": TSV, ".tab": TSV, ".xlsx": XLSX, ".xlsm": XLSX,
	".jsonl": JSONL, ".ndjson": JSONL, ".json": JSONL, ".ss": Tang, ".xml": ECISA,
}

func formatByName(name string) Format {
	return extensions[filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))]
}

func open(r io.Reader, name string, o Options, p purpose) (source, error) {
	if o.Format != "" && !slices.Contains(Formats(), o.Format) {
		return source{}, fmt.Errorf("unknown --input-format %q; the formats are %v", o.Format, Formats())
	}
	magic, r, err := unpack(r)
	if err != nil {
		return source{}, err
	}
	format := o.Format
	if format == "" {
		format = formatByName(name)
	}
	switch {
	case bytes.HasPrefix(magic, []byte("\xd0\xcf\x11\xe0")):
		return source{}, errors.New("an old .xls workbook, or one with a password; save it as a plain .xlsx or CSV file")
	case bytes.HasPrefix(magic, []byte("PAR1\x15")):
		return source{}, errors.New("a Parquet file; save it as CSV or JSON Lines")
	case bytes.HasPrefix(magic, []byte("PK\x03\x04")) || format == XLSX:
		return openWorkbook(r, name, o)
	}

	if r, err = toUTF8(r, magic, o.Encoding); err != nil {
		return source{}, err
	}
	head, r, err := peek(r, func(head []byte) bool { // a typed line must not wait for another
		return bytes.IndexByte(bytes.TrimLeft(head, jsonSpace), '\n') >= 0 ||
			format == Lines && bytes.IndexByte(head, '\n') >= 0
	})
	if err != nil {
		return source{}, err
	}
	first := strings.TrimLeft(string(head), jsonSpace)
	if end := strings.IndexAny(first, "\r\n"); end >= 0 {
		first = first[:end]
	}
	if strings.Contains(strings.TrimRight(first, "\x00"), "\x00") && bytes.Count(head, []byte{0}) > len(head)/8 {
		return source{}, errEncoding // UTF-16 without a mark can pass for UTF-8
	}
	if format == "" {
		format = formatByContent(first, o)
	}

	l := newLines(r, name, head)
	switch format {
	case CSV, TSV:
		return openDelimited(l, format, o)
	case JSONL:
		if strings.HasPrefix(first, "[") || strings.TrimSpace(first) == "{" {
			return jsonValues(r, name), nil
		}
		return jsonLines(l), nil
	case ECISA:
		return ecisaSentences(r, name), nil
	case FastText:
		return eachLine(l.nextFilled, l, parseFastText), nil
	case Tang:
		return eachLine(l.nextFilled, l, parseTang), nil
	case Sina:
		return eachLine(l.nextFilled, l, parseSina), nil
	}
	if p == predicting {
		return eachLine(l.next, l, parsePlain), nil
	}
	return eachLine(l.nextFilled, l, parsePlain), nil
}

var (
	jsonStart = regexp.MustCompile(`^(\{\s*"[^"]*"\s*:|\[\s*\{\s*("|$)|[\[{]\s*$|\[\s*\]\s*$)`)
	tangStart = regexp.MustCompile(`^[^\t]+\t\t[^\t]+\t\t\d+\t\t`)
	sinaStart = regexp.MustCompile(`^[^\t]+\tTotal:\d+ [^\t]+\t`)
)

// formatByContent goes by the first line that is not blank. Whatever has no
// clear sign of a format is plain lines, with any commas, quotes and brackets.
func formatByContent(first string, o Options) Format {
	switch {
	case jsonStart.MatchString(first), strings.HasPrefix(first, `["`) && fastjson.Validate(first) == nil:
		return JSONL
	case strings.HasPrefix(first, "<?xml"), strings.HasPrefix(first, "<SMP"):
		return ECISA
	case slices.ContainsFunc(strings.Fields(first), isFastTextLabel):
		return FastText
	case tangStart.MatchString(first):
		return Tang
	case sinaStart.MatchString(first):
		return Sina
	case len(o.Header) > 0, o.Columns.Text != "", looksLikeHeader(first, o.Columns):
		return CSV
	}
	return Lines
}
