package topics_test

import (
	"encoding/json/v2"
	"math"
	"slices"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/store"
	"github.com/affect/affect/topics"
	"github.com/affect/affect/topics/internal/planted"
)

// change replaces one number of a saved tensor, or with a negative place drops its last.
func change[T store.Number](s store.Store, name string, place int, value T, columns ...int) {
	data, _ := s.Get[T](name)
	if data = slices.Clone(data); place < 0 {
		s.Put(name, data[:len(data)-1])
		return
	}
	data[place%len(data)] = value
	if len(columns) > 0 {
		columns = []int{len(data) / columns[0], columns[0]}
	}
	s.Put(name, data, columns...)
}

func restoreSpoiled(t *testing.T, model emotion.Model, spoil func(store.Store)) (*emotion.Trained, error) {
	saved, trained := store.New(), model.(*emotion.Trained)
	if err := trained.Save(saved); err != nil {
		t.Fatal(err)
	}
	spoil(saved.Sub("scorer"))
	return emotion.Restore(trained.Scorer().Family(), saved)
}

func TestRestoreChecksWhatItReads(t *testing.T) {
	model, _ := fit(t, variants["btmese"], planted.Articles(40, 1), emotion.Training{Epochs: 5})
	for name, spoil := range map[string]func(store.Store){
		"no words":         func(s store.Store) { s.PutStrings("vocabulary", nil) },
		"too few words":    func(s store.Store) { s.PutStrings("vocabulary", []string{"a"}) },
		"negative count":   func(s store.Store) { change[float32](s, "words", 0, -1, 4) },
		"NaN count":        func(s store.Store) { change(s, "pairs.counts", 0, float32(math.NaN())) },
		"short counts":     func(s store.Store) { change[float32](s, "pairs.counts", -1, 0) },
		"start past end":   func(s store.Store) { change[int32](s, "pairs.starts", 1, 1<<30) },
		"unknown word":     func(s store.Store) { change[int32](s, "pairs.after", 0, 1<<30) },
		"negative word":    func(s store.Store) { change[int32](s, "pairs.after", 0, -2) },
		"unknown topic":    func(s store.Store) { change[uint16](s, "pairs.topics", 0, 4) },
		"impossible votes": func(s store.Store) { change[float64](s, "votes", 2, 1e9, 6) },
		"backward clock":   func(s store.Store) { s.Put("clock", []byte(`{"Known":true,"First":9,"Last":1}`)) },
		"empty survey":     func(s store.Store) { s.Put("survey", []byte(`{}`)) },
	} {
		if _, err := restoreSpoiled(t, model, spoil); err == nil {
			t.Errorf("%s: the model loaded", name)
		}
	}
	if _, err := restoreSpoiled(t, model, func(s store.Store) { change[float32](s, "words", 0, 1, 4) }); err != nil {
		t.Errorf("a sound change: %v", err)
	}
}

func FuzzRestore(f *testing.F) {
	examples := planted.Articles(40, 1)
	model, _ := fit(f, topics.Learner{Topics: 4, UseTime: true}, examples, emotion.Training{Epochs: 5})
	for part := range uint8(8) {
		f.Add(part, uint16(3), 2.0, []byte(`{"Known":true,"First":1,"Last":2}`))
	}
	f.Fuzz(func(t *testing.T, part uint8, at uint16, x float64, text []byte) {
		place := int(at)
		loaded, err := restoreSpoiled(t, model, []func(store.Store){
			func(s store.Store) { change(s, "words", place, float32(x), 4) },
			func(s store.Store) { change(s, "pairs.starts", place, int32(x)) },
			func(s store.Store) { change(s, "pairs.after", place, int32(x)) },
			func(s store.Store) { change(s, "pairs.counts", place, float32(x)) },
			func(s store.Store) { change(s, "votes", place, x, 6) },
			func(s store.Store) { change(s, "times", place, x, 4) },
			func(s store.Store) { s.Put("clock", text) },
			func(s store.Store) { s.Put("survey", text) },
		}[part%8])
		if err != nil {
			return
		}
		m := must(topics.Of(loaded))(t)
		must(loaded.PredictBatch(t.Context(), docsOf(examples[:4])))(t)
		must(json.Marshal([]any{m.Topics(3), must(m.Read(t.Context(), docsOf(examples[:4])))(t)}))(t)
	})
}
