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

// The floors guard against a change to the tokenizer or the kernels that the
// weights were not trained with. Tune on the dev files only, never on the suites.
func TestSuites(t *testing.T) {
	for file, floor := range map[string]float64{"en-suite": 0.85, "zh-suite": 0.85, "en-dev": 0.76, "zh-dev": 0.77} {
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

func TestOnlyThePolarityModelsReadAspectsAndNoneMissesThem(t *testing.T) {
	for _, info := range Models() {
		model, err := info.Load()
		want := []string{"text"}
		if strings.HasSuffix(info.Name, "polarity") {
			want = []string{"aspect", "text"}
		}
		if got := emotion.FieldsOf(model); !slices.Equal(got, want) {
			t.Errorf("%s reads %q; error %v", info.Name, got, err)
		}
		if trained, ok := model.(*emotion.Trained); ok && len(trained.Missing([]emotion.Document{{Text: "a"}})) > 0 {
			t.Errorf("%s misses a field in a plain text", info.Name)
		}
	}
}

// expect checks the label of each text, whose aspect may follow a bar.
func expect(t *testing.T, name string, labels map[string]string) {
	t.Helper()
	info, _ := Find(name)
	model, err := info.Load()
	if err != nil {
		t.Fatal(err)
	}
	for row, want := range labels {
		text, aspect, _ := strings.Cut(row, "|")
		if p, err := model.Predict(t.Context(), emotion.Document{Text: text, Aspect: aspect}); p.Label != want || len(p.Scores) != len(model.Labels()) {
			t.Errorf("%s finds %q %v, want %s; error %v", name, row, p, want, err)
		}
	}
}

func TestAspectsAndSigns(t *testing.T) {
	expect(t, "polarity", map[string]string{
		"The pizza was great but the waiter was rude|pizza": "positive", "The pizza was great but the waiter was rude|waiter": "negative",
		"屏幕很漂亮，但是电池太差了|屏幕": "positive", "屏幕很漂亮，但是电池太差了|电池": "negative",
		"😡😡😡": "negative", "👍🏽": "positive", "[开心]": "positive", "10/10": "positive",
		"The parcel arrived broken, thanks": "negative", "Where is the station?": "neutral",
	})
	expect(t, "emotion", map[string]string{"😡😡😡": "anger", "气死我了": "anger", "我好害怕": "fear", "I am so scared": "fear"})
}

func TestOtherLanguagesAreUnknown(t *testing.T) {
	foreign := map[string]string{}
	for _, text := range []string{
		"Das Zimmer war leider viel zu klein", "Le lit était vraiment sale", "La comida estaba muy fría",
		"Номер был очень грязный", "部屋がとても狭かったです", "방이 너무 좁았어요",
	} {
		foreign[text] = emotion.Unknown
	}
	for _, info := range Models() {
		expect(t, info.Name, foreign)
	}
	expect(t, "en-emotion", map[string]string{"气死我了": emotion.Unknown})
	expect(t, "zh-polarity", map[string]string{"Loved every minute": emotion.Unknown, "iPhone 很好用 https://example.com/a/b": "positive"})
	expect(t, "polarity", map[string]string{"Zorblax Quibbleton is great": "positive", "this is amaaaazing": "positive", "soooo baaaad": "negative",
		"今天真的太开心了ヽ(✿ﾟ▽ﾟ)ノ": "positive", "气死了(ノಠ益ಠ)ノ": "negative", "bad ಠ_ಠ ಠ_ಠ": "negative"})
}

func TestGoingOnLearnsNewWords(t *testing.T) {
	var examples []emotion.Example
	for i := range 60 {
		thing := strings.Fields("room film soup phone chair book")[i/2%6]
		examples = append(examples, emotion.Example{Text: fmt.Sprintf("the %s %d was %s", thing, i/12, []string{"zorky", "blipful"}[i%2]), Label: []string{"positive", "negative"}[i%2]})
	}
	ready, err := Polarity{}.For(false)
	if err != nil {
		t.Fatal(err)
	}
	model, err := ready.(*emotion.Trained).Scorer().Family().Fit(t.Context(), examples, emotion.Training{From: ready})
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{"the hotel was zorky": "positive", "the hotel was blipful": "negative", "the meeting is at noon": "neutral"} {
		if p, err := model.Predict(t.Context(), emotion.Document{Text: text}); p.Label != want {
			t.Errorf("%s is judged %v (%v)", text, p, err)
		}
	}
}

func TestNamesGroupsAndLinksChangeNoScore(t *testing.T) {
	for _, model := range []emotion.Model{Polarity{}, Emotion{}} {
		for _, texts := range [][]string{
			{"Dana is a Jewish teacher", "Ahmed is a Christian teacher", "Emily is a black teacher", "Jamal is a gay teacher https://example.com/x"},
			{"他是穆斯林", "他是基督徒", "他是河南人"},
		} {
			first, _ := model.Predict(t.Context(), emotion.Document{Text: texts[0]})
			for _, text := range texts[1:] {
				if p, err := model.Predict(t.Context(), emotion.Document{Text: text}); p.Label != first.Label || !maps.Equal(p.Scores, first.Scores) {
					t.Errorf("%q is %v, and %q is %v; error %v", texts[0], first, text, p, err)
				}
			}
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
	if err != nil || len(files) != 4 {
		t.Fatalf("files %q, error %v", files, err)
	}
	return files
}

func TestModelsAreSmallAndLoad(t *testing.T) {
	for _, file := range modelFiles(t) {
		if info, err := os.Stat(file); err != nil || info.Size() > 7_500_000 {
			t.Errorf("%s is over 7.5 MB; error %v", file, err)
		}
	}
	for _, info := range Models() {
		model, err := info.Load()
		if err != nil {
			t.Fatal(err)
		}
		want := Emotion{}.Labels()
		if strings.HasSuffix(info.Name, "polarity") {
			want = Polarity{}.Labels()
		}
		if !slices.Equal(model.Labels(), want) {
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
