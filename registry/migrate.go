package registry

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/internal/modelfile"
)

// migrations[v-1] edit each part in the spec of a version v file, so that version
// v+1 understands it as v did. What a model needs of an older version is thus an
// option in its spec, which it keeps when it is trained further or saved again.
var migrations = [modelfile.Version - 1][]func(partNode){
	{keepNormalForm, keepAveraging},
}

// migrate returns the spec of a file as the present version would write it.
func migrate(header modelfile.Header) (string, error) {
	if header.Version == modelfile.Version {
		return header.Spec, nil
	}
	root, err := parseYAML([]byte(header.Spec))
	if err != nil {
		return "", fmt.Errorf("the model's spec: %w", err)
	}
	for _, edit := range slices.Concat(migrations[header.Version-1:]...) {
		eachPart(root, edit)
	}
	spec, err := formatYAML(root)
	return string(spec), err
}

// keepNormalForm makes the built-in tokenizers fold text as they did in version 1.
func keepNormalForm(part partNode) {
	if part.name() == "network" && part.get("tokenizer") == nil && part.has("sources", "lexicon", "ngram", "topics") {
		part.set("tokenizer", stringNode("unicode")) // what these sources fall back on
	}
	if node := part.get("tokenizer"); node != nil {
		if tokenizer := (partNode{node}); slices.Contains([]string{"unicode", "whitespace", "learned", "jieba", "gse"}, tokenizer.name()) {
			tokenizer.set("form", stringNode(string(fold.V1)))
		}
	}
}

// keepAveraging makes a network go on training with weight averaging, which version 1 always had.
func keepAveraging(part partNode) {
	if optimizer := part.get("optimizer"); part.name() == "network" && optimizer != nil {
		partNode{optimizer}.set("average", &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!bool", Value: "true"})
	}
}

// partNode is a part or a group of options in a spec: a mapping, or just a name.
type partNode struct{ *yaml.Node }

// eachPart calls edit on every mapping in node, inner ones first.
func eachPart(node *yaml.Node, edit func(partNode)) {
	for _, child := range node.Content {
		eachPart(child, edit)
	}
	if node.Kind == yaml.MappingNode {
		edit(partNode{node})
	}
}

func (p partNode) name() string {
	if name := p.get(typeKey); name != nil {
		return name.Value
	}
	return p.Value
}

// get returns the value of an option, or nil.
func (p partNode) get(option string) *yaml.Node {
	for i := 0; p.Kind == yaml.MappingNode && i < len(p.Content); i += 2 {
		if p.Content[i].Value == option {
			return p.Content[i+1]
		}
	}
	return nil
}

// has reports whether an option lists a part of any of these names.
func (p partNode) has(option string, names ...string) bool {
	list := p.get(option)
	return list != nil && slices.ContainsFunc(list.Content, func(node *yaml.Node) bool { return slices.Contains(names, partNode{node}.name()) })
}

// set adds an option that the part lacks.
func (p partNode) set(option string, value *yaml.Node) {
	if p.Kind != yaml.MappingNode {
		*p.Node = yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{stringNode(typeKey), stringNode(p.Value)}}
	}
	p.Content = append(p.Content, stringNode(option), value)
}
