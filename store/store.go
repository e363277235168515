// Package store holds the named tensors, word lists and other state that a
// model saves.
package store

import (
	"encoding/json"
	"fmt"
	"slices"
)

// Store is a view of a set of named entries. Copies share the entries.
type Store struct {
	prefix  string
	entries map[string]entry
}

type entry struct {
	shape []int
	data  any // a []T for a Number T
}

// Number is an element type of tensors.
type Number interface {
	float32 | float64 | int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64
}

// New returns an empty store.
func New() Store { return Store{entries: map[string]entry{}} }

// Sub returns the part of s whose names start with name.
func (s Store) Sub(name string) Store { return Store{s.prefix + name + ".", s.entries} }

// Has reports whether there is an entry of this name.
func (s Store) Has(name string) bool { _, ok := s.entries[s.prefix+name]; return ok }

// Include adds all the entries of other to s.
func (s Store) Include(other Store) {
	for name, e := range other.entries {
		if len(name) >= len(other.prefix) && name[:len(other.prefix)] == other.prefix {
			s.entries[s.prefix+name[len(other.prefix):]] = e
		}
	}
}

// Put keeps data, without copying it. With no shape it is a vector.
func Put[T Number](s Store, name string, data []T, shape ...int) {
	if len(shape) == 0 {
		shape = []int{len(data)}
	}
	s.entries[s.prefix+name] = entry{shape, data}
}

// Get returns a tensor, without copying it, if it has this type and shape.
// With no shape, any will do.
func Get[T Number](s Store, name string, shape ...int) ([]T, error) {
	e, ok := s.entries[s.prefix+name]
	if !ok {
		return nil, fmt.Errorf("%s%s is missing", s.prefix, name)
	}
	data, ok := e.data.([]T)
	if !ok {
		return nil, fmt.Errorf("%s%s is a %T, not a %T", s.prefix, name, e.data, data)
	}
	if len(shape) > 0 && !slices.Equal(shape, e.shape) {
		return nil, fmt.Errorf("%s%s has shape %v, not %v", s.prefix, name, e.shape, shape)
	}
	return data, nil
}

// PutJSON keeps a small value as JSON.
func (s Store) PutJSON(name string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("%s%s: %w", s.prefix, name, err)
	}
	Put(s, name, data)
	return nil
}

// GetJSON reads what PutJSON kept into the value pointed to.
func (s Store) GetJSON(name string, value any) error {
	data, err := Get[byte](s, name)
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
	Put(s, name+".bytes", letters)
	Put(s, name+".ends", ends)
}

// GetStrings returns what PutStrings kept.
func (s Store) GetStrings(name string) ([]string, error) {
	letters, err := Get[byte](s, name+".bytes")
	if err != nil {
		return nil, err
	}
	ends, err := Get[uint32](s, name+".ends")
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
