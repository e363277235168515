package registry_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/emotiontest"
	"github.com/affect/affect/encoders"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/tokenize"
)

// A network composed in Go saves and loads as a preset does.
func Example() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	if err := compose(context.Background(), emotiontest.Examples(), filepath.Join(dir, "m.affect")); err != nil {
		fmt.Println(err)
	}
	// Output: joy
}

func compose(ctx context.Context, examples []emotion.Example, path string) error {
	net := emotion.Network{
		Tokenizer:  tokenize.Unicode{},
		Words:      embeddings.Table{Dim: 32},
		Sentence:   encoders.GRU{Units: 16, Bidirectional: true, Pool: encoders.Attention},
		Document:   encoders.Pool{},
		Sources:    []emotion.SideSource{fusion.User{Dim: 8}, fusion.Number{Column: "price"}},
		Classifier: fusion.Softmax{},
	}
	model, err := net.Fit(ctx, examples, emotion.Training{Seed: 1})
	if err != nil {
		return err
	}
	if err := registry.SaveFile(path, model); err != nil {
		return err
	}

	loaded, err := registry.LoadFile(path)
	if err != nil {
		return err
	}
	p, err := loaded.Predict(ctx, emotion.Document{Text: "Excellent room, happy staff!", User: "user1"})
	fmt.Println(p.Label)
	return err
}

func ExamplePreset() {
	family, err := registry.Preset("bi-hsnn", "sentence.filters=64", "sources=[votes]")
	if err != nil {
		log.Fatal(err)
	}
	net := family.(emotion.Network)
	fmt.Println(net.Sentence.(encoders.CNN).Filters, net.Sources)

	_, err = registry.Preset("bi-hsnn", "sentence.filters=0")
	fmt.Println(err)
	// Output:
	// 64 [votes]
	// set "sentence.filters=0": option sentence.filters: 0 is out of range; it must be from 1 to 4096
}
