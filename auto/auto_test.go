package auto

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/blend"
	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/emotiontest"
	"github.com/affect/affect/linear"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/tokenize"
)

const (
	english = "the room was small but clean . "
	chinese = "房间很小但是很干净。"
)

// rows returns n examples of one text, which edit may change.
func rows(n int, text string, edit func(i int, e *emotion.Example)) []emotion.Example {
	examples := make([]emotion.Example, n)
	for i := range examples {
		examples[i].Text, examples[i].Label = text, fmt.Sprint(i%2)
		if edit != nil {
			edit(i, &examples[i])
		}
	}
	return examples
}

// inOrder ends the text with two words whose order alone tells the label.
func inOrder(i int, e *emotion.Example) { e.Text += []string{" up down", " down up"}[i%2] }

// plan returns the networks of the plan, and what was said.
func plan(t *testing.T, l Learner, examples []emotion.Example) (networks []emotion.Network, said string) {
	t.Helper()
	task, err := emotion.NewTask(examples, emotion.Training{Dev: rows(2, "another text", inOrder), Notice: func(s string) { said += s + "\n" }})
	if err != nil {
		t.Fatal(err)
	}
	b, err := l.Plan(t.Context(), task)
	if err != nil {
		t.Fatal(err)
	}
	if ngram := b.Members[0].(linear.NGram); l.Tokenizer != nil && ngram.Tokenizer != l.Tokenizer || !slices.Equal(ngram.Fields, l.Fields) {
		t.Errorf("the n-gram model reads %+v", ngram.Features)
	}
	for _, member := range b.Members[1:] {
		if network, ok := member.(emotion.Network); ok && !network.Words.(embeddings.Table).Compact { // not from a ready model
			networks = append(networks, network)
		}
	}
	return networks, said
}

func TestScriptAndLengthChooseTheNetworks(t *testing.T) {
	for _, c := range []struct {
		text          string
		tokenizer     emotion.Tokenizer
		overSentences bool
	}{
		{english, tokenize.Unicode{}, false},
		{chinese, tokenize.Learned{MinCount: 30}, false},
		{strings.Repeat(english, 20), tokenize.Unicode{}, true},
		{strings.Repeat(chinese, 20), tokenize.Learned{MinCount: 30}, true},
	} {
		networks, said := plan(t, Learner{}, rows(1000, c.text, inOrder))
		if len(networks) < 2 || networks[0].Tokenizer != c.tokenizer || (networks[0].Document != nil) != c.overSentences {
			t.Errorf("%.20s: planned\n%s", c.text, said)
		}
	}
}

func TestValidationRowsDecideWhetherWordOrderMatters(t *testing.T) {
	for topical, cues := range map[bool][2]string{true: {"football goal", "election vote"}, false: {"man bites dog", "dog bites man"}} {
		random := rand.New(rand.NewPCG(1, 1))
		task, err := emotion.NewTask(rows(2000, "", func(i int, e *emotion.Example) {
			for range 120 {
				e.Text += fmt.Sprint("w", random.IntN(50), " ")
			}
			if random.IntN(10) == 0 {
				i++
			}
			e.Text += cues[i%2]
		}), emotion.Training{})
		if err != nil {
			t.Fatal(err)
		}
		b, err := Learner{}.Plan(t.Context(), task)
		if err != nil {
			t.Fatal(err)
		}
		if words, ok := b.Members[1].(linear.NGram); (ok && words.Words == 1) != topical {
			t.Errorf("told by %q, the second member is %+v", cues, b.Members[1])
		}
	}
}

func TestNetworksReadTheFieldsThatCanTeach(t *testing.T) {
	examples := rows(1000, english, func(i int, e *emotion.Example) {
		e.User, e.Product, e.Article = fmt.Sprint(i%50), fmt.Sprint(i), fmt.Sprint("story ", i%20)
		e.Votes = map[string]float64{"joy": 1}
	})
	for fields, want := range map[string]string{"": "article user votes", "text votes context": "votes", "user": ""} {
		networks, _ := plan(t, Learner{Fields: strings.Fields(fields)}, examples)
		var read []string
		for _, network := range networks {
			for _, source := range network.Sources {
				read = append(read, fmt.Sprint(source))
			}
		}
		if slices.Sort(read); strings.Join(slices.Compact(read), " ") != want {
			t.Errorf("with the fields %q, the networks read %v, want %q", fields, read, want)
		}
	}
}

func TestTheBudgetHolds(t *testing.T) {
	for _, length := range []float64{10, 60, 2000} {
		s := &survey{Labels: 2, Rows: 50_000, Tokens: 50_000 * length}
		for _, d := range s.designs(false) {
			before := 0.0
			for seconds := 1.0; seconds < 1e5; seconds *= 1.5 {
				p := planner{survey: s, task: new(emotion.Task), left: seconds}
				if err := p.addNetwork(t.Context(), d); err != nil {
					t.Fatal(err)
				}
				if p.left < 0 || seconds-p.left < before-1e-6 {
					t.Errorf("%s: %.0f s of work in %.0f, after %.0f in less", d.name, seconds-p.left, seconds, before)
				}
				before = seconds - p.left
			}
			if whole, _ := cost(t.Context(), d.network(Learner{}, s), s.Workload); whole == 0 || before < whole-1e-6 {
				t.Errorf("%s is cut down even in a large budget", d.name)
			}
		}
	}
	examples := rows(20_000, strings.Repeat(english, 5), nil)
	if networks, said := plan(t, Learner{Budget: 0.01}, examples); len(networks) > 0 || !strings.Contains(said, "budget") {
		t.Errorf("in no time, planned\n%s", said)
	}
	if networks, said := plan(t, Learner{Budget: 0.3}, examples); len(networks) != 1 {
		t.Errorf("in a little time, planned\n%s", said)
	}
}

