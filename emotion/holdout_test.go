package emotion

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/affect/affect/internal/kernel"
)

func TestSplitKeepsEveryRowAndEveryLabel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		examples := labelled("0", "1")
		for range rapid.IntRange(0, 150).Draw(t, "rows") {
			e := Example{Label: fmt.Sprint(rapid.IntRange(0, 9).Draw(t, "label")),
				Text:    fmt.Sprint(rapid.IntRange(0, 500).Draw(t, "text")),
				Article: rapid.StringMatching("[a-z]?").Draw(t, "article")}
			examples = append(examples, e)
		}
		if rapid.Bool().Draw(t, "multi-label") {
			examples[len(examples)-1].Labels = []string{"rare"}
		}
		for i := range examples {
			examples[i].ID = fmt.Sprint(i)
		}
		training := Training{Seed: rapid.Uint64().Draw(t, "seed"), Holdout: rapid.Float64Range(0.05, 0.95).Draw(t, "holdout")}
		task := must(NewTask(examples, training))
		ids := map[string]bool{}
		for _, doc := range task.Train.Concat(task.Validation).Docs {
			ids[doc.ID] = true
		}
		if len(ids) != len(examples) || len(task.Train.Docs)+len(task.Validation.Docs) != len(examples) {
			t.Fatalf("%d of %d rows are left", len(ids), len(examples))
		}
		for label, name := range task.Labels {
			if !slices.ContainsFunc(task.Train.Answers, func(answer []float32) bool { return answer[label] > 0 }) {
				t.Fatalf("label %s left the training rows", name)
			}
		}
	})
}

func TestSplitIsStratifiedAndSeeded(t *testing.T) {
	examples := repeated(100, "a", "a", "a", "b")
	held := func(seed uint64) Rows { return must(NewTask(examples, Training{Seed: seed})).Validation }
	texts := func(seed uint64) []string { return slices.Collect(held(seed).Texts()) }
	counts := [2]int{}
	for _, answer := range held(1).Answers {
		counts[kernel.Argmax(answer)]++
	}
	if counts != [2]int{30, 10} {
		t.Errorf("held out %v of each label", counts)
	}
	if !slices.Equal(texts(1), texts(1)) || slices.Equal(texts(1), texts(2)) {
		t.Error("the split must depend on the seed alone")
	}
}

func TestSplitKeepsGroupsTogether(t *testing.T) {
	for name, c := range map[string]struct {
		fill            func(i int, d *Document)
		articles, texts bool // whether they stay together
	}{
		"articles":            {func(i int, d *Document) { d.Article = fmt.Sprint(i % 41) }, true, true},
		"equal texts":         {func(i int, d *Document) { d.Text = fmt.Sprint(i % 41) }, true, true},
		"both":                {func(i int, d *Document) { d.Article, d.Text = fmt.Sprint(i%82), fmt.Sprint(i%41) }, true, true},
		"texts join all":      {func(i int, d *Document) { d.Article, d.Text = fmt.Sprint(i%41), fmt.Sprint(i%3) }, true, false},
		"too few articles":    {func(i int, d *Document) { d.Article, d.Text = fmt.Sprint(i%3), fmt.Sprint(i%41) }, false, true},
		"too few of either":   {func(i int, d *Document) { d.Article, d.Text = "one", fmt.Sprint(i%3) }, false, false},
		"one giant, few else": {func(i int, d *Document) { d.Article = fmt.Sprint(min(i, 12)) }, false, true},
	} {
		examples := repeated(200, "a", "b")
		for i := range examples {
			c.fill(i, &examples[i].Document)
		}
		task := must(NewTask(examples, Training{}))
		near(t, name+": rows held out", float64(len(task.Validation.Docs)), 40, 10)
		for _, held := range task.Validation.Docs {
			if slices.ContainsFunc(task.Train.Docs, func(d Document) bool {
				return c.articles && d.Article != "" && d.Article == held.Article || c.texts && d.Text == held.Text
			}) {
				t.Fatalf("%s: %+v is on both sides", name, held)
			}
		}
	}
}

func TestCopiesStayTogetherHoweverTheyAreTyped(t *testing.T) {
	examples := repeated(600, "a", "b")
	for i := range examples {
		examples[i].ID = fmt.Sprint(i % 200)
		examples[i].Text = fmt.Sprintf([]string{"fine room %d", "Fine  ROOM %d ", "ｆｉｎｅ room%d"}[i/200%3], i%200)
		if i >= 600 { // half of the rows are one text
			examples[i].ID, examples[i].Text = "common", "No comment"
		}
	}
	task := must(NewTask(examples, Training{}))
	near(t, "rows held out", float64(len(task.Validation.Docs)), 60, 6)
	for _, held := range task.Validation.Docs {
		if slices.ContainsFunc(task.Train.Docs, func(d Document) bool { return d.ID == held.ID }) {
			t.Fatalf("%q is on both sides", held.Text)
		}
	}
}

