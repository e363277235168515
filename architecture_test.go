package affect

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

const module = "github.com/affect/affect/"

// layers gives each package named in the table of doc/architecture.md its row.
func layers(t *testing.T) map[string]int {
	page, err := os.ReadFile("doc/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string]int{}
	for row, cell := range regexp.MustCompile("(?m)^\\| `[^|]*").FindAllString(string(page), -1) {
		for _, name := range regexp.MustCompile("`(.*?)`").FindAllStringSubmatch(cell, -1) {
			if _, err := os.Stat(name[1]); err != nil {
				t.Errorf("the table names %s: %v", name[1], err)
			}
			rows[name[1]] = row
		}
	}
	return rows
}

// entry returns the package's own name in the table, or that of the nearest folder above it.
func entry(rows map[string]int, pkg string) string {
	for ; pkg != "."; pkg = path.Dir(pkg) {
		if _, ok := rows[pkg]; ok {
			return pkg
		}
	}
	return ""
}

// eachImport calls do for each import of this module by a file that is no test.
func eachImport(t *testing.T, do func(pkg, imported string)) {
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && name != "." && (strings.ContainsAny(d.Name()[:1], "._") || d.Name() == "testdata"):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || path.Dir(name) == ".":
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		do(path.Dir(name), path.Dir(name))
		for _, spec := range file.Imports {
			if imported, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); ok {
				do(path.Dir(name), imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestImportsRunDownTheTableOfTheArchitecture(t *testing.T) {
	rows := layers(t)
	eachImport(t, func(pkg, imported string) {
		switch from, to := entry(rows, pkg), entry(rows, imported); {
		case to == "":
			t.Errorf("the table lacks %s", imported)
		case from != "" && from != to && rows[from] >= rows[to]:
			t.Errorf("%s imports %s, which is not below it", pkg, imported)
		}
	})
}

func TestBuiltInPartsUseNoKernelThatPluginsLack(t *testing.T) {
	eachImport(t, func(pkg, imported string) {
		if (pkg == "encoders" || pkg == "fusion" || pkg == "transformer") && imported == "internal/kernel" {
			t.Errorf("%s imports %s; offer what it needs in nn", pkg, imported)
		}
	})
}
