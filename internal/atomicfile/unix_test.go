//go:build linux || darwin

package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestPermissions(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	path := older(t)
	must(t, os.Chmod(path, 0o606))
	for path, want := range map[string]fs.FileMode{path: 0o606, path + ".new": 0o640} {
		must(t, Write(path, text("newer")))
		if info, _ := os.Stat(path); info.Mode() != want {
			t.Errorf("%s has mode %v, want %v", path, info.Mode(), want)
		}
	}
}

func TestOwnerAndGroupAreKept(t *testing.T) {
	path := older(t)
	if err := os.Chown(path, 4321, 8765); err != nil {
		t.Skip("only root may give a file away")
	}
	must(t, Write(path, text("newer")))
	info, err := os.Stat(path)
	must(t, err)
	if got := info.Sys().(*syscall.Stat_t); got.Uid != 4321 || got.Gid != 8765 {
		t.Errorf("the file belongs to %d:%d", got.Uid, got.Gid)
	}
}

func TestDiscardAll(t *testing.T) {
	path := older(t)
	f, err := Create(path)
	must(t, err)
	defer f.Close()
	DiscardAll()
	wantAlone(t, path, "older")
}

func TestProtectedFileIsRefused(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root may write anything")
	}
	path := older(t)
	must(t, os.Chmod(path, 0o400))
	if err := Check(path); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %v", err)
	}
}

func TestLinksAreFollowed(t *testing.T) {
	for _, target := range []string{older(t), filepath.Join(t.TempDir(), "dangling")} {
		link := filepath.Join(t.TempDir(), "link")
		relative, err := filepath.Rel(filepath.Dir(link), target)
		must(t, err)
		must(t, os.Symlink(relative, link))
		must(t, Write(link, text("newer")))
		wantAlone(t, target, "newer")
		wantAlone(t, link, "newer")
	}
	loop := filepath.Join(t.TempDir(), "loop")
	must(t, os.Symlink(loop, loop))
	if Check(loop) == nil {
		t.Error("a loop of links passes")
	}
}

func TestNamedPipe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o600))
	must(t, Check(path)) // with no reader yet
	read := make(chan []byte)
	go func() { got, _ := os.ReadFile(path); read <- got }()
	must(t, Write(path, text("piped")))
	if got := <-read; string(got) != "piped" {
		t.Errorf("read %q", got)
	}
}

// A shell's >> must append, although the descriptor leads to a regular file.
func TestDescriptorIsNotReplaced(t *testing.T) {
	path := older(t)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	defer file.Close()
	must(t, Write(fmt.Sprint("/dev/fd/", file.Fd()), text(", more")))

	defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
	os.Stdout = file
	must(t, Write("/dev/stdout", text(", and more")))
	must(t, text(", still open")(file))
	wantAlone(t, path, "older, more, and more, still open")
}
