// Command load only loads a model and predicts.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/registry"
)

func main() {
	model, err := registry.LoadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	p, err := model.Predict(context.Background(), emotion.Document{Text: os.Args[2]})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Label)
}
