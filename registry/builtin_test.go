package registry

import (
	"reflect"
	"strings"
	"testing"

	"github.com/affect/affect/internal/options"
)

func TestBuiltinOptionsAreWellTagged(t *testing.T) {
	for _, e := range entries() {
		if typ := pointee(e.typ); !strings.HasSuffix(typ.PkgPath(), "_test") {
			checkTags(t, typ)
		}
	}
}

func checkTags(t *testing.T, part reflect.Type) {
	for _, o := range options.List(part) {
		element := pointee(o.Type)
		if element.Kind() == reflect.Slice {
			element = element.Elem()
		}
		zero := reflect.Zero(element)
		number := zero.CanInt() || zero.CanUint() || zero.CanFloat()
		byDefault, err := o.DefaultValue()
		switch {
		case isGroup(element):
			checkTags(t, element)
		case err != nil:
			t.Errorf("%v, %s: %v", part, o.Name, err)
		case o.Help == "":
			t.Errorf("%v, %s: no help", part, o.Name)
		case number && o.Max == "" && len(o.OneOf) == 0:
			t.Errorf("%v, %s: no max", part, o.Name)
		case element == o.Type && element.Kind() != reflect.String && !byDefault.IsZero() && o.Check(zero) == nil:
			t.Errorf("%v, %s: zero is in range but stands for the default; raise min, or make it a pointer", part, o.Name)
		}
	}
}
