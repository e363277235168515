package checkpoint

import (
	"archive/zip"
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/affect/affect/checkpoint/internal/pickle"
)

// torchMagic is the first pickle of PyTorch's old format, after its protocol.
const torchMagic = "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19"

var errBigEndian = errors.New("it was saved on a big-endian machine")

// indexTorch reads what torch.save writes: a pickled dictionary of tensors, each
// a view of a storage, and the bytes of the storages.
func indexTorch(file *io.SectionReader) (map[string]tensor, error) {
	var start [32]byte
	if err := readAt(file, start[:], 0); err != nil {
		return nil, err
	}
	t := torchFile{file: &limitedFile{file, maxIndex}, size: file.Size(), storages: map[string]*storage{}}
	var err error
	switch start := string(start[:]); {
	case strings.HasPrefix(start, "PK\x03\x04"):
		err = t.readZip()
	case strings.Contains(start, torchMagic):
		err = t.readOld()
	default:
		err = errors.New("it is not a file that PyTorch saved")
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, zip.ErrFormat) {
		return nil, errCut
	} else if err != nil {
		return nil, err
	}
	return t.tensors()
}

// limitedFile lets only so many bytes be read.
type limitedFile struct {
	io.ReaderAt
	left int
}

func (f *limitedFile) ReadAt(p []byte, offset int64) (int, error) {
	if f.left -= len(p); f.left < 0 {
		return 0, errIndex
	}
	return f.ReaderAt.ReadAt(p, offset)
}

type torchFile struct {
	file     io.ReaderAt
	size     int64
	content  any
	storages map[string]*storage // by key
}

// storage is an array of numbers.
type storage struct {
	element    element
	start, end int64 // both 0 until its bytes are found
}

// view is a tensor as PyTorch describes it, in elements.
type view struct {
	*storage
	offset         int64
	shape, strides []int
}

// readZip reads the format of PyTorch 1.6 and later: FOLDER/data.pkl, and
// FOLDER/data/KEY for each storage.
func (t *torchFile) readZip() error {
	archive, err := zip.NewReader(t.file, t.size)
	if err != nil {
		return err
	}
	parts := map[string]*io.SectionReader{}
	for _, f := range archive.File {
		start, err := f.DataOffset()
		switch {
		case err != nil:
			return err
		case f.Method != zip.Store:
			return errors.New("it is a compressed archive, which torch.save does not write")
		case start > t.size || f.CompressedSize64 > uint64(t.size-start):
			return errCut
		}
		_, name, _ := strings.Cut(f.Name, "/")
		parts[name] = io.NewSectionReader(t.file, start, int64(f.CompressedSize64))
	}
	if order := parts["byteorder"]; order != nil && order.Size() != int64(len("little")) {
		return errBigEndian
	}
	if parts["data.pkl"] == nil {
		return errors.New("it is an archive with no data.pkl")
	}
	if t.content, err = t.pickles(parts["data.pkl"]).Read(); err != nil {
		return err
	}
	for key, s := range t.storages {
		if part := parts[path.Join("data", key)]; part != nil {
			_, s.start, _ = part.Outer()
			s.end = s.start + part.Size()
		}
	}
	return nil
}

// readOld reads five pickles, and then for each key in the last a count of
// elements and their bytes.
func (t *torchFile) readOld() error {
	section := io.NewSectionReader(t.file, 0, t.size)
	pickles := t.pickles(section)
	var version, machine, keys any
	for _, value := range []*any{new(any), &version, &machine, &t.content, &keys} {
		var err error
		if *value, err = pickles.Read(); err != nil {
			return err
		}
	}
	if machine, _ := machine.(pickle.Dict); machine["little_endian"] == false {
		return errBigEndian
	}
	list, ok := keys.(*pickle.List)
	if !ok || version != int64(1001) {
		return pickle.ErrDamaged
	}
	at, _ := section.Seek(-int64(pickles.In.Buffered()), io.SeekCurrent)
	for _, key := range *list {
		key, _ := key.(string)
		s := t.storages[key]
		if s == nil {
			return pickle.ErrDamaged
		}
		var prefix [8]byte
		if err := readAt(t.file, prefix[:], at); err != nil {
			return err
		}
		count, size := binary.LittleEndian.Uint64(prefix[:]), elementSizes[s.element]
		if s.start = at + 8; count > uint64((t.size-s.start)/size) {
			return errCut
		}
		s.end = s.start + int64(count)*size
		at = s.end
	}
	return nil
}

