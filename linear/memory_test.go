package linear_test

import (
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/linear"
)

func TestWhatCannotFitInMemoryIsRefusedFirst(t *testing.T) {
	if testing.Short() {
		t.Skip("slow on the portable kernels")
	}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(200e6))
	essay := strings.Repeat("some rather lengthy words ", 400)
	essays := slices.Repeat([]emotion.Example{labelled(essay, "a"), labelled(essay, "b")}, 500)
	manyLabels := generate(1000, func(r *rand.Rand, _ string) emotion.Example {
		return labelled(fmt.Sprint(r.Int(), r.Int(), r.Int(), r.Int(), r.Int()), fmt.Sprint("label ", r.IntN(900)))
	})
	for want, c := range map[string]struct {
		family   linear.NGram
		examples []emotion.Example
	}{
		"the n-grams of 1000 rows would take": {linear.NGram{Words: 6, Skip: new(8), Characters: new(8)}, essays},
		"labels would take":                   {linear.NGram{MinCount: 1}, manyLabels},
	} {
		_, err := c.family.Fit(t.Context(), c.examples, emotion.Training{AllRows: true})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
	fit(t, linear.NGram{}, essays, emotion.Training{AllRows: true})
}
