package experience

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/affect/affect/internal/split"
)

func lesson(rows int, seed uint64) Lesson {
	random, l := rand.New(rand.NewPCG(seed, 0)), Lesson{Mix: []float64{0.5, 0.5}}
	for i := range rows {
		l.Keys = append(l.Keys, split.Row{Text: random.Uint64(), Labels: []int{i % 2}})
	}
	return l
}

func TestARecordCountsRepeatsButCannotConfirmAText(t *testing.T) {
	old, fresh := lesson(5000, 1), lesson(5000, 2)
	record := None().After(old, Plan{})
	seeming := 0.0
	for i, key := range fresh.Keys {
		if record.MayHave(key) {
			seeming++
		}
		if !record.MayHave(old.Keys[i]) {
			t.Fatalf("row %d was forgotten", i)
		}
	}
	if seeming < 0.2*5000 {
		t.Errorf("only %v of 5000 other texts seem to have been learned", seeming)
	}
	if got := record.repeats(append(fresh.Keys[:3000], old.Keys[:1000]...)); math.Abs(got-0.25) > 0.03 {
		t.Errorf("a quarter are repeats, not %v", got)
	}
}

func TestTrustFollowsTheRowsAndTheirVariety(t *testing.T) {
	record := None().After(lesson(9000, 1), Plan{})
	if trust := record.Plan(lesson(3000, 2), nil, true).Trust; math.Abs(trust-0.5) > 0.03 {
		t.Errorf("a quarter of all rows are trusted by %v", trust)
	}
	oneSided := lesson(3000, 2)
	oneSided.Mix = []float64{1, 0}
	plan, answer := record.Plan(oneSided, nil, true), []float32{1, 0}
	if plan.Soften(answer, []float32{0.3, 0.7}, false); plan.Trust > 0.1 || math.Abs(float64(answer[0])-0.3) > 1e-3 {
		t.Errorf("rows of one label are trusted by %v, and teach %v", plan.Trust, answer)
	}
}
