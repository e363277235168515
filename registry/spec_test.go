package registry_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/encoders"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/internal/options"
	"github.com/affect/affect/linear"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/tokenize"
)

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %.300v, want %q", err, want)
	}
}

func TestOverrides(t *testing.T) {
	for overrides, change := range map[string]func(*toy){
		" size = 3 ;size=4":                 func(f *toy) { f.Size = 4 },
		"size=3;size=null":                  func(*toy) {},
		"size=1e1;rate=1e-3":                func(f *toy) { f.Size, f.Rate = 10, 0.001 },
		"dropout=0":                         func(f *toy) { f.Dropout = new(0.0) },
		`file=C:\a: b #1=2.txt`:             func(f *toy) { f.File = `C:\a: b #1=2.txt` },
		`file="a\tb";words=[no, 007, 1.50]`: func(f *toy) { f.File, f.Words = "a\tb", []string{"no", "007", "1.50"} },
		"limits.wait=2s;limits.deep=yes":    func(f *toy) { f.Limits.Wait, f.Limits.Deep = 2*time.Second, true },
		"main=Narrow":                       func(f *toy) { f.Main = &narrow{} },
		"main.type=narrow":                  func(f *toy) { f.Main = &narrow{Units: 5} },
		"main=narrow;main.units=7":          func(f *toy) { f.Main = &narrow{Units: 7} },
		"main={units: 7, type: narrow}":     func(f *toy) { f.Main = &narrow{Units: 7} },
		"main=none;sides=none":              func(f *toy) { f.Main, f.Sides = nil, nil },
		"main={type: none};sides=[]":        func(f *toy) { f.Main, f.Sides = nil, nil },
		"main=null":                         func(f *toy) { f.Main = nil },
		"main.widths.1=9;main.widths[2]=1":  func(f *toy) { f.Main = wide{Widths: []int{3, 9, 1}, Units: 5} },
		"other=broad;other.inner=plain":     func(f *toy) { f.Other = wide{Inner: plain{}} },
		"sides=[narrow]":                    func(f *toy) { f.Sides = []ToyPart{&narrow{}} },
		"sides.wide.units=3;sides.2=plain":  func(f *toy) { f.Sides = []ToyPart{plain{}, wide{Units: 3}, plain{}} },
	} {
		want := toy{Main: wide{Units: 5}, Sides: []ToyPart{plain{}, wide{}}}
		change(&want)
		want, _ = options.Resolve(want)
		if got, err := registry.Preset("Toy", strings.Split(overrides, ";")...); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v; want %+v", overrides, got, err, want)
		}
	}
}

func TestBadOverrides(t *testing.T) {
	for override, want := range map[string]string{
		"size":            "expected path=value",
		"size=":           "the value is missing",
		"=3":              `unknown option ""`,
		"size=0":          "option size: 0 is out of range; it must be from 1 to 64",
		"size=65":         "option size: 65 is out of range",
		"size=1.5":        `option size: expected integer, found "1.5"`,
		"size=1e30":       "option size: expected integer",
		"size.x=1":        "option size: it is a single integer",
		"rate=0":          "option rate: it cannot be empty, zero or false",
		"rate=.nan":       "option rate: NaN is out of range",
		"hook=1":          `unknown option "hook"`,
		"main.unit=1":     `option main: unknown option "unit"; registry_test.wide has widths, units, inner`,
		"main=broad":      `option main: unknown toy part "broad"; this program has narrow, plain, wide (is the import`,
		"main={units: 1}": "option main: type is missing",
		"main=[wide]":     "expected toy part, found a list",
		"main.widths=[]":  "option main.widths: it cannot be empty",
		"main.widths=3,4": "expected list of integer in [brackets]",
		"main.widths.0=0": "option main.widths.0: 0 is out of range",
		"other.units=1":   "no toy other is chosen",
		"sides.3=plain":   "does not pick one of the list's 2 elements",
		"sides.-1=plain":  "does not pick one",
		"sides=[none]":    "option sides.0: the list has a gap",
		"words=[a, ~]":    "option words.1: the list has a gap",
		"type=none":       "the spec is empty",
	} {
		_, err := registry.Preset("toy", override)
		wantError(t, err, want)
	}
}

