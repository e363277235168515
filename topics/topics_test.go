package topics_test

import (
	"context"
	"encoding/json/v2"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/tokenize"
	"github.com/affect/affect/topics"
	"github.com/affect/affect/topics/internal/planted"
)

var variants = map[string]topics.Learner{
	"btmese": {Topics: 4},
	"flat":   {Topics: 4, Bigrams: topics.FlatPrior},
	"etot":   {Topics: 4, Bigrams: topics.NoBigrams},
	"etm":    {Topics: 4, Bigrams: topics.NoBigrams, Votes: topics.Mixture},
}

type failer interface {
	Helper()
	Fatal(...any)
}

func must[T any](value T, err error) func(failer) T {
	return func(t failer) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func fit(t failer, l topics.Learner, examples []emotion.Example, training emotion.Training) (emotion.Model, *topics.Model) {
	t.Helper()
	if training.Epochs == 0 {
		training.Epochs = 60
	}
	model := must(l.Fit(context.Background(), examples, training))(t)
	return model, must(topics.Of(model))(t)
}

func docsOf(examples []emotion.Example) (docs []emotion.Document) {
	for _, e := range examples {
		docs = append(docs, e.Document)
	}
	return docs
}

func argmax(x []float32) int { return slices.Index(x, slices.Max(x)) }

func days(a, b time.Time) float64 { return math.Abs(a.Sub(b).Hours()) / 24 }

// topicOf finds the topic whose best words are all of the story.
func topicOf(t *testing.T, m *topics.Model, story planted.Story) topics.Topic {
	t.Helper()
	for _, topic := range m.Topics(10) {
		own := 0
		for _, w := range topic.Words {
			if strings.HasPrefix(w.Text, story.Name) || strings.Contains(story.Phrase, w.Text) {
				own++
			}
		}
		if own == 10 {
			return topic
		}
	}
	t.Fatalf("no topic is about %s: %v", story.Name, m.Topics(5))
	return topics.Topic{}
}

func TestRecoversWhatWasPlanted(t *testing.T) {
	for name, l := range variants {
		t.Run(name, func(t *testing.T) {
			model, m := fit(t, l, planted.Articles(400, 1), emotion.Training{})
			unseen := planted.Articles(40, 2)
			readings := must(m.Read(t.Context(), docsOf(unseen)))(t)
			survey := must(m.SurveyOf(t.Context(), unseen))(t)
			for i, story := range planted.Stories {
				topic := topicOf(t, m, story)
				if got := m.Labels()[argmax(topic.Votes)]; got != story.Emotion {
					t.Errorf("%s stirs %s, want %s", story.Name, got, story.Emotion)
				}
				if days(topic.Time, story.Peak) > 25 || m.TimeDensity(topic.ID, story.Peak) < 4*m.TimeDensity(topic.ID, planted.Stories[(i+2)%4].Peak) {
					t.Errorf("%s is dated %+v, want a peak at %v", story.Name, topic.Dates, story.Peak)
				}
				if l.Bigrams != topics.NoBigrams && topic.Phrases[0].Text != story.Phrase {
					t.Errorf("%s has the phrases %v, want %q first", story.Name, topic.Phrases, story.Phrase)
				}
				if r := readings[i]; argmax(r.Mix) != topic.ID || days(r.Time, story.Peak) > 35 || !r.Earliest.Before(r.Time) || !r.Latest.After(r.Time) {
					t.Errorf("an article on %s is read as %+v", story.Name, r)
				}
				if id := survey.Typical[topic.ID][0].Excerpt; !strings.Contains(id, story.Name) {
					t.Errorf("the typical article on %s is %q", story.Name, id)
				}
			}
			if e := must(topics.Evaluate(t.Context(), model, unseen))(t); e.Text.Accuracy < 1 || e.TextAndTime.Accuracy < 1 || *e.DaysOff > 25 {
				t.Errorf("accuracy %v, with time %v, %v days off", e.Text.Accuracy, e.TextAndTime.Accuracy, *e.DaysOff)
			}
		})
	}
}

func TestBigramsReadPhrases(t *testing.T) {
	// Only the order of the words tells the labels apart.
	var examples []emotion.Example
	for i := range 200 {
		text, label := "dog bites man. ", "dull"
		if i%2 == 0 {
			text, label = "man bites dog. ", "news"
		}
		examples = append(examples, emotion.Example{Text: strings.Repeat(text, 1+i%5), Label: label})
	}
	for bigrams, want := range map[topics.Bigrams]float64{topics.Backoff: 1, topics.FlatPrior: 1, topics.NoBigrams: 0.5} {
		model, _ := fit(t, topics.Learner{Topics: 2, Bigrams: bigrams}, examples, emotion.Training{AllRows: true})
		if got := must(emotion.Evaluate(t.Context(), model, examples))(t).Accuracy; got != want {
			t.Errorf("bigrams %s: accuracy %v, want %v", bigrams, got, want)
		}
	}
}

func TestTimeCountsOnlyWhenAskedFor(t *testing.T) {
	model, _ := fit(t, variants["btmese"], planted.Articles(400, 1), emotion.Training{})
	timed := must(topics.WithTime(model, true))(t)
	doc := emotion.Document{Text: "flooda floodb pandaa pandab"}
	plain := must(model.Predict(t.Context(), doc))(t)
	for _, story := range []planted.Story{planted.Stories[0], planted.Stories[2]} {
		doc.Time = story.Peak
		if got := must(model.Predict(t.Context(), doc))(t); !reflect.DeepEqual(got, plain) {
			t.Errorf("the time changed %v to %v", plain, got)
		}
		e := must(timed.(emotion.Explainer).Explain(t.Context(), doc))(t)
		if e.Label != story.Emotion || len(e.Sources) != 1 || e.Sources[0].Weight <= 0 {
			t.Errorf("at the time of %s: %+v", story.Name, e)
		}
	}
}

func TestSameSeedSameModelAtAnyThreadCount(t *testing.T) {
	examples := planted.Articles(600, 1)
	for name, l := range variants {
		l.Topics = 20
		var results [][][]float32
		for _, training := range []emotion.Training{{Threads: 1}, {Threads: 4}, {Seed: 1}} {
			training.Epochs = 4
			_, m := fit(t, l, examples, training)
			results = append(results, must(m.Embed(docsOf(examples[:20])))(t))
		}
		if !reflect.DeepEqual(results[0], results[1]) || reflect.DeepEqual(results[0], results[2]) {
			t.Errorf("%s: the model must depend on the seed, and not on the threads", name)
		}
	}
}

func TestExplanationNamesTheTellingWords(t *testing.T) {
	model, _ := fit(t, variants["btmese"], planted.Articles(200, 1), emotion.Training{})
	doc := emotion.Document{Text: "The fraudb and cometa of fraudc, fraudd unheard."}
	e := must(model.(emotion.Explainer).Explain(t.Context(), doc))(t)
	for _, span := range e.Tokens {
		word := doc.Text[span.Start:span.End]
		if strings.HasPrefix(word, "fraud") != (span.Weight > 0) || (word == "cometa") != (span.Weight < 0) {
			t.Errorf("%q weighs %v for %s", word, span.Weight, e.Label)
		}
	}
}

func TestSurveyFindsTheTimelineAndTheSurprise(t *testing.T) {
	examples := planted.Articles(400, 1)
	examples[0].Votes = map[string]float64{"love": 300}
	examples[0].ID, examples[4].Votes = "odd", map[string]float64{"wow": 1} // as odd, but one voter is little evidence
	_, m := fit(t, variants["btmese"], examples, emotion.Training{})
	examples[0].Votes = map[string]float64{"Love": 300} // letter case makes no difference
	given := must(m.SurveyOf(t.Context(), examples))(t)
	if given.Articles != 400 || given.Surprises[0].ID != "odd" || given.Surprises[0].Voters != 300 {
		t.Errorf("%d articles; the surprises are %+v", given.Articles, given.Surprises[:2])
	}
	for _, s := range []*topics.Survey{m.Survey(), given} {
		for _, story := range planted.Stories {
			period := s.Periods[slices.IndexFunc(s.Periods, func(p topics.Period) bool { return days(p.Start, story.Peak) < 16 })]
			if m.Labels()[argmax(period.Votes)] != story.Emotion || argmax(period.Topics) != topicOf(t, m, story).ID {
				t.Errorf("at the peak of %s: %+v", story.Name, period)
			}
		}
	}
}

func TestExcerptSetsTheLengthOfQuotes(t *testing.T) {
	examples := planted.Articles(80, 1)
	_, m := fit(t, topics.Learner{Topics: 4, Excerpt: new(3)}, examples, emotion.Training{})
	if got := must(m.SurveyOf(t.Context(), examples))(t).Surprises[0].Excerpt; got != "the…" {
		t.Errorf("the quote is %q", got)
	}
}

func TestPerplexityChoosesEnoughTopics(t *testing.T) {
	best, trials, err := topics.Learner{}.ChooseTopics(t.Context(), planted.Articles(400, 1), []int{1, 2, 4}, emotion.Training{Epochs: 60})
	// Even odds over the 86 words would give 86; a story has 22 words.
	if err != nil || best != 4 || trials[0].Perplexity < 40 || trials[0].Perplexity > 86 || trials[2].Perplexity < 18 || trials[2].Perplexity > 30 {
		t.Errorf("chose %d from %v, error %v", best, trials, err)
	}
}

func TestGoingOnKeepsOldTopicsAndLearnsNewWords(t *testing.T) {
	for name, l := range variants {
		earlier, before := fit(t, l, planted.Articles(400, 1), emotion.Training{})
		kept := must(before.Embed([]emotion.Document{{Text: "cometa river bank"}}))(t)
		var later []emotion.Example
		for i, e := range planted.Articles(200, 2) {
			if i%4 == 0 {
				e.Text, e.Time = e.Text+" levee levee", e.Time.AddDate(1, 0, 0)
				later = append(later, e)
			}
		}
		model, after := fit(t, l, later, emotion.Training{From: earlier})
		for text, want := range map[string]string{"levee levee": "sad", "cometa cometb cometc": "wow"} {
			if got := must(model.Predict(t.Context(), emotion.Document{Text: text}))(t).Label; got != want {
				t.Errorf("%s: %q is %s, want %s", name, text, got, want)
			}
		}
		was, is := topicOf(t, before, planted.Stories[2]), topicOf(t, after, planted.Stories[2])
		if was.ID != is.ID || days(was.Time, is.Time) > 25 {
			t.Errorf("%s: topic %d of %v became %d of %v", name, was.ID, was.Time, is.ID, is.Time)
		}
		if !reflect.DeepEqual(kept, must(before.Embed([]emotion.Document{{Text: "cometa river bank"}}))(t)) {
			t.Errorf("%s: the earlier model changed", name)
		}
		l.Topics++
		if _, err := l.Fit(t.Context(), later, emotion.Training{From: earlier}); err == nil || !strings.Contains(err.Error(), "topics=4") {
			t.Errorf("%s: going on with more topics gave %v", name, err)
		}
	}
}

func TestInterruptKeepsTheModelSoFar(t *testing.T) {
	for _, stop := range []int{30, 50, 70} { // before, when and after the held-out rows join
		ctx, cancel := context.WithCancel(t.Context())
		model, err := variants["btmese"].Fit(ctx, planted.Articles(200, 1), emotion.Training{Epochs: 100, Progress: func(p emotion.Progress) {
			if p.Done == stop {
				cancel()
			}
		}})
		cancel()
		if !errors.Is(err, context.Canceled) || model == nil {
			t.Fatalf("stopped at %d: model %v, error %v", stop, model, err)
		}
		if got := must(emotion.Evaluate(t.Context(), model, planted.Articles(20, 2)))(t).Accuracy; got < 1 {
			t.Errorf("stopped at %d: accuracy %v", stop, got)
		}
	}
}

func TestStopWordsAndRareWordsAreLeftOut(t *testing.T) {
	var examples []emotion.Example
	for i := range 10 {
		examples = append(examples, emotion.Example{Label: []string{"a", "b"}[i%2], Text: "The ACME storm , 42 的 暴雨 not 😀"})
	}
	examples[0].Text += strings.Repeat(" Smith", 20)
	_, m := fit(t, topics.Learner{Topics: 1, StopWords: []string{"Acme"}}, examples, emotion.Training{})
	var got []string
	for _, w := range m.Topics(99)[0].Words {
		got = append(got, w.Text)
	}
	if slices.Sort(got); !slices.Equal(got, []string{"not", "storm", "暴雨", "😀"}) {
		t.Errorf("the words are %q", got)
	}
}

func TestBadInputIsRefused(t *testing.T) {
	for want, spoil := range map[string]func([]emotion.Example){
		"document 3: votes":    func(e []emotion.Example) { e[3].Votes["sad"] = -1 },
		"document 5: the time": func(e []emotion.Example) { e[5].Time = time.Unix(1.6e12, 0) },
		"no words": func(e []emotion.Example) {
			for i := range e {
				e[i].Text = "of the 12 !"
			}
		},
	} {
		examples := planted.Articles(12, 1)
		spoil(examples)
		if _, err := (topics.Learner{}).Fit(t.Context(), examples, emotion.Training{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	many := &emotion.Task{Train: emotion.Rows{Docs: make([]emotion.Document, topics.MaxTableCells/1000+1)}}
	if _, err := (topics.Learner{Topics: 1000}).Train(t.Context(), many); err == nil || !strings.Contains(err.Error(), "lower topics") {
		t.Errorf("too many documents gave %v", err)
	}
}

func TestLongTextIsReadWhole(t *testing.T) {
	model, _ := fit(t, variants["btmese"], planted.Articles(200, 1), emotion.Training{})
	text := strings.Repeat("flooda floodb ", 3000) + strings.Repeat("pandaa pandab ", 30_000)
	if got := must(model.Predict(t.Context(), emotion.Document{Text: text}))(t).Label; got != "love" {
		t.Errorf("got %s", got)
	}
}

// Equal or missing times, missing, unanimous or unused votes, empty texts and
// more topics than words all come up here.
func TestOddDataGivesNumbers(t *testing.T) {
	times := []time.Time{{}, time.Unix(1e9, 0), time.Unix(1e9+1, 0), time.Unix(2e9, 0), time.Unix(-5e10, 0)}
	rapid.Check(t, func(t *rapid.T) {
		when := rapid.SampledFrom(times[:rapid.IntRange(1, len(times)).Draw(t, "times")])
		text := rapid.SliceOfN(rapid.SampledFrom([]string{"cat", "dog", "the", ".", "猫 "}), 0, 40)
		votes := rapid.SampledFrom([]float64{0, 0, 1, 1e30})
		examples := []emotion.Example{{Text: "cat", Time: when.Draw(t, "time"), Votes: map[string]float64{"a": 1, "c": 1, "b": 0, "never": 0}}}
		for range rapid.IntRange(1, 12).Draw(t, "rows") {
			examples = append(examples, emotion.Example{
				Text: strings.Join(text.Draw(t, "text"), " "), Time: when.Draw(t, "time"),
				Votes: map[string]float64{"a": votes.Draw(t, "a"), "b": votes.Draw(t, "b")}})
		}
		l := variants[rapid.SampledFrom([]string{"btmese", "flat", "etot", "etm"}).Draw(t, "variant")]
		l.Tokenizer, l.UseTime = tokenize.Whitespace{}, true
		l.Topics = rapid.SampledFrom([]int{1, 3, 40}).Draw(t, "topics")
		l.Slice = rapid.SampledFrom([]topics.Slice{topics.NoSlice, topics.Week, topics.Year}).Draw(t, "slice")
		if rapid.Bool().Draw(t, "extreme") {
			l.Alpha, l.Beta, l.Backoff, l.MixPrior, l.Concentration, l.Sharpness = 1e-6, 1e-6, 1e-3, 1e-6, 1e4, 10
			l.VoteWeight, l.TimeWeight = new(10.0), new(10.0)
		}
		model, _ := fit(t, l, examples, emotion.Training{Epochs: 8})
		model = must(topics.WithTime(model, true))(t) // saves and restores it, with all checks
		m := must(topics.Of(model))(t)
		docs := append(docsOf(examples), emotion.Document{}, emotion.Document{Text: "dog cat", Time: time.Unix(1e15, 0)})
		must(model.PredictBatch(context.Background(), docs))(t) // fails unless the scores are finite
		for _, r := range must(m.Read(context.Background(), docs))(t) {
			total := float32(0)
			for _, share := range r.Mix {
				total += share
			}
			if first, last := m.TimeRange(); !(math.Abs(float64(total)-1) < 1e-3) || r.Time.Before(first) || r.Time.After(last) {
				t.Fatalf("read %+v", r)
			}
		}
		must(json.Marshal([]any{m.Topics(3), must(m.Perplexity(context.Background(), docs))(t)}))(t) // fails on NaN
	})
}

func BenchmarkSweep(b *testing.B) {
	examples := planted.Articles(5000, 1)
	b.ResetTimer()
	fit(b, topics.Learner{}, examples, emotion.Training{Epochs: b.N, AllRows: true})
}

func BenchmarkPredict(b *testing.B) {
	examples := planted.Articles(1000, 1)
	model, _ := fit(b, topics.Learner{}, examples, emotion.Training{})
	for docs := docsOf(examples); b.Loop(); {
		must(model.PredictBatch(b.Context(), docs))(b)
	}
}
