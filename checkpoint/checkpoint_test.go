package checkpoint_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/affect/affect/checkpoint"
	"github.com/affect/affect/checkpoint/checkpointtest"
)

// checkWeights fails unless c holds the spec's config and weights.
func checkWeights(t *testing.T, c *checkpoint.Checkpoint, spec checkpointtest.Spec) {
	t.Helper()
	if !reflect.DeepEqual(c.Config, spec.Config()) {
		t.Errorf("config %+v, want %+v", c.Config, spec.Config())
	}
	want := spec.Tensors()
	for name, shape := range c.Config.Tensors() {
		if got, err := c.Tensor(name, shape...); err != nil || !slices.Equal(got, want[0].Values) {
			t.Errorf("%s differs; error %v", name, err)
		}
		want = want[1:]
	}
}

func TestOpenEachArchitecture(t *testing.T) {
	for _, architecture := range checkpoint.Architectures() {
		for _, spec := range []checkpointtest.Spec{{}, {Labels: []string{"no", "yes"}}, {Labels: []string{"a", "b", "c"}, MultiLabel: true}} {
			spec.Architecture = architecture
			checkWeights(t, checkpointtest.Open(t, spec), spec)
		}
	}
}
