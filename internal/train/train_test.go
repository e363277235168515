package train

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestWarmUpIsAShareOfTheSteps(t *testing.T) {
	s := Schedule{Rate: 2, Warmup: 0.2, Constant: true}
	if got := []float64{s.at(100, 1000), s.at(200, 1000), s.at(1000, 1000)}; !slices.Equal(got, []float64{1, 2, 2}) {
		t.Errorf("the rates are %v", got)
	}
	if last := (Schedule{Rate: 2}).at(1000, 1000); math.Abs(last-0.2) > 1e-9 {
		t.Errorf("the last rate is %v", last)
	}
}

func TestShardsAndMicroBatchesHoldEveryRowWithinTheirCosts(t *testing.T) {
	total := func(rows []Row) (cost int) {
		for _, row := range rows {
			cost += row.Cost
		}
		return cost
	}
	rapid.Check(t, func(t *rapid.T) {
		costs := rapid.SliceOfN(rapid.IntRange(1, 3000), 1, 64).Draw(t, "costs")
		batch := make([]Row, len(costs))
		for i, cost := range costs {
			batch[i] = Row{Index: i, Cost: cost}
		}
		var (
			loads []int
			seen  []Row
		)
		for _, shard := range cutShards(batch, 0, mostShards) {
			loads = append(loads, total(shard))
			for _, pass := range cutPasses(shard, 2000) {
				if seen = append(seen, pass...); len(pass) > 1 && total(pass) > 2000 {
					t.Fatalf("a micro-batch costs %d", total(pass))
				}
			}
		}
		if slices.SortFunc(seen, func(a, b Row) int { return a.Index - b.Index }); !slices.Equal(seen, batch) {
			t.Fatalf("the rows became %v", seen)
		}
		if slices.Max(loads)-slices.Min(loads) > slices.Max(costs) {
			t.Fatalf("the shards cost %v", loads)
		}
	})
}
