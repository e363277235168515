package linear

import (
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fnv"
	"github.com/affect/affect/internal/negation"
)

// Saved models depend on every number in this file. Each kind of feature starts
// its hash from a salt of its own.
const (
	saltWords uint64 = iota + 1
	saltNegated
	saltSkip
	saltLetters
	saltFirst
	saltLast
	saltLength
	saltBias
	saltEmpty
	saltCategory
	saltTerm
	saltBefore
	saltAfter
	saltFrame
)

// The strength of one occurrence, beside that of a single word.
const (
	skipStrength    = 0.5
	lettersStrength = 0.35
	flipStrength    = -0.7
)

var ngramStrengths = [...]float32{1, 0.85, 0.7, 0.6, 0.5, 0.5}

// The length of a group of features, beside that of the text's n-grams.
const (
	endingLength   = 0.4
	sideTextLength = 0.2
	habitsLength   = 0.4
	categoryLength = 0.5
	votesLength    = 0.7
	biasLength     = 0.3
)

// longestWord is the most bytes of a word that give n-grams of letters.
const longestWord = 40

// passage is a text that has been read.
type passage struct {
	tokens emotion.Tokens
	words  []negation.Word
}

// span is the words [first, last) that an occurrence of a feature comes from.
type span struct{ first, last int }

// extractor turns documents into bags of keys, reusing its memory.
type extractor struct {
	*Features
	cues *cues
	bag
	aspectReader

	text, article, side passage
	letters             []byte
	names               []string
	spans               []span // one for each key, if not nil
}

func (e *extractor) extract(doc *emotion.Document) error {
	e.features, e.values, e.groups = e.features[:0], e.values[:0], e.groups[:0]
	text := ""
	if slices.Contains(e.Fields, textField) {
		text = doc.Text
	}
	if err := e.read(text, &e.text); err != nil {
		return err
	}
	for _, field := range e.Fields {
		if err := e.addField(doc, field); err != nil {
			return err
		}
	}
	e.add(pair(saltBias, 0), span{})
	e.endGroup("", biasLength)
	return nil
}

func (e *extractor) addField(doc *emotion.Document, field string) error {
	switch value := fieldText(doc, field); {
	case field == votesField:
		e.addVotes(doc.Votes)
	case field == textField:
		e.addText()
	case value == "":
	case field == aspectField:
		return e.addAspect(value)
	case field == articleField:
		return e.addSideText(field, value, &e.article, hash(field))
	case field == contextField:
		// Neighbouring sentences tend to share the feeling, so their words also count as the text's do.
		return e.addSideText(field, value, &e.side, hash(field), saltWords)
	default:
		category := pair(pair(0, hash(field)), hash(value))
		e.add(category, span{})
		e.endGroup(field, categoryLength)
		if field == userField {
			// One person's "decent" is another's "great".
			e.addCrossed(category, e.text.words)
			e.endGroup(field, habitsLength)
		}
	}
	return nil
}

// addSideText adds the words and pairs of words of a text, once for each salt.
func (e *extractor) addSideText(field, text string, into *passage, salts ...uint64) error {
	if err := e.read(text, into); err != nil {
		return err
	}
	for _, salt := range salts {
		e.addNGrams(salt, into.words, 0, min(e.Words, 2))
		e.endGroup(field, sideTextLength)
	}
	return nil
}

func (e *extractor) read(text string, into *passage) error {
	tokens := &into.tokens
	tokens.Reset()
	if err := e.Tokenizer.Tokenize(e.spellings.apply(text), tokens); err != nil {
		return err
	}
	words := slices.Grow(into.words[:0], tokens.Len())[:tokens.Len()]
	for i := range words {
		words[i] = negation.Word{Hash: hash(tokens.Word(i)), Stress: 1}
	}
	if e.Negation != "off" || e.Contrast > 1 {
		for first, last := range tokens.Sentences() {
			e.cues.Mark(words[:last], tokens, first, e.cues.stresses)
		}
	}
	if e.Negation == "off" {
		for i := range words {
			words[i].Negated = false
		}
	}
	into.words = words
	return nil
}

func (e *extractor) add(h uint64, from span) { e.addKey(keyOf(h), 1, from) }

func (e *extractor) addKey(key uint32, strength float32, from span) {
	e.features, e.values = append(e.features, key), append(e.values, strength)
	if e.spans != nil {
		e.spans = append(e.spans, from)
	}
}

// addFrom adds a feature that starts at the word w, as stress and negation have it.
func (e *extractor) addFrom(w negation.Word, h uint64, phrase bool, strength float32, from span) {
	strength *= w.Stress
	if w.Negated {
		if e.Negation == "flip" {
			e.addKey(keyOf(h)|one(phrase), flipStrength*strength, from)
		}
		h = pair(h, saltNegated)
	}
	e.addKey(keyOf(h)|one(phrase), strength, from)
}

