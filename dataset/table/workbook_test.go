package table_test

import (
	"archive/zip"
	"io"
	"strings"
	"testing"

	"github.com/affect/affect/dataset/table"
)

// workbook holds one sheet, whose styles 1 to 4 are a date, yyyy.mm, 0"年" and [h]:mm.
func workbook(properties, sheet string) string {
	var b strings.Builder
	archive := zip.NewWriter(&b)
	for name, content := range map[string]string{
		"_rels/.rels": `<R><Relationship Id="a" Type="x/officeDocument" Target="xl/workbook.xml"/></R>`,
		"xl/_rels/workbook.xml.rels": `<R><Relationship Id="a" Target="s.xml"/><Relationship Type="x/styles" Target="/xl/styles.xml"/>` +
			`<Relationship Type="x/sharedStrings" Target="strings.xml"/></R>`,
		"xl/workbook.xml": `<workbook>` + properties + `<sheets><sheet name="S" id="a"/></sheets></workbook>`,
		"xl/strings.xml":  `<sst><si><r><t>a_x000D_</t></r><r><t>b</t></r><rPh><t>aid</t></rPh></si></sst>`,
		"xl/styles.xml": `<s><numFmts><numFmt numFmtId="164" formatCode="yyyy.mm"/><numFmt numFmtId="165" formatCode="0&quot;年&quot;"/></numFmts>` +
			`<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="46"/></cellXfs></s>`,
		"xl/s.xml": `<worksheet>` + sheet + `</worksheet>`,
	} {
		w, _ := archive.CreateHeader(&zip.FileHeader{Name: name})
		_, _ = io.WriteString(w, content)
	}
	archive.Close()
	return b.String()
}

var sheets = []struct{ name, properties, sheet, want string }{
	{"formats", "", `<row><c s="1"><v>40969</v></c><c s="2"><v>40969.4375</v></c><c s="3"><v>5</v></c><c s="4"><v>1.5</v></c></row>`,
		"1:2012-03-01|2012-03-01 10:30:00|5|36:00:00"},
	{"1904", `<workbookPr date1904="1"/>`, `<row><c s="2"><v>39507</v></c></row>`, "1:2012-03-01"},
	{"numbers", "", `<row r="3"><c r="B3"><v>1234567890123456789</v></c><c><v>1E-3</v></c><c t="b"><v>1</v></c></row>`, "3:|1234567890123456789|0.001|true"},
	{"shared text", "", `<row><c t="s"><v>0</v></c></row>`, "1:a\rb"},
	{"formulas", `<calcPr fullCalcOnLoad="1"/>`, `<row><c><f>_= dull</f><v/></c><c><f>)</f><v>0</v></c><c><f>1+1</f><v>2</v></c></row>`, "1:=_= dull|=)|2"},
	{"merged", "", `<row><c><v>1</v></c><c><v>2</v></c></row><row><c r="B2"><v>3</v></c></row><row><c r="B3"><v>4</v></c></row><mergeCell ref="A1:A2"/>`,
		"1:1|2 2:1|3 3:|4"},
	{"odd character", "", "<row><c t='inlineStr'><is><t>a\uffff</t></is></c></row><row><c><v>2</v></c></row>", "1:a\ufffd 2:2"},
	{"cut", "", `<row><c><v>1</v></c></row><row><c><v>2`, `1:1 f:2: not an xlsx workbook, or a damaged one: "unexpected EOF"`},
}

func TestCellsOfAWorkbook(t *testing.T) {
	for _, c := range sheets {
		if got := list(workbook(c.properties, c.sheet), table.Options{}); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func FuzzRows(f *testing.F) {
	for _, c := range sheets {
		f.Add(c.sheet)
	}
	f.Add("a,\"b\"\n# c\n")
	f.Fuzz(func(t *testing.T, content string) {
		for _, file := range []string{content, workbook("", content)} {
			last := 0
			for row, err := range table.Rows(strings.NewReader(file), "f", table.Options{Comment: "#"}) {
				if err == nil && (row.Line <= last || len(row.Cells) > table.MaxColumns) {
					t.Fatalf("row %d, after %d, has %d cells", row.Line, last, len(row.Cells))
				}
				last = row.Line
			}
		}
	})
}
