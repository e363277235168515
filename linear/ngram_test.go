package linear_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/emotiontest"
	"github.com/affect/affect/linear"
	"github.com/affect/affect/store"
	"github.com/affect/affect/tokenize"
)

var (
	moods  = []string{"anger", "fear", "joy"}
	tokens = map[string][]string{
		"anger": {"furious", "outrage", "livid"}, "fear": {"scared", "dread", "panic"}, "joy": {"happy", "delight", "cheer"},
	}
)

// sentence hides one word of each mood among filler.
func sentence(r *rand.Rand, moods ...string) string {
	var words []string
	for range 6 {
		words = append(words, fmt.Sprint("w", r.IntN(50)))
	}
	for _, mood := range moods {
		words = slices.Insert(words, r.IntN(len(words)), tokens[mood][r.IntN(3)])
	}
	return strings.Join(words, " ")
}

func generate(n int, example func(r *rand.Rand, mood string) emotion.Example) []emotion.Example {
	r := rand.New(rand.NewPCG(uint64(n), 1))
	examples := make([]emotion.Example, n)
	for i := range examples {
		examples[i] = example(r, moods[r.IntN(len(moods))])
	}
	return examples
}

func labelled(text, label string) emotion.Example {
	return emotion.Example{Text: text, Label: label}
}

func plain(r *rand.Rand, mood string) emotion.Example { return labelled(sentence(r, mood), mood) }

func fit(t testing.TB, learner emotion.Learner, examples []emotion.Example, training emotion.Training) *emotion.Trained {
	t.Helper()
	model, err := learner.Fit(t.Context(), examples, training)
	if err != nil {
		t.Fatal(err)
	}
	return model.(*emotion.Trained)
}

