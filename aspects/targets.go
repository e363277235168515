package aspects

import (
	"cmp"
	_ "embed" // the list
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/internal/negation"
	"github.com/affect/affect/internal/stopwords"
	"github.com/affect/affect/lexicon"
)

// Opinion words and their targets are told by their neighbours, with no tagger.
// What often follows "very" is an opinion, and what "is" an opinion is a target.
var (
	copulas     = strings.Fields("is are was were 's seems seemed feels felt looks looked tastes tasted")
	bridges     = strings.Fields("also always just still here there all both 也 都 还 又 是 就 还是 也是 都是 倒是 确实 算")
	determiners = strings.Fields("the their our my your its his her 的")

	//go:embed vague.txt
	vagueWords string // are judged often, and name nothing
)

const (
	fewestUses  = 3
	mostTargets = 300
)

// target is a word that opinions are about.
type target struct {
	word   string
	head   string // its last word, if it has two
	judged int    // how often
}

// usage is what is known of one word of a corpus.
type usage struct {
	plain, grader, negator, copula, bridge, determiner, opinion bool

	uses, graded, determined, judged int
	before                           map[int32]int // the plain words before it, where it is judged
}

// reading is a corpus as word ids, with a negative one after each sentence.
type reading struct {
	ids   []int32
	words []string
	usage []usage
}

// findTargets lists the targets of a corpus, the most judged first.
func findTargets(counter *emotion.Counter, ids []int32, usual map[string]*Aspect) []target {
	r := reading{ids, counter.Words(), make([]usage, counter.Len())}
	r.classify()
	r.learnOpinions()
	r.countJudgements()
	return r.targets(counter, usual)
}

// at returns the usage of the word at a place, or an empty one past the ends of a sentence.
func (r *reading) at(i int) *usage {
	if i < 0 || i >= len(r.ids) || r.ids[i] < 0 {
		return &usage{}
	}
	return &r.usage[r.ids[i]]
}

func (r *reading) classify() {
	seeds, vague := lexicon.DefaultSeeds(), strings.Fields(vagueWords)
	for id, word := range r.words {
		rule, isRule := rules()[word]
		first, size := utf8.DecodeRuneInString(word)
		// A dictionary keeps the likes of 很快 and 不好 whole.
		prefix := rules()[word[:size]].Role
		compound := fold.IsHan(first) && size < len(word) && !isRule && (prefix == lexicon.Degree || prefix == lexicon.Negator) && !stopWords()[word]
		r.usage[id] = usage{
			plain:      !isRule && !stopWords()[word] && unicode.IsLetter(first) && size < len(word) && !slices.Contains(vague, word),
			grader:     rule.Role == lexicon.Degree && rule.Weight != 1,
			negator:    rule.Role == lexicon.Negator,
			copula:     slices.Contains(copulas, word),
			bridge:     slices.Contains(bridges, word),
			determiner: slices.Contains(determiners, word),
			opinion:    seeds[word] != 0 || compound,
		}
	}
}

func (r *reading) learnOpinions() {
	for i := range r.ids {
		u, before := r.at(i), r.at(i-1)
		if u.uses++; before.grader || before.copula {
			u.graded++
		} else if before.determiner {
			u.determined++
		}
	}
	for id, word := range r.words {
		u := &r.usage[id]
		u.opinion = u.opinion || u.graded >= 2 && 8*u.graded >= u.uses && !stopWords()[word] && !u.grader && !u.negator && stopwords.Meaningful(word)
	}
}

func (r *reading) countJudgements() {
	for i := range r.ids {
		u := r.at(i)
		if !u.plain || u.opinion || u.copula || !r.isSubject(i) && !r.isDescribed(i) {
			continue
		}
		if u.judged++; r.at(i-1).plain && !r.at(i-1).opinion {
			if u.before == nil {
				u.before = map[int32]int{}
			}
			u.before[r.ids[i-1]]++
		}
	}
}

// isSubject holds for "service was very slow" and 物流也很快.
func (r *reading) isSubject(i int) bool {
	const farthest = 5
	linked := fold.HanSize([]byte(r.words[r.ids[i]])) > 0 // Chinese needs no verb
	for j := i + 1; j <= i+farthest; j++ {
		u := r.at(j)
		if linked = linked || u.copula; linked && (u.opinion || u.grader) {
			return true
		} else if !u.copula && !u.bridge && !u.negator {
			break
		}
	}
	return false
}

// isDescribed holds for "great service" and 很好的服务, but not for "great service plan".
func (r *reading) isDescribed(i int) bool {
	before := i - 1
	if fold.HanSize([]byte(r.words[r.ids[i]])) > 0 {
		if !r.at(before).determiner {
			return false
		}
		before--
	}
	return r.at(before).opinion && !r.at(i+1).plain
}

func (r *reading) targets(counter *emotion.Counter, usual map[string]*Aspect) (all []target) {
	for id, word := range r.words { // a plural counts for its singular
		for _, form := range inflections(word) {
			if plural, ok := counter.ID(form); ok && r.usage[id].judged > 0 {
				one, many := &r.usage[id], &r.usage[plural]
				one.uses, one.determined, one.judged, many.judged = one.uses+many.uses, one.determined+many.determined, one.judged+many.judged, 0
			}
		}
	}
	for id, word := range r.words {
		u := &r.usage[id]
		// Verbs are judged less often than nouns, and seldom follow "the".
		if min(u.judged, int(counter.Counts[id])) < fewestUses || 7*u.judged < u.uses || 33*u.determined < u.uses && usual[word] == nil {
			continue
		}
		t := target{word, word, u.judged}
		for first, count := range u.before {
			if 2*count > u.judged && count >= fewestUses { // as in "battery life"
				t.word = string(negation.Join([]byte(r.words[first]), []byte(word)))
			}
		}
		all = append(all, t)
	}
	slices.SortFunc(all, func(a, b target) int { return cmp.Or(b.judged-a.judged, strings.Compare(a.word, b.word)) })
	return all[:min(len(all), mostTargets)]
}
