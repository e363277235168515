package linear

// knownKeys returns the keys of the model that training goes on from, if any.
func (t *trainer) knownKeys() []uint32 {
	if t.start == nil {
		return nil
	}
	return t.start.index.keys[:t.start.index.len()]
}
