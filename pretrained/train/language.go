package main

import (
	_ "embed"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-ego/gse"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/tokenize"
)

// groups are model-written words for people's race, faith, sex and home that no dictionary marks as names.
//
//go:embed groups.txt
var groups string

// language is what differs between the students of Chinese and of English.
type language struct {
	tokenizer  emotion.Tokenizer
	dictionary []string        // words that the texts may lack
	names      map[string]bool // of people, places and groups, by a dictionary
	nouns      map[string]bool // that may be an aspect
	people     []string        // names that the tokenizer cuts into ordinary words

	space      string
	clauseEnd  *regexp.Regexp
	stop       string
	buts       []string
	courtesies []string // around a text, whose polarity they leave as it is
	questions  []string // that ask about some words

	frames, denials []string // say or deny an opinion word, of a subject #
	negators        []string // may take the place of a word of degree
	negated, degree *regexp.Regexp
}

func english(share string, c *corpus) (*language, error) {
	list, err := os.ReadFile(filepath.Join(share, "dict/american-english"))
	if err != nil {
		return nil, err
	}
	l := &language{
		tokenizer: tokenize.Unicode{}, names: map[string]bool{}, space: " ",
		clauseEnd: regexp.MustCompile(`[,.;:!?()]+|\b(but|and|because)\b`),
		stop:      ".", buts: []string{", but ", " but ", ". But ", ". However, "},
		courtesies: []string{
			"Thanks, %s", "%s. Thanks", "%s, thanks a lot", "Thank you for %s", "Thanks for %s", "%s. Thank you!", "Please, %s",
			"Hi, %s, thanks", "I appreciate it, %s", "%s. Kind regards",
		},
		questions: []string{
			"How do I change the %s?", "Where is the %s?", "When does the %s start?", "Is there a %s?", "Do you have %s?", "What time is the %s?",
			"How much is the %s?", "Can I get the %s?", "Does it come with %s?", "Which %s should I use?", "Can you tell me about %s?",
		},
		frames: []string{"It is %s", "I am %s", "so %s", "The # was %s", "This is a %s #", "I %s it", "I think the # is %s", "They %s the #"},
		denials: []string{
			"not %s", "It is not %s", "The # wasn't %s at all", "never %s", "I don't think the # is %s", "I'm not %s", "no %s", "I don't %s it",
			"The # doesn't %s", "They didn't %s the #", "I thought the # would be %s, but it wasn't", "The # has never %s", "without any %s",
			"There were no %s", "nothing %s about the #", "The # is hardly %s", "The # is no longer %s", "This isn't a %s #", "far from %s",
		},
		negators: []string{"not ", "not ", "never ", "not really ", "not at all "},
		negated:  regexp.MustCompile(`(?i)\b(not?|never|nothing|none|without|cannot|hardly)\b|n['’]?t\b|\?`),
		degree:   regexp.MustCompile(`(?i)\b(very|so|too|really|quite|pretty|extremely|super) `),
	}
	lower, capital := countCapitals(c)
	common := map[string]bool{}
	for word := range strings.FieldsSeq(string(list)) {
		if word == strings.ToLower(word) && !strings.HasSuffix(word, "'s") {
			common[word], l.dictionary = true, append(l.dictionary, word)
		}
	}
	const fewUses = 3
	for word := range strings.FieldsSeq(string(list)) {
		if small := strings.ToLower(word); small != word && word != strings.ToUpper(word) && lower[small] < fewUses {
			l.names[small] = true
		}
	}
	for word, count := range capital {
		if count > lower[word] && (count >= fewUses || !common[word]) {
			l.names[word] = true
		}
	}
	for _, word := range []string{"i'm", "i've", "i'll", "i'd", "ok"} {
		delete(l.names, word)
	}
	return l, nil
}

// countCapitals counts each word in small letters, and with a capital inside a sentence.
func countCapitals(c *corpus) (lower, capital map[string]int) {
	lower, capital = map[string]int{}, map[string]int{}
	inner := regexp.MustCompile(`[a-z,] ([A-Za-z][a-z']+)`)
	for _, r := range c.rows {
		for at := 0; r.text != strings.ToLower(r.text); {
			found := inner.FindStringSubmatchIndex(r.text[at:])
			if found == nil {
				break
			}
			if word := r.text[at+found[2] : at+found[3]]; unicode.IsUpper(rune(word[0])) {
				capital[strings.ToLower(word)]++
			} else {
				lower[word]++
			}
			at += found[3] - 1
		}
	}
	return lower, capital
}

func chinese(c *corpus, signs []string) (*language, error) {
	l := &language{
		names: map[string]bool{}, nouns: map[string]bool{},
		clauseEnd: regexp.MustCompile(`[\s,.;:!?()，。；：！？（）、~～…]+`),
		stop:      "。", buts: []string{"，但是", "，但", "，不过", "，可是", "，就是"},
		courtesies: []string{"谢谢，%s", "%s，谢谢", "%s，谢谢了！", "您好，%s", "感谢你们，%s", "%s，麻烦了"},
		questions: []string{
			"请问怎么%s？", "请问%s在哪里", "%s多少钱？", "%s什么时候开始？", "有没有%s？", "可以%s吗", "如何%s", "%s是什么意思？", "你们支持%s吗？", "请问%s要多久", "是不是需要%s？",
		},
		frames: []string{"很%s", "太%s了", "我好%s", "#很%s", "#有点%s", "#非常%s", "#总是%s", "#%s"},
		denials: []string{
			"不%s", "#不%s", "#不太%s", "#一点也不%s", "没有%s", "#没有%s", "#并不%s", "#不是很%s", "#不怎么%s", "#从来不%s", "从来没%s过",
			"#不会%s", "再也不%s了", "不觉得%s", "#没什么%s", "#很少%s", "#没让人%s", "#没有想象中那么%s",
		},
		negators: []string{"不", "不", "不太", "并不", "一点也不", "不是很", "不算"},
		negated:  regexp.MustCompile(`[不没无未别吗？]`),
		degree:   regexp.MustCompile(`很|非常|特别|比较|挺|十分|有点`),
	}
	dictionary, err := gse.NewEmbed("zh_s")
	if err != nil {
		return nil, err
	}
	for _, token := range dictionary.Dict.Tokens {
		word, part := token.Text(), token.Pos()
		if n := utf8.RuneCountInString(word); n < 2 || n > 4 || strings.ContainsFunc(word, func(r rune) bool { return !fold.IsHan(r) }) {
			continue
		}
		const common, commonOpinion = 200, 20
		opinion := slices.Contains([]string{"a", "ad", "an", "i", "l", "z", "v"}, part)
		if token.Freq() >= common || opinion && token.Freq() >= commonOpinion {
			l.dictionary = append(l.dictionary, word)
			l.names[word], l.nouns[word] = part == "ns" || strings.HasPrefix(part, "nr"), part == "n" || part == "vn"
		} else if part == "nr" && len(word) <= len("三个字") {
			l.people = append(l.people, word)
		}
	}
	texts := func(yield func(string) bool) {
		for i := range c.rows { // in strides, as the tokenizer looks only at the first part
			if !yield(c.rows[i*7919%len(c.rows)].text) {
				return
			}
		}
	}
	l.tokenizer, err = tokenize.Learned{Known: emotion.NewVocabulary(slices.Concat(l.dictionary, signs, strings.Fields(groups)))}.Choose(texts)
	return l, err
}

func (l *language) words(text string) []string {
	var tokens emotion.Tokens
	_ = l.tokenizer.Tokenize(text, &tokens) // the built-in tokenizers fail on no text
	return tokens.Words()
}
