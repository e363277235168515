package options

import (
	"fmt"
	"reflect"
	"strconv"
)

// Limits on the shape of a value.
const (
	MaxDepth   = 32      // options within options; a part, list or pointer is one level
	MaxList    = 256     // elements of a list
	MaxStrings = 100_000 // elements of a list of strings
)

// Resolve returns a deep copy of v in which unset options have their defaults
// and all are in range, through nested structs, lists and parts. It calls the
// Validate method of each struct that has one, innermost first. Fields that are
// not options are copied as by assignment.
func Resolve[T any](v T) (T, error) {
	if err := resolve(reflect.ValueOf(&v).Elem(), Option{}, "", 0); err != nil {
		var zero T
		return zero, err
	}
	return v, nil
}

// Path is the place of an option, such as "sources.0.encoder".
type Path string

// Field is the path of an option within p.
func (p Path) Field(name string) Path {
	if p == "" {
		return Path(name)
	}
	return p + "." + Path(name)
}

// Index is the path of an element of the list at p.
func (p Path) Index(i int) Path { return p.Field(strconv.Itoa(i)) }

// Wrap names the option in err, if that is not nil.
func (p Path) Wrap(err error) error {
	if err == nil || p == "" {
		return err
	}
	return fmt.Errorf("option %s: %w", p, err)
}

// Errorf returns an error that names the option.
func (p Path) Errorf(format string, args ...any) error { return p.Wrap(fmt.Errorf(format, args...)) }

// CheckLength reports whether a list of type t may have n elements.
func CheckLength(t reflect.Type, n int) error {
	limit := MaxList
	if t.Elem().Kind() == reflect.String {
		limit = MaxStrings
	}
	if n > limit {
		return fmt.Errorf("the list has %d elements; the limit is %d", n, limit)
	}
	return nil
}

// resolve works in place, first replacing whatever v shares by a copy.
func resolve(v reflect.Value, o Option, path Path, depth int) error {
	if depth > MaxDepth {
		return path.Errorf("options are nested more than %d deep", MaxDepth)
	}
	switch v.Kind() {
	case reflect.Struct:
		if o.Type != v.Type() { // a mere group of options leaves its parts to its owner
			FillParts(v)
		}
		return resolveStruct(v, path, depth)
	case reflect.Slice:
		return resolveList(v, o, path, depth)
	case reflect.Interface, reflect.Pointer:
		if v.IsNil() || opaque(v.Type()) {
			return nil
		}
		if v.Elem().Kind() == reflect.Pointer && v.Elem().IsNil() {
			return path.Errorf("the part is a nil %v", v.Elem().Type())
		}
		inner := reflect.New(v.Elem().Type())
		inner.Elem().Set(v.Elem())
		if err := resolve(inner.Elem(), o, path, depth+1); err != nil {
			return err
		}
		if v.Kind() == reflect.Interface {
			inner = inner.Elem()
		}
		v.Set(inner)
		return nil
	}
	return path.Wrap(o.Check(v))
}

// opaque reports whether t points to a struct without options. That is a live
// object, which may hold a lock, and so is shared and not copied.
func opaque(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct && len(List(t.Elem())) == 0
}

func resolveStruct(v reflect.Value, path Path, depth int) error {
	for _, o := range List(v.Type()) {
		field, path := v.FieldByIndex(o.Index), path.Field(o.Name)
		if o.Default != "" && Unset(field) {
			value, err := o.DefaultValue()
			if err != nil {
				return path.Wrap(err)
			}
			field.Set(value)
		}
		if err := resolve(field, o, path, depth+1); err != nil {
			return err
		}
	}
	return path.Wrap(validate(v))
}

// FillParts lets a struct put in the parts that it has by default, which no tag can
// name. It does so by a method of this name on its pointer.
func FillParts(v reflect.Value) {
	if part, ok := reflect.TypeAssert[interface{ FillParts() }](v.Addr()); ok {
		part.FillParts()
	}
}

func validate(v reflect.Value) error {
	for field, value := range v.Fields() {
		if inline(field) && field.IsExported() {
			if err := validate(value); err != nil {
				return err
			}
		}
	}
	if part, ok := reflect.TypeAssert[interface{ Validate() error }](v.Addr()); ok {
		return part.Validate()
	}
	return nil
}

func resolveList(v reflect.Value, o Option, path Path, depth int) error {
	if err := CheckLength(v.Type(), v.Len()); err != nil {
		return path.Wrap(err)
	}
	if v.Len() == 0 {
		v.SetZero()
		return nil
	}
	v.Set(reflect.AppendSlice(reflect.Zero(v.Type()), v))
	for i := range v.Len() {
		element := v.Index(i)
		if element.Kind() == reflect.Interface && element.IsNil() {
			return path.Index(i).Errorf("the list has a gap where a part should be")
		}
		if err := resolve(element, o, path.Index(i), depth+1); err != nil {
			return err
		}
	}
	return nil
}
