package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/affect/affect/emotion"
)

// trust is how much a source's own label counts beside the teacher's opinion.
// CPED's count for nothing, as its labellers saw the video too, and XED has no neutral label.
var trust = map[string]float64{
	"goemotions": 0.5, "dynasent": 0.6, "vader": 0.6, "mr": 0.7, "cebab": 0.7, "pros-cons": 0.7, "xed": 0.15, "plots": 0.5,
	"snownlp": 0.7, "cmacd": 0.4, "baidu": 0.7,
}

// repeats keeps the few rows with reliable labels from drowning among the others.
var repeats = map[string]int{"snownlp polarity": 2, "mr polarity": 2, "vader polarity": 2, "dynasent polarity": 2, "goemotions emotion": 2}

// course gathers the rows of one student.
type course struct {
	*school
	q        *question
	random   *rand.Rand
	examples []emotion.Example
	plain    []string                     // common words with no polarity
	short    map[string][]emotion.Example // real texts and clauses with a clear answer, by that
}

// lessons returns the real texts, the words and clauses, and rows that are put together from those.
func (s *school) lessons(q *question) []emotion.Example {
	c := &course{school: s, q: q, random: rand.New(rand.NewPCG(2, 0)), short: map[string][]emotion.Example{}}
	for _, r := range s.rows {
		opinion := s.opinion(q, r.text)
		if opinion == nil && trust[r.source] < 0.5 {
			continue
		}
		if answer := opinion.mix(q.given(r), trust[r.source]); answer != nil {
			for range max(repeats[r.source+" "+q.name], 1) {
				c.addReal(r.text, answer)
			}
		}
	}
	for _, part := range s.clauses {
		c.addReal(part.text, s.opinion(q, part.text).mix(q.given(part.of), trust[part.of.source]/3))
	}
	for _, word := range s.vocabulary {
		c.add(c.restop(word), s.opinion(q, word))
	}
	c.plain = slices.DeleteFunc(slices.Clone(s.vocabulary[:len(s.vocabulary)/3]), func(word string) bool {
		return s.glosses[word] != "" || s.feeling(word) > 0.4
	})
	c.addNegations()
	c.addSigns()
	c.addPeople()
	if !q.several || s.space == "" { // GoEmotions counts curiosity as surprise
		c.addQuestions()
	}
	if !q.several {
		c.addCourtesies()
		c.addContrasts()
		c.addLongReviews()
		c.addAspects()
	}
	return c.examples
}

func (c *course) add(text string, answer scores) {
	c.examples = append(c.examples, c.q.example(text, answer))
}

func (c *course) addReal(text string, answer scores) {
	const short, sure = 90, 0.7
	if c.add(c.restop(text), answer); len(text) <= short && answer[answer.top()] > sure {
		c.short[answer.top()] = append(c.short[answer.top()], c.q.example(text, answer))
	}
}

func oneOf[T any](random *rand.Rand, list []T) T { return list[random.IntN(len(list))] }

func unstop(text string) string { return strings.TrimRight(text, " .。") }

// restop drops or adds a full stop, or its source's habit would tell a text's label.
func (c *course) restop(text string) string {
	if text = unstop(text); c.random.IntN(2) == 0 && text == strings.TrimRight(text, "!?！？") {
		return text + c.stop
	}
	return text
}

// addNegations says and denies opinion words. The teacher takes most denials for complaints, so a rule answers.
func (c *course) addNegations() {
	frame := func(frames []string, word string) string {
		return c.restop(fmt.Sprintf(strings.Replace(oneOf(c.random, frames), "#", oneOf(c.random, c.plain), 1), word))
	}
	for rank, word := range c.opinionWords(3000) {
		answer := c.q.sharpen(c.opinion(c.q, word))
		for range max(2, 6-rank/250) {
			c.add(frame(c.frames, word), answer)
			c.add(frame(c.denials, word), c.q.denial(c.opinion(polarity, word)))
		}
	}
	for _, e := range slices.Concat(c.short["positive"], c.short["negative"]) {
		if found := c.degree.FindAllStringIndex(e.Text, 2); len(found) == 1 && len(e.Text) <= 45 && !c.negated.MatchString(e.Text) {
			c.add(c.restop(e.Text[:found[0][0]]+oneOf(c.random, c.negators)+e.Text[found[0][1]:]), c.q.denial(e.Scores))
		}
	}
}

// addSigns teaches that a sign gives a plain text its feeling, and leaves one that agrees as it is.
func (c *course) addSigns() {
	for _, sign := range c.signs {
		answer, uses := c.q.sharpen(c.opinion(c.q, sign)), 1
		if label := answer.top(); label != "neutral" && !strings.HasPrefix(sign, "[") || strings.Contains(glossary, sign) {
			uses = 8
		}
		for range uses {
			c.add(sign, answer)
			plain, run := oneOf(c.random, c.short["neutral"]), sign
			if len(c.words(sign)) == 1 && !strings.ContainsFunc(sign, unicode.IsLetter) {
				run = strings.Repeat(sign, 1+c.random.IntN(3))
				c.add(run, answer)
			}
			c.add(unstop(plain.Text)+" "+run, answer.mix(plain.Scores, 0.1))
		}
		if others := c.short[oneOf(c.random, c.q.labels)]; answer.top() == "neutral" && others != nil {
			other := oneOf(c.random, others)
			c.add(other.Text+" "+sign, other.Scores)
		}
	}
}

