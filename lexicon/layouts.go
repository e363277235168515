package lexicon

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/affect/affect/internal/wordfile"
)

// The usual names of columns and classes, each list with the likeliest first.
var (
	wordNames     = strings.Fields("word words term token lemma phrase english 词语 词 词汇 单词 情感词 詞語 詞")
	scoreNames    = strings.Fields("score valence polarity sentiment value weight pmi association 分数 得分 分值 情感值 极性 極性 情感 权重")
	strengthNames = strings.Fields("强度 強度 情感强度 strength intensity")
	polarityNames = strings.Fields("极性 極性 情感极性 polarity")
	classNames    = strings.Fields("emotion category affect sentiment polarity label 情感分类 情感 情绪 类别 极性")
	positiveNames = strings.Fields("positive pos 正面 积极 褒义 正向")
	totalNames    = strings.Fields("Total TOTAL 合计 总计")
	negativeNames = strings.Fields("negative neg 负面 消极 贬义 负向")
)

// header is the names of a sheet's columns, or nil.
type header []string

var nameEnd = regexp.MustCompile(`[ _.(（].*`)

// find returns the column with the first of the names that any has, or -1.
// A name may go on, as in "Valence Mean".
func (h header) find(names ...string) int {
	for _, name := range names {
		for _, short := range []bool{false, true} {
			for i, has := range h {
				if short {
					has = nameEnd.ReplaceAllString(has, "")
				}
				if has != "" && strings.EqualFold(has, name) {
					return i
				}
			}
		}
	}
	return -1
}

// cutHeader takes the header off a sheet, with any titles above it. It is known by
// its names, so that a first row whose score is damaged is not taken for one.
func (f File) cutHeader(s sheet) (header, sheet) {
	const titleRows = 20
	words := slices.Concat(wordNames, []string{f.WordColumn})
	others := slices.Concat(scoreNames, strengthNames, classNames)
	for i, row := range s.rows[:min(len(s.rows), titleRows)] {
		h := header(row.Cells)
		if len(h) < 2 || isComment(h) {
			continue
		}
		if slices.ContainsFunc(h, isNumber) || len(h) == 2 && signOf(h[1]) != 0 {
			break
		}
		if h.find(positiveNames...) > 0 && h.find(negativeNames...) > 0 || h.find(words...) >= 0 || h[1:].find(others...) >= 0 {
			return h, sheet{s.name, s.rows[i+1:]}
		}
	}
	return nil, s
}

// lexicon reads the polarities of a sheet, and brings them to one scale.
func (f File) lexicon(s sheet) (Lexicon, error) {
	l, err := f.scores(f.cutHeader(s))
	if err != nil {
		return nil, err
	}
	if f.ScoreColumn != "" && (header{f.ScoreColumn}).find(scoreNames...) < 0 && f.Scale == nil && l.isMembership() {
		return l, nil
	}
	if err := l.rescale(f.Scale); err != nil {
		return nil, s.fault(err)
	}
	return l, nil
}

// scores finds the layout of a sheet, and reads its scores as they stand.
func (f File) scores(h header, s sheet) (Lexicon, error) {
	missing := func(name string) error {
		return s.fault(fmt.Errorf("no column is named %q; the header is %.30q", name, h[:min(len(h), 30)]))
	}
	word := h.find(wordNames...)
	switch {
	case f.WordColumn != "":
		if word = h.find(f.WordColumn); word < 0 {
			return nil, missing(f.WordColumn)
		}
	case word < 0 || s.numeric(word): // as "Word No." is
		word = 0
	}
	var (
		number, score      = s.numericAfter(word), h.find(scoreNames...)
		strength, polarity = h.find(strengthNames...), h.find(polarityNames...)
		positive, negative = h.find(positiveNames...), h.find(negativeNames...)
		class              = h.find(classNames...)
	)
	if h == nil && (number == 2 || s.mostly(func(cells []string) bool { return signOf(cell(cells, 1)) != 0 })) {
		class = 1
	}
	hasClasses := class >= 0 && !s.numeric(class)
	switch named := h.find(f.ScoreColumn); {
	case named >= 0:
		return s.scores(columns{word, named}.score)
	case f.ScoreColumn != "" && !hasClasses:
		return nil, missing(f.ScoreColumn)
	case f.ScoreColumn != "" && strength >= 0: // whose other numbers are no values of the class
		return s.classes(columns{word, -1}, class, f.ScoreColumn)
	case f.ScoreColumn != "":
		return s.classes(columns{word, number}, class, f.ScoreColumn)
	case strength >= 0 && polarity >= 0:
		return s.scores(columns{word, strength}.signedBy(polarity))
	case positive >= 0 && negative >= 0:
		return s.scores(columns{word, positive}.less(negative))
	case hasClasses && (number < 0 || class < number):
		return s.classes(columns{word, number}, class, "")
	case h == nil:
		return s.phraseScores()
	case score >= 0:
		return s.scores(columns{word, score}.score)
	}
	return s.scores(columns{word, max(number, word+1)}.score)
}

