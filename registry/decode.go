package registry

import (
	"cmp"
	"encoding"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/affect/affect/internal/options"
)

// place is a settable value within a family.
type place struct {
	value  reflect.Value
	path   options.Path
	option options.Option // zero for an element of a list, or what a pointer points to
}

func (p place) with(value reflect.Value) place { return place{value: value, path: p.path} }

func (p place) element(i int) place { return place{value: p.value.Index(i), path: p.path.Index(i)} }

func (p place) field(name string) (place, error) {
	if o, ok := findOption(p.value.Type(), name); ok {
		return place{p.value.FieldByIndex(o.Index), p.path.Field(name), o}, nil
	}
	var known []string
	for _, o := range options.List(p.value.Type()) {
		known = append(known, o.Name)
	}
	return p, p.path.Errorf("unknown option %.80q; %v has %s", name, p.value.Type(), cmp.Or(strings.Join(known, ", "), "no options"))
}

// isGroup reports whether t is written as a mapping of options.
func isGroup(t reflect.Type) bool { return t.Kind() == reflect.Struct && !hasOwnSyntax(t) }

func hasOwnSyntax(t reflect.Type) bool {
	switch reflect.New(t).Interface().(type) {
	case yaml.Unmarshaler, encoding.TextUnmarshaler, *time.Duration:
		return true
	}
	return false
}

// decode replaces the value at p by what node says.
func decode(node *yaml.Node, p place) error {
	v := p.value
	v.SetZero()
	switch {
	case node.ShortTag() == "!!null":
		return nil
	case v.Kind() == reflect.Interface:
		return decodePart(node, p)
	case isGroup(v.Type()):
		return decodeOptions(node, p, node.Content)
	case v.Kind() == reflect.Pointer:
		if isGroup(v.Type().Elem()) && node.Value == none {
			return nil
		}
		v.Set(reflect.New(v.Type().Elem()))
		return decode(node, p.with(v.Elem()))
	case v.Kind() == reflect.Slice && !hasOwnSyntax(v.Type()):
		if err := decodeList(node, p); err != nil {
			return err
		}
	default:
		var number float64 // the library would cut 1.5 down to 1
		fraction := (v.CanInt() || v.CanUint()) && node.Decode(&number) == nil && number != math.Trunc(number)
		if fraction || node.Decode(v.Addr().Interface()) != nil {
			return mismatch(node, p)
		}
	}
	return refuseZero(p)
}

// refuseZero stops a zero that was written out from turning into the default.
func refuseZero(p place) error {
	if p.option.Default == "" || !options.Unset(p.value) {
		return nil
	}
	if byDefault, err := p.option.DefaultValue(); err != nil || options.Unset(byDefault) {
		return p.path.Wrap(err)
	}
	return p.path.Wrap(cmp.Or(p.option.Check(p.value),
		fmt.Errorf("it cannot be empty, zero or false; leave it out for the default, %s", p.option.Default)))
}

func mismatch(node *yaml.Node, p place) error {
	found := map[yaml.Kind]string{yaml.SequenceNode: "a list", yaml.MappingNode: "a mapping"}[node.Kind]
	want := typeName(p.value.Type())
	if p.value.Kind() == reflect.Slice {
		want += " in [brackets]"
	}
	return p.path.Errorf("expected %s, found %s", want, cmp.Or(found, fmt.Sprintf("%.80q", node.Value)))
}

// decodePart reads "name" or "{type: name, option: value}".
func decodePart(node *yaml.Node, p place) error {
	name, pairs := node, []*yaml.Node(nil)
	if node.Kind == yaml.MappingNode {
		at := 0
		for at < len(node.Content) && node.Content[at].Value != typeKey {
			at += 2
		}
		if at == len(node.Content) || len(node.Content) > 2 && node.Content[at+1].ShortTag() == "!!null" {
			return p.path.Errorf("%s is missing; it names the %s", typeKey, kindName(p.value.Type()))
		}
		name, pairs = node.Content[at+1], slices.Concat(node.Content[:at], node.Content[at+2:])
	}
	switch {
	case name.Kind != yaml.ScalarNode:
		return mismatch(name, p)
	case name.Value == none || name.ShortTag() == "!!null":
		if len(pairs) > 0 {
			return p.path.Errorf("%s has no options", none)
		}
		return nil
	}
	e, err := findPart(p.value.Type(), name.Value)
	if err != nil {
		return p.path.Wrap(err)
	}
	part, fields := e.zero()
	if len(pairs) > 0 {
		if err := decodeOptions(node, p.with(fields), pairs); err != nil {
			return err
		}
	}
	p.value.Set(part)
	return nil
}

// decodeOptions reads pairs, the keys and values of the mapping node in turn.
func decodeOptions(node *yaml.Node, p place, pairs []*yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return mismatch(node, p)
	}
	seen := map[string]bool{typeKey: len(pairs) < len(node.Content)}
	for pair := range slices.Chunk(pairs, 2) {
		name := pair[0].Value
		if seen[name] {
			return p.path.Field(name).Errorf("it is given twice")
		}
		seen[name] = true
		field, err := p.field(name)
		if err != nil {
			return err
		}
		if err := decode(pair[1], field); err != nil {
			return err
		}
	}
	return nil
}

func decodeList(node *yaml.Node, p place) error {
	if node.Value == none {
		return nil
	}
	if node.Kind != yaml.SequenceNode {
		return mismatch(node, p)
	}
	n := len(node.Content)
	if err := options.CheckLength(p.value.Type(), n); err != nil {
		return p.path.Wrap(err)
	}
	p.value.Set(reflect.MakeSlice(p.value.Type(), n, n))
	for i, item := range node.Content {
		if item.ShortTag() == "!!null" {
			return p.path.Index(i).Errorf("the list has a gap")
		}
		if err := decode(item, p.element(i)); err != nil {
			return err
		}
	}
	return nil
}
