package aspects

import (
	"cmp"
	"context"
	_ "embed" // the lists
	"iter"
	"slices"
	"strings"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/tokenize"
)

// What [Propose] reads and returns.
const (
	FewestTexts = 300 // to learn aspects from
	MostTexts   = 100_000
	MostBytes   = 32 << 20
	Proposals   = 20
)

//go:embed common.txt
var commonAspects string

// Propose draws up a list from the first [MostTexts] texts or [MostBytes] bytes:
// the words that opinions are most often about, grouped by meaning, the
// commonest first. With fewer than [FewestTexts] different texts, it offers
// those usual aspects of reviews that they mention. The list may be empty.
//
// Chinese needs a program that imports tokenize/gse or tokenize/jieba.
func Propose(ctx context.Context, texts iter.Seq2[string, error]) (List, error) {
	common, err := Read(strings.NewReader(commonAspects))
	if err != nil {
		return nil, err
	}
	var sample []string
	seen, count, size := map[uint64]bool{}, 0, 0
	for text, err := range texts {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if key := fold.Fingerprint(text); !seen[key] {
			seen[key], sample = true, append(sample, text)
		}
		if count, size = count+1, size+len(text); count == MostTexts || size >= MostBytes {
			break
		}
	}
	if len(sample) < FewestTexts {
		return common.mentionedIn(sample)
	}
	return learn(ctx, sample, common)
}

func learn(ctx context.Context, sample []string, common List) (List, error) {
	tokenizer, err := tokenize.Words{}.Choose(slices.Values(sample))
	if err != nil {
		return nil, err
	}
	var corpus embeddings.Corpus
	defer corpus.Close()
	each := func(yield func(string, error) bool) {
		slices.Values(sample)(func(text string) bool { return yield(text, nil) })
	}
	if err := corpus.AddTexts(ctx, each, tokenizer); err != nil {
		return nil, err
	}
	ids := make([]int32, corpus.Len())
	if err := corpus.Read(ids, 0); err != nil {
		return nil, err
	}
	usual := map[string]*Aspect{} // the common aspect of a word
	for i, a := range common {
		for _, word := range a.terms() {
			usual[word] = &common[i]
		}
	}
	targets := findTargets(corpus.Counter(), ids, usual)
	if len(targets) == 0 {
		return nil, nil
	}
	vectors, err := meanings(ctx, &corpus, targets)
	if err != nil {
		return nil, err
	}
	return group(targets, vectors, usual, corpus.Counter()), nil
}

// mentionedIn returns the aspects that the texts mention, the commonest first.
func (l List) mentionedIn(texts []string) (List, error) {
	finder, err := NewFinder(l)
	if err != nil {
		return nil, err
	}
	counts := map[string]int{}
	for _, text := range texts {
		mentions, err := finder.Mentions(text)
		if err != nil {
			return nil, err
		}
		for _, m := range mentions {
			counts[m.Aspect]++
		}
	}
	slices.SortStableFunc(l, func(a, b Aspect) int { return counts[b.Name] - counts[a.Name] })
	return l[:min(len(counts), Proposals)], nil
}
