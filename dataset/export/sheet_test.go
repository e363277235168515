package export_test

import (
	"bytes"
	"cmp"
	"reflect"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/affect/affect/dataset/export"
)

func fillSheet(s *export.SheetWriter) error {
	return cmp.Or(s.Start("one", export.Heading{Name: "n"}, export.Heading{Name: "share", Width: 6}, export.Heading{Name: "text"}),
		s.Add(1, 0.25, "=1+1"), s.Add(export.Given("7"), nil, export.Given("007\x1b")))
}

func TestSheetsAsText(t *testing.T) {
	for format, want := range map[export.Format]string{
		export.CSV:   "\ufeffn,share,text\r\n1,0.25,'=1+1\r\n7,,007\x1b\r\n",
		export.JSONL: `{"n":1,"share":0.25,"text":"=1+1"}` + "\n" + `{"n":"7","share":null,"text":"007\u001b"}` + "\n",
		export.Table: "n  share   text\n1  0.250   =1+1\n7          007\ufffd\n",
	} {
		var out bytes.Buffer
		if err := export.WriteSheets(&out, export.Options{Format: format}, fillSheet); err != nil || out.String() != want {
			t.Errorf("%s: %q, %v", format, &out, err)
		}
	}
}

func TestAWorkbookHoldsSeveralSheets(t *testing.T) {
	var out bytes.Buffer
	err := export.WriteSheets(&out, export.Options{Format: export.XLSX}, func(s *export.SheetWriter) error {
		return cmp.Or(fillSheet(s), s.Start("two", export.Heading{Name: "code"}), s.Add(export.Given("007")))
	})
	if err != nil {
		t.Fatal(err)
	}
	file, err := excelize.OpenReader(&out)
	if err != nil {
		t.Fatal(err)
	}
	one, _ := file.GetRows("one")
	two, _ := file.GetRows("two")
	formula, _ := file.GetCellFormula("one", "C2")
	if !reflect.DeepEqual(file.GetSheetList(), []string{"one", "two"}) || !reflect.DeepEqual(one[1], []string{"1", "0.25", "=1+1"}) || two[1][0] != "007" || formula != "" {
		t.Errorf("the sheets %q hold %q and %q", file.GetSheetList(), one, two)
	}
}