func predict(t *testing.T, model emotion.Model, text string) emotion.Prediction {
	t.Helper()
	p, err := model.Predict(t.Context(), emotion.Document{Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func wantAccuracy(t *testing.T, model emotion.Model, examples []emotion.Example, least float64) {
	t.Helper()
	metrics, err := emotion.Evaluate(t.Context(), model, examples)
	if err != nil || metrics.Accuracy < least {
		t.Errorf("accuracy %v, want at least %v; error %v", metrics.Accuracy, least, err)
	}
}

func chosen(model *emotion.Trained) linear.NGram { return model.Scorer().Family().(linear.NGram) }

func TestEveryVariantLearnsAndKeepsTheContract(t *testing.T) {
	for name, family := range map[string]emotion.Family{
		"default": linear.NGram{},
		"hinge":   linear.NGram{Loss: "hinge"},
		"tfidf":   linear.NGram{Weighting: "tfidf"},
		"bayes":   linear.NGram{Weighting: "bayes", Features: linear.Features{Negation: "flip", Ending: new(3)}},
		"lexicon": linear.NGram{Lexicon: 3},
		"we":      linear.WordEmotion{},
	} {
		t.Run(name, func(t *testing.T) {
			wantAccuracy(t, fit(t, family, generate(300, plain), emotion.Training{}), generate(100, plain), 0.97)
			if err := emotiontest.TestFamily(family); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestThreeRows(t *testing.T) {
	examples := []emotion.Example{labelled("great film", "good"), labelled("lovely day", "good"), labelled("awful film", "bad")}
	wantAccuracy(t, fit(t, linear.NGram{}, examples, emotion.Training{}), examples, 1)
}

func TestSeveralLabels(t *testing.T) {
	both := func(r *rand.Rand, mood string) emotion.Example {
		labels := slices.Compact([]string{mood, moods[r.IntN(3)]})
		return emotion.Example{Text: sentence(r, labels...), Labels: labels}
	}
	for _, loss := range []string{"logistic", "hinge"} {
		wantAccuracy(t, fit(t, linear.NGram{Loss: loss}, generate(900, both), emotion.Training{}), generate(100, both), 0.9)
	}
}

func TestVoteShares(t *testing.T) {
	examples := generate(600, func(r *rand.Rand, mood string) emotion.Example {
		votes := map[string]float64{"anger": 2, "fear": 2, "joy": 2}
		votes[mood] = 6
		return emotion.Example{Text: sentence(r, mood), Votes: votes}
	})
	model := fit(t, linear.NGram{}, examples, emotion.Training{})
	if p := predict(t, model, "w1 w2 w3 dread w4 w5 w6"); math.Abs(p.Scores["fear"]-0.6) > 0.07 {
		t.Errorf("shares %v, want fear near 0.6", p.Scores)
	}
	if _, err := (linear.NGram{Loss: "hinge"}).Fit(t.Context(), examples, emotion.Training{}); err == nil {
		t.Error("the hinge loss accepted vote shares")
	}
}

func TestRowWeights(t *testing.T) {
	examples := slices.Concat(
		slices.Repeat([]emotion.Example{labelled("plain", "common")}, 180),
		slices.Repeat([]emotion.Example{labelled("odd", "common"), labelled("odd", "common"), labelled("odd", "rare")}, 10))
	for balance, want := range map[bool]string{false: "common", true: "rare"} {
		model := fit(t, linear.NGram{}, examples, emotion.Training{Balance: balance, AllRows: true})
		if got := predict(t, model, "odd").Label; got != want {
			t.Errorf("with balance %v: %s, want %s", balance, got, want)
		}
	}
}

var sideFields = map[string]func(*emotion.Document, string){
	"aspect":     func(d *emotion.Document, v string) { d.Aspect = v },
	"article":    func(d *emotion.Document, v string) { d.Article = v },
	"context":    func(d *emotion.Document, v string) { d.Context = []string{"well", v} },
	"user":       func(d *emotion.Document, v string) { d.User = v },
	"product":    func(d *emotion.Document, v string) { d.Product = v },
	"votes":      func(d *emotion.Document, v string) { d.Votes = map[string]float64{v: 2, "other": 3} },
	"extra.shop": func(d *emotion.Document, v string) { d.Extra = map[string]string{"shop": v} },
}

func TestEachSideFieldIsRead(t *testing.T) {
	for field, put := range sideFields {
		t.Run(field, func(t *testing.T) {
			example := func(r *rand.Rand, mood string) emotion.Example {
				e := labelled(sentence(r), mood)
				put(&e.Document, mood)
				return e
			}
			family := linear.NGram{}
			if field == "extra.shop" {
				family.Fields = []string{"text", field}
			}
			model, test := fit(t, family, generate(600, example), emotion.Training{}), generate(50, example)
			wantAccuracy(t, model, test, 0.95)
			e, err := model.Explain(t.Context(), test[0].Document)
			if err != nil || len(e.Sources) != 1 || e.Sources[0].Source != field || e.Sources[0].Weight <= 0 {
				t.Errorf("sources %v, error %v", e.Sources, err)
			}
		})
	}
}

func TestFurtherColumnsAreReadOnlyWhenNamed(t *testing.T) {
	examples := generate(300, func(r *rand.Rand, mood string) emotion.Example {
		e := plain(r, mood)
		e.User, e.Extra = fmt.Sprint(r.IntN(4)), map[string]string{"shop": fmt.Sprint(r.IntN(4))}
		if mood == "anger" {
			e.Extra["complaint"] = fmt.Sprint(r.IntN(3))
		}
		return e
	})
	for named, want := range map[string]string{
		"": "text user", "extra.shop": "extra.shop text user", "text extra.shop": "extra.shop text", "user": "user",
	} {
		model := fit(t, linear.NGram{Fields: strings.Fields(named)}, examples, emotion.Training{})
		if got := strings.Join(model.Fields(), " "); got != want {
			t.Errorf("with fields [%s] the model reads %s, want %s", named, got, want)
		}
		if named != "user" {
			wantAccuracy(t, model, generate(100, plain), 0.97)
		}
	}
}

func TestEmptyTextsAreRefused(t *testing.T) {
	examples := slices.Repeat([]emotion.Example{labelled("", "a"), labelled(" ", "b")}, 10)
	for _, family := range []emotion.Family{linear.NGram{}, linear.NGram{Lexicon: 3}, linear.WordEmotion{}} {
		if _, err := family.Fit(t.Context(), examples, emotion.Training{}); err == nil || !strings.Contains(err.Error(), "no training row has any text") {
			t.Errorf("%T: error %v", family, err)
		}
	}
}

func TestEmptyRowsDoNotTiltALexicon(t *testing.T) {
	var examples []emotion.Example
	for i := range 20 {
		examples = append(examples, labelled(fmt.Sprint("good ", i), "a"), labelled(fmt.Sprint("bad ", i), "b"))
	}
	examples = append(examples, slices.Repeat([]emotion.Example{labelled(" ", "b")}, 400)...)
	p, err := fit(t, linear.WordEmotion{}, examples, emotion.Training{AllRows: true}).Predict(t.Context(), emotion.Document{Text: "good"})
	if err != nil || p.Label != "a" {
		t.Errorf("got %v, %v; want a", p.Scores, err)
	}
}

func TestRatingsAreToldFromNumberedClasses(t *testing.T) {
	for _, scale := range []bool{true, false} {
		examples := generate(1000, func(r *rand.Rand, _ string) emotion.Example {
			rating, text := r.IntN(5), ""
			for range 5 {
				word := rating + r.IntN(3) // shared with the neighbours
				if !scale {
					word = 10*rating + r.IntN(3)
				}
				text += fmt.Sprint(" w", word)
			}
			return labelled(text, strconv.Itoa(rating))
		})
		model := fit(t, linear.NGram{}, examples, emotion.Training{})
		if got := *chosen(model).Ordinal; got != scale {
			t.Errorf("ordinal is %v, want %v", got, scale)
		}
		wantAccuracy(t, model, examples, 0.75)
	}
}

func TestNegationAndContrast(t *testing.T) {
	examples := slices.Repeat([]emotion.Example{
		labelled("good", "+"), labelled("bad", "-"), labelled("开心", "+"), labelled("难过", "-"),
		labelled("good film", "+"), labelled("bad film", "-"),
	}, 5)
	model := fit(t, linear.NGram{Negation: "flip"}, examples, emotion.Training{})
	for text, want := range map[string]string{
		"not very good": "-", "far from bad": "+", "not now, good": "+", "一点也不开心": "-", "不错开心": "+",
		"good but bad": "-", "bad but good": "+", "although good, bad": "-", "难过，但是开心": "+",
	} {
		if got := predict(t, model, text).Label; got != want {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
}

func TestGoingOnKeepsWhatWasLearned(t *testing.T) {
	if testing.Short() {
		t.Skip("slow on the portable kernels")
	}
	first := fit(t, linear.NGram{Words: 2}, generate(300, plain), emotion.Training{})
	before := predict(t, first, "w1 livid")
	more := generate(60, func(r *rand.Rand, mood string) emotion.Example { return labelled(sentence(r)+" new"+mood, mood) })
	second := fit(t, linear.NGram{}, more, emotion.Training{From: first, AllRows: true})
	wantAccuracy(t, second, generate(100, plain), 0.9)
	if got := predict(t, second, "newfear").Label; got != "fear" || chosen(second).Words != 2 {
		t.Errorf("the new word is %s, read in %d-grams", got, chosen(second).Words)
	}
	if after := predict(t, first, "w1 livid"); after.Scores["anger"] != before.Scores["anger"] {
		t.Error("the first model changed")
	}
}

func twoMoods(examples []emotion.Example) []emotion.Example {
	return slices.DeleteFunc(examples, func(e emotion.Example) bool { return e.Label == "fear" })
}

func TestEvidenceAddsUpToTheLogit(t *testing.T) {
	wantEvidenceToAddUp(t, fit(t, linear.NGram{Negation: "flip", Ending: new(2)}, twoMoods(generate(300, plain)), emotion.Training{}).Scorer())
}

func wantEvidenceToAddUp(t *testing.T, scorer emotion.Scorer) {
	t.Helper()
	doc, logits := emotion.Document{Text: "w1 w2 happy. Not w3 unknown, but happy w4"}, make([]float32, 4)
	if err := scorer.Score([]emotion.Document{doc, {}}, logits); err != nil {
		t.Fatal(err)
	}
	evidence, err := scorer.(emotion.EvidenceScorer).Evidence(doc, 1)
	if err != nil {
		t.Fatal(err)
	}
	sum, top := 0.0, evidence.Tokens[0]
	for _, token := range evidence.Tokens {
		if sum += token.Weight; token.Weight > top.Weight {
			top = token
		}
	}
	if want := float64(logits[1] - logits[3]); math.Abs(sum-want) > 1e-4 || doc.Text[top.Start:top.End] != "happy" {
		t.Errorf("weights sum to %v, want %v; the top word is %q", sum, want, doc.Text[top.Start:top.End])
	}
}

func TestAStoredModelKeepsItsSpellings(t *testing.T) {
	model := fit(t, linear.NGram{}, []emotion.Example{labelled("x", "a"), labelled("y", "b")}, emotion.Training{})
	respelled := func(pairs ...rune) (*emotion.Trained, error) {
		state := store.New()
		if err := model.Save(state); err != nil {
			t.Fatal(err)
		}
		state.Sub("scorer").Put("spellings", pairs)
		return emotion.Restore(model.Scorer().Family(), state)
	}
	old, err := respelled('z', 'x')
	if err != nil {
		t.Fatal(err)
	}
	if a, b := predict(t, reloaded(t, old), "z").Scores["a"], predict(t, model, "x").Scores["a"]; a != b || a <= 0.5 {
		t.Errorf("scores %v and %v", a, b)
	}
	if _, err := respelled('é', 'e'); err == nil || !strings.Contains(err.Error(), "one length") {
		t.Errorf("error %v", err)
	}
}

func TestRefusals(t *testing.T) {
	for want, features := range map[string]linear.Features{
		`unknown field "txt"`:          {Fields: []string{"txt"}},
		"named twice":                  {Fields: []string{"text", "text"}},
		"no training row has any user": {Fields: []string{"user"}},
	} {
		_, err := linear.NGram{Features: features}.Fit(t.Context(), generate(20, plain), emotion.Training{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	model, err := linear.NGram{}.Fit(ctx, generate(100, plain), emotion.Training{Progress: func(p emotion.Progress) {
		if p.Stage == "weights" {
			cancel()
		}
	}})
	if model != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("model %v, error %v", model, err)
	}
}

func FuzzExplain(f *testing.F) {
	features := linear.Features{Tokenizer: tokenize.Unicode{}, Negation: "flip", Ending: new(2)}
	aspectual := emotiontest.Examples()[0]
	aspectual.Aspect = "it"
	model := fit(f, linear.NGram{Features: features}, append(emotiontest.Examples(), aspectual), emotion.Training{})
	for _, text := range []string{"", "not", "but but. 不開心，但是", "far from\xff in spite", "\x00\x80\x80é"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		e, err := model.Explain(t.Context(), emotion.Document{Text: text, Aspect: text[len(text)/2:], Article: text, User: text})
		if err != nil {
			t.Fatal(err)
		}
		for _, token := range e.Tokens {
			if token.End > len(text) || math.IsNaN(token.Weight) {
				t.Errorf("token %+v", token)
			}
		}
	})
}

func long(r *rand.Rand, mood string) emotion.Example {
	words, zipf := []string{sentence(r, mood)}, rand.NewZipf(r, 1.1, 2, 50_000)
	for range 250 {
		words = append(words, strconv.FormatUint(zipf.Uint64(), 36))
	}
	return labelled(strings.Join(words, " "), mood)
}

func BenchmarkTrain(b *testing.B) {
	examples := generate(2000, long)
	for b.Loop() {
		fit(b, linear.NGram{}, examples, emotion.Training{AllRows: true})
	}
}

func BenchmarkPredict(b *testing.B) {
	examples := generate(2000, long)
	model, i := fit(b, linear.NGram{}, examples, emotion.Training{AllRows: true}), 0
	for b.Loop() {
		if _, err := model.Predict(b.Context(), examples[i%len(examples)].Document); err != nil {
			b.Fatal(err)
		}
		i++
	}
}
