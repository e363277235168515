// Package checkpoint reads pretrained transformers as Hugging Face saves them:
// the config, tokenizer and weights of BERT, DistilBERT, RoBERTa and XLM-R. It
// hides what differs between the four, and runs no code from a checkpoint.
//
// A checkpoint is a folder, or hf:ORG/NAME[@REVISION] in a program that imports
// the package hub.
package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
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

// A Hub returns the files of the repository ORG/NAME[@REVISION]. Those that it
// opens must implement [io.ReaderAt].
type Hub func(ctx context.Context, repository string) (fs.FS, error)

var hub Hub = func(context.Context, string) (fs.FS, error) {
	return nil, errors.New(`this program cannot download; it needs import _ "github.com/affect/affect/checkpoint/hub"`)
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
	c := &Checkpoint{Name: name}
	folder, err := locate(ctx, name)
	if err == nil {
		err = c.open(folder)
	}
	if err != nil {
		return nil, c.describe(err)
	}
	return c, nil
}

func locate(ctx context.Context, name string) (fs.FS, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if repository, ok := strings.CutPrefix(name, HubPrefix); ok {
		return hub(ctx, repository)
	}
	info, err := os.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; a checkpoint is a folder or %sORG/NAME", fs.ErrNotExist, HubPrefix)
	} else if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return nil, errors.New("it is a file; a checkpoint is the folder that holds config.json")
	}
	return os.DirFS(name), nil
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
	if err := c.checkTensors(); err != nil {
		return errors.Join(err, c.Close())
	}
	return nil
}

func (c *Checkpoint) checkTensors() error {
	for name, shape := range c.Config.Tensors() {
		if _, err := c.find(name, shape); err != nil {
			return err
		}
	}
	if c.Has(layerName(c.Config.Layers) + "output.dense.weight") {
		return fmt.Errorf("%s has more layers than the %d in config.json", c.weights.name, c.Config.Layers)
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
		return nil, c.describe(err)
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
		return c.describe(err)
	}
	if err := t.readRows(c.weights.file, dst, first); err != nil {
		return c.describe(fmt.Errorf("%s: tensor %s: %w", c.weights.name, c.Config.OwnName(name), err))
	}
	return nil
}

// Close closes the file of weights. The config and tokenizer stay usable.
func (c *Checkpoint) Close() error { return c.weights.file.Close() }

func (c *Checkpoint) find(name string, shape []int) (tensor, error) {
	return c.weights.find(c.Config.OwnName(name), shape)
}

func (c *Checkpoint) describe(err error) error {
	return fmt.Errorf("checkpoint %s: %w", c.Name, err)
}
