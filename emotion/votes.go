package emotion

import (
	"maps"
	"slices"
	"strings"

	"github.com/affect/affect/internal/kernel"
)

// dropTellingVotes removes votes that are the label by another name. They will
// not be known for a new text, and a model that had them would learn little else.
func (t *Task) dropTellingVotes() {
	if !t.votesTellLabel(t.Train) {
		return
	}
	t.Noticef("the top choice of the votes is the label, so they are not an input")
	for _, docs := range [][]Document{t.Train.Docs, t.Validation.Docs} {
		for i := range docs {
			docs[i].Votes = nil
		}
	}
}

// votesTellLabel reports whether the top choice gives the label of nine in ten rows that
// have votes, with at most a third of the errors that the commonest label makes.
func (t Target) votesTellLabel(rows Rows) bool {
	tops := make([][]string, len(rows.Docs))
	labelsOf, all, voted := map[string][]float64{}, make([]float64, len(t.Labels)), 0.0
	for i := range rows.Docs {
		if tops[i] = topChoices(rows.Docs[i].Votes); len(tops[i]) == 0 {
			continue
		}
		voted++
		name := tops[i][0]
		if len(tops[i]) > 1 {
			name = "" // a tie names no label
		}
		if labelsOf[name] == nil {
			labelsOf[name] = make([]float64, len(t.Labels))
		}
		for label, share := range rows.Answers[i] {
			all[label] += float64(share)
			labelsOf[name][label] += float64(share)
		}
	}
	misses, tied := voted, 0.0
	for i, top := range tops {
		if slices.ContainsFunc(top, func(name string) bool {
			label := slices.IndexFunc(t.Labels, func(label string) bool { return strings.EqualFold(label, name) })
			if counts := labelsOf[name]; label < 0 && counts != nil && slices.Max(counts) > 1 { // one row would only name its own label
				label = kernel.Argmax(counts)
			}
			return label >= 0 && rows.Answers[i][label] > 0
		}) {
			misses--
		}
		if len(top) > 1 {
			tied++
		}
	}
	return voted >= minValidation && tied < voted/2 && misses <= voted/10 && misses <= (voted-slices.Max(all))/3
}

// topChoices names the emotions that have the most votes, if any has one.
func topChoices(votes map[string]float64) (names []string) {
	if len(votes) == 0 {
		return nil
	}
	most := slices.Max(slices.Collect(maps.Values(votes)))
	for name, count := range votes {
		if count == most && most > 0 {
			names = append(names, name)
		}
	}
	return names
}
