package dataset

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/affect/affect/dataset/textfile"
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
	SemEval  Format = "semeval"  // the XML of SemEval's aspect tasks
	Sina     Format = "sina"     // time, votes and text, split by tabs
)

// Formats lists the formats that can be read.
func Formats() []Format {
	return []Format{CSV, TSV, XLSX, JSONL, Lines, FastText, Tang, ECISA, SemEval, Sina}
}

var extensions = map[string]Format{
	".csv": CSV, ".tsv": TSV, ".tab": TSV, ".xlsx": XLSX, ".xlsm": XLSX,
	".jsonl": JSONL, ".ndjson": JSONL, ".json": JSONL, ".ss": Tang, ".xml": ECISA,
}

func formatByName(name string) Format {
	return extensions[filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))]
}

// open gives io.EOF for a file that is found to have no rows.
func open(r io.Reader, name string, o Options, p purpose) (source, error) {
	if o.Format != "" && !slices.Contains(Formats(), o.Format) {
		return source{}, fmt.Errorf("unknown format %q; the formats are %v", o.Format, Formats())
	}
	f, err := textfile.Open(r, name, o.Encoding)
	if err != nil {
		return source{}, err
	}
	format, first := cmp.Or(o.Format, formatByName(name)), ""
	if f.Zip {
		format = XLSX
	} else if format != Lines { // where a typed blank line must not wait for another
		if first, err = f.FirstLine(); err != nil {
			return source{}, err
		}
	}
	if format == "" {
		format = formatByContent(first, o)
	}
	switch format {
	case CSV, TSV, XLSX:
		return openTable(f, format, o)
	case JSONL:
		return openJSON(f, first, o.Columns)
	case ECISA, SemEval:
		return openXML(f, p), nil
	}
	return openLines(f, format, p)
}

var (
	jsonStart = regexp.MustCompile(`^(\{\s*"[^"]*"\s*:|\[\s*\{\s*("|$)|\[\s*\[\s*".*",\s*\{|[\[{]\s*$|\[\s*\]\s*$)`)
	tangStart = regexp.MustCompile(`^[^\t]+\t\t[^\t]+\t\t\d+\t\t`)
	sinaStart = regexp.MustCompile(`^[^\t]+\tTotal:\d+ [^\t]+\t`)
)

// formatByContent goes by the first line that is not blank. Whatever has no
// clear sign of a format is plain lines, with any commas, quotes and brackets.
func formatByContent(first string, o Options) Format {
	switch {
	case jsonStart.MatchString(first), strings.HasPrefix(first, `["`) && jsontext.Value(first).IsValid():
		return JSONL
	case strings.HasPrefix(first, "<?xml"), strings.HasPrefix(first, "<SMP"):
		return ECISA
	case strings.HasPrefix(first, "<sentences>"), strings.HasPrefix(first, "<Reviews>"):
		return SemEval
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