func (e *extractor) endGroup(field string, length float32) {
	e.groups = append(e.groups, group{field: field, end: len(e.features), length: length})
}

// endWordGroup ends a group whose features all come from words of the text.
func (e *extractor) endWordGroup(field string, length float32) {
	e.endGroup(field, length)
	e.groups[len(e.groups)-1].worded = true
}

func (e *extractor) addText() {
	words := e.text.words
	if len(words) == 0 {
		e.add(pair(saltEmpty, 0), span{})
		e.endWordGroup(textField, 1)
		return
	}
	e.addNGrams(saltWords, words, 0, e.Words)
	if *e.Skip > 0 {
		e.addSkipGrams(words)
	}
	e.addLetters(words, 0)
	if n := len(words); e.Words > 1 {
		e.add(pair(saltFirst, words[0].Hash), span{0, 1})
		e.add(pair(saltLast, words[n-1].Hash), span{n - 1, n})
		e.add(pair(pair(saltLength, 0), uint64(math.Ilogb(float64(n)*float64(n)))), span{0, n})
	}
	e.endWordGroup(textField, 1)
	if *e.Ending > 0 {
		e.addNGrams(saltWords, words, max(0, len(words)-*e.Ending), e.Words)
		e.endWordGroup(textField, endingLength)
	}
}

// addNGrams adds the n-grams of words[first:]. Long texts spend most of their
// time here, so plain words bypass addFrom.
func (e *extractor) addNGrams(salt uint64, words []negation.Word, first, longest int) {
	features, values := e.features, e.values
	for i := first; i < len(words); i++ {
		w, h, run := words[i], salt, words[i:min(i+longest, len(words))]
		if !w.Negated && e.spans == nil {
			for n := range run {
				h = pair(h, run[n].Hash)
				features, values = append(features, keyOf(h)|one(n > 0)), append(values, ngramStrengths[n]*w.Stress)
			}
			continue
		}
		e.features, e.values = features, values
		for n := range run {
			h = pair(h, run[n].Hash)
			e.addFrom(w, h, n > 0, ngramStrengths[n], span{i, i + n + 1})
		}
		features, values = e.features, e.values
	}
	e.features, e.values = features, values
}

// addCrossed adds each word paired with a category. Together the pairs of a
// rare category would tell its text, so they count as phrases.
func (e *extractor) addCrossed(category uint64, words []negation.Word) {
	for i, w := range words {
		e.addFrom(w, pair(category, w.Hash), true, 1, span{i, i + 1})
	}
}

// addSkipGrams adds the pairs of words that stand a little apart, whatever the gap.
func (e *extractor) addSkipGrams(words []negation.Word) {
	for i, w := range words {
		h := pair(saltSkip, w.Hash)
		for j := i + 2; j < min(i+2+*e.Skip, len(words)); j++ {
			e.addFrom(w, pair(h, words[j].Hash), true, skipStrength, span{i, j + 1})
		}
	}
}

// addLetters adds the n-grams within each of words[first:] and its two edges.
// They have three bytes or more: three Latin letters, or one Chinese character.
func (e *extractor) addLetters(words []negation.Word, first int) {
	for i := first; i < len(words) && *e.Characters > 0; i++ {
		w, letters := words[i], e.text.tokens.Word(i)
		if len(letters) > longestWord || utf8.RuneCount(letters) < 2 {
			continue
		}
		e.letters = append(append(append(e.letters[:0], ' '), letters...), ' ')
		for start := range e.letters {
			h, end := fnv.Empty, start
			for n := 0; n < *e.Characters && end < len(e.letters) && utf8.RuneStart(e.letters[start]); n++ {
				_, size := utf8.DecodeRune(e.letters[end:])
				h, end = fnv.Extend(h, e.letters[end:end+size]), end+size
				if end-start >= 3 {
					e.addFrom(w, pair(saltLetters, h), true, lettersStrength, span{i, i + 1})
				}
			}
		}
	}
}

// addVotes makes each emotion a group as long as its share.
func (e *extractor) addVotes(votes map[string]float64) {
	e.names = slices.AppendSeq(e.names[:0], maps.Keys(votes))
	slices.Sort(e.names)
	total := 0.0
	for _, name := range e.names {
		total += votes[name]
	}
	for _, name := range e.names {
		if votes[name] > 0 {
			e.add(pair(pair(0, hash(votesField)), hash(name)), span{})
			e.endGroup(votesField, votesLength*float32(votes[name]/total))
		}
	}
}

// wordKey is the key of a word of the text that is not negated.
func wordKey(word string) uint32 { return keyOf(pair(saltWords, hash(word))) }
