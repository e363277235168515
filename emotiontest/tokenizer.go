package emotiontest

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/affect/affect/emotion"
)

// TestTokenizer checks that, on its own texts and any that are given, a
// tokenizer adds non-empty words whose spans lie in the text and never go
// backwards, keeps the tokens that were there, ends the last sentence, and
// cuts the same from many goroutines.
func TestTokenizer(tokenizer emotion.Tokenizer, texts ...string) error {
	texts = slices.Clone(texts)
	for _, doc := range probes(Examples()) {
		texts = append(texts, doc.Text)
	}
	first := make([]emotion.Tokens, len(texts))
	network := host()
	network.Tokenizer = tokenizer
	return runChecks(
		resolved(&tokenizer),
		check{"choice", func() (err error) {
			tokenizer, err = emotion.ChooseTokenizer(tokenizer, slices.Values(texts))
			return err
		}},
		check{"tokens", func() error {
			for i, text := range texts {
				if err := cutAfterAWord(tokenizer, text, &first[i]); err != nil {
					return fmt.Errorf("text %.30q: %w", text, err)
				}
			}
			return nil
		}},
		check{"concurrent use", func() error {
			return concurrently(len(texts), func(i int) error {
				var again emotion.Tokens
				if err := cutAfterAWord(tokenizer, texts[i], &again); err != nil || reflect.DeepEqual(again, first[i]) {
					return err
				}
				return fmt.Errorf("text %.30q is cut otherwise than at first", texts[i])
			})
		}},
		inModel(network),
	)
}

// cutAfterAWord tokenizes text between two words of its own, and checks the result.
func cutAfterAWord(tokenizer emotion.Tokenizer, text string, tokens *emotion.Tokens) error {
	const marker = "marker"
	tokens.Add(marker, 0, 0)
	tokens.EndSentence()
	if err := tokenizer.Tokenize(text, tokens); err != nil {
		return err
	}
	if tokens.Len() == 0 || string(tokens.Word(0)) != marker {
		return errors.New("the words that were there are gone; Tokenize must append")
	}
	for i := 1; i < tokens.Len(); i++ {
		before, _ := tokens.Span(i - 1)
		if start, end := tokens.Span(i); len(tokens.Word(i)) == 0 || start < before || end <= start || end > len(text) {
			return fmt.Errorf("the word %.30q has the span %d to %d, after one from %d, in %d bytes", tokens.Word(i), start, end, before, len(text))
		}
	}
	tokens.Add(marker, 0, 0)
	for first, last := range tokens.Sentences() {
		if last == tokens.Len() && last-first > 1 {
			return errors.New("the last sentence is not ended")
		}
	}
	return nil
}
