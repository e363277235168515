package gse_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/tokenize"
)

func TestEvidenceByWord(t *testing.T) {
	const text = "房間令人失望, so bad"
	var tokens emotion.Tokens
	if err := (tokenize.Unicode{}).Tokenize(text, &tokens); err != nil {
		t.Fatal(err)
	}
	e, err := tokenize.ByWord(text, emotion.NewEvidence(&tokens, []float64{1, 2, 0, 0, 3, 4, 0, 5, 6}))
	var got []string
	for _, token := range e.Tokens {
		got = append(got, fmt.Sprint(text[token.Start:token.End], token.Weight))
	}
	if all := strings.Join(got, " "); err != nil || !strings.HasPrefix(all, "房間3 ") || !strings.HasSuffix(all, "失望7 ,0 so5 bad6") {
		t.Errorf("%q, %v", got, err)
	}
}
