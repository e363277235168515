//go:build !cgo

package jieba

import (
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/store"
	"github.com/affect/affect/tokenize/internal/tokentest"
)

func TestErrorsNameCgo(t *testing.T) {
	tokentest.WantError(t, Tokenizer{Dictionary: t.TempDir()}.Tokenize("好", new(emotion.Tokens)), "CGO_ENABLED")
	_, err := Tokenizer{}.Unpack(store.New())
	tokentest.WantError(t, err, "CGO_ENABLED")
}
