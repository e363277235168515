package report

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/affect/affect/aspects"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/internal/negation"
	"github.com/affect/affect/internal/parallel"
	"github.com/affect/affect/internal/stopwords"
	"github.com/affect/affect/lexicon"
	"github.com/affect/affect/tokenize"
)

// readWords gives each row its words.
func (s *survey) readWords(ctx context.Context) (err error) {
	if s.tokenizer, err = emotion.ChooseStreamTokenizer(tokenize.Words{}, s.texts); err != nil {
		return err
	}
	var (
		tokens []emotion.Tokens
		ids    []int32
	)
	for block := range s.blocks("words") {
		tokens = slices.Grow(tokens[:0], len(block))[:len(block)]
		err := parallel.For(ctx, len(block), func(_, i int) error {
			tokens[i].Reset()
			return s.tokenizer.Tokenize(block[i].text, &tokens[i])
		})
		if err != nil {
			return err
		}
		for i := range block {
			ids = s.appendWords(ids[:0], &tokens[i])
			for _, id := range ids {
				s.words.Counts[id]++
			}
			block[i].words, s.uses = slices.Clone(ids), s.uses+len(ids)
		}
	}
	return nil
}

var (
	stopWords = sync.OnceValue(stopwords.Set)
	rules     = sync.OnceValue(lexicon.DefaultRules)
)

// appendWords appends, each once, the words that may say something. A negator
// goes with the next of them, or "not fresh" would make "fresh" a word of complaints.
func (s *survey) appendWords(ids []int32, tokens *emotion.Tokens) []int32 {
	var negator []byte
	for i := range tokens.Len() {
		switch word := tokens.Word(i); {
		case rules()[string(word)].Role == lexicon.Negator:
			negator = slices.Clip(word)
		case !stopwords.Meaningful(string(word)):
			negator = nil
		case !stopWords()[string(word)]:
			ids, negator = append(ids, s.words.Count(negation.Join(negator, word), 0)), nil
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func (s *survey) labelWords() map[string][]string {
	words := map[string][]string{}
	for place, label := range s.report.Labels {
		var rows []*sampled
		for i := range s.rows {
			if slices.Contains(s.rows[i].labels, uint8(place)) {
				rows = append(rows, &s.rows[i])
			}
		}
		words[label] = s.telling(rows)
	}
	return words
}

// telling returns the words that some rows use far more than the others do, by Dunning's
// log-likelihood ratio. The bar is high, as among thousands of words many differ by chance.
func (s *survey) telling(rows []*sampled) (words []string) {
	const most, fewestRows, bar = 10, 3, 15.13 // p < 0.0001
	counts, uses := map[int32]float64{}, 0.0
	for _, row := range rows {
		for _, id := range row.words {
			counts[id]++
		}
		uses += float64(len(row.words))
	}
	ratios := map[string]float64{}
	for id, here := range counts {
		all := float64(s.words.Counts[id])
		expected := all * uses / float64(s.uses)
		if here < fewestRows || here <= expected {
			continue
		}
		ratio := 2 * here * math.Log(here/expected)
		if elsewhere := all - here; elsewhere > 0 {
			ratio += 2 * elsewhere * math.Log(elsewhere/(all-expected))
		}
		if ratio > bar {
			ratios[s.words.Words()[id]] = ratio
		}
	}
	words = slices.SortedFunc(maps.Keys(ratios), func(a, b string) int { return cmp.Or(cmp.Compare(ratios[b], ratios[a]), strings.Compare(a, b)) })
	return words[:min(len(words), most)]
}

// typical picks up to n opinions' clauses: sure ones, made of the words that
// the others use. Words once picked count for little, so that the clauses differ.
func (s *survey) typical(opinions []aspects.Opinion, n int) (quotes []string, _ error) {
	var tokens emotion.Tokens
	words, weights := make([][]int32, len(opinions)), map[int32]float64{}
	for i, o := range opinions {
		tokens.Reset()
		if err := s.tokenizer.Tokenize(o.Quote, &tokens); err != nil {
			return nil, err
		}
		words[i] = s.appendWords(nil, &tokens)
		for _, id := range words[i] {
			weights[id] += o.Score
		}
	}
	picked := map[uint64]bool{}
	for range n {
		best, highest := -1, -1.0
		for i, o := range opinions {
			score := 0.0
			for _, id := range words[i] {
				score += math.Log1p(weights[id])
			}
			// Dividing by a little more than the length favours a few words over one and over many.
			if score *= o.Score * o.Score / float64(len(words[i])+2); score > highest && !picked[fold.Fingerprint(o.Quote)] {
				best, highest = i, score
			}
		}
		if best < 0 {
			break
		}
		picked[fold.Fingerprint(opinions[best].Quote)], quotes = true, append(quotes, shortened(opinions[best].Quote))
		for _, id := range words[best] {
			weights[id] = min(weights[id], 1)
		}
	}
	return quotes, nil
}
