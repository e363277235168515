// Train builds the ready models. The same data gives the same files.
//
//	cd pretrained/train && go run . -data FOLDER [NAME...]
//
// FOLDER holds NAME.jsonl.gz for each model, with the columns text, label or
// labels, and source. The model cards say where the rows come from.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/registry"
)

var recipes = map[string]func() recipe{
	"zh-polarity": chinesePolarity,
	"en-polarity": englishPolarity,
	"en-emotion":  englishEmotion,
}

func main() {
	log.SetFlags(0)
	data := flag.String("data", "", "the folder of training files")
	out := flag.String("out", "..", "the folder of the models' packages")
	flag.Parse()
	if *data == "" {
		log.Fatal("name the folder of training files with -data")
	}
	names := flag.Args()
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(recipes))
	}
	for _, name := range names {
		from, to := filepath.Join(*data, name+".jsonl.gz"), filepath.Join(*out, strings.ReplaceAll(name, "-", ""), "model.affect")
		if err := build(context.Background(), name, from, to); err != nil {
			log.Fatalf("%s: %v", name, err)
		}
		fmt.Println(to)
	}
}

func build(ctx context.Context, name, from, to string) error {
	if recipes[name] == nil {
		return errors.New("there is no such model")
	}
	r := recipes[name]()
	data, err := dataset.Read(ctx, from, dataset.Options{})
	if err != nil {
		return err
	}
	model, err := emotion.Fit(ctx, r, data.Examples, emotion.Training{Seed: 1})
	if err != nil {
		return data.Locate(err)
	}
	return registry.SaveFile(to, model)
}
