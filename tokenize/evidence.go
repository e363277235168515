package tokenize

import (
	"slices"
	"strings"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
)

// ByWord joins the Chinese characters of some evidence into words, as [Words] cuts
// the text, and adds up their weights. A model that reads by character is then
// explained by 失望 and not by 失 and 望. Other tokens stay as they are.
func ByWord(text string, e emotion.Evidence) (emotion.Evidence, error) {
	isHan := func(s emotion.Span) bool {
		return 0 <= s.Start && s.Start < s.End && s.End <= len(text) && strings.TrimFunc(text[s.Start:s.End], fold.IsHan) == ""
	}
	if !slices.ContainsFunc(e.Tokens, isHan) { // and no dictionary is loaded
		return e, nil
	}
	var words emotion.Tokens
	if err := (Words{}).Tokenize(text, &words); err != nil {
		return e, err
	}
	within := make([]bool, len(text)+1) // the offsets inside a word
	for i := range words.Len() {
		for start, end := words.Span(i); start+1 < end; start++ {
			within[start+1] = true
		}
	}
	var joined []emotion.Span
	for i, token := range e.Tokens {
		if i > 0 && isHan(token) && isHan(e.Tokens[i-1]) && e.Tokens[i-1].End == token.Start && within[token.Start] {
			last := &joined[len(joined)-1]
			last.End, last.Weight = token.End, last.Weight+token.Weight
		} else {
			joined = append(joined, token)
		}
	}
	e.Tokens = joined
	return e, nil
}
