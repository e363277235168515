// Command plugin adds a tokenizer, an encoder and a side source to affect from
// a module of its own, then trains, saves and loads a model made of them.
//
//	go run . shop.affect
package main

import (
	"context"
	_ "embed"
	"fmt"
	"log"
	"os"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/emotiontest"
	"github.com/affect/affect/registry"
)

//go:embed shop.yaml
var shopSpec string

func init() {
	registry.Register[emotion.Tokenizer]("stems", Stems{})
	registry.Register[emotion.SentenceEncoder]("peak", Peak{})
	registry.Register[emotion.DocumentEncoder]("peak", Peak{})
	registry.Register[emotion.SideSource]("traffic", Traffic{})
	registry.RegisterPreset("shop", shopSpec)
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: plugin FILE")
	}
	ctx, path := context.Background(), os.Args[1]
	if err := train(ctx, path); err != nil {
		log.Fatal(err)
	}
	why, err := explain(ctx, path, "The staff were rudeness itself.")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(why.Label, why.Tokens, why.Sources)
}

func train(ctx context.Context, path string) error {
	family, err := registry.Preset("shop")
	if err != nil {
		return err
	}
	model, err := family.Fit(ctx, emotiontest.Examples(), emotion.Training{Seed: 1})
	if err != nil {
		return err
	}
	return registry.SaveFile(path, model)
}

func explain(ctx context.Context, path, text string) (emotion.Explanation, error) {
	model, err := registry.LoadFile(path)
	if err != nil {
		return emotion.Explanation{}, err
	}
	doc := emotion.Document{Text: text, Extra: map[string]string{"shop": "a new one"}}
	return model.(emotion.Explainer).Explain(ctx, doc)
}