// addPeople teaches that a name which reads like ordinary words changes nothing.
func (c *course) addPeople() {
	for i := 0; i < 12_000 && c.people != nil; i++ {
		if texts := c.short[oneOf(c.random, append([]string{"neutral", "neutral"}, c.q.labels...))]; texts != nil {
			e, name := oneOf(c.random, texts), oneOf(c.random, c.people)
			if at := strings.IndexAny(e.Text, "他她"); at >= 0 {
				c.add(e.Text[:at]+name+e.Text[at+len("他"):], e.Scores)
			} else {
				c.add(name+oneOf(c.random, []string{"，", "说", "："})+e.Text, e.Scores)
			}
		}
	}
}

// addQuestions teaches that to ask for a fact is no complaint.
func (c *course) addQuestions() {
	for range 4000 {
		words := oneOf(c.random, c.plain)
		if c.random.IntN(2) == 0 {
			words += c.space + oneOf(c.random, c.plain)
		}
		c.add(fmt.Sprintf(oneOf(c.random, c.questions), words), c.q.sure("neutral"))
	}
}

func (c *course) twoSides() (first, second emotion.Example) {
	first, second = oneOf(c.random, c.short["positive"]), oneOf(c.random, c.short["negative"])
	if c.random.IntN(2) == 0 {
		return second, first
	}
	return first, second
}

// addCourtesies teaches that a polite complaint is still a complaint.
func (c *course) addCourtesies() {
	for range 5000 {
		e := oneOf(c.random, c.short[oneOf(c.random, []string{"negative", "negative", "negative", "positive"})])
		c.add(fmt.Sprintf(oneOf(c.random, c.courtesies), unstop(e.Text)), e.Scores)
	}
}

// addContrasts teaches that what follows "but" counts most.
func (c *course) addContrasts() {
	for range 5000 {
		first, second := c.twoSides()
		c.add(strings.TrimRight(first.Text, " .。!！")+oneOf(c.random, c.buts)+c.restop(second.Text), scores(second.Scores).mix(first.Scores, 0.15))
	}
}

// addLongReviews teaches to weigh many sentences, of which most are plain and some disagree.
func (c *course) addLongReviews() {
	bySide := map[string][]string{}
	for _, r := range c.rows {
		if slices.Contains([]string{"mr", "cebab", "dynasent", "plots"}, r.source) {
			bySide[r.polarity] = append(bySide[r.polarity], unstop(r.text)+".")
		}
	}
	for i := 0; i < 3000 && len(bySide) > 0; i++ {
		sides := [][2]string{{"positive", "negative"}, {"negative", "positive"}}[i%2]
		agree := 2 + c.random.IntN(4)
		var sentences []string
		for side, count := range []int{agree, c.random.IntN(agree/2 + 1), c.random.IntN(6)} {
			for range count {
				sentences = append(sentences, oneOf(c.random, bySide[[]string{sides[0], sides[1], "neutral"}[side]]))
			}
		}
		c.random.Shuffle(len(sentences), func(i, j int) { sentences[i], sentences[j] = sentences[j], sentences[i] })
		c.add(strings.Join(sentences, " "), c.q.sure(sides[0]).mix(c.q.sure(sides[1]), 0.1))
	}
}

// addAspects adds the labelled aspects. Where there are few, a noun also takes the polarity of its clause.
func (c *course) addAspects() {
	add := func(text, aspect string, answer scores) {
		if c.space == "" && c.random.IntN(4) == 0 { // as typed in haste
			text = c.clauseEnd.ReplaceAllString(text, "")
		}
		c.add(text, answer)
		c.examples[len(c.examples)-1].Aspect = aspect
	}
	for _, e := range c.aspects {
		add(e.Text, e.Aspect, c.q.sure(e.Label))
	}
	nounOf := func(text string) string {
		if nouns := slices.DeleteFunc(c.words(text), func(word string) bool { return !c.nouns[word] }); len(nouns) > 0 {
			return oneOf(c.random, nouns)
		}
		return ""
	}
	for _, part := range c.clauses {
		if noun := nounOf(part.text); noun != "" && len(part.of.text) < 300 && strings.Count(part.of.text, noun) == 1 && part.of.source != "smile" {
			add(part.of.text, noun, c.opinion(c.q, part.text).mix(c.q.given(part.of), 0.4))
		}
	}
	for i := 0; i < 15_000 && c.nouns != nil; i++ {
		first, second := c.twoSides()
		for _, side := range []emotion.Example{first, second} {
			if text, noun := unstop(first.Text)+oneOf(c.random, append([]string{"，", "，", "，"}, c.buts...))+second.Text, nounOf(side.Text); noun != "" && strings.Count(text, noun) == 1 {
				add(text, noun, side.Scores)
			}
		}
	}
}
