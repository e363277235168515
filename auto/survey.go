package auto

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/linear"
	"github.com/affect/affect/tokenize"
)

const (
	sampleRows  = 2000
	longText    = 100 // the mean number of tokens from which texts count as long
	rowsPerName = 3   // a user or product with fewer, on average, teaches a network only noise
)

// survey is what planning knows of the training rows.
type survey struct {
	emotion.Workload
	kind   emotion.Kind
	script fold.Census // of a sample
	fields []string    // beside the text, those that networks should read
}

// takeSurvey looks at the fields named, or at all if there are none.
func takeSurvey(ctx context.Context, task *emotion.Task, fields []string) (*survey, error) {
	docs := task.Train.Docs
	s := &survey{Rows: len(docs), Labels: len(task.Labels), Refit: true, kind: task.Kind}
	var textBytes, contextBytes, articleBytes, voted int
	articles, users, products := names{}, names{}, names{}
	for i := range docs {
		doc := &docs[i]
		textBytes += len(doc.Text)
		for _, sentence := range doc.Context {
			contextBytes += len(strings.TrimSpace(sentence))
		}
		if articles.add(doc.Article) == 1 {
			articleBytes += len(doc.Article)
		}
		users.add(doc.User)
		products.add(doc.Product)
		voted += len(doc.Votes)
	}
	for _, field := range []struct {
		name   string
		useful bool
		bytes  int
	}{
		{"article", articleBytes > 0, articleBytes}, {"context", contextBytes > 0, contextBytes},
		{"user", users.recur(), 0}, {"product", products.recur(), 0}, {"votes", voted > 0, 0},
	} {
		if field.useful && (linear.Features{Fields: fields}).Allows(field.name) {
			s.fields, s.SideTokens = append(s.fields, field.name), s.SideTokens+float64(field.bytes)
		}
	}
	tokens, han, err := s.perByte(ctx, docs)
	s.Tokens, s.Han, s.SideTokens = tokens*float64(textBytes), han*float64(textBytes), tokens*s.SideTokens
	return s, err
}

// perByte estimates the tokens and the Han characters in a byte of text, and notes the script.
func (s *survey) perByte(ctx context.Context, docs []emotion.Document) (tokens, han float64, err error) {
	var (
		cut   emotion.Tokens
		bytes float64
	)
	for i := 0; i < len(docs) && ctx.Err() == nil; i += len(docs)/sampleRows + 1 {
		cut.Reset()
		if err := (tokenize.Unicode{}).Tokenize(docs[i].Text, &cut); err != nil {
			return 0, 0, &emotion.DocumentError{Index: i, Err: err}
		}
		s.script.Count(docs[i].Text)
		tokens, bytes = tokens+float64(cut.Len()), bytes+float64(len(docs[i].Text))
	}
	return tokens / max(bytes, 1), float64(s.script.Han) / max(bytes, 1), ctx.Err()
}

// names counts the rows of each value of a field.
type names map[string]int

func (n names) add(name string) (count int) {
	if name = strings.TrimSpace(name); name != "" {
		n[name]++
	}
	return n[name]
}

func (n names) recur() bool {
	rows := 0
	for _, count := range n {
		rows += count
	}
	return rows > 0 && rows >= rowsPerName*len(n)
}

func (s *survey) length() float64       { return s.Tokens / float64(s.Rows) }
func (s *survey) long() bool            { return s.length() >= longText }
func (s *survey) chinese() bool         { return s.script.Chinese() }
func (s *survey) has(field string) bool { return slices.Contains(s.fields, field) }

// wordTokenizer returns what cuts the texts into words.
func (s *survey) wordTokenizer() emotion.Tokenizer {
	switch {
	case !s.chinese():
		return tokenize.Unicode{}
	case s.script.Segmented():
		return tokenize.Whitespace{}
	}
	return tokenize.Learned{}
}

func (s *survey) String() string {
	unit, with := "words", ""
	if s.chinese() {
		unit = "Chinese characters"
	}
	if len(s.fields) > 0 {
		with = ", with " + strings.Join(s.fields, ", ")
	}
	return fmt.Sprintf("%d training rows of about %.0f %s%s; %s, %d labels", s.Rows, s.length(), unit, with, s.kind, s.Labels)
}
