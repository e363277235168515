package aspects

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/tokenize"
)

// Finder finds the aspects of a list in texts. It is safe for concurrent use.
type Finder struct {
	terms phrases[[]string] // the names of the aspects that have each word
	cues  phrases[role]
}

// NewFinder returns a Finder. It reads words as tokenizers do, in any letter
// case and either Chinese script, and finds the plural of an English word too.
func NewFinder(list List) (*Finder, error) {
	cues, err := cues()
	if err != nil {
		return nil, err
	}
	f, inflected := &Finder{phrases[[]string]{}, cues}, phrases[[]string]{}
	add := func(to phrases[[]string], key, name string) {
		if names := to[key].value; !slices.Contains(names, name) {
			to[key] = entry[[]string]{append(names, name), true}
		}
	}
	words := 0
	for _, a := range list {
		all := a.terms()
		words += len(a.Words)
		if err := checkSize(len(list), words, all); err != nil {
			return nil, err
		}
		if a.Name == "" {
			return nil, errors.New("an aspect has no name")
		}
		for _, word := range all {
			key, err := f.terms.spell(word)
			if err != nil || key == "" {
				return nil, cmp.Or(err, fmt.Errorf("aspect %q: no text can have the word %q", a.Name, word))
			}
			add(f.terms, key, a.Name)
			for _, form := range inflections(key) {
				add(inflected, form, a.Name)
			}
		}
	}
	for form, e := range inflected {
		if !f.terms[form].listed { // "glasses" may be another aspect than "glass"
			f.terms[form] = e
		}
	}
	return f, nil
}

// Mention is a clause that speaks of an aspect.
type Mention struct {
	Aspect string `json:"aspect"` // its name
	Quote  string `json:"quote"`  // the clause, as the text has it
	Term   string `json:"term"`   // the first word of the aspect in it

	term     span
	sentence string
}

var passages = sync.Pool{New: func() any { return new(passage) }}

// Mentions lists in order the clauses of a text that have the words of an
// aspect. A clause with several aspects is listed for each.
func (f *Finder) Mentions(text string) (all []Mention, _ error) {
	if err := (&emotion.Document{Text: text}).Validate(); err != nil {
		return nil, err
	}
	p := passages.Get().(*passage)
	defer passages.Put(p)
	p.tokens.Reset()
	if err := (tokenize.Unicode{}).Tokenize(text, &p.tokens); err != nil {
		return nil, err
	}
	p.text, p.spaced = text, !fold.IsSegmented(text)
	p.roles = slices.Grow(p.roles[:0], p.tokens.Len())[:p.tokens.Len()]
	for first, last := range p.tokens.Sentences() {
		all = f.appendMentions(all, p, span{first, last})
	}
	return all, nil
}

func (f *Finder) appendMentions(all []Mention, p *passage, sentence span) []Mention {
	var found []Mention
	for term, names := range f.terms.find(&p.tokens, sentence) {
		for _, name := range names {
			found = append(found, Mention{Aspect: name, Term: p.quote(term), term: term})
		}
	}
	if found == nil {
		return all
	}
	p.markRoles(sentence, f.cues, found)
	quoted := map[string]int{} // where each aspect's last clause ended
	for _, m := range found {
		if m.term.first < quoted[m.Aspect] {
			continue
		}
		clause := p.clause(sentence, m.term)
		m.Quote, m.sentence, quoted[m.Aspect] = p.quote(clause), p.quote(p.context(sentence, clause, m.term)), clause.last
		all = append(all, m)
	}
	return all
}
