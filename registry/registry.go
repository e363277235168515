// Package registry gives parts their names, so that a model can be written as
// a YAML spec, saved to a file and loaded again.
//
// The built-in parts and presets are always there. Other packages add theirs
// when imported, with [Register] and [RegisterPreset].
package registry

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/affect/affect/internal/options"
)

// The two words that specs keep for themselves.
const (
	typeKey = "type"
	none    = "none"
)

var validName = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)

// entry is a registered part.
type entry struct {
	kind     reflect.Type // an interface
	kindName string
	name     string
	typ      reflect.Type // a struct, or a pointer to one
}

var parts struct {
	sync.RWMutex
	list []entry
}

// Register names a part of some kind, an interface that the part implements:
//
//	registry.Register[emotion.Tokenizer]("lines", Lines{})
//
// The part is a zero struct whose exported fields are its options, as
// doc/composing.md describes. A type has one name in each kind that it is
// registered for. Register is meant for init functions, and panics if the name
// is taken or the part is unfit.
func Register[Kind any](name string, part Kind) {
	parts.Lock()
	defer parts.Unlock()
	kind := reflect.TypeFor[Kind]()
	e := entry{kind, kindName(kind), name, reflect.TypeOf(part)}
	if problem := unfit(e, reflect.Indirect(reflect.ValueOf(part))); problem != "" {
		panic(fmt.Sprintf("registry: cannot register %T as %q: %s", part, name, problem))
	}
	parts.list = append(parts.list, e)
}

func unfit(e entry, part reflect.Value) string {
	switch {
	case e.kind.Kind() != reflect.Interface:
		return "name its kind, as in Register[emotion.Tokenizer]"
	case !validName.MatchString(e.name) || e.name == none:
		return "a name is lower-case letters, digits, - and _, and is not " + none
	case part.Kind() != reflect.Struct || !part.IsZero():
		return "a part is registered as a zero struct, with its defaults in tags"
	}
	if _, ok := findOption(part.Type(), typeKey); ok {
		return "no option can be called " + typeKey
	}
	for _, other := range parts.list {
		if other.kind == e.kind && (other.name == e.name || pointee(other.typ) == pointee(e.typ)) {
			return fmt.Sprintf("%v is already the %s %q", other.typ, e.kindName, other.name)
		}
	}
	return ""
}

// entries returns the registered parts, sorted by kind and name.
func entries() []entry {
	parts.RLock()
	defer parts.RUnlock()
	return slices.SortedFunc(slices.Values(parts.list), func(a, b entry) int {
		return cmp.Or(strings.Compare(a.kindName, b.kindName), strings.Compare(a.name, b.name))
	})
}

// UnknownError says that a part or a preset is not in this program.
type UnknownError struct {
	Kind  string // such as "tokenizer" or "preset"
	Name  string
	Known []string
}

func (e *UnknownError) Error() string {
	message := fmt.Sprintf("unknown %s %q; this program has %s", e.Kind, e.Name, cmp.Or(strings.Join(e.Known, ", "), "no others"))
	if e.Kind == presetKind {
		return message
	}
	return message + " (is the import of the package that registers it missing?)"
}

func findPart(kind reflect.Type, name string) (entry, error) {
	var known []string
	for _, e := range entries() {
		if e.kind == kind {
			if strings.EqualFold(e.name, name) {
				return e, nil
			}
			known = append(known, e.name)
		}
	}
	return entry{}, &UnknownError{kindName(kind), name, known}
}

// nameOf names the part that an interface value holds.
func nameOf(part reflect.Value) (string, error) {
	kind, typ := part.Type(), part.Elem().Type()
	for _, e := range entries() {
		if e.kind == kind && pointee(e.typ) == pointee(typ) {
			return e.name, nil
		}
	}
	return "", fmt.Errorf("%v has no name; call registry.Register[%v](name, %v{})", typ, kind, pointee(typ))
}

// zero returns a new part, and its settable struct.
func (e entry) zero() (part, fields reflect.Value) {
	pointer := reflect.New(pointee(e.typ))
	if e.typ.Kind() == reflect.Pointer {
		return pointer, pointer.Elem()
	}
	return pointer.Elem(), pointer.Elem()
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

// kindName spells SentenceEncoder as "sentence encoder".
func kindName(kind reflect.Type) string {
	return strings.ToLower(wordStart.ReplaceAllString(cmp.Or(kind.Name(), "part"), "$1 $2"))
}

func findOption(t reflect.Type, name string) (options.Option, bool) {
	for _, o := range options.List(t) {
		if o.Name == name {
			return o, true
		}
	}
	return options.Option{}, false
}
