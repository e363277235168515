package fusion

import (
	"cmp"
	"slices"
	"strings"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/encoders"
)

// Article reads the news item that a text comments on, with encoders of its
// own. An article is encoded once for all its comments.
type Article struct {
	Sentence emotion.SentenceEncoder `yaml:"sentence" help:"reads the words of a sentence (default: cnn)"`
	Document emotion.DocumentEncoder `yaml:"document" help:"reads the sentences; none makes the article one sentence"`
	Join     emotion.Join            `yaml:"join" default:"concat" oneof:"concat product condition" help:"how it meets the text"`
}

func (Article) String() string { return "article" }

// FillParts puts in the default encoder.
func (a *Article) FillParts() {
	a.Sentence = cmp.Or[emotion.SentenceEncoder](a.Sentence, encoders.CNN{})
}

// Has implements [emotion.SideSource].
func (Article) Has(doc *emotion.Document) bool { return !blank(doc.Article) }

func blank(text string) bool { return strings.TrimSpace(text) == "" }

// AppendTexts implements [emotion.TextSource].
func (Article) AppendTexts(texts []string, doc *emotion.Document) []string {
	return append(texts, doc.Article)
}

// Build implements [emotion.SideSource].
func (a Article) Build(b *emotion.Builder) (emotion.Source, error) {
	reader, err := emotion.NewReader(b, a, a.Sentence, a.Document)
	if err != nil {
		return emotion.Source{}, err
	}
	reader.Remember()
	return emotion.Source{Width: reader.Width, Join: a.Join, Encode: reader.Read}, nil
}

// Context reads the neighbouring sentences, or the text itself where there are none.
type Context struct {
	Sentence emotion.SentenceEncoder `yaml:"sentence" help:"reads the words (default: a bidirectional gru of 32 units with attention)"`
	Document emotion.DocumentEncoder `yaml:"document" help:"reads the sentences; none makes the context one sentence"`
	Join     emotion.Join            `yaml:"join" default:"concat" oneof:"concat product condition" help:"how it meets the text"`
	Optional bool                    `yaml:"optional" help:"a row with no context lacks this source, and does not read its own text"`
}

func (Context) String() string { return "context" }

// FillParts puts in the default encoder.
func (c *Context) FillParts() {
	c.Sentence = cmp.Or[emotion.SentenceEncoder](c.Sentence, encoders.GRU{Units: 32, Bidirectional: true, Pool: encoders.Attention})
}

// Has implements [emotion.SideSource].
func (c Context) Has(doc *emotion.Document) bool { return !c.Optional || hasContext(doc) }

func hasContext(doc *emotion.Document) bool {
	return slices.ContainsFunc(doc.Context, func(sentence string) bool { return !blank(sentence) })
}

// AppendTexts implements [emotion.TextSource].
func (Context) AppendTexts(texts []string, doc *emotion.Document) []string {
	if hasContext(doc) {
		return append(texts, doc.Context...)
	}
	return append(texts, doc.Text)
}

// Build implements [emotion.SideSource].
func (c Context) Build(b *emotion.Builder) (emotion.Source, error) {
	reader, err := emotion.NewReader(b, c, c.Sentence, c.Document)
	if err != nil {
		return emotion.Source{}, err
	}
	return emotion.Source{Width: reader.Width, Join: c.Join, Encode: reader.Read}, nil
}

// Fields implements [emotion.FieldReader].
func (Article) Fields() []string { return []string{"article"} }

// Fields implements [emotion.FieldReader].
func (Context) Fields() []string { return []string{"context", "text"} }
