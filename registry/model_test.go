package registry_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/emotiontest"
	"github.com/affect/affect/internal/modelfile"
	"github.com/affect/affect/registry"
)

func check[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fitToy(t *testing.T, family toy) *emotion.Trained {
	examples := []emotion.Example{
		{Text: "好", Label: "喜"},
		{Text: "bad", Label: "anger"},
	}
	return check(family.Fit(t.Context(), examples, emotion.Training{})).(*emotion.Trained)
}

func saved(t testing.TB, model emotion.Model) []byte {
	var file bytes.Buffer
	if err := registry.Save(&file, model); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestModelComposedInGoSavesAndLoads(t *testing.T) {
	model := fitToy(t, toy{Main: &narrow{3}, Other: wide{}, File: "no/such/file"})
	path := filepath.Join(t.TempDir(), "m.affect")
	if err := registry.SaveFile(path, model); err != nil {
		t.Fatal(err)
	}
	loaded := check(registry.LoadFile(path))
	if !reflect.DeepEqual(loaded, model) {
		t.Errorf("got %+v, want %+v", loaded, model)
	}
	file := check(os.ReadFile(path))
	if !bytes.Equal(saved(t, loaded), file) {
		t.Error("saving again gave other bytes")
	}
	want := registry.Info{Version: 2, Spec: string(check(registry.FormatSpec(model.Scorer().Family()))), Target: model.Target(), Bytes: int64(len(file))}
	if got := check(registry.InspectFile(path)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestFailedSaveSaysWhyAndKeepsTheOlderFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "m.affect")
	if err := os.WriteFile(path, []byte("older"), 0o600); err != nil {
		t.Fatal(err)
	}
	diverged := fitToy(t, toy{})
	diverged.Scorer().(toyScorer).logits[0] = float32(math.NaN())
	for _, c := range []struct {
		model emotion.Model
		want  string
	}{
		{nil, "not trained"},
		{(*emotion.Trained)(nil), "not trained"},
		{&emotion.Trained{}, "not trained"},
		{struct{ emotion.Model }{}, "not one that emotion.Fit made"},
		{diverged, `tensor "scorer.logits": value 0 is not a finite number`},
		{fitToy(t, toy{Sides: []ToyPart{stranger{}}}), "option sides.0: registry_test.stranger has no name; call registry.Register[registry_test.ToyPart]"},
		{fitToy(t, toy{File: strings.Repeat("a", registry.MaxSpecBytes)}), "would not load again"},
	} {
		wantError(t, registry.SaveFile(path, c.model), c.want)
		if got := check(os.ReadFile(path)); string(got) != "older" {
			t.Fatalf("the file now holds %q", got)
		}
	}
}

func TestLoadNamesAMissingPlugin(t *testing.T) {
	file := bytes.Replace(saved(t, fitToy(t, toy{Main: plain{}})), []byte("plain"), []byte("fancy"), 1)
	modelfile.Seal(file)
	_, err := registry.Load(bytes.NewReader(file))
	if unknown, ok := errors.AsType[*registry.UnknownError](err); !ok || unknown.Name != "fancy" {
		t.Errorf("got %v", err)
	}
	// The header alone is enough for a look.
	header := io.LimitReader(bytes.NewReader(file), int64(len(file)-1))
	if info := check(registry.Inspect(header)); !strings.Contains(info.Spec, "main: fancy") || !slices.Contains(info.Labels, "喜") {
		t.Errorf("got %+v", info)
	}
}

func TestLoadOpensNoFileThatTheSpecNames(t *testing.T) {
	t.Chdir(t.TempDir())
	files := map[string]string{"vectors.txt": "2 2\ngood 1 0\nbad 0 1\n", "lexicon.tsv": "good\t1\nbad\t-1\n"}
	for name, content := range files {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	family := check(registry.Preset("pmi-rae", "tokenizer=unicode", "words.file=vectors.txt", "sentence.file=lexicon.tsv"))
	model := check(family.Fit(t.Context(), emotiontest.Examples(), emotion.Training{Epochs: 1}))

	t.Chdir(t.TempDir())
	loaded, doc := check(registry.Load(bytes.NewReader(saved(t, model)))), emotion.Document{Text: "not good"}
	if got, want := check(loaded.Predict(t.Context(), doc)), check(model.Predict(t.Context(), doc)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func BenchmarkLoad50MB(b *testing.B) {
	const words, dim = 50_000, 250
	vectors := &embeddings.Vectors{Vocabulary: new(emotion.Vocabulary), Dim: dim, Data: make([]float32, words*dim)}
	vectors.Vocabulary.Add([]byte("good"))
	for vectors.Len() < words {
		vectors.Vocabulary.Add(fmt.Append(nil, "word", vectors.Len()))
	}
	net := check(registry.Preset("textcnn")).(emotion.Network)
	net.Words = embeddings.Table{Vectors: vectors, Unseen: new(words)}
	path := filepath.Join(b.TempDir(), "m.affect")
	if err := registry.SaveFile(path, check(net.Fit(b.Context(), emotiontest.Examples(), emotion.Training{Epochs: 1}))); err != nil {
		b.Fatal(err)
	}
	b.SetBytes(check(registry.InspectFile(path)).Bytes)
	b.ReportAllocs()
	for b.Loop() {
		check(registry.LoadFile(path))
	}
}

func TestLoadFileNamesTheFile(t *testing.T) {
	for path, want := range map[string]error{"model_test.go": registry.ErrNotModel, "missing.affect": fs.ErrNotExist} {
		if model, err := registry.LoadFile(path); model != nil || !errors.Is(err, want) || strings.Count(err.Error(), path) != 1 {
			t.Errorf("got %v, %v", model, err)
		}
	}
}
