package registry

import (
	"errors"
	"reflect"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/affect/affect/internal/options"
)

// apply carries out one "path=value" on a family.
func apply(override string, family reflect.Value) error {
	path, value, ok := strings.Cut(override, "=")
	if !ok {
		return errors.New("expected path=value")
	}
	steps := strings.Split(strings.NewReplacer("[", ".", "]", "").Replace(strings.TrimSpace(path)), ".")
	if len(steps) > options.MaxDepth {
		return errors.New("the path is too long")
	}
	return set(place{value: family}, steps, strings.TrimSpace(value))
}

// set follows steps from p, and puts value there.
func set(p place, steps []string, value string) error {
	v := p.value
	switch {
	case len(steps) == 0:
		node, err := parseValue(value, v.Type())
		if err != nil {
			return p.path.Wrap(err)
		}
		return decode(node, p)
	case v.Kind() == reflect.Interface && len(steps) == 1 && steps[0] == typeKey:
		return retype(p, value)
	case v.Kind() == reflect.Interface && v.IsNil():
		return p.path.Errorf("no %s is chosen; set one before its options", kindName(v.Type()))
	case v.Kind() == reflect.Interface:
		return editPart(v, func(fields reflect.Value) error { return set(p.with(fields), steps, value) })
	case v.Kind() == reflect.Pointer:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		return set(p.with(v.Elem()), steps, value)
	case v.Kind() == reflect.Slice:
		element, err := findElement(p, steps[0])
		if err != nil {
			return err
		}
		return set(element, steps[1:], value)
	case isGroup(v.Type()):
		if len(steps) > 1 {
			options.FillParts(v)
		}
		field, err := p.field(steps[0])
		if err != nil {
			return err
		}
		return set(field, steps[1:], value)
	}
	return p.path.Errorf("it is a single %s, with no %.80q in it", typeName(v.Type()), steps[0])
}

// parseValue reads YAML, except that a string needs no quotes whatever it
// holds, since a file name may well have a colon or a #.
func parseValue(value string, t reflect.Type) (*yaml.Node, error) {
	if pointee(t).Kind() == reflect.String && strings.IndexAny(value, `"'`) != 0 {
		return stringNode(value), nil
	}
	if value == "" {
		return nil, errors.New("the value is missing")
	}
	return parseYAML([]byte(value))
}

// editPart lets edit change the part that an interface value holds.
func editPart(v reflect.Value, edit func(fields reflect.Value) error) error {
	part := reflect.New(v.Elem().Type()).Elem()
	part.Set(v.Elem())
	err := edit(reflect.Indirect(part))
	v.Set(part)
	return err
}

// retype swaps a part for another, which keeps the options that both have.
func retype(p place, name string) error {
	before := reflect.Indirect(p.value.Elem())
	if err := decode(stringNode(name), p); err != nil || !before.IsValid() || p.value.IsNil() {
		return err
	}
	return editPart(p.value, func(after reflect.Value) error {
		for _, old := range options.List(before.Type()) {
			if o, ok := findOption(after.Type(), old.Name); ok && o.Type == old.Type {
				after.FieldByIndex(o.Index).Set(before.FieldByIndex(old.Index))
			}
		}
		return nil
	})
}

// findElement takes an index, which may be one past the end to add an element,
// or the name of a part that is in the list once.
func findElement(p place, step string) (place, error) {
	list := p.value
	if options.Unset(list) && p.option.Default != "" {
		byDefault, err := p.option.DefaultValue()
		if err != nil {
			return p, p.path.Wrap(err)
		}
		list.Set(byDefault)
	}
	var found []int
	for i := range list.Len() {
		if part := list.Index(i); part.Kind() == reflect.Interface && !part.IsNil() {
			if name, _ := nameOf(part); strings.EqualFold(name, step) {
				found = append(found, i)
			}
		}
	}
	if i, err := strconv.Atoi(step); err == nil && 0 <= i && i <= list.Len() {
		if i == list.Len() {
			list.Set(reflect.Append(list, reflect.Zero(list.Type().Elem())))
		}
		found = append(found, i)
	}
	if len(found) != 1 {
		return p, p.path.Errorf("%.80q does not pick one of the list's %d elements; they count from 0", step, list.Len())
	}
	return p.element(found[0]), nil
}