func TestLittleDataGetsOnlyTheReadyNetworks(t *testing.T) {
	for n, training := range map[int]emotion.Training{400: {}, 2000: {AllRows: true}} {
		task, err := emotion.NewTask(rows(n, english, nil), training)
		if err != nil {
			t.Fatal(err)
		}
		if b, err := (Learner{}).Plan(t.Context(), task); err != nil || len(b.Members) != 3 {
			t.Errorf("%d rows get %d members, %v", n, len(b.Members), err)
		}
	}
}

func TestOptionsReachEveryMember(t *testing.T) {
	if _, err := registry.Preset("auto", "fields=[txet]"); err == nil {
		t.Error("a misspelt field is accepted")
	}
	family, err := registry.Preset("auto", "tokenizer=whitespace", "words.file=v.txt")
	if err != nil {
		t.Fatal(err)
	}
	networks, said := plan(t, family.(Learner), rows(3, chinese, nil))
	if len(networks) == 0 {
		t.Fatalf("the vectors are unused:\n%s", said)
	}
	for _, network := range networks {
		if network.Tokenizer != (tokenize.Whitespace{}) || network.Words.(embeddings.Table).File != "v.txt" {
			t.Errorf("planned %+v", network)
		}
	}
}

func TestThreeRowsOfEveryKind(t *testing.T) {
	texts, labels := []string{"good", "糟糕", "so so"}, []string{"joy", "anger", "calm"}
	for kind, answer := range map[emotion.Kind]func(e *emotion.Example, label string){
		emotion.SingleLabel: func(e *emotion.Example, label string) { e.Label = label },
		emotion.MultiLabel:  func(e *emotion.Example, label string) { e.Labels = []string{label} },
		emotion.VoteShares:  func(e *emotion.Example, label string) { e.Votes = map[string]float64{label: 2} },
	} {
		examples := make([]emotion.Example, 3)
		for i := range examples {
			examples[i].Text = texts[i]
			answer(&examples[i], labels[i])
		}
		vectors := filepath.Join(t.TempDir(), "vectors.txt")
		if err := os.WriteFile(vectors, []byte("good 1 0\n糟 0 1\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, l := range []Learner{{}, {Words: Words{File: vectors}}} {
			model, err := l.Fit(t.Context(), examples, emotion.Training{})
			if err != nil {
				t.Fatal(kind, err)
			}
			if metrics, err := emotion.Evaluate(t.Context(), model, examples); err != nil || metrics.AccuracyAt[0] != 1 {
				t.Errorf("%s, %+v: accuracy %v, %v", kind, l.Words, metrics.AccuracyAt, err)
			}
		}
	}
}

func manyExamples() []emotion.Example { return slices.Repeat(emotiontest.Examples(), 9) }

func TestConformance(t *testing.T) {
	if err := emotiontest.TestFamily(Learner{}, manyExamples()...); err != nil {
		t.Error(err)
	}
}

// fitAndReload returns the model as its file has it.
func fitAndReload(t *testing.T, examples []emotion.Example, training emotion.Training) emotion.Model {
	t.Helper()
	var file bytes.Buffer
	model, err := Fit(t.Context(), examples, training)
	if err == nil {
		err = registry.Save(&file, model)
	}
	if err == nil {
		model, err = registry.Load(&file)
	}
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestALoadedModelGoesOnAsItsBlend(t *testing.T) {
	examples := manyExamples()
	model := fitAndReload(t, examples, emotion.Training{Epochs: 3})
	further, err := Fit(t.Context(), examples[:60], emotion.Training{Epochs: 1, From: model})
	if err != nil {
		t.Fatal(err)
	}
	families := func(model emotion.Model) (types []reflect.Type) {
		for _, member := range model.(*emotion.Trained).Scorer().Family().(blend.Blend).Members {
			types = append(types, reflect.TypeOf(member))
		}
		return types
	}
	if before, after := families(model), families(further); len(before) < 2 || !slices.Equal(before, after) {
		t.Errorf("the members were %v, and are %v", before, after)
	}
}

func TestNetworksReadNoAspectThatTheFieldsLeaveOut(t *testing.T) {
	examples := rows(600, english, func(i int, e *emotion.Example) {
		e.Text, e.Aspect = fmt.Sprint(e.Text, i), []string{"room", "clean"}[i%2]
	})
	model, err := Learner{Fields: []string{"text"}}.Fit(t.Context(), examples, emotion.Training{Epochs: 1})
	if fields := emotion.FieldsOf(model); err != nil || !slices.Equal(fields, []string{"text"}) {
		t.Errorf("the model reads %v: %v", fields, err)
	}
	if model, err = (Learner{Fields: []string{"text"}}).Fit(t.Context(), examples[:20], emotion.Training{AllRows: true, Epochs: 1}); err != nil {
		t.Fatal(err)
	}
	p, err := model.PredictBatch(t.Context(), []emotion.Document{{Text: english}, {Text: english, Aspect: "room"}})
	if err != nil || !maps.Equal(p[0].Scores, p[1].Scores) {
		t.Errorf("members that start from the ready models heed the aspect: %v (%v)", p, err)
	}
}
