package pretrained

import (
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/registry"
)

func Example() {
	for _, text := range []string{"房间太小了", "Loved every minute", "The meeting is at noon", ""} {
		p, err := Predict(context.Background(), text)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(p.Label)
	}
	// Output:
	// negative
	// positive
	// neutral
	// neutral
}

// The floors guard against a change to the tokenizer or the features that the
// weights were not trained with. Tune on the dev files only, never on the suites.
func TestSuites(t *testing.T) {
	for file, floor := range map[string]float64{"en-suite": 0.92, "zh-suite": 0.92, "en-dev": 0.81, "zh-dev": 0.87} {
		set, err := dataset.Read(t.Context(), filepath.Join("testdata", file+".tsv"), dataset.Options{})
		if err != nil {
			t.Fatal(err)
		}
		kinds := map[string][]emotion.Example{"all": set.Examples}
		for _, e := range set.Examples {
			kind := e.Extra["kind"] + ", " + e.Label
			kinds[kind] = append(kinds[kind], e)
		}
		for _, kind := range slices.Sorted(maps.Keys(kinds)) {
			metrics, err := emotion.Evaluate(t.Context(), Polarity{}, kinds[kind])
			if err != nil {
				t.Fatal(err)
			}
			t.Logf("%s, %s: %.3f of %d", file, kind, metrics.Accuracy, metrics.Rows)
			if kind == "all" && metrics.Accuracy < floor {
				t.Errorf("%s: accuracy fell below %v", file, floor)
			}
		}
	}
}

func TestBothScriptsScoreAlike(t *testing.T) {
	for simplified, traditional := range map[string]string{
		"虽然环境不错，但是服务态度很差": "雖然環境不錯，但是服務態度很差",
		"房间里面很干净，没有发现问题":  "房間裡面很乾淨，沒有發現問題",
		"头发还是湿着，心里真难过":    "頭髮還是濕著，心裏真難過",
	} {
		a, errA := Predict(t.Context(), simplified)
		b, errB := Predict(t.Context(), traditional)
		if errA != nil || errB != nil || !maps.Equal(a.Scores, b.Scores) {
			t.Errorf("%s: %v and %v; errors %v, %v", simplified, a.Scores, b.Scores, errA, errB)
		}
	}
}

func TestEveryModelReadsOnlyTheText(t *testing.T) {
	for _, info := range Models() {
		model, err := info.Load()
		if reader, ok := model.(emotion.FieldReader); !ok || !slices.Equal(reader.Fields(), []string{"text"}) {
			t.Errorf("%s does not say that it reads only the text; error %v", info.Name, err)
		}
	}
}

func TestBatchKeepsOrderAndNamesABadDocument(t *testing.T) {
	docs := slices.Repeat([]emotion.Document{{Text: "太差了"}, {Text: "wonderful"}}, 100)
	predictions, err := Polarity{}.PredictBatch(t.Context(), docs)
	if err != nil {
		t.Fatal(err)
	}
	for i, p := range predictions {
		if want := []string{"negative", "positive"}[i%2]; p.Label != want {
			t.Fatalf("document %d is %s", i, p.Label)
		}
	}
	docs[150].Text = strings.Repeat("x", emotion.MaxTextBytes+1)
	_, err = Polarity{}.PredictBatch(t.Context(), docs)
	if bad, ok := errors.AsType[*emotion.DocumentError](err); !ok || bad.Index != 150 {
		t.Errorf("error %v, want one about document 150", err)
	}
}

func modelFiles(t testing.TB) []string {
	files, err := filepath.Glob("*/model.affect")
	if err != nil || len(files) != 3 {
		t.Fatalf("files %q, error %v", files, err)
	}
	return files
}

func TestModelsAreSmallAndLoad(t *testing.T) {
	for _, file := range modelFiles(t) {
		if info, err := os.Stat(file); err != nil || info.Size() > 4_000_000 {
			t.Errorf("%s is over 4 MB; error %v", file, err)
		}
	}
	for _, info := range Models() {
		model, err := info.Load()
		if err != nil {
			t.Fatal(err)
		}
		if strings.HasSuffix(info.Name, "polarity") && !slices.Equal(model.Labels(), Polarity{}.Labels()) {
			t.Errorf("%s has the labels %q", info.Name, model.Labels())
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, file := range modelFiles(b) {
		b.Run(filepath.Dir(file), func(b *testing.B) {
			for b.Loop() {
				if _, err := registry.LoadFile(file); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
