package registry

import (
	"reflect"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/affect/affect/internal/options"
)

// encode is the inverse of decode, for a resolved value.
func encode(v reflect.Value, path options.Path) (*yaml.Node, error) {
	node := new(yaml.Node)
	switch kind := v.Kind(); {
	case kind == reflect.Func, kind == reflect.Chan, v.CanComplex():
		return nil, path.Errorf("a %v cannot be written in a spec; tag its field `yaml:\"-\"`", v.Type())
	case hasOwnSyntax(v.Type()), kind == reflect.Pointer && v.IsNil():
	case kind == reflect.Interface:
		node, err := encodePart(v, path)
		if err == nil && len(node.Content) == 2 {
			node = node.Content[1] // just the name
		}
		return node, err
	case kind == reflect.Pointer:
		return encode(v.Elem(), path)
	case kind == reflect.Struct:
		return encodeOptions(v, path)
	case kind == reflect.Slice:
		return encodeList(v, path)
	case kind == reflect.String:
		return stringNode(v.String()), nil
	}
	pointer := reflect.New(v.Type()) // for marshalling methods that need one
	pointer.Elem().Set(v)
	return node, path.Wrap(node.Encode(pointer.Interface()))
}

func encodePart(v reflect.Value, path options.Path) (*yaml.Node, error) {
	name, err := nameOf(v)
	if err != nil {
		return nil, path.Wrap(err)
	}
	node, err := encodeOptions(reflect.Indirect(v.Elem()), path)
	if err != nil {
		return nil, err
	}
	node.Content = append([]*yaml.Node{stringNode(typeKey), stringNode(name)}, node.Content...)
	return node, nil
}

// encodeOptions leaves out what is nil or empty, but states zero and false.
func encodeOptions(v reflect.Value, path options.Path) (*yaml.Node, error) {
	node := &yaml.Node{Kind: yaml.MappingNode}
	for _, o := range options.List(v.Type()) {
		field := v.FieldByIndex(o.Index)
		stated := field.CanInt() || field.CanUint() || field.CanFloat() || field.Kind() == reflect.Bool
		if options.Unset(field) && !stated {
			continue
		}
		value, err := encode(field, path.Field(o.Name))
		if err != nil {
			return nil, err
		}
		node.Content = append(node.Content, stringNode(o.Name), value)
	}
	return node, nil
}

func encodeList(v reflect.Value, path options.Path) (*yaml.Node, error) {
	node := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for i := range v.Len() {
		item, err := encode(v.Index(i), path.Index(i))
		if err != nil {
			return nil, err
		}
		if item.Kind != yaml.ScalarNode {
			node.Style = 0
		}
		node.Content = append(node.Content, item)
	}
	return node, nil
}

// stringNode escapes whatever is not printable, which keeps it exact, and
// harmless in a terminal.
func stringNode(s string) *yaml.Node {
	node := new(yaml.Node)
	node.SetString(s)
	if strings.ContainsFunc(node.Value, func(r rune) bool { return !unicode.IsPrint(r) }) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}
