package options_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/affect/affect/internal/options"
)

type part any

type schedule struct {
	Rate float32 `default:"0.1" min:"0.001" max:"0.1"`
}

type layer struct {
	schedule
	Widths  []int    `default:"[3, 4]" min:"1" max:"9"`
	Dropout *float64 `default:"0.5" min:"0" max:"0.9"`
	Pool    string   `default:"mean" oneof:"mean max"`
	Slice   string   `oneof:"day year"`
	Bias    float64
	Inner   part
	Sources []part `yaml:"side_sources"`
	Next    *layer
	Hook    func() `yaml:"-"`
}

var errWide = errors.New("max pooling takes one width")

func (l layer) Validate() error {
	if l.Pool == "max" && len(l.Widths) > 1 {
		return errWide
	}
	return nil
}

func resolved() layer {
	return layer{schedule: schedule{0.1}, Widths: []int{3, 4}, Dropout: new(0.5), Pool: "mean"}
}

func TestResolveFillsDefaultsAtEveryLevel(t *testing.T) {
	want := resolved()
	want.Dropout, want.Inner, want.Sources = new(0.0), resolved(), []part{new(resolved())}
	got, err := options.Resolve[part](layer{Dropout: new(0.0), Inner: layer{}, Sources: []part{&layer{}}})
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, %v; want %+v", got, err, want)
	}
	if again, err := options.Resolve(got); err != nil || !reflect.DeepEqual(again, got) {
		t.Errorf("resolving twice gave %+v, %v", again, err)
	}
}

func TestResolveSharesNoOptionWithItsInput(t *testing.T) {
	build := func() layer {
		return layer{Widths: []int{1}, Dropout: new(0.1), Sources: []part{layer{}, &layer{}}, Next: &layer{}}
	}
	input := build()
	got, err := options.Resolve(input)
	if err != nil {
		t.Fatal(err)
	}
	got.Widths[0], *got.Dropout = 2, 0.2
	if !reflect.DeepEqual(input, build()) {
		t.Errorf("the input became %+v", input)
	}
}

func TestResolveKeepsWhatIsNoOption(t *testing.T) {
	live := &struct{ calls int }{}
	got, err := options.Resolve(layer{Inner: live, Hook: func() { live.calls++ }})
	if err != nil || got.Inner != part(live) || got.Hook == nil {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestResolveNamesTheBadOption(t *testing.T) {
	loop := &layer{}
	loop.Next = loop
	for want, value := range map[string]part{
		"option widths.1: 0 is out of range; it must be from 1 to 9": layer{Widths: []int{1, 0}},
		"option dropout: NaN is out of range":                        layer{Dropout: new(math.NaN())},
		"option bias: +Inf is out of range; it must be a finite":     layer{Bias: math.Inf(1)},
		"option inner.rate: 0.2 is out of range":                     layer{Inner: layer{schedule: schedule{0.2}}},
		`option pool: "sum" is not one of mean, max`:                 layer{Pool: "sum"},
		"option side_sources.0: " + errWide.Error():                  layer{Sources: []part{layer{Pool: "max"}}},
		"option side_sources.0: the list has a gap":                  layer{Sources: []part{nil}},
		"option inner: the part is a nil":                            layer{Inner: (*layer)(nil)},
		"option widths: the list has 257 elements":                   layer{Widths: make([]int, options.MaxList+1)},
		"nested more than":                                           loop,
		`option n: default tag "x"`: struct {
			N int `default:"x"`
		}{},
	} {
		if _, err := options.Resolve(value); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func Example() {
	type Table struct {
		MinCount int `yaml:"min_count" default:"5" min:"1" max:"1000" help:"drop rarer words"`
	}
	fmt.Println(options.Resolve(Table{}))
	fmt.Println(options.Resolve(Table{MinCount: -1}))
	for _, o := range options.List(reflect.TypeFor[Table]()) {
		fmt.Printf("%s = %s (%s): %s\n", o.Name, o.Default, o.Range(), o.Help)
	}
	// Output:
	// {5} <nil>
	// {0} option min_count: -1 is out of range; it must be from 1 to 1000
	// min_count = 5 (from 1 to 1000): drop rarer words
}
