package registry

import (
	"encoding/json/v2"
	"fmt"
	"io"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/atomicfile"
	"github.com/affect/affect/internal/modelfile"
	"github.com/affect/affect/internal/options"
	"github.com/affect/affect/store"
)

// The ways in which a model file can be unreadable, for [errors.Is]. A file
// that needs a part which is not registered gives an [*UnknownError].
var (
	ErrNotModel  = modelfile.ErrNotModel
	ErrTruncated = modelfile.ErrTruncated
	ErrDamaged   = modelfile.ErrDamaged
	ErrNewer     = modelfile.ErrNewer
)

// Save writes a model that was fitted or loaded, if all its parts are
// registered. The same model always gives the same bytes.
func Save(w io.Writer, model emotion.Model) error {
	if err := save(w, model); err != nil {
		return fmt.Errorf("cannot save the model: %w", err)
	}
	return nil
}

func save(w io.Writer, model emotion.Model) error {
	trained, ok := model.(*emotion.Trained)
	if model != nil && !ok {
		return fmt.Errorf("it is a %T, not one that emotion.Fit made", model)
	}
	if trained == nil || trained.Scorer() == nil {
		return emotion.ErrUntrained
	}
	family, err := options.Portable(trained.Scorer().Family())
	if err != nil {
		return err
	}
	spec, err := FormatSpec(family)
	if err != nil {
		return err
	}
	if _, err := ParseSpec(spec); err != nil {
		return fmt.Errorf("its spec would not load again: %w", err)
	}
	target, err := json.Marshal(trained.Target())
	if err != nil {
		return err
	}
	state := store.New()
	if err := trained.Save(state); err != nil {
		return err
	}
	return modelfile.Write(w, modelfile.Header{Spec: string(spec), Target: string(target)}, state)
}

// SaveFile is [Save] to a file. If it fails, an older file stays as it was.
func SaveFile(path string, model emotion.Model) error {
	return atomicfile.Write(path, func(w io.Writer) error { return Save(w, model) })
}

// Load reads what [Save] wrote, to the end of r. The model is an
// [*emotion.Trained], and needs no other file.
func Load(r io.Reader) (emotion.Model, error) {
	header, state, err := modelfile.Read(r)
	if err != nil {
		return nil, err
	}
	if header.Spec, err = migrate(header); err != nil {
		return nil, err
	}
	family, err := ParseSpec([]byte(header.Spec))
	if err != nil {
		return nil, fmt.Errorf("the model's spec: %w", err)
	}
	model, err := emotion.Restore(family, state)
	if err != nil {
		return nil, fmt.Errorf("cannot restore the model: %w", err)
	}
	return model, nil
}

// LoadFile is [Load] from a file.
func LoadFile(path string) (emotion.Model, error) { return readFile(path, Load) }

// Info is what the header of a model file says.
type Info struct {
	Version int    // of the file format
	Spec    string // YAML, with the options as training resolved them, in the present version's terms
	emotion.Target
	Bytes int64 // the size of the whole file
}

// Inspect reads only the header of a model file. It needs none of the model's
// parts to be registered, and does not notice damage past the header.
func Inspect(r io.Reader) (Info, error) {
	header, err := modelfile.ReadHeader(r)
	if err != nil {
		return Info{}, err
	}
	if header.Spec, err = migrate(header); err != nil {
		return Info{}, err
	}
	info := Info{Version: header.Version, Spec: header.Spec, Bytes: header.Bytes}
	if err := json.Unmarshal([]byte(header.Target), &info.Target); err != nil {
		return Info{}, fmt.Errorf("%w: its labels: %w", ErrDamaged, err)
	}
	return info, nil
}

// InspectFile is [Inspect] for a file.
func InspectFile(path string) (Info, error) { return readFile(path, Inspect) }
