// Package store holds the named tensors, word lists and other state that a
// model saves.
package store

import (
	"encoding/json/v2"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
)

// Store is a view of a set of named entries. Copies share the entries. Reading
// from several goroutines is safe.
type Store struct {
	prefix  string
	entries map[string]Tensor
}

// Tensor is an entry of a store.
type Tensor struct {
	Shape []int
	Data  any // a []T for a Number T, in row-major order
}

// Number is an element type of tensors.
type Number interface {
	float32 | float64 | int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64
}

// New returns an empty store.
func New() Store { return Store{entries: map[string]Tensor{}} }

// Of returns a store of these entries, and keeps the map.
func Of(entries map[string]Tensor) Store { return Store{entries: entries} }

// Sub returns the part of s whose names start with name.
func (s Store) Sub(name string) Store { return Store{s.prefix + name + ".", s.entries} }

// Has reports whether there is an entry of this name.
func (s Store) Has(name string) bool { _, ok := s.entries[s.prefix+name]; return ok }

// All yields the entries in the order of their names.
func (s Store) All() iter.Seq2[string, Tensor] {
	return func(yield func(string, Tensor) bool) {
		for _, full := range slices.Sorted(maps.Keys(s.entries)) {
			if name, ok := strings.CutPrefix(full, s.prefix); ok && !yield(name, s.entries[full]) {
				return
			}
		}
	}
}

// Include adds all the entries of other to s.
func (s Store) Include(other Store) {
	for name, tensor := range other.All() {
		s.entries[s.prefix+name] = tensor
	}
}

// Put keeps data, without copying it. With no shape it is a vector.
func (s Store) Put[T Number](name string, data []T, shape ...int) {
	if len(shape) == 0 {
		shape = []int{len(data)}
	}
	s.entries[s.prefix+name] = Tensor{slices.Clone(shape), data}
}

// Delete removes an entry, if there is one.
func (s Store) Delete(name string) { delete(s.entries, s.prefix+name) }

// Get returns a tensor, without copying it, if it has this type and shape.
// With no shape, any will do.
func (s Store) Get[T Number](name string, shape ...int) ([]T, error) {
	e, ok := s.entries[s.prefix+name]
	if !ok {
		return nil, fmt.Errorf("%s%s is missing", s.prefix, name)
	}
	data, ok := e.Data.([]T)
	if !ok {
		return nil, fmt.Errorf("%s%s is a %T, not a %T", s.prefix, name, e.Data, data)
	}
	if len(shape) > 0 && !slices.Equal(shape, e.Shape) {
		return nil, fmt.Errorf("%s%s has shape %v, not %v", s.prefix, name, e.Shape, shape)
	}
	return data, nil
}

// PutJSON keeps a small value as JSON.
func (s Store) PutJSON(name string, value any) error {
	data, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		return fmt.Errorf("%s%s: %w", s.prefix, name, err)
	}
	s.Put(name, data)
	return nil
}

// GetJSON reads what PutJSON kept into the value pointed to.
func (s Store) GetJSON(name string, value any) error {
	data, err := s.Get[byte](name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s%s: %w", s.prefix, name, err)
	}
	return nil
}

// PutStrings keeps a list of strings byte for byte, valid UTF-8 or not.
func (s Store) PutStrings(name string, list []string) {
	var letters []byte
	ends := make([]uint32, len(list))
	for i, word := range list {
		letters = append(letters, word...)
		ends[i] = uint32(len(letters))
	}
	s.Put(name+".bytes", letters)
	s.Put(name+".ends", ends)
}

// GetStrings returns what PutStrings kept.
func (s Store) GetStrings(name string) ([]string, error) {
	letters, err := s.Get[byte](name + ".bytes")
	if err != nil {
		return nil, err
	}
	ends, err := s.Get[uint32](name + ".ends")
	if err != nil {
		return nil, err
	}
	all, list, start := string(letters), make([]string, len(ends)), uint32(0)
	for i, end := range ends {
		if end < start || int64(end) > int64(len(all)) {
			return nil, fmt.Errorf("%s%s: string %d ends out of range", s.prefix, name, i)
		}
		list[i], start = all[start:end], end
	}
	return list, nil
}
