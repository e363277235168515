package linear

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/tokenize"
)

// Features says what a model reads of a document. Options left nil are chosen
// by looking at the training rows.
type Features struct {
	Tokenizer  emotion.Tokenizer `yaml:"tokenizer" help:"cuts the text into words (default: unicode)"`
	Words      int               `yaml:"words" default:"3" min:"1" max:"6" help:"longest n-gram of words, or of Chinese characters"`
	Skip       *int              `yaml:"skip" min:"0" max:"8" help:"most words between the two of a pair (default: 2 on short texts, else 0)"`
	Characters *int              `yaml:"characters" min:"0" max:"8" help:"longest n-gram of letters within a word (default: 5 on short texts, else 0)"`
	Ending     *int              `yaml:"ending" min:"0" max:"1000" help:"last words of a text that count once more (default: 20 on long texts, else 0)"`
	Negation   string            `yaml:"negation" default:"mark" oneof:"mark flip off" help:"a negated word is a feature of its own (mark), and also counts against the plain word (flip)"`
	Contrast   float64           `yaml:"contrast" default:"2" min:"1" max:"100" help:"how many times more a sentence counts after a 'but' than before it"`
	Fields     []string          `yaml:"fields" help:"any of text, aspect, article, context, user, product, votes and extra.COLUMN (default: those that the data has, but no extra column; naming only extra columns adds them)"`

	spellings spellings
}

// longText is the mean number of words from which texts count as long.
const longText = 100

var errNothingToRead = errors.New("there is nothing to learn from")

// FillParts puts in the default tokenizer.
func (f *Features) FillParts() {
	f.Tokenizer = cmp.Or[emotion.Tokenizer](f.Tokenizer, tokenize.Unicode{})
}

// Validate checks Fields.
func (f Features) Validate() error {
	if len(f.Fields) > maxFields {
		return fmt.Errorf("there are %d fields; the limit is %d", len(f.Fields), maxFields)
	}
	for i, name := range f.Fields {
		if !slices.Contains(fieldNames, name) && !strings.HasPrefix(name, extraPrefix) {
			return fmt.Errorf("unknown field %q; use %s or %sCOLUMN", name, strings.Join(fieldNames, ", "), extraPrefix)
		}
		if slices.Contains(f.Fields[:i], name) {
			return fmt.Errorf("field %q is named twice", name)
		}
	}
	return nil
}

func (f Features) settled() bool {
	return f.Tokenizer != nil && f.Skip != nil && f.Characters != nil && f.Ending != nil && len(f.Fields) > 0
}

// plainWords returns features that are the words of the fields and nothing else.
func (f Features) plainWords() Features {
	f.Words, f.Skip, f.Characters, f.Ending, f.Negation, f.Contrast = 1, new(0), new(0), new(0), "off", 1
	return f
}

// settle chooses the options that depend on the data.
func (f Features) settle(ctx context.Context, task *emotion.Task) (_ Features, err error) {
	f.FillParts()
	if f.Tokenizer, err = emotion.ChooseTokenizer(f.Tokenizer, task.Train.Texts()); err != nil {
		return f, err
	}
	length, err := meanLength(ctx, f.Tokenizer, task.Train.Docs)
	if err != nil {
		return f, err
	}
	byLength := func(option **int, short, long int) {
		if *option == nil && length < longText {
			*option = &short
		} else if *option == nil {
			*option = &long
		}
	}
	byLength(&f.Skip, 2, 0)
	byLength(&f.Characters, 5, 0)
	byLength(&f.Ending, 0, 20)

	f.Fields = f.findFields(task)
	if err := f.Validate(); err != nil {
		return f, err
	}
	missing := slices.DeleteFunc(slices.Clone(f.Fields), func(name string) bool { return hasField(task.Train.Docs, name) })
	if len(missing) == len(f.Fields) {
		return f, fmt.Errorf("%w: no training row has any %s", errNothingToRead, strings.Join(missing, " or "))
	}
	if len(missing) > 0 {
		task.Noticef("no training row has any %s", strings.Join(missing, " or "))
	}
	return f, nil
}

// meanLength estimates the number of words in a text from an even sample.
func meanLength(ctx context.Context, tokenizer emotion.Tokenizer, docs []emotion.Document) (float64, error) {
	var tokens emotion.Tokens
	var words, texts float64
	for i := 0; i < len(docs) && ctx.Err() == nil; i += len(docs)/500 + 1 {
		tokens.Reset()
		if err := tokenizer.Tokenize(docs[i].Text, &tokens); err != nil {
			return 0, &emotion.DocumentError{Index: i, Err: err}
		}
		words, texts = words+float64(tokens.Len()), texts+1
	}
	return words / max(texts, 1), ctx.Err()
}
