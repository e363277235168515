// Package options fills in, checks and lists the options of parts: the exported
// fields of a struct, described by tags.
//
//	MinCount int `yaml:"min_count" default:"5" min:"1" max:"1000" help:"..."`
//
// A default is written in YAML. On a list or a pointer, min, max and oneof
// (words separated by spaces) apply to the elements. A field tagged `yaml:"-"`
// is no option, and the options of an embedded struct count as the outer one's.
// A field tagged `local:"true"` is about a file on the training machine, and is
// left out of saved models.
package options

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Option describes one field. Tags that are absent are empty.
type Option struct {
	Name              string
	Type              reflect.Type
	Index             []int // for [reflect.Value.FieldByIndex]
	Default, Min, Max string
	OneOf             []string
	Help              string
	Local             bool
}

// List returns the options of a struct type, in the order of its fields.
func List(t reflect.Type) []Option {
	var list []Option
	for field := range t.Fields() {
		tag := field.Tag.Get
		name, _, _ := strings.Cut(tag("yaml"), ",")
		switch {
		case inline(field):
			for _, o := range List(field.Type) {
				o.Index = slices.Concat(field.Index, o.Index)
				list = append(list, o)
			}
		case field.IsExported() && name != "-":
			list = append(list, Option{
				Name: cmp.Or(name, strings.ToLower(field.Name)), Type: field.Type, Index: field.Index,
				Default: tag("default"), Min: tag("min"), Max: tag("max"),
				OneOf: strings.Fields(tag("oneof")), Help: tag("help"), Local: tag("local") == "true",
			})
		}
	}
	return list
}

func inline(field reflect.StructField) bool {
	tag := field.Tag.Get("yaml")
	return field.Type.Kind() == reflect.Struct &&
		(field.Anonymous && tag == "" || tag == ",inline" && (field.Anonymous || field.IsExported()))
}

// Range says in words which values are allowed, or nothing if all are.
func (o Option) Range() string {
	switch {
	case len(o.OneOf) > 0:
		return "one of " + strings.Join(o.OneOf, ", ")
	case o.Min != "" && o.Max != "":
		return "from " + o.Min + " to " + o.Max
	case o.Min != "":
		return "at least " + o.Min
	case o.Max != "":
		return "at most " + o.Max
	}
	return ""
}

// DefaultValue returns a new value that holds the default.
func (o Option) DefaultValue() (reflect.Value, error) {
	value, text := reflect.New(o.Type), o.Default
	if o.Type.Kind() == reflect.Slice && text != "" && text[0] != '[' {
		text = "[" + strings.Join(strings.Fields(strings.ReplaceAll(text, ",", " ")), ",") + "]"
	}
	if o.Type.Kind() == reflect.String {
		value.Elem().SetString(text)
	} else if err := yaml.Unmarshal([]byte(text), value.Interface()); err != nil {
		return value.Elem(), fmt.Errorf("default tag %q is not a %v", o.Default, o.Type)
	}
	return value.Elem(), nil
}

// Check reports whether a number or a string is in the option's range. Other
// values pass.
func (o Option) Check(v reflect.Value) error {
	var number float64
	bits := 64
	switch {
	case v.Kind() == reflect.String:
		unset := v.Len() == 0 && o.Default == ""
		if len(o.OneOf) > 0 && !unset && !slices.Contains(o.OneOf, v.String()) {
			return fmt.Errorf("%q is not %s", v.String(), o.Range())
		}
		return nil
	case v.CanInt():
		number = float64(v.Int())
	case v.CanUint():
		number = float64(v.Uint())
	case v.CanFloat():
		number, bits = v.Float(), v.Type().Bits() // a float32 0.1 is within max:"0.1"
	default:
		return nil
	}
	low, lowErr := strconv.ParseFloat(cmp.Or(o.Min, "-inf"), bits)
	high, highErr := strconv.ParseFloat(cmp.Or(o.Max, "inf"), bits)
	if err := cmp.Or(lowErr, highErr); err != nil {
		return fmt.Errorf("min or max tag: %w", err)
	}
	listed := len(o.OneOf) == 0 || slices.Contains(o.OneOf, fmt.Sprint(v))
	if !listed || math.IsInf(number, 0) || !(low <= number && number <= high) {
		return fmt.Errorf("%v is out of range; it must be %s", v, cmp.Or(o.Range(), "a finite number"))
	}
	return nil
}

// Unset reports whether v stands for its option's default.
func Unset(v reflect.Value) bool {
	return v.IsZero() || v.Kind() == reflect.Slice && v.Len() == 0
}
