package linear

import (
	"context"
	"fmt"
	"maps"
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
	Fields     []string          `yaml:"fields" help:"any of text, article, context, user, product, votes and extra.COLUMN (default: those that the data has)"`
}

// The fields of a document.
const (
	textField    = "text"
	articleField = "article"
	contextField = "context"
	userField    = "user"
	productField = "product"
	votesField   = "votes"
	extraPrefix  = "extra."
)

var fieldNames = []string{textField, articleField, contextField, userField, productField, votesField}

const (
	maxFields = 100
	longText  = 100 // the mean number of words from which texts count as long
)

// Validate reports whether Fields names fields, each once.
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
	if f.Tokenizer == nil {
		f.Tokenizer = tokenize.Unicode{}
	}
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

	if len(f.Fields) == 0 {
		f.Fields = findFields(task)
	}
	missing := slices.DeleteFunc(slices.Clone(f.Fields), func(name string) bool { return hasField(task.Train.Docs, name) })
	if len(missing) == len(f.Fields) {
		return f, fmt.Errorf("no training row has any %s", strings.Join(missing, " or "))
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

// fieldText returns a field other than the votes.
func fieldText(doc *emotion.Document, name string) string {
	switch name {
	case textField:
		return doc.Text
	case articleField:
		return doc.Article
	case contextField:
		return strings.Join(doc.Context, "\n")
	case userField:
		return doc.User
	case productField:
		return doc.Product
	}
	return doc.Extra[strings.TrimPrefix(name, extraPrefix)]
}

func hasField(docs []emotion.Document, name string) bool {
	return slices.ContainsFunc(docs, func(doc emotion.Document) bool {
		if name == votesField {
			return len(doc.Votes) > 0
		}
		return fieldText(&doc, name) != ""
	})
}

// findFields lists the text and whichever other fields are worth reading.
func findFields(task *emotion.Task) []string {
	fields := []string{textField}
	for _, name := range fieldNames[1:] {
		if hasField(task.Train.Docs, name) {
			fields = append(fields, name)
		}
	}
	columns := map[string]bool{}
	for i := range task.Train.Docs {
		for column := range task.Train.Docs[i].Extra {
			columns[column] = true
		}
	}
	names := slices.Sorted(maps.Keys(columns))
	for _, column := range names[:min(len(names), maxFields-len(fields))] {
		switch category, telling := judgeColumn(task.Train, column); {
		case category && telling:
			task.Noticef("column %q nearly gives the answer away, so it is not read; name %s%s in fields to read it", column, extraPrefix, column)
		case category:
			fields = append(fields, extraPrefix+column)
		}
	}
	if len(fields) > 1 {
		task.Noticef("the model reads %s; set fields to choose others", strings.Join(fields, ", "))
	}
	return fields
}

// judgeColumn reports whether a column holds categories, each with several rows,
// and whether they explain most of the answers' variance. Such a column, like the
// stars that a label was made from, is unlikely to be there at prediction.
func judgeColumn(rows emotion.Rows, column string) (category, telling bool) {
	const rowsPerCategory, mostExplained = 10, 0.5
	byValue := map[string][]int{}
	var all []int
	for i := range rows.Docs {
		if value := rows.Docs[i].Extra[column]; value != "" {
			byValue[value] = append(byValue[value], i)
			all = append(all, i)
		}
	}
	if len(byValue) < 2 || len(byValue)*rowsPerCategory > len(all) {
		return false, false
	}
	left := 0.0
	for _, value := range slices.Sorted(maps.Keys(byValue)) {
		left += scatter(rows.Answers, byValue[value])
	}
	return true, left < (1-mostExplained)*scatter(rows.Answers, all)
}

// scatter is the summed squared distance of some answers from their mean.
func scatter(answers [][]float32, places []int) (total float64) {
	for label := range answers[0] {
		var sum, squares float64
		for _, i := range places {
			x := float64(answers[i][label])
			sum, squares = sum+x, squares+x*x
		}
		total += squares - sum*sum/float64(len(places))
	}
	return total
}
