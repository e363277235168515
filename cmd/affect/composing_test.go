package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/affect/affect/registry"
)

// The page's commands and overrides are run, and its Go must be found in code that other tests run.
func TestComposingPage(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	read := func(pattern string) (all string) {
		paths, _ := filepath.Glob(filepath.Join(root, pattern))
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			all += string(text)
		}
		return all
	}
	words := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	page, tested := read("doc/composing.md"), words(read("registry/example_test.go")+read("examples/plugin/*.go"))
	blocks := regexp.MustCompile("(?s)```(\\w*)\n(.*?)```").FindAllStringSubmatch(page, -1)
	overrides := regexp.MustCompile("(?m)^\\| `([\\w.]+=.*?)`").FindAllStringSubmatch(page, -1)
	if len(blocks) == 0 || len(overrides) == 0 {
		t.Fatal("the page has no code or no overrides")
	}
	for _, row := range overrides {
		if _, err := registry.Preset("bi-hsnn", row[1]); err != nil {
			t.Error(err)
		}
	}
	t.Chdir(t.TempDir())
	for _, block := range blocks {
		switch language, code := block[1], block[2]; language {
		case "go":
			if !strings.Contains(tested, words(code)) {
				t.Errorf("no tested file has:\n%s", code)
			}
		case "yaml": // its first line is "# NAME"
			if err := os.WriteFile(strings.Fields(code)[1], []byte(code), 0o600); err != nil {
				t.Fatal(err)
			}
		case "sh":
			runCommands(t, root, code)
		default:
			t.Errorf("nothing checks this block:\n%s", code)
		}
	}
}

// runCommands runs a block of the manual in the current folder, with the samples of the repository at root.
func runCommands(t *testing.T, root, code string) {
	t.Helper()
	for line := range strings.Lines(strings.ReplaceAll(code, "\\\n", "")) {
		args := strings.Fields(line)[1:]
		for i, arg := range args {
			if strings.HasPrefix(arg, "examples/") {
				args[i] = filepath.Join(root, arg)
			}
		}
		if got := affect(t, "", args...); got.status != 0 {
			t.Errorf("%s%s", line, got.log)
		}
	}
}