func TestBadSpecs(t *testing.T) {
	bomb := "type: toy\nsides:\n- &a0 [x, x]\n"
	for i := range 25 {
		bomb += fmt.Sprintf("- &a%d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for spec, want := range map[string]string{
		"# nothing":                              "the spec is empty",
		"size: 3":                                "type is missing; it names the family",
		"type:\nsize: 3":                         "type is missing",
		"type: toys":                             `unknown family "toys"`,
		"type: toy\nsize: 3\nsize: 4":            "option size: it is given twice",
		"type: toy\ntype: toy":                   "option type: it is given twice",
		"type: toy\nsize: [":                     "line 2",
		"type: toy\n---\nsize: 3":                "one YAML document",
		"type: toy\nlimits: 3":                   "option limits: expected options",
		"type: toy\n\"\\e[2J\": 1":               `unknown option "\x1b[2J"`,
		"type: toy\nmain: {type: none, unit: 1}": "none has no options",
		"type: toy\nmain: &a {inner: *a}":        "nested more than",
		bomb:                                     "too many values",
		strings.Repeat("#", 1+registry.MaxSpecBytes):             "over the limit",
		"type: toy\nsides: [" + strings.Repeat("a,", 300) + "a]": "the limit is 256",
	} {
		_, err := registry.ParseSpec([]byte(spec))
		wantError(t, err, want)
	}
}

func TestSpecFileAsEditorsSaveIt(t *testing.T) {
	const spec = "type: toy\nsides: [&a {type: wide, units: 3}, *a]\n"
	want, _ := options.Resolve(toy{Sides: []ToyPart{wide{Units: 4}, wide{Units: 3}}})
	path := filepath.Join(t.TempDir(), "spec.yaml")
	for _, saved := range []string{
		"---\n" + spec + "...\n",
		"\ufeff" + strings.ReplaceAll(spec, "\n", "\r\n"),
		"\xff\xfe" + strings.Join(strings.Split(spec, ""), "\x00") + "\x00",
		`{"type": "toy", "sides": ["wide", {"type": "wide", "units": 3}]}`,
	} {
		if err := os.WriteFile(path, []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := registry.ParseSpecFile(path, "sides.0.units=4"); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v", saved, got, err)
		}
	}
	_, err := registry.ParseSpecFile(path, "size=0")
	wantError(t, err, path+`: set "size=0"`)
}

func TestAnyOptionsSurviveAsASpec(t *testing.T) {
	text := rapid.OneOf(rapid.String(), rapid.StringMatching(`[\n\t :#'"~<=01.\-]*`),
		rapid.SampledFrom([]string{"none", "null", "true", "<<", "\xff", "1e3", "2020-01-01", strings.Repeat("\xfe a", 50)}))
	rapid.Check(t, func(t *rapid.T) {
		family := toy{
			Rate:    rapid.Float32Range(0, 1).Draw(t, "rate"),
			Dropout: rapid.Ptr(rapid.Float64Range(0, 1), true).Draw(t, "dropout"),
			File:    text.Draw(t, "file"),
			Words:   rapid.SliceOf(text).Draw(t, "words"),
			Other:   wide{Widths: rapid.SliceOf(rapid.IntRange(1, 9)).Draw(t, "widths"), Inner: &narrow{}},
			Sides:   rapid.SliceOf(rapid.SampledFrom([]ToyPart{plain{}, wide{}})).Draw(t, "sides"),
		}
		family.Limits.Wait = time.Duration(rapid.Int64().Draw(t, "wait"))
		spec, err := registry.FormatSpec(family)
		if err != nil {
			t.Fatal(err)
		}
		want, _ := options.Resolve(family)
		if got, err := registry.ParseSpec(spec); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\ngot %+v, %v", spec, got, err)
		}
	})
}

func FuzzSpec(f *testing.F) {
	for _, preset := range registry.Presets() {
		f.Add(preset.Spec, "tokenizer=whitespace")
	}
	f.Add("type: toy\nmain: &a wide\nsides: [*a]", "sides[0].widths.2=1")
	f.Fuzz(func(t *testing.T, spec, override string) {
		for _, overrides := range [][]string{nil, {override}} {
			family, err := registry.ParseSpec([]byte(spec), overrides...)
			if err != nil {
				continue
			}
			written, err := registry.FormatSpec(family)
			if err != nil {
				t.Fatal(err)
			}
			if again, err := registry.ParseSpec(written); err != nil || !reflect.DeepEqual(again, family) {
				t.Errorf("%s\nreads as %+v, %v; want %+v", written, again, err, family)
			}
		}
	})
}

func TestOverridesReachPartsThatAreThereByDefault(t *testing.T) {
	family, err := registry.Preset("gru", "sources=[context]", "sources.context.sentence.units=7")
	if err != nil {
		t.Fatal(err)
	}
	if gru := family.(emotion.Network).Sources[0].(fusion.Context).Sentence.(encoders.GRU); gru.Units != 7 || !gru.Bidirectional {
		t.Errorf("the context is read by %+v", gru)
	}
	if family, err = registry.Preset("ngram", "tokenizer.form=v1"); err != nil {
		t.Fatal(err)
	}
	if tokenizer := family.(linear.NGram).Tokenizer; tokenizer != (tokenize.Unicode{Form: "v1"}) {
		t.Errorf("the text is cut by %+v", tokenizer)
	}
}
