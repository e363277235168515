package emotion_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/encoders"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/nn"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/tokenize"
)

// reviews hides one telling word among fillers. The side fields say nothing.
func reviews(n int, seed uint64) []emotion.Example {
	r := rand.New(rand.NewPCG(seed, 0))
	fillers := strings.Fields("the room was a hotel we it and staff there . bed")
	examples := make([]emotion.Example, n)
	for i := range examples {
		words := make([]string, 4+r.IntN(8))
		for j := range words {
			words[j] = fillers[r.IntN(len(fillers))]
		}
		label := []string{"bad", "good"}[i%2]
		words[r.IntN(len(words))] = label
		examples[i] = emotion.Example{Label: label,
			Text: strings.Join(words, " "), Article: fmt.Sprint("story ", r.IntN(20), " ."), Context: []string{"we stayed"},
			User: fmt.Sprint(r.IntN(5)), Product: fmt.Sprint(r.IntN(5)), Votes: map[string]float64{"joy": r.Float64(), "anger": 1}}
	}
	return examples
}

func smallNetwork(sources ...emotion.SideSource) emotion.Network {
	return emotion.Network{
		Tokenizer:  tokenize.Unicode{},
		Words:      embeddings.Table{Dim: 16, Start: "random", Dropout: 0.1},
		Sentence:   encoders.GRU{Units: 8, Bidirectional: true, Pool: encoders.Attention},
		Document:   encoders.Pool{},
		Sources:    sources,
		Classifier: fusion.Softmax{},
		Optimizer:  emotion.Optimizer{Rate: 0.02},
	}
}

