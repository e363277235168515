package emotion

// FieldReader is a [Scorer] that knows which fields of a [Document] it reads.
type FieldReader interface {
	// Fields names them as data files do: text, aspect, article, context, votes,
	// user, product, time and extra.COLUMN. Nil means that it cannot tell.
	Fields() []string
}

// Fields names the fields of a [Document] that the model reads, or is nil if it cannot tell.
func (m *Trained) Fields() []string {
	if reader, ok := m.scorer.(FieldReader); ok {
		return reader.Fields()
	}
	return nil
}
