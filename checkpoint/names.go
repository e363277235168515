package checkpoint

import (
	"iter"
	"strconv"
	"strings"
)

// Tensors yields the name and shape of each tensor of a model. The names are
// BERT's, whatever the architecture. A dense layer's weight has the shape
// [outputs, inputs], and it and a LayerNorm have a .weight and a .bias:
//
//	embeddings.{word,position,token_type}_embeddings.weight
//	embeddings.LayerNorm
//	encoder.layer.N.attention.self.{query,key,value}
//	encoder.layer.N.attention.output.{dense,LayerNorm}
//	encoder.layer.N.intermediate.dense
//	encoder.layer.N.output.{dense,LayerNorm}
//	pooler.dense, classifier (with a Head)
func (c Config) Tensors() iter.Seq2[string, []int] {
	return func(yield func(string, []int) bool) {
		more := true
		table := func(name string, shape ...int) { more = more && yield(name+".weight", shape) }
		affine := func(name string, shape ...int) {
			table(name, shape...)
			more = more && yield(name+".bias", []int{shape[0]})
		}
		table("embeddings.word_embeddings", c.Vocabulary, c.Width)
		table("embeddings.position_embeddings", c.Positions, c.Width)
		if c.TokenTypes > 0 {
			table("embeddings.token_type_embeddings", c.TokenTypes, c.Width)
		}
		affine("embeddings.LayerNorm", c.Width)
		for i := range c.Layers {
			layer := layerName(i)
			for _, part := range []string{"self.query", "self.key", "self.value", "output.dense"} {
				affine(layer+"attention."+part, c.Width, c.Width)
			}
			affine(layer+"attention.output.LayerNorm", c.Width)
			affine(layer+"intermediate.dense", c.Inner, c.Width)
			affine(layer+"output.dense", c.Width, c.Inner)
			affine(layer+"output.LayerNorm", c.Width)
		}
		if c.Head != nil {
			affine("pooler.dense", c.Width, c.Width)
			affine("classifier", len(c.Head.Labels), c.Width)
		}
	}
}

func layerName(i int) string { return "encoder.layer." + strconv.Itoa(i) + "." }

var (
	distilNames = strings.NewReplacer(
		"encoder.layer.", "transformer.layer.",
		"attention.self.query", "attention.q_lin",
		"attention.self.key", "attention.k_lin",
		"attention.self.value", "attention.v_lin",
		"attention.output.dense", "attention.out_lin",
		"attention.output.LayerNorm", "sa_layer_norm",
		"intermediate.dense", "ffn.lin1",
		"output.dense", "ffn.lin2",
		"output.LayerNorm", "output_layer_norm",
		"pooler.dense", "pre_classifier",
	)
	robertaHeadNames = strings.NewReplacer(
		"pooler.dense", "classifier.dense",
		"classifier.weight", "classifier.out_proj.weight",
		"classifier.bias", "classifier.out_proj.bias",
	)
)

// OwnName returns the architecture's own name for one of [Config.Tensors].
func (c Config) OwnName(name string) string {
	switch {
	case c.Architecture == DistilBERT:
		return distilNames.Replace(name)
	case c.Architecture != BERT && c.Head != nil:
		return robertaHeadNames.Replace(name)
	}
	return name
}

// wouldUse reports whether a tensor belongs to the encoder or the classifier, as an adapter's
// does. The heads of pretraining do not, nor do the buffers of ids that older code saved.
func (c Config) wouldUse(ownName string) bool {
	part, _, _ := strings.Cut(ownName, ".")
	inEncoder := part == "embeddings" || part == "encoder" || part == "transformer"
	return inEncoder && !strings.HasSuffix(ownName, "_ids") || part == "classifier" && c.Head != nil
}

var tensorFlowNames = strings.NewReplacer("LayerNorm.gamma", "LayerNorm.weight", "LayerNorm.beta", "LayerNorm.bias")

// plainName drops what depends on the class and the age of the code that saved
// a tensor.
func plainName(name string) string {
	for _, prefix := range []string{"module.", "bert.", "distilbert.", "roberta."} {
		name = strings.TrimPrefix(name, prefix)
	}
	return tensorFlowNames.Replace(name)
}
