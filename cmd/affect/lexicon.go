package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/atomicfile"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/internal/options"
	"github.com/affect/affect/lexicon"
)

type lexiconCmd struct {
	Build    lexiconBuildCmd    `cmd:"" help:"Learn the polarity of words from any texts, or their emotions from labels."`
	Score    lexiconScoreCmd    `cmd:"" help:"Score texts by rule, with no model."`
	Convert  lexiconConvertCmd  `cmd:"" help:"Write any lexicon as word<TAB>score lines, from -1 to 1."`
	Defaults lexiconDefaultsCmd `cmd:"" help:"Print the built-in seeds or rules, to edit."`
}

// wordFlags name the user's own seeds and rules.
type wordFlags struct {
	Positive string `placeholder:"FILE" predictor:"file" help:"Positive words, one a line."`
	Negative string `placeholder:"FILE" predictor:"file" help:"Negative words, one a line."`
	Rules    string `placeholder:"FILE" predictor:"file" help:"Negators, degree adverbs and the like, in place of the built-in ones."`

	ListEncoding string `group:"reading" placeholder:"NAME" help:"That of lexicons and word lists which are not UTF-8, if it is not --encoding."`
}

// read leaves nil what was not given. The encoding is that of the data.
func (f wordFlags) read(encoding string) (positive, negative []string, rules lexicon.Rules, err error) {
	file := func(path string) lexicon.File {
		return lexicon.File{Path: path, Encoding: cmp.Or(f.ListEncoding, encoding)}
	}
	if f.Positive != "" {
		positive, err = file(f.Positive).List()
	}
	if f.Negative != "" && err == nil {
		negative, err = file(f.Negative).List()
	}
	if f.Rules != "" && err == nil {
		rules, err = file(f.Rules).Rules()
	}
	return positive, negative, rules, adviseOnWords(err, "--list-encoding")
}

// layoutFlags say what a lexicon does not say itself.
type layoutFlags struct {
	Scale        []float64 `group:"reading" placeholder:"1,9" help:"A lexicon's most negative and most positive score, if 0 is not neutral."`
	WordColumn   string    `group:"columns" placeholder:"NAME" help:"A lexicon's words."`
	ScoreColumn  string    `group:"columns" placeholder:"NAME" help:"A lexicon's scores, or the emotion whose rows to read."`
	LexiconSheet string    `group:"reading" placeholder:"NAME" help:"The sheet of a lexicon's workbook, if it is not the first."`
}

func (f layoutFlags) file(path, encoding string) lexicon.File {
	return lexicon.File{
		Path: path, Encoding: encoding, Sheet: f.LexiconSheet,
		WordColumn: f.WordColumn, ScoreColumn: f.ScoreColumn, Scale: f.Scale,
	}
}

// adviseOnWords adds the flag that cures an error of reading words.
func adviseOnWords(err error, encodingFlag string) error {
	switch {
	case errors.Is(err, lexicon.ErrEncoding):
		return fmt.Errorf("%w; name its encoding with %s, such as gb18030 or big5", err, encodingFlag)
	case errors.Is(err, lexicon.ErrScale):
		return fmt.Errorf("%w; give them as in --scale 1,9", err)
	}
	return err
}

type lexiconBuildCmd struct {
	Data files  `sep:"none" required:"" placeholder:"FILE" predictor:"file" help:"Plain lines or any data file; labels are not needed."`
	Out  string `required:"" placeholder:"FILE" predictor:"file" help:"Where to save the lexicon, as word<TAB>score lines."`
	wordFlags
	Vectors string `placeholder:"FILE" predictor:"file" help:"Word vectors, to correct the lexicon and add up to 100,000 words."`
	ByLabel bool   `help:"Learn from labels or votes instead of seeds, and save a file for each: --out e.tsv gives e.joy.tsv."`
	tokenizerFlag
	threadsFlag
	Scope     string  `group:"training" placeholder:"NAME" help:"Words and seeds co-occur in a document (the default), sentence or window."`
	Window    int     `group:"training" placeholder:"N" help:"Words on each side; implies --scope window (10)."`
	MinCount  int     `group:"training" placeholder:"N" help:"Leave out words in fewer texts (5, or 2 by label)."`
	Smoothing float64 `group:"training" placeholder:"N" help:"Neutral co-occurrences added to each word (10, or 5 by label)."`
	dataFlags
}

func (cmd *lexiconBuildCmd) Run(ctx context.Context, c *console) error {
	tokenizer, err := cmd.tokenizer()
	if err := cmp.Or(err, atomicfile.Check(cmd.Out)); err != nil {
		return err
	}
	if cmd.ByLabel {
		return cmd.buildByLabel(cmd.limit(ctx), c, tokenizer)
	}
	if cmd.Window != 0 {
		cmd.Scope = cmp.Or(cmd.Scope, "window")
	}
	pmi, err := options.Resolve(lexicon.PMI{
		Tokenizer: tokenizer, Scope: cmd.Scope, Window: cmd.Window, MinCount: cmd.MinCount, Smoothing: cmd.Smoothing,
	})
	if err != nil {
		return usageError{err}
	}
	if pmi.Positive, pmi.Negative, pmi.Rules, err = cmd.read(cmd.Encoding); err != nil {
		return err
	}
	words, err := pmi.Build(cmd.limit(ctx), cmd.Data.texts(cmd.options(c)))
	if missing, ok := errors.AsType[*lexicon.SeedError](err); ok {
		return fmt.Errorf("%s: %w; give others with --%s", cmd.Data, err, missing.Polarity)
	}
	if err == nil && cmd.Vectors != "" {
		words, err = widen(ctx, words, cmd.Vectors)
	}
	if err != nil {
		return err
	}
	return saveLexicon(c, words, cmd.Out)
}

