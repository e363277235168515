package options

import "reflect"

// Portable is [Resolve] without the local options, whose paths would tell a
// model's users of the machine that trained it.
func Portable[T any](v T) (T, error) {
	v, err := Resolve(v) // a deep copy
	dropLocal(reflect.ValueOf(&v).Elem())
	return v, err
}

func dropLocal(v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for _, o := range List(v.Type()) {
			if field := v.FieldByIndex(o.Index); o.Local {
				field.SetZero()
			} else {
				dropLocal(field)
			}
		}
	case reflect.Slice:
		for i := range v.Len() {
			dropLocal(v.Index(i))
		}
	case reflect.Pointer:
		dropLocal(v.Elem())
	case reflect.Interface:
		if !v.IsNil() {
			inner := reflect.New(v.Elem().Type()).Elem()
			inner.Set(v.Elem())
			dropLocal(inner)
			v.Set(inner)
		}
	}
}
