package emotiontest

import (
	"fmt"
	"maps"
	"reflect"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/store"
)

// harms spoil a tensor as a forged file might. Nil data removes it.
var harms = []struct {
	name string
	do   func(data reflect.Value, shape []int) store.Tensor
}{
	{"missing", func(reflect.Value, []int) store.Tensor { return store.Tensor{} }},
	{"emptied", func(data reflect.Value, _ []int) store.Tensor { return cut(data, 0) }},
	{"halved", func(data reflect.Value, _ []int) store.Tensor { return cut(data, data.Len()/2) }},
	{"too large", func(data reflect.Value, shape []int) store.Tensor { return fill(data, shape, 1<<20-1) }},
	{"negative", func(data reflect.Value, shape []int) store.Tensor { return fill(data, shape, -2) }},
}

func cut(data reflect.Value, n int) store.Tensor {
	return store.Tensor{Shape: []int{n}, Data: data.Slice3(0, n, n).Interface()}
}

func fill(data reflect.Value, shape []int, value int) store.Tensor {
	filled := reflect.MakeSlice(data.Type(), data.Len(), data.Len())
	if filled.Len() > 0 {
		filled.Index(0).Set(reflect.ValueOf(value).Convert(data.Type().Elem()))
	}
	for done := 1; done < filled.Len(); done *= 2 {
		reflect.Copy(filled.Slice(done, filled.Len()), filled.Slice(0, done))
	}
	return store.Tensor{Shape: shape, Data: filled.Interface()}
}

// damage lets Restore and Score fail or not, as long as they do not panic.
func (m *trial) damage() error {
	saved := store.New()
	if err := m.model.Save(saved); err != nil {
		return err
	}
	for name, tensor := range saved.All() {
		for _, harm := range harms {
			tensors := maps.Collect(saved.All())
			if tensors[name] = harm.do(reflect.ValueOf(tensor.Data), tensor.Shape); tensors[name].Data == nil {
				delete(tensors, name)
			}
			err := guarded(func() error {
				if model, err := emotion.Restore(m.model.Scorer().Family(), store.Of(tensors)); err == nil {
					_, _ = score(model, m.docs[:2]...)
				}
				return nil
			})
			if err != nil {
				return fmt.Errorf("with %s %s: %w", name, harm.name, err)
			}
		}
	}
	return nil
}
