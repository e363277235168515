// Package atomicfile writes files so that a reader, even after a crash, finds
// the older content or the newer, and never a part.
//
// The content goes to a temporary file beside the destination, which is synced
// and then renamed. A symbolic link is followed, and an older file's owner, group
// and permissions are kept. A pipe, a device or /dev/stdout cannot be replaced, and is written
// directly.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// File is an unbuffered writer whose content takes effect on Commit.
type File struct {
	path   string // as the caller named it, for errors
	target string // what Commit replaces; empty if file is written directly
	file   *os.File
	err    error // the first failed write
	closed bool
}

// unfinished has the names of the temporary files that exist.
var unfinished sync.Map

// DiscardAll removes the temporary files, for a program that is about to die.
func DiscardAll() {
	for name := range unfinished.Range {
		_ = os.Remove(name.(string))
	}
}

// Create starts a file, failing now if path cannot be written. The caller
// should defer Close.
func Create(path string) (*File, error) {
	to, err := locate(path)
	if err != nil {
		return nil, failure(path, err)
	}
	f := &File{path: path}
	if to.stream {
		f.file, err = to.openStream()
	} else {
		f.target = to.path
		f.file, err = createBeside(to)
	}
	if err != nil {
		return nil, failure(path, err)
	}
	return f, nil
}

// Check reports whether path can be written, and leaves nothing behind.
func Check(path string) error {
	// Opening a pipe would wait for its reader, and closing it would end the input.
	if to, err := locate(path); err != nil || to.stream {
		return failure(path, err)
	}
	f, err := Create(path)
	if err != nil {
		return err
	}
	return f.Close()
}

// Write replaces the file at path with what write writes, unless that fails.
func Write(path string, write func(io.Writer) error) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := write(f); err != nil {
		return err
	}
	return f.Commit()
}

// Write implements [io.Writer]. After a failure, Commit fails too.
func (f *File) Write(p []byte) (int, error) {
	if f.closed {
		return 0, failure(f.path, fs.ErrClosed)
	}
	n, err := f.file.Write(p)
	f.err = cmp.Or(f.err, err)
	return n, failure(f.path, err)
}

// Fd is the file's descriptor, which tells whether it is a terminal.
func (f *File) Fd() uintptr { return f.file.Fd() }

// Commit puts the content in place and closes the file.
func (f *File) Commit() error {
	if f.closed {
		return failure(f.path, fs.ErrClosed)
	}
	if f.err != nil || f.target == "" {
		return cmp.Or(failure(f.path, f.err), f.Close())
	}
	f.closed = true
	defer unfinished.Delete(f.file.Name())
	err := cmp.Or(f.file.Sync(), f.file.Close())
	if err == nil {
		err = os.Rename(f.file.Name(), f.target)
	}
	if err != nil {
		os.Remove(f.file.Name())
		return failure(f.path, err)
	}
	// Not every system can sync a directory, and the file is whole either way.
	if dir, err := os.Open(filepath.Dir(f.target)); err == nil {
		_ = dir.Sync()
		dir.Close()
	}
	return nil
}

// Close discards the content, unless it was committed.
func (f *File) Close() error {
	if f.closed {
		return nil
	}
	f.closed = true
	defer unfinished.Delete(f.file.Name())
	if f.file == os.Stdout || f.file == os.Stderr {
		return nil
	}
	err := f.file.Close()
	if f.target != "" {
		err = os.Remove(f.file.Name())
	}
	return failure(f.path, err)
}

func createBeside(to destination) (*os.File, error) {
	perm := fs.FileMode(0o666)
	if to.older != nil {
		perm = 0o600 // until it has the older file's group
		// A rename would replace even a file that its owner has protected.
		older, err := os.OpenFile(to.path, os.O_WRONLY, 0)
		if err != nil {
			return nil, err
		}
		older.Close()
	}
	name := filepath.Join(filepath.Dir(to.path), ".affect-"+rand.Text()[:12]+".tmp")
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return nil, err
	}
	unfinished.Store(name, nil)
	if to.older != nil { // as far as the file system has owners and permissions
		keepOwner(file, to.older)
		keepACL(file, to.path)
		_ = file.Chmod(to.older.Mode().Perm())
	}
	return file, nil
}

// failure names the caller's path in err, in place of the temporary one.
func failure(path string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: "write", Path: path, Err: cmp.Or(errors.Unwrap(err), err)}
}
