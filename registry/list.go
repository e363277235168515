package registry

import (
	"reflect"
	"slices"

	"github.com/affect/affect/internal/options"
)

// Part describes a registered part.
type Part struct {
	Kind    string // such as "sentence encoder"
	Name    string
	Options []Option
}

// Option describes an option of a part. Default, Range and Help may be empty.
type Option struct {
	Name    string // dotted, if it is within a group of options
	Type    string // such as "integer", "list of number" or "tokenizer"
	Default string
	Range   string // such as "from 1 to 4096"
	Help    string
}

// Parts lists all parts, sorted by kind and then by name.
func Parts() []Part {
	var list []Part
	for _, e := range entries() {
		list = append(list, Part{e.kindName, e.name, describe(pointee(e.typ), "", nil)})
	}
	return list
}

// Registered returns the parts of one kind by name, with their options unset.
func Registered[Kind any]() map[string]Kind {
	found := map[string]Kind{}
	for _, e := range entries() {
		if e.kind == reflect.TypeFor[Kind]() {
			part, _ := e.zero()
			found[e.name] = part.Interface().(Kind)
		}
	}
	return found
}

func describe(t reflect.Type, path options.Path, outer []reflect.Type) []Option {
	var list []Option
	outer = append(outer, t)
	for _, o := range options.List(t) {
		if group := pointee(o.Type); isGroup(group) && !slices.Contains(outer, group) {
			list = append(list, describe(group, path.Field(o.Name), outer)...)
		} else {
			list = append(list, Option{string(path.Field(o.Name)), typeName(o.Type), o.Default, o.Range(), o.Help})
		}
	}
	return list
}

func typeName(t reflect.Type) string {
	t = pointee(t)
	switch zero := reflect.Zero(t); {
	case hasOwnSyntax(t):
		return t.String()
	case zero.CanInt(), zero.CanUint():
		return "integer"
	case zero.CanFloat():
		return "number"
	case t.Kind() == reflect.Bool:
		return "boolean"
	case t.Kind() == reflect.Slice:
		return "list of " + typeName(t.Elem())
	case t.Kind() == reflect.Interface:
		return kindName(t)
	case t.Kind() == reflect.Struct:
		return "options"
	}
	return t.Kind().String()
}