func widen(ctx context.Context, words lexicon.Lexicon, path string) (lexicon.Lexicon, error) {
	known := func(word []byte) bool { _, ok := words[fold.Simplified(string(word))]; return ok }
	vectors, err := embeddings.ReadFile(ctx, path, embeddings.Filter{Wanted: known, Others: 100_000})
	if err != nil {
		return nil, err
	}
	if words, err = words.Widen(ctx, vectors); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return words, nil
}

func (cmd *lexiconBuildCmd) buildByLabel(ctx context.Context, c *console, tokenizer emotion.Tokenizer) error {
	if cmd.wordFlags != (wordFlags{}) || cmd.Vectors != "" || cmd.Scope != "" || cmd.Window != 0 {
		return usagef("--by-label takes no seeds, rules, vectors, scope or window")
	}
	pmi, err := options.Resolve(lexicon.LabelPMI{Tokenizer: tokenizer, MinCount: cmd.MinCount, Smoothing: cmd.Smoothing})
	if err != nil {
		return usageError{err}
	}
	data, err := c.readAll(ctx, cmd.Data, cmd.options(c))
	if err != nil {
		return err
	}
	task, err := emotion.NewTask(data.Examples, emotion.Training{AllRows: true})
	if err != nil {
		return data.Locate(err)
	}
	emotions, err := pmi.Build(ctx, task.Labels, task.Train)
	if err != nil {
		return err
	}
	if emotions.Words.Len() == 0 {
		return fmt.Errorf("%s: no word is in %d texts; add text or lower --min-count", cmd.Data, pmi.MinCount)
	}
	for i, label := range emotions.Labels {
		path := labelPath(cmd.Out, label)
		if err := c.refuseOverwrite(path); err != nil {
			return err
		}
		if err := saveLexicon(c, emotions.Lexicon(i), path); err != nil {
			return err
		}
	}
	return nil
}

// labelPath puts a label before the extension, escaping what a name cannot hold.
func labelPath(out, label string) string {
	extension := filepath.Ext(out)
	var name strings.Builder
	for _, r := range label {
		if unicode.IsLetter(r) {
			name.WriteRune(r)
		} else {
			name.WriteString(url.QueryEscape(string(r)))
		}
	}
	return strings.TrimSuffix(out, extension) + "." + name.String() + extension
}

func saveLexicon(c *console, words lexicon.Lexicon, path string) error {
	if err := words.WriteFile(path); err != nil {
		return err
	}
	c.noticef("saved %s: %d words", path, len(words))
	return nil
}

// scorerFlags make a model of a lexicon, for lexicon score and for eval.
type scorerFlags struct {
	Lexicon string `placeholder:"FILE" predictor:"file" help:"Words and their scores, which --positive and --negative add to. With none of the three, the built-in seeds."`
	layoutFlags
	wordFlags
	Tokenizer string `placeholder:"NAME" predictor:"tokenizer" help:"How to cut text: unicode (the default; it finds the lexicon's own words in Chinese), words, whitespace, jieba or gse."`
}

func (f scorerFlags) scorer(encoding string) (*lexicon.Scorer, error) {
	tokenizer, err := tokenizerFlag{cmp.Or(f.Tokenizer, "unicode")}.tokenizer()
	if err != nil {
		return nil, err
	}
	positive, negative, rules, err := f.read(encoding)
	if err != nil {
		return nil, err
	}
	words := lexicon.Lexicon{}
	if f.Lexicon != "" {
		if words, err = f.file(f.Lexicon, cmp.Or(f.ListEncoding, encoding)).Lexicon(); err != nil {
			return nil, adviseOnWords(err, "--list-encoding")
		}
	} else if positive == nil && negative == nil {
		words = lexicon.DefaultSeeds()
	}
	maps.Copy(words, lexicon.FromLists(positive, negative))
	return lexicon.NewScorer(words, rules, tokenizer)
}

type lexiconScoreCmd struct {
	scorerFlags
	predictFlags
}

func (cmd *lexiconScoreCmd) Run(ctx context.Context, c *console) error {
	scorer, err := cmd.scorer(cmd.Encoding)
	if err != nil {
		return err
	}
	return cmd.answer(ctx, c, scorer)
}

type lexiconConvertCmd struct {
	Lexicon  string `required:"" placeholder:"FILE" predictor:"file" help:"The lexicon to read."`
	Out      string `required:"" placeholder:"FILE" predictor:"file" help:"Where to save it."`
	Encoding string `group:"reading" placeholder:"NAME" help:"Such as gb18030 or big5, if it is not UTF-8."`
	layoutFlags
}

func (cmd *lexiconConvertCmd) Run(c *console) error {
	words, err := cmd.file(cmd.Lexicon, cmd.Encoding).Lexicon()
	if err != nil {
		return adviseOnWords(err, "--encoding")
	}
	return saveLexicon(c, words, cmd.Out)
}

type lexiconDefaultsCmd struct {
	List string `arg:"" enum:"positive,negative,rules" help:"positive, negative or rules."`
}

func (cmd *lexiconDefaultsCmd) Run(c *console) error {
	if cmd.List == "rules" {
		return lexicon.DefaultRules().Write(c.out)
	}
	seeds := lexicon.DefaultSeeds()
	for _, word := range seeds.Words() {
		if (seeds[word] > 0) == (cmd.List == "positive") {
			c.printf("%s\n", word)
		}
	}
	return nil
}