// mostly reports whether over half of the first rows, comments aside, pass a test.
func (s sheet) mostly(test func(cells []string) bool) bool {
	const sample = 500
	lead := 0
	for _, row := range s.rows[:min(len(s.rows), sample)] {
		if test(row.Cells) {
			lead++
		} else if !isComment(row.Cells) {
			lead--
		}
	}
	return lead > 0
}

func (s sheet) numeric(column int) bool {
	return s.mostly(func(cells []string) bool { return isNumber(cell(cells, column)) })
}

// numericAfter returns the next column of numbers, or -1.
func (s sheet) numericAfter(column int) int {
	const farthest = 10
	for next := column + 1; next <= column+farthest; next++ {
		if s.numeric(next) {
			return next
		}
	}
	return -1
}

// entry reads the word and the score of a row.
type entry func(cells []string) (word string, score float64, err error)

// scores reads every row. Of a repeated word, the last score counts.
func (s sheet) scores(read entry) (Lexicon, error) {
	l, sum, last := Lexicon{}, 0.0, ""
	err := s.each(func(cells []string) error {
		word, score, err := read(cells)
		if err = cmp.Or(err, checkWord(word)); err == nil {
			l[word], sum, last = score, sum+score, word
		}
		return err
	})
	// A spreadsheet's sum would shrink all the scores.
	if total := l[last]; slices.Contains(totalNames, last) && len(l) > 2 && math.Abs(sum-2*total) < 1e-6 {
		delete(l, last)
	}
	return l, err
}

// columns are the places of a word and its number.
type columns struct{ word, number int }

func (c columns) score(cells []string) (string, float64, error) {
	word := cell(cells, c.word)
	if cell(cells, c.number) == "" {
		return "", 0, fmt.Errorf("%.40q has no score after it%s", word, wordfile.Hint())
	}
	score, err := parseNumber(cells[c.number])
	return word, score, err
}

// less takes the number in another column from the first.
func (c columns) less(other int) entry {
	return func(cells []string) (string, float64, error) {
		word, plus, err := c.score(cells)
		_, minus, otherErr := columns{c.word, other}.score(cells)
		return word, plus - minus, cmp.Or(err, otherErr)
	}
}

// signedBy gives a strength the sign of a polarity, which is a name, 1 or -1, or DUTIR's
// code: 1 for praise and 2 for blame, and others for neither or both.
func (c columns) signedBy(polarity int) entry {
	return func(cells []string) (string, float64, error) {
		word, strength, err := c.score(cells)
		sign := signOf(cell(cells, polarity))
		switch code, _ := parseNumber(cell(cells, polarity)); code {
		case 1:
			sign = 1
		case 2, -1:
			sign = -1
		}
		return word, sign * max(strength, -strength), err
	}
}

func signOf(class string) float64 {
	switch class = strings.ToLower(class); {
	case slices.Contains(positiveNames, class):
		return 1
	case slices.Contains(negativeNames, class):
		return -1
	}
	return 0
}

// phraseScores reads rows with no header. Where spaces divide cells, they also divide a phrase.
func (s sheet) phraseScores() (Lexicon, error) {
	s.rows = slices.DeleteFunc(s.rows, func(row wordfile.Row) bool { // whose word is white space
		return len(row.Cells) == 1 && isNumber(row.Cells[0])
	})
	return s.scores(func(cells []string) (string, float64, error) {
		if last := len(cells) - 1; last > 1 && cells[1] != "" && !isComment(cells) && slices.IndexFunc(cells[1:], isNumber) == last-1 {
			cells = []string{strings.Join(cells[:last], " "), cells[last]}
		}
		return columns{0, 1}.score(cells)
	})
}

// classes reads a row for each word and class, whose value is 1 unless it has a column.
// A word scores its value for the wanted class, or else that for positive less that for negative.
func (s sheet) classes(c columns, class int, wanted string) (Lexicon, error) {
	type key struct{ word, class string }
	l, seen, all := Lexicon{}, map[key]bool{}, map[string]bool{}
	err := s.each(func(cells []string) (err error) {
		k, value := key{cell(cells, c.word), strings.ToLower(cell(cells, class))}, 1.0
		if c.number >= 0 {
			_, value, err = c.score(cells)
		} else if k.class == "" {
			err = fmt.Errorf("%.40q has no class after it", k.word)
		}
		if err := cmp.Or(err, checkWord(k.word)); err != nil {
			return err
		}
		switch all[k.class] = true; {
		case seen[k]:
		case wanted == "" && signOf(k.class) != 0:
			l[k.word], seen[k] = l[k.word]+signOf(k.class)*max(value, -value), true
		case wanted != "" && strings.EqualFold(k.class, wanted):
			l[k.word] = value
		}
		return nil
	})
	if names := slices.Sorted(maps.Keys(all)); err == nil && len(l) == 0 {
		err = s.fault(fmt.Errorf("no row has the class %s; choose one of %.30q as the score column",
			cmp.Or(wanted, "positive or negative"), names[:min(len(names), 30)]))
	}
	maps.DeleteFunc(l, func(_ string, score float64) bool { return score == 0 })
	return l, err
}
