package fusion

import (
	"errors"
	"strings"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/nn"
)

// User learns a vector for each author. Vectors start at zero, which is also
// the vector of an author who was not seen in training.
type User struct {
	Dim  int          `yaml:"dim" default:"200" min:"1" max:"4096" help:"size of a vector"`
	Join emotion.Join `yaml:"join" default:"condition" oneof:"concat product condition" help:"how it meets the text"`
}

// Product learns a vector for each thing reviewed, as [User] does for authors.
type Product User

// Category learns a vector for each value of a column of Extra, such as a shop,
// as [User] does for authors. Letter case and padding make no difference.
type Category struct {
	Column string       `yaml:"column" help:"the key in Extra"`
	Dim    int          `yaml:"dim" default:"16" min:"1" max:"4096" help:"size of a vector"`
	Join   emotion.Join `yaml:"join" default:"concat" oneof:"concat product condition" help:"how it meets the text"`
}

func (User) String() string       { return "user" }
func (Product) String() string    { return "product" }
func (c Category) String() string { return "category " + c.Column }

func user(doc *emotion.Document) string    { return strings.TrimSpace(doc.User) }
func product(doc *emotion.Document) string { return strings.TrimSpace(doc.Product) }

func (c Category) value(doc *emotion.Document) string { return strings.ToLower(extra(doc, c.Column)) }

// extra returns a column's value, whatever the letter case of its name.
func extra(doc *emotion.Document, column string) string {
	value, ok := doc.Extra[column]
	if !ok {
		for name, other := range doc.Extra {
			if strings.EqualFold(name, column) {
				value = max(value, other) // the same in any order
			}
		}
	}
	return strings.TrimSpace(value)
}

// Has implements [emotion.SideSource].
func (User) Has(doc *emotion.Document) bool { return user(doc) != "" }

// Has implements [emotion.SideSource].
func (Product) Has(doc *emotion.Document) bool { return product(doc) != "" }

// Has implements [emotion.SideSource].
func (c Category) Has(doc *emotion.Document) bool { return extra(doc, c.Column) != "" }

// Build implements [emotion.SideSource].
func (u User) Build(b *emotion.Builder) (emotion.Source, error) {
	return categories(b, user, u.Dim, u.Join)
}

// Build implements [emotion.SideSource].
func (p Product) Build(b *emotion.Builder) (emotion.Source, error) {
	return categories(b, product, p.Dim, p.Join)
}

// Build implements [emotion.SideSource].
func (c Category) Build(b *emotion.Builder) (emotion.Source, error) {
	return categories(b, c.value, c.Dim, c.Join)
}

func categories(b *emotion.Builder, value func(*emotion.Document) string, dim int, join emotion.Join) (emotion.Source, error) {
	if b.Corpus != nil {
		var seen emotion.Vocabulary
		for i := range b.Corpus.Task.Train.Docs {
			if name := value(&b.Corpus.Task.Train.Docs[i]); name != "" {
				seen.Add([]byte(name))
			}
		}
		b.Store.PutStrings("names", seen.Words())
	}
	names, err := b.Store.GetStrings("names")
	if err != nil {
		return emotion.Source{}, err
	}
	known, vectors := emotion.NewVocabulary(names), b.Param("vectors", len(names), dim, nil)
	return emotion.Source{Width: dim, Join: join, Encode: func(batch *emotion.Batch) (*nn.Value, error) {
		ids := batch.Ints(len(batch.Docs))
		for i := range ids {
			var ok bool
			if ids[i], ok = known.ID(value(&batch.Docs[i])); !ok {
				ids[i] = nn.None
			}
		}
		return aroundNeutral(batch.Graph, batch.Lookup(vectors, ids), join), nil
	}}, nil
}

// aroundNeutral moves vectors that centre on zero to centre on one, if they are to be factors.
func aroundNeutral(g *nn.Graph, x *nn.Value, join emotion.Join) *nn.Value {
	if join != emotion.Product {
		return x
	}
	ones := g.New(x.Rows, x.Cols)
	for i := range ones.Data().Data {
		ones.Data().Data[i] = 1
	}
	return g.Add(x, ones)
}

// Validate reports a missing column.
func (c Category) Validate() error { return needColumn(c.Column) }

func needColumn(column string) error {
	if column == "" {
		return errors.New("name the column")
	}
	return nil
}

// Fields implements [emotion.FieldReader].
func (User) Fields() []string { return []string{"user"} }

// Fields implements [emotion.FieldReader].
func (Product) Fields() []string { return []string{"product"} }

// Fields implements [emotion.FieldReader].
func (c Category) Fields() []string { return []string{"extra." + c.Column} }
