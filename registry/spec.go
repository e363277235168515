package registry

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"

	"go.yaml.in/yaml/v3"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/options"
)

// MaxSpecBytes is the limit on a spec, and on an override.
const MaxSpecBytes = 1 << 20

// ParseSpec returns the family that a YAML spec describes, with its defaults
// filled in and its options checked. The overrides apply in order, and are
// written "path=value":
//
//	sentence.filters=64      an option
//	tokenizer=jieba          another part
//	document=none            no part
//	sources=[votes]          a whole list
//	sentence.widths.0=2      one element
func ParseSpec(spec []byte, overrides ...string) (emotion.Family, error) {
	node, err := parseYAML(spec)
	if err != nil {
		return nil, err
	}
	var family emotion.Family
	root := reflect.ValueOf(&family).Elem()
	if err := decode(node, place{value: root}); err != nil {
		return nil, err
	}
	for _, override := range overrides {
		if err := apply(override, root); err != nil {
			return nil, fmt.Errorf("set %.80q: %w", override, err)
		}
	}
	if family == nil {
		return nil, errors.New("the spec is empty; it must start with type: and the name of a family")
	}
	return options.Resolve(family)
}

// ParseSpecFile is [ParseSpec] for a file.
func ParseSpecFile(path string, overrides ...string) (emotion.Family, error) {
	return readFile(path, func(r io.Reader) (emotion.Family, error) {
		spec, err := io.ReadAll(io.LimitReader(r, MaxSpecBytes+1))
		if err != nil {
			return nil, err
		}
		return ParseSpec(spec, overrides...)
	})
}

// FormatSpec writes a family as the spec that [ParseSpec] reads, with all its
// defaults spelled out.
func FormatSpec(family emotion.Family) ([]byte, error) {
	if family == nil {
		return nil, errors.New("the family is nil")
	}
	family, err := options.Resolve(family)
	if err != nil {
		return nil, err
	}
	node, err := encodePart(reflect.ValueOf(&family).Elem(), "")
	if err != nil {
		return nil, err
	}
	return formatYAML(node)
}

func formatYAML(node *yaml.Node) ([]byte, error) {
	var spec bytes.Buffer
	encoder := yaml.NewEncoder(&spec)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(node), encoder.Close())
	return spec.Bytes(), err
}

// parseYAML reads one document. An empty one is a null.
func parseYAML(text []byte) (*yaml.Node, error) {
	if len(text) > MaxSpecBytes {
		return nil, fmt.Errorf("the spec is over the limit of %d bytes", MaxSpecBytes)
	}
	var first, next yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}, nil
	} else if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&next); !errors.Is(err, io.EOF) {
		return nil, errors.Join(errors.New("a spec is one YAML document, and more follows it"), err)
	}
	budget := 2 * MaxSpecBytes
	return first.Content[0], expandAliases(first.Content[0], &budget, 0)
}

// expandAliases replaces each alias by what it names. The budget, about one for
// each byte, stops a small spec from standing for a huge one.
func expandAliases(node *yaml.Node, budget *int, depth int) error {
	if node.Kind == yaml.AliasNode {
		*node = *node.Alias
	}
	if *budget -= 4 + len(node.Value); *budget < 0 {
		return errors.New("the spec has too many values")
	}
	if depth > options.MaxDepth {
		return fmt.Errorf("the spec is nested more than %d deep", options.MaxDepth)
	}
	for _, child := range node.Content {
		if err := expandAliases(child, budget, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// readFile calls read on a file, and names the file in its error.
func readFile[T any](path string, read func(io.Reader) (T, error)) (value T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return value, err
	}
	defer file.Close()
	if value, err = read(file); err != nil && !errors.As(err, new(*os.PathError)) {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return value, err
}
