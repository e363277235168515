package emotion

import (
	"maps"
	"slices"
	"strings"
)

// FieldReader is a [Scorer] or a [SideSource] that knows which fields of a [Document] it reads.
type FieldReader interface {
	// Fields names them as data files do: text, aspect, article, context, votes,
	// user, product, time and extra.COLUMN. Nil means that it cannot tell.
	Fields() []string
}

// FieldsOf names the fields that any of the readers reads, or is nil if one cannot tell.
func FieldsOf[T any](readers ...T) []string {
	fields := []string{}
	for _, reader := range readers {
		known, ok := any(reader).(FieldReader)
		if !ok || known.Fields() == nil {
			return nil
		}
		fields = append(fields, known.Fields()...)
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

// Fields names the fields of a [Document] that the model reads, or is nil if it cannot tell.
func (m *Trained) Fields() []string { return FieldsOf(m.scorer) }

// Allows implements [FieldChooser].
func (n Network) Allows(field string) bool {
	return slices.ContainsFunc(n.Sources, func(source SideSource) bool { return slices.Contains(FieldsOf(source), field) })
}

// Missing names the fields beside the text that the model learned with, and that none
// of docs has. It predicts without them, about as well as if it had never had them.
func (m *Trained) Missing(docs []Document) []string {
	given := sideFields(docs)
	return slices.DeleteFunc(m.Fields(), func(field string) bool {
		name := strings.ToLower(field)
		return field == "text" || slices.Contains(given, name) || m.experience.Lacked(name) || name == "aspect" && m.experience.Whole
	})
}

// sideFields names, in lower case, the fields beside the text that any of docs has.
func sideFields(docs []Document) []string {
	filled := func(text string) bool { return strings.TrimSpace(text) != "" }
	var aspect, article, context, votes, user, product, time bool
	found := map[string]bool{}
	for i := range docs {
		doc := &docs[i]
		aspect, article = aspect || filled(doc.Aspect), article || filled(doc.Article)
		user, product = user || filled(doc.User), product || filled(doc.Product)
		context = context || slices.ContainsFunc(doc.Context, filled)
		votes, time = votes || len(doc.Votes) > 0, time || !doc.Time.IsZero()
		for column, value := range doc.Extra {
			if filled(value) {
				found["extra."+strings.ToLower(column)] = true
			}
		}
	}
	maps.Copy(found, map[string]bool{"aspect": aspect, "article": article, "context": context, "votes": votes, "user": user, "product": product, "time": time})
	maps.DeleteFunc(found, func(_ string, has bool) bool { return !has })
	return slices.Sorted(maps.Keys(found))
}
