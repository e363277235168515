package options

import "reflect"

// Strings returns the free-form strings among the options of v, through nested
// structs, lists and parts. They include the path of each file that it reads.
func Strings(v any) []string { return appendStrings(nil, reflect.ValueOf(v), 0) }

func appendStrings(to []string, v reflect.Value, depth int) []string {
	if depth > MaxDepth {
		return to
	}
	switch v.Kind() {
	case reflect.String:
		if v.Len() > 0 {
			to = append(to, v.String())
		}
	case reflect.Interface, reflect.Pointer:
		to = appendStrings(to, v.Elem(), depth+1)
	case reflect.Slice:
		for i := range v.Len() {
			to = appendStrings(to, v.Index(i), depth+1)
		}
	case reflect.Struct:
		for _, o := range List(v.Type()) {
			if len(o.OneOf) == 0 {
				to = appendStrings(to, v.FieldByIndex(o.Index), depth+1)
			}
		}
	}
	return to
}
