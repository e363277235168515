package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error { _, err := io.WriteString(w, s); return err }
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// older returns the path of a file that is alone in its folder.
func older(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "模型.affect")
	must(t, os.WriteFile(path, []byte("older"), 0o600))
	return path
}

func wantAlone(t *testing.T, path, content string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != content {
		t.Errorf("the file holds %q, %v; want %q", got, err, content)
	}
	if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 {
		t.Errorf("the folder holds %v", files)
	}
}

func TestContentAppearsOnCommit(t *testing.T) {
	path := older(t)
	f, err := Create(path)
	must(t, err)
	must(t, text("newer")(f))
	if got, _ := os.ReadFile(path); string(got) != "older" {
		t.Errorf("before Commit the file holds %q", got)
	}
	must(t, f.Commit())
	must(t, f.Close())
	if f.Commit() == nil || text("late")(f) == nil {
		t.Error("a closed file accepts more")
	}
	wantAlone(t, path, "newer")
}

func TestFailureKeepsTheOlderFile(t *testing.T) {
	failure := errors.New("failure")
	for name, write := range map[string]func(io.Writer) error{
		"error": func(w io.Writer) error { return errors.Join(text("half")(w), failure) },
		"panic": func(w io.Writer) error { _ = text("half")(w); panic(failure) },
		"ignored write error": func(w io.Writer) error {
			f := w.(*File)
			sound := f.file
			f.file = nil // fails one write, as a full disk would
			_ = text("lost")(w)
			f.file = sound
			return text("the rest")(w)
		},
		"failed sync": func(w io.Writer) error { return w.(*File).file.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			path := older(t)
			defer wantAlone(t, path, "older")
			defer func() { _ = recover() }()
			if Write(path, write) == nil {
				t.Error("no error")
			}
		})
	}
}

func TestCheck(t *testing.T) {
	path := older(t)
	dir := filepath.Dir(path)
	must(t, Check(path))
	must(t, Check(filepath.Join(dir, strings.Repeat("n", 250))))
	for _, bad := range []string{"", dir, filepath.Join(dir, "no", "m"), filepath.Join(dir, "no") + "/", filepath.Join(path, "m"), filepath.Join(dir, strings.Repeat("n", 300))} {
		if err := Check(bad); err == nil || !strings.HasPrefix(err.Error(), "write "+bad+": ") || strings.Contains(err.Error(), ".tmp") {
			t.Errorf("Check(%q) = %v", bad, err)
		}
	}
	wantAlone(t, path, "older")
}

func ExampleWrite() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "words.txt")

	fmt.Println(Write(path, text("whole")))
	fmt.Println(Write(path, func(w io.Writer) error {
		fmt.Fprint(w, "ha")
		return errors.New("interrupted")
	}))
	content, _ := os.ReadFile(path)
	fmt.Println(string(content))
	// Output:
	// <nil>
	// interrupted
	// whole
}
