package checkpoint

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/affect/affect/checkpoint/internal/files"
)

// maxIndex bounds the part of a file that lists its tensors. BERT's has 24 kB.
const maxIndex = 2 << 20

var (
	errCut   = errors.New("the file is cut short; download it again")
	errIndex = fmt.Errorf("its list of tensors is larger than %d MiB", maxIndex>>20)
)

// An indexer lists the tensors in a file of weights.
type indexer func(file *io.SectionReader) (map[string]tensor, error)

// formats are the files of weights, the preferred first.
var formats = []struct {
	name  string
	index indexer
}{
	{"model.safetensors", indexSafetensors},
	{"pytorch_model.bin", indexTorch},
}

type randomFile interface {
	fs.File
	io.ReaderAt
}

// weights is an open file of tensors.
type weights struct {
	name    string
	file    randomFile
	size    int64
	tensors map[string]tensor // by plainName
}

func openWeights(folder fs.FS) (*weights, error) {
	for _, format := range formats {
		file, err := folder.Open(format.name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		w := &weights{name: format.name}
		if err := w.index(file, format.index); err != nil {
			return nil, errors.Join(fmt.Errorf("%s: %w", w.name, err), file.Close())
		}
		return w, nil
	}
	return nil, errors.New("it has neither model.safetensors nor pytorch_model.bin")
}

func (w *weights) index(file fs.File, index indexer) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	var ok bool
	if w.file, ok = file.(randomFile); !ok || !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	start := make([]byte, 32)
	if err := readAt(w.file, start, 0); err != nil {
		return err
	}
	if files.IsPointer(start) {
		return files.ErrPointer
	}
	w.size = info.Size()
	tensors, err := index(io.NewSectionReader(w.file, 0, w.size))
	if err != nil {
		return err
	}
	w.tensors = make(map[string]tensor, len(tensors))
	for name, t := range tensors {
		plain := plainName(name)
		if _, ok := w.tensors[plain]; ok {
			return fmt.Errorf("it has two tensors for %.80q", plain)
		}
		w.tensors[plain] = t
	}
	return nil
}

func (w *weights) find(name string, shape []int) (tensor, error) {
	t, ok := w.tensors[name]
	if !ok {
		return t, fmt.Errorf("%s lacks the tensor %s", w.name, name)
	}
	if !slices.Equal(t.shape, shape) {
		return t, fmt.Errorf("%s: tensor %s has shape %v, not %v", w.name, name, t.shape[:min(len(t.shape), 8)], shape)
	}
	if err := t.check(); err != nil {
		return t, fmt.Errorf("%s: tensor %s: %w", w.name, name, err)
	}
	return t, nil
}

func readAt(file io.ReaderAt, dst []byte, offset int64) error {
	n, err := file.ReadAt(dst, offset)
	if n == len(dst) {
		return nil
	}
	if errors.Is(err, io.EOF) {
		return errCut
	}
	return err
}
