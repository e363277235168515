package atomicfile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

const maxLinks = 40

// destination is what a path leads to.
type destination struct {
	path       string
	older      fs.FileInfo // nil if there is no file yet
	stream     bool        // it can only be written directly
	descriptor string      // N, if it is /dev/fd/N
}

// locate follows links one at a time, since the last may dangle, and one that
// stands for an open descriptor must not be followed to the file behind it.
func locate(path string) (destination, error) {
	if path == "" {
		return destination{}, errors.New("the path is empty")
	}
	older, err := os.Stat(path)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return destination{}, err
	case err == nil && older.IsDir():
		return destination{}, errors.New("it is a directory")
	}
	stream := older != nil && !older.Mode().IsRegular()
	for range maxLinks {
		dir, name := filepath.Split(path)
		if dir, err = filepath.EvalSymlinks(cmp.Or(dir, ".")); err != nil {
			return destination{}, err
		}
		if older != nil && holdsDescriptors(dir) {
			return destination{path: path, stream: true, descriptor: name}, nil
		}
		link, err := os.Readlink(path)
		if err != nil { // not a link
			if !stream {
				path, err = filepath.Abs(filepath.Join(dir, name))
				return destination{path: path, older: older}, err
			}
			return destination{path: path, stream: true}, nil
		}
		if path = link; !filepath.IsAbs(link) {
			path = dir + string(filepath.Separator) + link // Join would resolve ".." by spelling
		}
	}
	return destination{}, errors.New("too many links")
}

func holdsDescriptors(dir string) bool {
	descriptors, err := filepath.EvalSymlinks("/dev/fd")
	return err == nil && dir == descriptors
}

func (d destination) openStream() (*os.File, error) {
	switch d.descriptor {
	case "1":
		return os.Stdout, nil
	case "2":
		return os.Stderr, nil
	}
	return os.OpenFile(d.path, os.O_WRONLY|os.O_APPEND, 0)
}
