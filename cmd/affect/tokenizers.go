package main

// The tokenizers of Chinese words register themselves, and load nothing until used.
import (
	_ "github.com/affect/affect/tokenize/gse"
	_ "github.com/affect/affect/tokenize/jieba"
)
