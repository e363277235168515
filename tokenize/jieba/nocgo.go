//go:build !cgo

package jieba

import (
	"errors"

	"github.com/affect/affect/tokenize/internal/dictionary"
)

var errUnavailable = errors.New(`the tokenizer "jieba" needs a program built with cgo (CGO_ENABLED=1); models trained with "gse" work in any`)

func ownFolder() (string, error) { return "", errUnavailable }

func load(dictionary.Files) (dictionary.Segmenter, error) { return nil, errUnavailable }
