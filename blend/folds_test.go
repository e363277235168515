package blend_test

import (
	"slices"
	"testing"

	"github.com/affect/affect/blend"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/linear"
)

func TestFoldsWeighMembersOnRowsThatTheyHaveNotLearned(t *testing.T) {
	var sizes []int
	counting := gauge{Column: "a", Before: func(task *emotion.Task) error {
		sizes = append(sizes, len(task.Train.Docs), len(task.Validation.Docs))
		return nil
	}}
	// The n-grams can only learn the rows' numbers by heart.
	folded := blend.Blend{Members: []emotion.Family{counting, gauge{Column: "b"}, linear.NGram{Cost: 1000}}, Folds: 4, Refit: true}
	model := fit(t, folded, readings(emotion.SingleLabel, 800), emotion.Training{})
	wantWeights(t, model, 0.35, 2, 1, 0)
	if len(sizes) != 10 || sizes[0] != 800 || sizes[2]+sizes[4]+sizes[6]+sizes[8] != 3*800 || sizes[1]+sizes[3] != 0 {
		t.Errorf("the member trained and validated on %v rows", sizes)
	}
	// Inside another blend, it is weighed on that one's validation rows.
	wantWeights(t, fit(t, blend.Blend{Members: []emotion.Family{folded, gauge{Column: "c"}}}, readings(emotion.SingleLabel, 800), emotion.Training{}), 0.7, 2, 1, 0)

	sizes = nil
	all := readings(emotion.SingleLabel, 100)
	if fit(t, folded, all[:80], emotion.Training{Dev: all[80:]}); !slices.Equal(sizes, []int{80, 20}) {
		t.Errorf("given validation rows, the member trained and validated on %v", sizes)
	}
}