func fitNetwork(t *testing.T, net emotion.Learner, examples []emotion.Example, training emotion.Training) emotion.Model {
	t.Helper()
	model, err := net.Fit(t.Context(), examples, training)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func shareRight(t *testing.T, model emotion.Model, examples []emotion.Example) float64 {
	t.Helper()
	right := 0.0
	for _, example := range examples {
		p, err := model.Predict(t.Context(), example.Document)
		if err != nil {
			t.Fatal(err)
		}
		if p.Label == example.Label {
			right++
		}
	}
	return right / float64(len(examples))
}

func savedBytes(t *testing.T, model emotion.Model) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := registry.Save(&file, model); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func mixedNetwork() emotion.Network {
	small := encoders.Conv{Filters: 16}
	return smallNetwork(fusion.User{Dim: 4}, fusion.Votes{}, fusion.Article{Sentence: small}, fusion.Context{Sentence: small, Join: emotion.Product})
}

func TestFreelyMixedPartsLearnTheSameOnAnyThreads(t *testing.T) {
	net := mixedNetwork()
	net.Optimizer.Shards, net.Optimizer.Adversarial = 3, 0.1
	one := fitNetwork(t, net, reviews(240, 1), emotion.Training{Seed: 3, Epochs: 6, Threads: 1})
	many := fitNetwork(t, net, reviews(240, 1), emotion.Training{Seed: 3, Epochs: 6, Threads: 4})
	if !bytes.Equal(savedBytes(t, one), savedBytes(t, many)) {
		t.Error("the models differ")
	}
	unseen := reviews(100, 2)
	if got := shareRight(t, one, unseen); got < 0.95 {
		t.Errorf("accuracy %v", got)
	}
	for i := range unseen {
		unseen[i].Document = emotion.Document{Text: unseen[i].Text}
	}
	if got := shareRight(t, one, unseen); got < 0.9 {
		t.Errorf("accuracy without the sources %v", got)
	}
}

func TestEachSourceCarriesItsSignal(t *testing.T) {
	small := encoders.Pool{}
	for _, c := range []struct {
		source emotion.SideSource
		tell   func(doc *emotion.Document, label string, class int)
	}{
		{fusion.Article{Sentence: small}, func(d *emotion.Document, label string, _ int) { d.Article = label }},
		{fusion.Context{Sentence: small}, func(d *emotion.Document, label string, _ int) { d.Context = []string{"", label} }},
		{fusion.Votes{}, func(d *emotion.Document, label string, _ int) { d.Votes = map[string]float64{label: 7, "other": 8} }},
		{fusion.User{Join: emotion.Concat}, func(d *emotion.Document, label string, _ int) { d.User = label }},
		{fusion.Product{Join: emotion.Concat}, func(d *emotion.Document, label string, _ int) { d.Product = label }},
		{fusion.Category{Column: "shop"}, func(d *emotion.Document, label string, _ int) { d.Extra = map[string]string{"Shop": label} }},
		{fusion.Number{Column: "price"}, func(d *emotion.Document, _ string, class int) {
			d.Extra = map[string]string{"price": fmt.Sprint(class*1e6 + len(d.Text))}
		}},
	} {
		examples := reviews(120, 1)
		for i := range examples {
			c.tell(&examples[i].Document, examples[i].Label, i%2)
		}
		net := smallNetwork(c.source)
		net.Sentence, net.Document = nil, nil
		if got := shareRight(t, fitNetwork(t, net, examples[:100], emotion.Training{Epochs: 8, AllRows: true}), examples[100:]); got < 1 {
			t.Errorf("%v alone: accuracy %v", c.source, got)
		}
	}
}

func TestASourceThatNoRowHasIsDropped(t *testing.T) {
	var notices []string
	model := fitNetwork(t, smallNetwork(fusion.Category{Column: "shop"}, fusion.Votes{}), reviews(60, 1),
		emotion.Training{Epochs: 1, Notice: func(s string) { notices = append(notices, s) }})
	kept := model.(*emotion.Trained).Scorer().Family().(emotion.Network).Sources
	if len(kept) != 1 || !strings.Contains(strings.Join(notices, "\n"), "category shop") {
		t.Errorf("sources %v, notices %q", kept, notices)
	}
}

func TestNetworksThatCannotWorkSayWhy(t *testing.T) {
	for want, change := range map[string]func(*emotion.Network){
		"context joins by product, but it is 64 wide and the text's vector from encoders.GRU and encoders.Pool is 16": func(n *emotion.Network) {
			n.Sources = []emotion.SideSource{fusion.Context{Join: emotion.Product}}
		},
		"user joins by condition, but nothing in encoders.CNN and encoders.Pool uses its 200": func(n *emotion.Network) {
			n.Sentence, n.Sources = encoders.CNN{}, []emotion.SideSource{fusion.User{}}
		},
		"encoders.CNN gives one vector of 128 for a whole sequence, so encoders.GRU cannot follow": func(n *emotion.Network) {
			n.Sentence = encoders.Stack{Layers: []emotion.SentenceEncoder{encoders.CNN{}, encoders.GRU{}}}
		},
		"the stack has 9 layers; the limit is 8": func(n *emotion.Network) {
			three := encoders.Stack{Layers: slices.Repeat([]emotion.SentenceEncoder{encoders.GRU{Window: 64}}, 3)}
			n.Sentence = encoders.Stack{Layers: []emotion.SentenceEncoder{three, &three, three}}
		},
		"17 widths":          func(n *emotion.Network) { n.Sentence = encoders.CNN{Widths: slices.Repeat([]int{1}, 17)} },
		"needs a tokenizer":  func(n *emotion.Network) { n.Tokenizer = nil },
		"needs a classifier": func(n *emotion.Network) { n.Classifier = nil },
		"stopped being a number": func(n *emotion.Network) {
			n.Classifier = diverging{}
		},
	} {
		net := smallNetwork()
		change(&net)
		if model, err := net.Fit(t.Context(), reviews(60, 1), emotion.Training{}); model != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEmptyTextsTrainOnlyWithASourceBesideThem(t *testing.T) {
	examples := reviews(10, 1)
	for i := range examples {
		examples[i].Text, examples[i].Context = " ", nil
	}
	if _, err := smallNetwork(fusion.Context{}).Fit(t.Context(), examples, emotion.Training{}); err == nil || !strings.Contains(err.Error(), "no words") {
		t.Errorf("got %v", err)
	}
	fitNetwork(t, smallNetwork(fusion.Votes{}), examples, emotion.Training{Epochs: 1})
}

type diverging struct{}

func (diverging) Build(b *emotion.Builder, width int) (emotion.Head, error) {
	head, err := fusion.Softmax{}.Build(b, width)
	head.Loss = func(g *nn.Graph, _ *nn.Value, _ nn.Matrix, _ []float32) { g.AddLoss(math.NaN()) }
	return head, err
}

func TestStoppingKeepsTheBestEpochSoFar(t *testing.T) {
	for _, stopIn := range []string{"epoch 1/9", "epoch 6/9"} {
		ctx, cancel := context.WithCancel(t.Context())
		model, err := smallNetwork().Fit(ctx, reviews(200, 1), emotion.Training{Epochs: 9, Progress: func(p emotion.Progress) {
			if p.Stage == stopIn && p.Done == 2 {
				cancel()
			}
		}})
		cancel()
		if !errors.Is(err, context.Canceled) || (model == nil) != (stopIn == "epoch 1/9") {
			t.Fatalf("stopped in %s: %v, %v", stopIn, model, err)
		}
		if model != nil && shareRight(t, model, reviews(50, 2)) < 0.9 {
			t.Error("the model kept is untrained")
		}
	}
}

func TestEarlyStoppingReturnsToTheBestWeights(t *testing.T) {
	// The validation rows contradict the training rows, so learning only does harm.
	dev, last := reviews(60, 2), ""
	for i := range dev {
		dev[i].Label = []string{"good", "bad"}[i%2]
	}
	net := smallNetwork()
	net.Optimizer.Batch, net.Optimizer.Schedule, net.Optimizer.Rate = 2, "constant", 2e-4
	model := fitNetwork(t, net, reviews(200, 1), emotion.Training{Epochs: 30, Dev: dev, Progress: func(p emotion.Progress) { last = p.Stage }})
	if last == "epoch 30/30" || shareRight(t, model, dev) < 0.05 {
		t.Errorf("ended at %s with accuracy %v on the validation rows", last, shareRight(t, model, dev))
	}
}

func TestAFewValidationRowsDoNotKeepAnUntrainedNetwork(t *testing.T) {
	dev := reviews(6, 2)
	for i := range dev {
		dev[i].Label = []string{"good", "bad"}[i%2]
	}
	net := smallNetwork()
	net.Optimizer.Rate = 0.005
	if got := shareRight(t, fitNetwork(t, net, reviews(100, 1), emotion.Training{Dev: dev}), reviews(100, 1)); got < 0.95 {
		t.Errorf("accuracy %v on the training rows", got)
	}
}

func TestGoingOnLeavesTheFirstModelAlone(t *testing.T) {
	first := fitNetwork(t, smallNetwork(), reviews(40, 1), emotion.Training{Epochs: 1, AllRows: true})
	before := savedBytes(t, first)
	second := fitNetwork(t, smallNetwork(), reviews(200, 3), emotion.Training{Epochs: 6, From: first})
	if !bytes.Equal(before, savedBytes(t, first)) || shareRight(t, second, reviews(50, 2)) < 0.95 {
		t.Error("the first model changed, or the second did not learn")
	}
}

func TestALongTextScoresTheSameAloneBatchedAndConcurrently(t *testing.T) {
	model := fitNetwork(t, mixedNetwork(), reviews(60, 1), emotion.Training{Epochs: 1})
	var docs []emotion.Document
	for i, example := range reviews(12, 2) {
		example.Text = strings.Repeat(example.Text+" . ", i*i*3)
		docs = append(docs, example.Document)
	}
	batched, err := model.PredictBatch(t.Context(), docs)
	if err != nil {
		t.Fatal(err)
	}
	var wait sync.WaitGroup
	for i := range 64 {
		wait.Go(func() {
			alone, err := model.Predict(t.Context(), docs[i%len(docs)])
			if want := batched[i%len(docs)]; err != nil || alone.Scores["good"] != want.Scores["good"] {
				t.Errorf("document %d: %v, %v; batched %v", i%len(docs), alone, err, want)
			}
		})
	}
	wait.Wait()
}

func TestExplanationsAreFaithful(t *testing.T) {
	for _, sentence := range []emotion.SentenceEncoder{encoders.CNN{Filters: 8}, encoders.LSTM{Units: 8}, encoders.PMIRAE{}} {
		net := smallNetwork(fusion.Votes{})
		net.Sentence = sentence
		model := fitNetwork(t, net, reviews(200, 1), emotion.Training{Epochs: 10, AllRows: true})
		r := rand.New(rand.NewPCG(1, 1))
		var top, random float64
		for _, example := range reviews(40, 2) {
			e, err := model.(emotion.Explainer).Explain(t.Context(), example.Document)
			if err != nil || len(e.Sources) != 1 {
				t.Fatal(e, err)
			}
			lossWithout := func(word emotion.Span) float64 {
				doc := example.Document
				doc.Text = doc.Text[:word.Start] + doc.Text[word.End:]
				p, _ := model.Predict(t.Context(), doc)
				return e.Scores[e.Label] - p.Scores[e.Label]
			}
			top += lossWithout(slices.MaxFunc(e.Tokens, func(a, b emotion.Span) int { return cmp.Compare(a.Weight, b.Weight) }))
			random += lossWithout(e.Tokens[r.IntN(len(e.Tokens))])
			if _, recursive := sentence.(encoders.PMIRAE); recursive {
				for i, s := range e.Sentences {
					if e.Trees[i].Start != s.Start || e.Trees[i].End != s.End {
						t.Errorf("tree %+v does not cover sentence %+v", e.Trees[i], s)
					}
				}
			}
		}
		if top < 10 || top < 3*random {
			t.Errorf("%T: deleting the top words cost %.1f, and random ones %.1f", sentence, top, random)
		}
	}
}

func TestWordsHaveWeightThroughASourceThatReadsThem(t *testing.T) {
	net, examples := smallNetwork(fusion.Context{Sentence: encoders.Pool{}}), reviews(200, 1)
	net.Sentence, net.Document = nil, nil
	for i := range examples {
		examples[i].Context = nil
	}
	model := fitNetwork(t, net, examples, emotion.Training{Epochs: 5}).(emotion.Explainer)
	for _, around := range [][]string{nil, {"good staff"}} {
		e, err := model.Explain(t.Context(), emotion.Document{Text: "good room", Context: around})
		if err != nil || e.Tokens[0].Weight > math.Abs(e.Tokens[1].Weight) != (around == nil) {
			t.Errorf("in the context %q: %v, %v", around, e.Tokens, err)
		}
	}
}

// The runtime does this by itself when a container's limit is raised.
func TestTrainingSurvivesMoreCoresArriving(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	net := smallNetwork()
	net.Optimizer.Shards = 32
	fitNetwork(t, net, reviews(200, 1), emotion.Training{Epochs: 4, Progress: func(emotion.Progress) { runtime.GOMAXPROCS(4) }})
}

func ExampleNetwork() {
	net := emotion.Network{
		Tokenizer:  tokenize.Unicode{},
		Words:      embeddings.Table{Dim: 32},
		Sentence:   encoders.CNN{Widths: []int{1, 2}, Filters: 32},
		Document:   encoders.LSTM{Units: 16, Bidirectional: true},
		Classifier: fusion.Softmax{},
	}
	var examples []emotion.Example
	for _, thing := range []string{"房间", "早餐", "服务", "位置"} {
		examples = append(examples,
			emotion.Example{Text: thing + "很好", Label: "positive"},
			emotion.Example{Text: thing + "太差", Label: "negative"})
	}
	model, err := net.Fit(context.Background(), examples, emotion.Training{Seed: 1})
	if err != nil {
		panic(err)
	}
	p, err := model.Predict(context.Background(), emotion.Document{Text: "隔音太差"})
	fmt.Println(p.Label, err)
	// Output: negative <nil>
}
