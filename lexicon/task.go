package lexicon

import (
	"context"
	"errors"
	"fmt"

	"github.com/affect/affect/emotion"
)

// ForTask returns the lexicon for a part of a model that is being trained, in
// the tokenizer's spelling: the given one, or else that in file, or else one
// learned from the task's training and unlabelled texts. If those lack seeds,
// it gives notice and returns [DefaultSeeds].
func ForTask(ctx context.Context, task *emotion.Task, tokenizer emotion.Tokenizer, given Lexicon, file string) (l Lexicon, err error) {
	switch {
	case given != nil:
		l, err = given, given.Validate()
	case file != "":
		if l, err = ReadFile(file); errors.Is(err, ErrScale) || errors.Is(err, ErrEncoding) {
			err = fmt.Errorf("%w; convert the lexicon to word<TAB>score lines first", err)
		}
	default:
		l, err = PMI{Tokenizer: tokenizer}.Build(ctx, task.AllTexts())
		if errors.As(err, new(*SeedError)) {
			task.Noticef("the texts have too few opinion words to learn a lexicon from, so the built-in ones are used")
			l, err = DefaultSeeds(), nil
		}
	}
	if err != nil {
		return nil, err
	}
	return l.Normalize(tokenizer)
}