func TestVotesThatGiveTheLabelAreNoInput(t *testing.T) {
	for name, c := range map[string]struct {
		votes func(i int, label string) map[string]float64
		kept  bool
	}{
		"by its name": {func(_ int, label string) map[string]float64 { return map[string]float64{label: 3, "other": 1} }, false},
		"by another":  {func(_ int, label string) map[string]float64 { return map[string]float64{"Not " + label: 3, "other": 1} }, false},
		"tied": {func(i int, label string) map[string]float64 {
			return map[string]float64{"a": 1, "b": 1, label: float64(1 + i%3)}
		}, false},
		"always tied":  {func(int, string) map[string]float64 { return map[string]float64{"a": 1, "b": 1} }, true},
		"only a guide": {func(i int, label string) map[string]float64 { return map[string]float64{label: 3, "a": float64(i % 7)} }, true},
	} {
		examples := repeated(100, "a", "b")
		for i := range examples {
			examples[i].Votes = c.votes(i, examples[i].Label)
		}
		task := must(NewTask(examples, Training{}))
		if (task.Train.Docs[0].Votes != nil) != c.kept || (task.Validation.Docs[0].Votes != nil) != c.kept || examples[0].Votes == nil {
			t.Errorf("%s: the votes are %v", name, task.Train.Docs[0].Votes)
		}
	}
}

func TestRowsHeldOut(t *testing.T) {
	for name, c := range map[string]struct {
		examples             []Example
		training             Training
		train, held, notices int
	}{
		"three rows":                {labelled("a", "b", "a"), Training{}, 3, 0, 1},
		"all rows":                  {repeated(50, "a", "b"), Training{AllRows: true}, 100, 0, 0},
		"a share":                   {repeated(50, "a", "b"), Training{Holdout: 0.3}, 70, 30, 0},
		"dev":                       {repeated(50, "a", "b"), Training{Dev: []Example{{Text: "new", Label: "b"}}}, 100, 1, 0},
		"dev that repeats the data": {repeated(50, "a", "b"), Training{Dev: repeated(20, "a", "b")}, 90, 10, 1},
		"dev that repeats some":     {repeated(50, "a", "b"), Training{Dev: repeated(60, "a", "b")}, 100, 20, 1},
	} {
		notices := 0
		c.training.Notice = func(string) { notices++ }
		task := must(NewTask(c.examples, c.training))
		if len(task.Train.Docs) != c.train || len(task.Validation.Docs) != c.held || notices != c.notices {
			t.Errorf("%s: %d to train, %d held out, %d notices", name, len(task.Train.Docs), len(task.Validation.Docs), notices)
		}
	}
}

type contextReader struct{ Family }

func (contextReader) Allows(field string) bool { return field == "context" }

func TestValidationRowsHaveTheFieldsThatTheModelReads(t *testing.T) {
	for name, c := range map[string]struct {
		family Family
		has    func(row int) bool
		all    bool
	}{
		"a third have it":  {contextReader{}, func(i int) bool { return i%3 == 0 }, true},
		"it is not read":   {Network{}, func(i int) bool { return i%3 == 0 }, false},
		"few have it":      {contextReader{}, func(i int) bool { return i%21 == 0 }, false},
		"one label has it": {contextReader{}, func(i int) bool { return i%2 == 0 }, false},
	} {
		examples := repeated(1000, "a", "b")
		for i := range examples {
			examples[i].Text = fmt.Sprint("text ", i)
			if examples[i].Label = []string{"a", "b"}[i%2]; c.has(i) {
				examples[i].Context = []string{"before"}
			}
		}
		held := must(NewTaskFor(c.family, examples, Training{})).Validation.Docs
		all := !slices.ContainsFunc(held, func(doc Document) bool { return doc.Context == nil })
		if all != c.all || len(held) < 195 || len(held) > 205 {
			t.Errorf("%s: %d rows are held out; that all have a context is %v", name, len(held), all)
		}
	}
}

func TestACopyThatLacksAFieldDoesNotLeak(t *testing.T) {
	var examples []Example
	for i := range 1000 {
		text, label := fmt.Sprint("text ", i), fmt.Sprint(i%2)
		examples = append(examples, Example{Text: text, Label: label, Context: []string{"before"}}, Example{Text: text, Label: label})
	}
	task := must(NewTaskFor(contextReader{}, examples, Training{}))
	trained := slices.Collect(task.Train.Texts())
	if held := task.Validation.Docs; len(held) == 0 || slices.ContainsFunc(held, func(doc Document) bool { return slices.Contains(trained, doc.Text) }) {
		t.Errorf("a text of the %d held out is also trained on", len(held))
	}
}
