package transformer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/affect/affect/checkpoint"
	"github.com/affect/affect/checkpoint/tokenizer"
	"github.com/affect/affect/nn"
	"github.com/affect/affect/store"
)

// copyCheckpoint puts all that [Encoder.load] needs in a store. Tensors keep the
// names of [checkpoint.Config.Tensors], but a layer's query, key and value become one.
func (e Encoder) copyCheckpoint(ctx context.Context, into store.Store, c *checkpoint.Checkpoint, precision nn.Precision) error {
	config := c.Config
	if e.Pool != PoolHead {
		config.Head = nil
	}
	if err := cmp.Or(into.PutJSON("config", config), c.Tokenizer.Save(into.Sub("tokenizer"))); err != nil {
		return err
	}
	for name, shape := range config.Tensors() {
		parts := []string{name}
		switch attention, rest, _ := strings.Cut(name, ".self."); {
		case strings.HasPrefix(rest, "query."):
			kind := strings.TrimPrefix(rest, "query")
			name, parts = attention+".qkv"+kind, append(parts, attention+".self.key"+kind, attention+".self.value"+kind)
		case rest != "", strings.HasPrefix(name, "classifier."):
			continue
		}
		if err := cmp.Or(ctx.Err(), copyJoined(into, name, c, parts, shape, precision)); err != nil {
			return err
		}
	}
	return nil
}

// copyJoined stacks matrices of one shape, or puts vectors end to end in one row.
func copyJoined(into store.Store, name string, c *checkpoint.Checkpoint, parts []string, shape []int, precision nn.Precision) error {
	height, width := 1, shape[len(shape)-1]
	rows, cols := 1, len(parts)*width
	if len(shape) == 2 {
		height, rows, cols = shape[0], len(parts)*shape[0], width
	}
	return nn.PutMatrix(into, name, rows, cols, precision, func(dst []float32, first int) error {
		for len(dst) > 0 {
			n := min(len(dst)/width, height-first%height)
			if err := c.ReadRows(dst[:n*width], parts[first/height], first%height, shape...); err != nil {
				return err
			}
			dst, first = dst[n*width:], first+n
		}
		return nil
	})
}

var gatings = map[checkpoint.Activation]nn.Gating{checkpoint.GELU: nn.GELU, checkpoint.GELUTanh: nn.TanhGELU, checkpoint.ReLU: nn.Rectifier}

// load makes the model from the store of s. The caller checks the scope's parameters for errors.
func (e Encoder) load(s nn.Scope) (m *model, err error) {
	m = &model{pool: e.Pool, dropout: *e.Dropout}
	if err := s.Store.GetJSON("config", &m.config); err != nil {
		return nil, err
	}
	if err := m.config.Validate(); err != nil {
		return nil, err
	}
	if m.tokenizer, err = tokenizer.Load(s.Store.Sub("tokenizer")); err != nil {
		return nil, err
	}
	switch {
	case m.tokenizer.Size() > m.config.Vocabulary:
		return nil, fmt.Errorf("the tokenizer has %d tokens, and the model %d", m.tokenizer.Size(), m.config.Vocabulary)
	case e.Pool == PoolHead && m.config.Head == nil:
		return nil, errors.New("the checkpoint is no classifier, so it has no head to pool with")
	}
	m.window = min(e.Window, m.config.Window())
	m.findParams(s)
	return m, nil
}

func (m *model) findParams(s nn.Scope) {
	c := m.config
	stored := func(name string, rows, cols int) *nn.Param {
		m.params = append(m.params, s.Stored(name, rows, cols))
		return m.params[len(m.params)-1]
	}
	dense := func(name string, in, out int) nn.Projection {
		return nn.Projection{W: stored(name+".weight", out, in), B: stored(name+".bias", 1, out)}
	}
	norm := func(name string) nn.LayerNorm {
		name += ".LayerNorm"
		return nn.LayerNorm{Gain: stored(name+".weight", 1, c.Width), Bias: stored(name+".bias", 1, c.Width), Epsilon: c.Epsilon}
	}
	m.words = stored("embeddings.word_embeddings.weight", c.Vocabulary, c.Width)
	m.positions = stored("embeddings.position_embeddings.weight", c.Positions, c.Width)
	if c.TokenTypes > 0 {
		m.types = stored("embeddings.token_type_embeddings.weight", c.TokenTypes, c.Width)
	}
	m.norm = norm("embeddings")
	for i := range c.Layers {
		name := fmt.Sprintf("encoder.layer.%d.", i)
		m.layers = append(m.layers, layer{
			heads:         c.Heads,
			dropout:       m.dropout,
			qkv:           dense(name+"attention.qkv", c.Width, 3*c.Width),
			output:        dense(name+"attention.output.dense", c.Width, c.Width),
			attentionNorm: norm(name + "attention.output"),
			feedForward: nn.FeedForward{
				Up:     dense(name+"intermediate.dense", c.Width, c.Inner),
				Down:   dense(name+"output.dense", c.Inner, c.Width),
				Gating: gatings[c.Activation],
			},
			feedNorm: norm(name + "output"),
		})
		m.layers[i].paramsBelow = m.params
	}
	if m.pool == PoolHead {
		m.pooler = dense("pooler.dense", c.Width, c.Width)
	}
}
