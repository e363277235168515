package registry_test

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/registry"
)

func TestRegisterRefusesUnfitParts(t *testing.T) {
	type typed struct {
		stranger
		Type string
	}
	for want, register := range map[string]func(){
		"name its kind":                    func() { registry.Register("x", stranger{}) },
		"a name is lower-case":             func() { registry.Register[ToyPart]("none", stranger{}) },
		"a zero struct":                    func() { registry.Register[ToyOther]("x", &narrow{Units: 1}) },
		"no option can be called type":     func() { registry.Register[ToyPart]("x", typed{}) },
		`is already the toy part "plain"`:  func() { registry.Register[ToyPart]("plain", stranger{}) },
		`is already the toy other "broad"`: func() { registry.Register[ToyOther]("x", &wide{}) },
		`preset name "toy" is taken`:       func() { registry.RegisterPreset("toy", "") },
	} {
		func() {
			defer func() { wantError(t, fmt.Errorf("%v", recover()), want) }()
			register()
		}()
	}
}

func TestPartsAreListedInOrderWithTheirOptions(t *testing.T) {
	parts := registry.Parts()
	if !slices.IsSortedFunc(parts, func(a, b registry.Part) int {
		return cmp.Or(strings.Compare(a.Kind, b.Kind), strings.Compare(a.Name, b.Name))
	}) {
		t.Errorf("not sorted: %v", parts)
	}
	got := parts[slices.IndexFunc(parts, func(p registry.Part) bool { return p.Kind == "family" && p.Name == "toy" })].Options
	for _, want := range []registry.Option{
		{Name: "size", Type: "integer", Default: "8", Range: "from 1 to 64", Help: "how large"},
		{Name: "sides", Type: "list of toy part"},
		{Name: "limits.deep", Type: "boolean"},
	} {
		if !slices.Contains(got, want) {
			t.Errorf("%+v is not among %+v", want, got)
		}
	}
	want := map[string]ToyPart{"wide": wide{}, "narrow": &narrow{}, "plain": plain{}}
	if got := registry.Registered[ToyPart](); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestEveryPresetIsSoundAndDescribed(t *testing.T) {
	for _, preset := range registry.Presets() {
		if _, err := registry.Preset(preset.Name); err != nil || preset.Description == "" {
			t.Errorf("%s (%q): %v", preset.Name, preset.Description, err)
		}
	}
	_, err := registry.Preset("toys")
	if unknown, ok := errors.AsType[*registry.UnknownError](err); !ok || !slices.Contains(unknown.Known, "toy") {
		t.Errorf("got %v", err)
	}
}
