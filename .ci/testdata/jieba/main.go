// Command jieba cuts a Chinese text into words with cgo.
package main

import (
	"fmt"
	"log"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/tokenize/jieba"
)

func main() {
	var tokens emotion.Tokens
	if err := (jieba.Tokenizer{}).Tokenize("房间很干净", &tokens); err != nil {
		log.Fatal(err)
	}
	fmt.Println(tokens.Words())
}
