package report

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/affect/affect/aspects"
	"github.com/affect/affect/dataset/relabel"
	"github.com/affect/affect/emotion"
)

const negative, positive = "negative", "positive"

// polarities gives each label the polarity that it means, if that is plain, and reports whether any is negative.
func polarities(labels []string) (meanings map[string]string, complains bool) {
	meanings = relabel.Polarity(labels, []string{negative, "neutral", positive})
	for _, label := range labels {
		meanings[label] = cmp.Or(meanings[label], label)
		complains = complains || meanings[label] == negative
	}
	return meanings, complains
}

// aspectTally is what the sample says of one aspect.
type aspectTally struct {
	counts     counts
	complaints int
	byPeriod   []int
	quotes     map[string][]aspects.Opinion // some of each polarity, to choose from
}

func (s *survey) judgeAspects(ctx context.Context, judge emotion.Model, list aspects.List, finder *aspects.Finder) error {
	const quotesKept = 300
	labels, line := judge.Labels(), cmp.Or(s.report.Timeline, new(Timeline))
	meanings, _ := polarities(labels)
	tallies, places := make([]aspectTally, len(list)), map[string]int{}
	for i, a := range list {
		tallies[i], places[a.Name] = aspectTally{newCounts(len(labels)), 0, make([]int, len(line.Points)), map[string][]aspects.Opinion{}}, i
	}
	dated := make([]int, len(line.Points)) // sampled rows
	for block := range s.blocks("aspects") {
		docs := make([]emotion.Document, len(block))
		for i := range block {
			docs[i].Text = block[i].text
		}
		opinions, err := finder.Judge(ctx, judge, docs)
		if err != nil {
			return err
		}
		for i := range block {
			row := &block[i]
			period, hasPeriod := line.place(row.day)
			if hasPeriod {
				dated[period]++
			}
			for _, o := range foremost(opinions[i], meanings) {
				t, meaning := &tallies[places[o.Aspect]], meanings[o.Label]
				if t.counts.add(placeOf(o.Label, labels)); len(t.quotes[meaning]) < quotesKept && (meaning == negative || meaning == positive) {
					t.quotes[meaning] = append(t.quotes[meaning], o)
				}
				if meaning != negative {
					continue
				}
				if t.complaints, row.complaints = t.complaints+1, append(row.complaints, int16(places[o.Aspect])); hasPeriod {
					t.byPeriod[period]++
				}
			}
		}
	}
	s.aspects, s.report.AspectLabels = list, labels
	for i := range tallies {
		a, err := s.describe(list[i], &tallies[i], dated)
		if err != nil {
			return err
		}
		s.report.Aspects = append(s.report.Aspects, a)
	}
	slices.SortStableFunc(s.report.Aspects, func(a, b Aspect) int { return cmp.Or(b.Complaints.Count-a.Complaints.Count, b.Rows-a.Rows) })
	return nil
}

func placeOf(label string, labels []string) []uint8 {
	if i := slices.Index(labels, label); i >= 0 {
		return []uint8{uint8(i)}
	}
	return nil
}

// foremost keeps one opinion of each aspect: a complaint, or else praise, and the surest of those.
func foremost(opinions []aspects.Opinion, meanings map[string]string) []aspects.Opinion {
	rank := func(o aspects.Opinion) int { return slices.Index([]string{positive, negative}, meanings[o.Label]) }
	slices.SortStableFunc(opinions, func(a, b aspects.Opinion) int {
		return cmp.Or(strings.Compare(a.Aspect, b.Aspect), rank(b)-rank(a), cmp.Compare(b.Score, a.Score))
	})
	return slices.CompactFunc(opinions, func(a, b aspects.Opinion) bool { return a.Aspect == b.Aspect })
}

func (s *survey) describe(aspect aspects.Aspect, t *aspectTally, dated []int) (a Aspect, err error) {
	a = Aspect{Aspect: aspect, Shares: t.counts.shares(s.report.AspectLabels), Complaints: shareOf(t.complaints, len(s.rows)), Trend: trend(t.byPeriod, dated)}
	for period, count := range t.byPeriod {
		a.ByPeriod = append(a.ByPeriod, shareOf(count, dated[period]))
	}
	if a.Complained, err = s.typical(t.quotes[negative], 3); err == nil {
		a.Praised, err = s.typical(t.quotes[positive], 1)
	}
	return a, err
}

// trend compares the share of the later half of the rows with that of the earlier, at p < 0.01.
func trend(counts, rows []int) Trend {
	var total, before float64
	for _, n := range rows {
		total += float64(n)
	}
	var k, n [2]float64
	for period, count := range counts {
		half, size := 0, float64(rows[period])
		if before+size/2 > total/2 {
			half = 1
		}
		k[half], n[half], before = k[half]+float64(count), n[half]+size, before+size
	}
	pooled := (k[0] + k[1]) / total
	switch z := (k[1]/n[1] - k[0]/n[0]) / math.Sqrt(pooled*(1-pooled)*(1/n[0]+1/n[1])); { // NaN for an empty half
	case z > 2.576:
		return Rising
	case z < -2.576:
		return Falling
	}
	return ""
}

// complaints returns the aspects that some rows complain of most.
func (s *survey) complaints(rows []*sampled) (all []Complaint) {
	const most = 3
	counts := make([]int, len(s.aspects))
	for _, row := range rows {
		for _, aspect := range row.complaints {
			counts[aspect]++
		}
	}
	for aspect, count := range counts {
		if count > 0 {
			all = append(all, Complaint{s.aspects[aspect].Name, shareOf(count, len(rows))})
		}
	}
	slices.SortStableFunc(all, func(a, b Complaint) int { return b.Share.Count - a.Share.Count })
	return all[:min(len(all), most)]
}
