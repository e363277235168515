package lexicon

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// ErrScale is wrapped by the error for a lexicon that needs its [File.Scale].
var ErrScale = errors.New("the ends of the scale are needed to find its neutral point")

// rescale brings scores into [-1, 1]: from the scale between two ends, or else around zero.
func (l Lexicon) rescale(ends []float64) error {
	if len(l) == 0 {
		return errNoWords
	}
	scores := slices.Collect(maps.Values(l))
	least, most := slices.Min(scores), slices.Max(scores)
	middle, half := 0.0, max(1, most, -least)
	switch {
	case len(ends) == 0 && least >= 0 && (most > 1 || l.praisesBlame()):
		return fmt.Errorf("the scores run from %v to %v with none below zero, so %w", least, most, ErrScale)
	case len(ends) == 0:
	case len(ends) != 2 || ends[0] == ends[1]:
		return fmt.Errorf("the scale is %v; it must be two different numbers, its most negative and most positive score", ends)
	case !(least >= slices.Min(ends) && most <= slices.Max(ends)):
		return fmt.Errorf("the scores run from %v to %v, beyond the scale of %v to %v", least, most, ends[0], ends[1])
	default:
		middle, half = ends[0]/2+ends[1]/2, ends[1]/2-ends[0]/2
	}
	for word, score := range l {
		l[word] = min(max((score-middle)/half, -1), 1)
	}
	return l.Validate()
}

// praisesBlame tells a scale from 0 to 1 from a lexicon of positive words alone:
// it lists words that are plainly negative.
func (l Lexicon) praisesBlame() bool {
	return slices.ContainsFunc(builtIn(negativeText, sheet.list), func(word string) bool { _, ok := l[word]; return ok })
}

// isMembership reports whether the scores, all from 0 to 1, can say how far each word belongs to an emotion.
func (l Lexicon) isMembership() bool {
	scores := slices.Collect(maps.Values(l))
	return len(l) > 0 && slices.Min(scores) >= 0 && slices.Max(scores) <= 1
}
