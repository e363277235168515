package registry_test

import (
	"bytes"
	"encoding/json/v2"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/checkpoint/checkpointtest"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/emotiontest"
	"github.com/affect/affect/internal/modelfile"
	"github.com/affect/affect/registry"
)

// Each NAME.yaml in testdata/vN has a model NAME.affect of format N, trained on
// emotiontest.Examples, and in NAME.*json what the program that made it predicted.
// They stand for users' files, which must go on loading and predicting the same.
//
// This makes those of the present version. Once that is released, name only new ones:
//
//	go test ./registry -run EveryVersion -make-models '*'
var makeModels = flag.String("make-models", "", "train the present version's test models whose names match this pattern")

type answer struct {
	Document emotion.Document
	Scores   map[string]float64
}

func makeModel(t *testing.T, name string) {
	examples, training := emotiontest.Examples(), emotion.Training{Seed: 1, AllRows: true}
	if strings.Contains(name, "aspects") {
		examples = withAspects(examples)
	}
	if strings.Contains(name, "cascade") { // its gate is set on held-out rows
		training = emotion.Training{Seed: 1, Holdout: 0.5}
	}
	folder := checkpointtest.Write(t, checkpointtest.Spec{Layers: 1, Width: 64, Window: 32, Words: strings.Fields("terrible rude excellent happy sad lonely poor soup 咖 啡")})
	spec := bytes.ReplaceAll(check(os.ReadFile(name+".yaml")), []byte("CHECKPOINT"), []byte(folder))
	model := check(check(registry.ParseSpec(spec)).Fit(t.Context(), examples, training))
	var answers []answer
	for _, doc := range []emotion.Document{{}, {Text: "Not very GOOD… 房间很差！"}, {Text: social}, examples[0].Document, examples[1].Document, examples[2].Document} {
		answers = append(answers, answer{doc, check(model.Predict(t.Context(), doc)).Scores})
	}
	for suffix, content := range map[string][]byte{".affect": saved(t, model), ".json": check(json.Marshal(answers, json.Deterministic(true)))} {
		if err := os.WriteFile(name+suffix, content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// withAspects joins the texts in pairs, and asks about an English term, a Chinese one and a category.
// That has one label in most rows but not in all, so that no model is quite sure.
func withAspects(examples []emotion.Example) (asked []emotion.Example) {
	for i, first := range examples {
		second := examples[(i+1+i/3%2)%len(examples)]
		text := "soup " + first.Text + " 咖啡 " + second.Text
		asked = append(asked,
			emotion.Example{Text: text, Aspect: "soup", Label: first.Label},
			emotion.Example{Text: text, Aspect: "咖啡", Label: second.Label},
			emotion.Example{Text: text, Aspect: "price", Label: examples[i%7/6].Label})
	}
	return asked
}

// social is a text that the versions read differently.
const social = "@happy #VeryGood 房間很好[ 好 ]😀 http://good.example"

func TestFilesOfEveryVersionPredictAsTheyDid(t *testing.T) {
	for version := 1; version <= modelfile.Version; version++ {
		folder := fmt.Sprint("testdata/v", version)
		lacking := registry.Registered[emotion.Family]()
		delete(lacking, "toy")
		present := version == modelfile.Version
		for _, spec := range check(filepath.Glob(folder + "/*.yaml")) {
			name := strings.TrimSuffix(spec, ".yaml")
			if present && check(filepath.Match(*makeModels, filepath.Base(name))) {
				makeModel(t, name)
			}
			info := check(registry.InspectFile(name + ".affect"))
			if info.Version != version {
				t.Errorf("%s has version %d", name, info.Version)
			}
			delete(lacking, strings.Fields(info.Spec)[1])
			model := check(registry.LoadFile(name + ".affect"))
			tolerance := 1e-4
			if strings.Contains(info.Spec, "\nprecision: int8") { // each kind of processor rounds the inputs of a product in its own way
				tolerance = 0.01
			}
			expectAnswers(t, name, model, tolerance)
			expectAnswers(t, name, check(registry.Load(bytes.NewReader(saved(t, model)))), tolerance)
		}
		for family := range lacking {
			if present {
				t.Errorf("the family %s has no model in %s; add a small spec there and run with -make-models NAME", family, folder)
			}
		}
	}
}

func expectAnswers(t *testing.T, name string, model emotion.Model, tolerance float64) {
	t.Helper()
	var answers []answer
	for _, path := range check(filepath.Glob(name + ".*json")) {
		var more []answer
		if err := json.Unmarshal(check(os.ReadFile(path)), &more); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		answers = append(answers, more...)
	}
	if len(answers) == 0 {
		t.Fatalf("%s has no answers", name)
	}
	for _, want := range answers {
		got := check(model.Predict(t.Context(), want.Document)).Scores
		for label, score := range want.Scores {
			if !(math.Abs(got[label]-score) <= tolerance) {
				t.Errorf("%s, %q: %s scores %v, not %v", name, want.Document.Text, label, got[label], score)
			}
		}
	}
}

// FuzzLoad mends the checksum, so that mutations reach each family's Restore.
// The override changes the spec without moving the rest of the file.
func FuzzLoad(f *testing.F) {
	for _, path := range check(filepath.Glob("testdata/v*/*.affect")) {
		f.Add(check(os.ReadFile(path)), "tokenizer=whitespace")
	}
	docs := []emotion.Document{emotiontest.Examples()[1].Document, {}}
	use := func(t *testing.T, model *emotion.Trained) {
		for _, doc := range docs {
			_, _ = model.Explain(t.Context(), doc)
			p, _ := model.Predict(t.Context(), doc)
			for label, score := range p.Scores {
				if !(score >= 0 && score <= 1) {
					t.Errorf("%q scores %v", label, score)
				}
			}
		}
	}
	f.Fuzz(func(t *testing.T, file []byte, override string) {
		file = slices.Clone(file)
		modelfile.Seal(file)
		_, _ = registry.Inspect(bytes.NewReader(file))
		model, err := registry.Load(bytes.NewReader(file))
		if err != nil {
			return
		}
		use(t, model.(*emotion.Trained))
		header, state, _ := modelfile.Read(bytes.NewReader(file))
		if family, err := registry.ParseSpec([]byte(header.Spec), override); err == nil {
			if model, err := emotion.Restore(family, state); err == nil {
				use(t, model)
			}
		}
	})
}
