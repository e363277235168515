package aspects

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/internal/stopwords"
	"github.com/affect/affect/lexicon"
)

// role is what a token is to the clauses of its sentence.
type role uint8

const (
	filler   role = iota // the, 的
	content              // any other word, which may be an opinion
	modifier             // very, 不: content that leans on the next word
	term                 // a word of an aspect
	stop                 // a punctuation mark, which always ends a clause
	joint                // and, 而且: ends a clause if both sides have an aspect and say something
	contrast             // but, 却: as a joint, though the first side needs no aspect
)

var (
	stopWords = sync.OnceValue(stopwords.Set)
	rules     = sync.OnceValue(lexicon.DefaultRules)
)

// cues finds the words that join clauses, and those that modify others.
var cues = sync.OnceValues(func() (phrases[role], error) {
	roles := map[string]role{"while": joint, "whereas": contrast, "yet": contrast, "就是": contrast, "只是": contrast, "可惜": contrast}
	for word, rule := range rules() {
		switch rule.Role {
		case lexicon.Contrast, lexicon.Concession:
			roles[word] = contrast
		case lexicon.Negator, lexicon.Degree:
			roles[word] = modifier
		case lexicon.Pause:
			roles[word] = joint
		default:
			roles[word] = content
		}
	}
	table := phrases[role]{}
	for word, r := range roles {
		key, err := table.spell(word)
		if err != nil {
			return nil, err
		}
		table[key] = entry[role]{r, true}
	}
	return table, nil
})

// passage is a text with the role of each token. It is reused from text to text.
type passage struct {
	text   string
	tokens emotion.Tokens
	roles  []role
	spaced bool // a space between Chinese characters stands for a comma
}

func (p *passage) markRoles(sentence span, cues phrases[role], terms []Mention) {
	for i := sentence.first; i < sentence.last; i++ {
		word := string(p.tokens.Word(i))
		if p.roles[i] = filler; stopwords.Meaningful(word) && (!stopWords()[word] || word == "is" || word == "was") {
			p.roles[i] = content // as "is" must be, for "it is overpriced" to say something
		}
	}
	for cue, r := range cues.find(&p.tokens, sentence) {
		p.mark(cue, r)
	}
	for i := sentence.first; i < sentence.last; i++ {
		if strings.Trim(string(p.tokens.Word(i)), ",;:.!?。—–~") == "" || string(p.tokens.Word(i)) == "-" && p.apart(i) {
			p.roles[i] = stop
		}
	}
	for i, m := range terms {
		// In 价格便宜, the second word of the aspect is what is said of the first.
		if i > 0 && terms[i-1].Aspect == m.Aspect && terms[i-1].term.last == m.term.first && p.isHan(m.term.first) {
			p.mark(m.term, content)
		} else {
			p.mark(m.term, term)
		}
	}
}

func (p *passage) mark(s span, r role) {
	for i := s.first; i < s.last; i++ {
		p.roles[i] = r
	}
}

// apart reports whether white space comes before token i.
func (p *passage) apart(i int) bool {
	if i == 0 {
		return false
	}
	_, end := p.tokens.Span(i - 1)
	start, _ := p.tokens.Span(i)
	return end < start && strings.ContainsFunc(p.text[end:start], unicode.IsSpace)
}

func (p *passage) isHan(i int) bool { return fold.HanSize(p.tokens.Word(i)) > 0 }

// around returns a term with the tokens of its sentence that are near enough to bear on it.
func (t span) around(sentence span) span {
	const reach = 40
	return span{max(sentence.first, t.first-reach), min(sentence.last, t.last+reach)}
}

// clause returns the part of a sentence that says something of a term.
func (p *passage) clause(sentence, t span) span {
	near := t.around(sentence)
	piece := t
	for piece.first > near.first && !p.stopsAt(piece.first) {
		piece.first--
	}
	for piece.last < near.last && !p.stopsAt(piece.last) {
		piece.last++
	}
	// An item of a list, as in "The food, drinks and service were fine", says nothing by itself.
	if !p.says(piece) && !p.isHan(t.first) {
		piece = near
	}
	for i := piece.first + 1; i < piece.last; i++ {
		switch {
		case !p.divides(piece, i):
		case i <= t.first:
			piece.first = i
		default:
			piece.last = i
		}
	}
	return p.trim(piece)
}

// context returns a clause with as much of its sentence as lies on the same side of any "but".
func (p *passage) context(sentence, clause, t span) span {
	near := t.around(sentence)
	for clause.first > near.first && p.roles[clause.first-1] != contrast {
		clause.first--
	}
	for clause.last < near.last && p.roles[clause.last] != contrast {
		clause.last++
	}
	return p.trim(clause)
}

// stopsAt reports whether punctuation ends a clause before token i.
func (p *passage) stopsAt(i int) bool {
	return p.roles[i] == stop || p.roles[i-1] == stop || p.spaced && p.isHan(i) && p.isHan(i-1) && p.apart(i)
}

// divides reports whether a new clause starts at token i: at a conjunction or,
// since Chinese often goes without one, at a subject that follows a comment.
func (p *passage) divides(piece span, i int) bool {
	r, before := p.roles[i], p.roles[i-1]
	subject := r == term && p.isHan(i) && before == content
	if !subject && (r < joint || before == r) {
		return false
	}
	left, right := span{piece.first, i}, span{i + 1, i + 1}
	for right.last < piece.last && (p.roles[right.last] < joint || p.roles[right.last-1] >= joint) {
		right.last++
	}
	// "and the" brings in a new subject, whether or not the list has it.
	named := i+1 < piece.last && !p.isHan(i) && slices.Contains(determiners, string(p.tokens.Word(i+1)))
	return p.says(left) && p.says(span{i, piece.last}) &&
		(named || (r == contrast || p.has(left, term)) && (subject || p.has(right, term)))
}

func (p *passage) has(s span, r role) bool { return slices.Contains(p.roles[s.first:s.last], r) }
func (p *passage) says(s span) bool        { return p.has(s, content) || p.has(s, modifier) }

// trim leaves out the marks and conjunctions at the ends of a clause, which has a term.
func (p *passage) trim(s span) span {
	for p.roles[s.first] >= stop {
		s.first++
	}
	for p.roles[s.last-1] >= stop {
		s.last--
	}
	return s
}

func (p *passage) quote(s span) string {
	start, _ := p.tokens.Span(s.first)
	_, end := p.tokens.Span(s.last - 1)
	return p.text[start:end]
}
