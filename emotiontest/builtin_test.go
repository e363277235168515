package emotiontest

import (
	"os"
	"strings"
	"testing"

	"github.com/affect/affect/blend"
	"github.com/affect/affect/checkpoint/checkpointtest"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/encoders"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/linear"
	"github.com/affect/affect/registry"
	_ "github.com/affect/affect/tokenize/gse"
	"github.com/affect/affect/transformer"
)

// The built-in parts and presets, listed before any test registers its own.
var builtinParts, builtinPresets = registry.Parts(), registry.Presets()

// configured stands in for the parts that have an option with no default.
var configured = map[string]any{
	"stack":    encoders.Stack{Layers: []emotion.SentenceEncoder{encoders.Conv{Filters: 8}, encoders.GRU{Units: 8, Pool: encoders.Attention}}},
	"pmi-rae":  encoders.PMIRAE{Labels: true, Clauses: true},
	"category": fusion.Category{Column: "shop"},
	"number":   fusion.Number{Column: "price"},
	"network":  host(),
	"blend":    blend.Blend{Members: []emotion.Family{host(), linear.NGram{}}},
}

// tiny is a checkpoint with random weights, which need a high rate.
var tiny = checkpointtest.Spec{Layers: 1, Inner: 32, Window: 128}

func TestMain(m *testing.M) {
	cache, err := os.MkdirTemp("", "affect")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(cache)
	os.Setenv("AFFECT_CACHE", cache) // where jieba unpacks its dictionary
	m.Run()
}

func builtin[Kind any](name string) Kind {
	if part, ok := configured[name].(Kind); ok {
		return part
	}
	return registry.Registered[Kind]()[name]
}

func TestEveryBuiltinPart(t *testing.T) {
	for _, part := range builtinParts {
		t.Run(part.Kind+"/"+part.Name, func(t *testing.T) {
			t.Parallel()
			if testing.Short() && (part.Name == "jieba" || part.Name == "gse") {
				t.Skip("loading its dictionary takes seconds")
			}
			var err error
			switch part.Kind {
			case "tokenizer":
				err = TestTokenizer(builtin[emotion.Tokenizer](part.Name))
			case "word vectors":
				err = TestWordVectors(builtin[emotion.WordVectors](part.Name))
			case "sentence encoder":
				err = TestSentenceEncoder(builtin[emotion.SentenceEncoder](part.Name))
			case "document encoder":
				err = TestDocumentEncoder(builtin[emotion.DocumentEncoder](part.Name))
			case "text encoder":
				err = TestTextEncoder(transformer.Encoder{Checkpoint: checkpointtest.Write(t, tiny), Rate: 0.003})
			case "side source":
				err = TestSideSource(builtin[emotion.SideSource](part.Name))
			case "classifier":
				err = TestClassifier(builtin[emotion.Classifier](part.Name))
			case "family":
				err = TestFamily(builtin[emotion.Family](part.Name))
			default:
				t.Fatal("the kit has no test for this kind")
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
}

func TestEveryPreset(t *testing.T) {
	for _, preset := range builtinPresets {
		t.Run(preset.Name, func(t *testing.T) {
			t.Parallel()
			var small []string
			if strings.Contains(preset.Spec, "type: network") && !preset.Rival { // those are small as they are
				small = []string{"words.dim=12", "words.start=random"}
			}
			if preset.Name == "transformer" {
				small = append(small, "text.rate=0.003", "text.encoder="+checkpointtest.Write(t, tiny))
			}
			family, err := registry.Preset(preset.Name, small...)
			if err == nil {
				err = TestFamily(family)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
}