func (t *torchFile) pickles(in io.Reader) pickle.Reader {
	return pickle.Reader{In: bufio.NewReader(in), Call: rebuild, Persistent: t.storage}
}

var storageElements = map[pickle.Global]element{
	"torch.FloatStorage": f32, "torch.HalfStorage": f16, "torch.BFloat16Storage": bf16, "torch.DoubleStorage": "F64",
	"torch.LongStorage": "I64", "torch.IntStorage": "I32", "torch.ShortStorage": "I16", "torch.CharStorage": "I8",
	"torch.ByteStorage": "U8", "torch.BoolStorage": "BOOL",
}

// storage reads ("storage", class, key, device, count), which the old format follows with None.
func (t *torchFile) storage(id pickle.Tuple) (any, error) {
	if len(id) < 5 || id[0] != "storage" || len(id) > 5 && id[5] != nil {
		return nil, errors.New("it holds more than plain tensors; save the model's state_dict")
	}
	class, _ := id[1].(pickle.Global)
	key, _ := id[2].(string)
	element, ok := storageElements[class]
	if !ok {
		return nil, fmt.Errorf("tensors of %.80q are not supported", class)
	}
	if t.storages[key] == nil {
		t.storages[key] = &storage{element: element}
	}
	return t.storages[key], nil
}

// rebuild stands in for the few functions that make tensors.
func rebuild(function pickle.Global, arguments pickle.Tuple) (any, error) {
	switch function {
	case "torch._utils._rebuild_parameter":
		if len(arguments) > 0 {
			return arguments[0], nil
		}
	case "torch._utils._rebuild_tensor", "torch._utils._rebuild_tensor_v2":
		if len(arguments) >= 4 {
			s, _ := arguments[0].(*storage)
			offset, ok := arguments[1].(int64)
			v := &view{s, offset, dimensions(arguments[2]), dimensions(arguments[3])}
			if ok && s != nil && offset >= 0 && v.shape != nil && len(v.shape) == len(v.strides) {
				return v, nil
			}
		}
	default:
		return nil, fmt.Errorf("it asks to call %.80q, and no code from a checkpoint is run; save the model's state_dict", function)
	}
	return nil, pickle.ErrDamaged
}

// dimensions returns nil unless the value is a short tuple of integers.
func dimensions(value any) []int {
	tuple, ok := value.(pickle.Tuple)
	if !ok || len(tuple) > 8 {
		return nil
	}
	sizes := make([]int, len(tuple))
	for i, size := range tuple {
		size, ok := size.(int64)
		if sizes[i] = int(size); !ok || int64(sizes[i]) != size {
			return nil
		}
	}
	return sizes
}

func (t *torchFile) tensors() (map[string]tensor, error) {
	dict, ok := t.content.(pickle.Dict)
	if !ok {
		return nil, errors.New("it holds no dictionary of tensors; save the model's state_dict")
	}
	tensors := make(map[string]tensor, len(dict))
	for name, value := range dict {
		v, ok := value.(*view)
		if !ok {
			continue
		}
		size := elementSizes[v.element]
		if v.end == 0 || v.offset > (v.end-v.start)/size {
			return nil, fmt.Errorf("it lacks the numbers of tensor %.80q", name)
		}
		tensors[name] = tensor{v.element, v.shape, v.order(), v.start + v.offset*size, v.end}
	}
	return tensors, nil
}

func (v *view) order() order {
	dense := func(axes func([]int) iter.Seq2[int, int]) bool {
		stride := 1
		for i, size := range axes(v.shape) {
			if size > 1 && v.strides[i] != stride {
				return false
			}
			stride *= size
		}
		return true
	}
	switch {
	case dense(slices.Backward):
		return rowMajor
	case dense(slices.All):
		return columnMajor
	}
	return scattered
}
