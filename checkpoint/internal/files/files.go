// Package files reads the small files of a checkpoint, in bounded memory.
package files

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// Limits on the sizes of files. XLM-R's tokenizer.json has 17 MB.
const (
	MaxSettings   = 4 << 20
	MaxVocabulary = 64 << 20
)

// ErrPointer reports the stub that git leaves in place of a large file.
var ErrPointer = errors.New("it is a Git LFS pointer, not the file itself; run git lfs pull")

// IsPointer reports whether a file that starts so is a Git LFS pointer.
func IsPointer(start []byte) bool {
	return bytes.HasPrefix(start, []byte("version https://git-lfs"))
}

// Read returns a file of at most limit bytes, less any byte order mark.
func Read(folder fs.FS, name string, limit int64) ([]byte, error) {
	file, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case int64(len(data)) > limit:
		return nil, fmt.Errorf("%s is larger than %d MiB", name, limit>>20)
	case IsPointer(data):
		return nil, fmt.Errorf("%s: %w", name, ErrPointer)
	}
	return bytes.TrimPrefix(data, []byte("\ufeff")), nil
}

// ReadJSON reads a file of at most limit bytes into the value pointed to. As in
// Python, a name may come twice in an object.
func ReadJSON(folder fs.FS, name string, limit int64, value any) error {
	data, err := Read(folder, name, limit)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value, jsontext.AllowDuplicateNames(true)); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// Optional returns err unless it says that a file does not exist.
func Optional(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
