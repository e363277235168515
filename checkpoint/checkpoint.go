// Package checkpoint reads pretrained transformers as Hugging Face saves them:
// the config, tokenizer and weights of BERT, DistilBERT, RoBERTa and XLM-R. It
// hides what differs between the four, and runs no code from a checkpoint.
//
// A checkpoint is a folder, or hf:ORG/NAME[@REVISION] in a program that imports
// the package hub.
package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/affect/affect/checkpoint/tokenizer"
)

// HubPrefix starts the name of a checkpoint on the Hugging Face hub.
const HubPrefix = "hf:"

// Checkpoint is an open checkpoint. Its weights stay on disk until they are
// asked for. It is safe for concurrent use.
type Checkpoint struct {
	Name      string // as given to Open
	Config    Config
	Tokenizer *tokenizer.Tokenizer

	weights *weights
}

// A Hub opens a name that starts with hf:.
type Hub func(ctx context.Context, name string) (*Checkpoint, error)

var hub Hub = func(_ context.Context, name string) (*Checkpoint, error) {
	return nil, describe(name, errors.New(`this program cannot download; it needs import _ "github.com/affect/affect/checkpoint/hub"`))
}

// RegisterHub sets what serves names that start with hf:. Call it from init.
func RegisterHub(h Hub) { hub = h }

// Is reports whether a name is meant as a checkpoint: it starts with hf:, or is
// that of a folder.
func Is(name string) bool {
	if strings.HasPrefix(name, HubPrefix) {
		return true
	}
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// Open opens a folder or hf:ORG/NAME[@REVISION], and checks that it holds each
// of [Config.Tensors]. The caller closes it.
func Open(ctx context.Context, name string) (*Checkpoint, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if strings.HasPrefix(name, HubPrefix) {
		return hub(ctx, name)
	}
	switch info, err := os.Stat(name); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, describe(name, fmt.Errorf("%w; a checkpoint is a folder or %sORG/NAME", fs.ErrNotExist, HubPrefix))
	case err != nil:
		return nil, describe(name, err)
	case !info.IsDir():
		return nil, describe(name, errors.New("it is a file; a checkpoint is the folder that holds config.json"))
	}
	return OpenFS(os.DirFS(name), name)
}

// OpenFS is [Open] for a folder whose files implement [io.ReaderAt], such as an
// embedded one. The name is for messages.
func OpenFS(folder fs.FS, name string) (*Checkpoint, error) {
	c := &Checkpoint{Name: name}
	if err := c.open(folder); err != nil {
		return nil, describe(name, err)
	}
	return c, nil
}

// open reads the small files first, so that a checkpoint which cannot be used
// is refused before its weights are downloaded.
func (c *Checkpoint) open(folder fs.FS) (err error) {
	if c.Config, err = readConfig(folder); err != nil {
		return err
	}
	if c.Tokenizer, err = tokenizer.Read(folder); err != nil {
		return err
	}
	if size := c.Tokenizer.Size(); size > c.Config.Vocabulary {
		return fmt.Errorf("the tokenizer has %d tokens, but config.json has vocab_size %d", size, c.Config.Vocabulary)
	}
	if c.weights, err = openWeights(folder); err != nil {
		return err
	}
	if err := cmp.Or(c.checkTensors(), c.checkVocabulary(folder)); err != nil {
		return errors.Join(err, c.Close())
	}
	return nil
}

// checkVocabulary finds a vocab.txt that is cut short, which nothing in the file would show.
func (c *Checkpoint) checkVocabulary(folder fs.FS) error {
	const spare = 20 // a table may be padded by one row in so many
	size, rows := c.Tokenizer.Size(), c.Config.Vocabulary
	if size >= rows-rows/spare {
		return nil
	}
	if _, err := fs.Stat(folder, "tokenizer.json"); err == nil {
		return nil
	}
	return fmt.Errorf("the tokenizer has only %d of the %d tokens in config.json; its vocabulary may be cut short", size, rows)
}

func (c *Checkpoint) checkTensors() error {
	room, unused := c.weights.size, maps.Clone(c.weights.tensors)
	for name, shape := range c.Config.Tensors() {
		t, err := c.find(name, shape)
		if err != nil {
			return err
		}
		delete(unused, c.Config.OwnName(name))
		if room -= t.bytes(); room < 0 { // or a small file could ask for any amount of memory
			return fmt.Errorf("%s: its tensors overlap", c.weights.name)
		}
	}
	if c.Has(layerName(c.Config.Layers) + "output.dense.weight") {
		return fmt.Errorf("%s has more layers than the %d in config.json", c.weights.name, c.Config.Layers)
	}
	for _, name := range slices.Sorted(maps.Keys(unused)) {
		if c.Config.wouldUse(name) {
			return fmt.Errorf("%s has the tensor %.100q, which a plain %s lacks", c.weights.name, name, c.Config.Architecture)
		}
	}
	return nil
}

// Has reports whether there is a tensor of this name.
func (c *Checkpoint) Has(name string) bool {
	_, ok := c.weights.tensors[c.Config.OwnName(name)]
	return ok
}

// Tensor reads a vector or matrix, in row-major order, if it has this shape.
// [Config.Tensors] lists the names.
func (c *Checkpoint) Tensor(name string, shape ...int) ([]float32, error) {
	t, err := c.find(name, shape)
	if err != nil {
		return nil, describe(c.Name, err)
	}
	values := make([]float32, t.rows()*t.columns())
	if err := c.ReadRows(values, name, 0, shape...); err != nil {
		return nil, err
	}
	return values, nil
}

// ReadRows fills dst with whole rows of a tensor, from the row first on, so
// that a large one need never be in memory as float32. The shape is that of the
// whole tensor; a vector is one row.
func (c *Checkpoint) ReadRows(dst []float32, name string, first int, shape ...int) error {
	t, err := c.find(name, shape)
	if err != nil {
		return describe(c.Name, err)
	}
	if err := t.readRows(c.weights.file, dst, first); err != nil {
		return describe(c.Name, fmt.Errorf("%s: tensor %s: %w", c.weights.name, c.Config.OwnName(name), err))
	}
	return nil
}

// Close closes the file of weights. The config and tokenizer stay usable.
func (c *Checkpoint) Close() error { return c.weights.file.Close() }

func (c *Checkpoint) find(name string, shape []int) (tensor, error) {
	return c.weights.find(c.Config.OwnName(name), shape)
}

func describe(name string, err error) error {
	return fmt.Errorf("checkpoint %s: %w", name, err)
}
