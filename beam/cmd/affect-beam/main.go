// Affect-beam tags documents or builds a lexicon on an Apache Beam runner.
//
//	affect-beam --job tag --model reviews.affect --input 'in/*.jsonl' --output tagged.jsonl
//	affect-beam --job lexicon --input 'in/*.jsonl' --output lexicon.tsv
//
// It takes Beam's usual flags, such as --runner and --endpoint, and without them
// runs on Prism in this process.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/textio"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/options/jobopts"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/x/beamx"

	affectbeam "github.com/affect/affect/beam"
	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/lexicon"
	"github.com/affect/affect/registry"
	_ "github.com/affect/affect/tokenize/gse"
	_ "github.com/affect/affect/tokenize/jieba"
)

type job struct {
	kind, input, format, output, rejects string
	model, dateOrder                     string
	tokenizer, positive, negative        string
	pmi                                  lexicon.PMI
}

var errUsage = errors.New("wrong usage")

func main() {
	var j job
	own := flag.NewFlagSet("", flag.ExitOnError)
	own.StringVar(&j.kind, "job", "", "What to do: tag or lexicon.")
	own.StringVar(&j.input, "input", "", "The files to read, as a path or a glob.")
	own.StringVar(&j.format, "input_format", "jsonl", "What a line of input is: jsonl (a document; the default) or lines (a text).")
	own.StringVar(&j.dateOrder, "date_order", "", "How to read 01/02/2024 where no date in its file shows it: dmy, mdy or ymd.")
	own.StringVar(&j.output, "output", "", "The file to write.")
	own.StringVar(&j.rejects, "rejects", "", "The file for bad rows (default: the output's name and .rejects.jsonl).")
	own.StringVar(&j.model, "model", "", "tag: a model file that every worker can read.")
	own.StringVar(&j.tokenizer, "tokenizer", "unicode", "lexicon: unicode (the default), whitespace, jieba or gse.")
	own.StringVar(&j.positive, "positive", "", "lexicon: a local file of positive seeds, one a line.")
	own.StringVar(&j.negative, "negative", "", "lexicon: a local file of negative seeds, one a line.")
	own.StringVar(&j.pmi.Scope, "scope", "", "lexicon: document (the default), sentence or window.")
	own.IntVar(&j.pmi.Window, "window", 0, "lexicon: words on each side, for the window scope (default 10).")
	own.IntVar(&j.pmi.MinCount, "min_count", 0, "lexicon: fewest texts that a word must occur in (default 5).")
	own.VisitAll(defineOnce)
	flag.Parse()
	beam.Init() // on a worker, this never returns

	if err := j.run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "affect-beam:", err)
		if errors.Is(err, errUsage) {
			os.Exit(2)
		}
		os.Exit(1)
	}
}

// defineOnce puts a flag beside Beam's, and refuses a second value where package flag keeps the last.
func defineOnce(f *flag.Flag) {
	given := false
	flag.Func(f.Name, f.Usage, func(value string) error {
		if given {
			return errors.New("it may be given only once")
		}
		given = true
		return f.Value.Set(value)
	})
}

func (j job) run(ctx context.Context) error {
	j.rejects = cmp.Or(j.rejects, j.output+".rejects.jsonl")
	for _, path := range []*string{&j.input, &j.model, &j.output, &j.rejects} {
		if err := anchor(path); err != nil {
			return err
		}
	}
	if err := cmp.Or(j.check(ctx), offerSelfAsWorker()); err != nil {
		return err
	}
	fields, err := j.fields(ctx)
	if err != nil {
		return err
	}
	pipeline, s := beam.NewPipelineWithRoot()
	parse := &parseFn{Format: dataset.Format(j.format), Fields: fields, DateOrder: dataset.DateOrder(j.dateOrder)}
	docs, unreadable := beam.ParDo2(s, parse, textio.ReadWithFilename(s, j.input))
	step := j.tag
	if j.kind == "lexicon" {
		step = j.buildLexicon
	}
	lines, rejected, err := step(s, docs)
	if err != nil {
		return err
	}
	write(s, j.output, lines)
	write(s, j.rejects, beam.ParDo(s, formatRejected, beam.Flatten(s, unreadable, rejected)))
	return beamx.Run(ctx, pipeline)
}

// anchor makes a local path absolute, since workers run in folders of their own.
func anchor(path *string) (err error) {
	if *path != "" && !strings.Contains(*path, "://") {
		*path, err = filepath.Abs(*path)
	}
	return err
}

// offerSelfAsWorker sends workers this very program. Left to itself, Beam would
// compile another from the source, without cgo and so without jieba.
func offerSelfAsWorker() (err error) {
	if *jobopts.WorkerBinary == "" && runtime.GOOS == "linux" {
		*jobopts.WorkerBinary, err = os.Executable()
	}
	return err
}

// check finds mistakes before a cluster is asked for anything.
func (j job) check(ctx context.Context) error {
	switch {
	case j.kind != "tag" && j.kind != "lexicon":
		return fmt.Errorf("%w: --job must be tag or lexicon", errUsage)
	case j.input == "" || j.output == "":
		return fmt.Errorf("%w: --input and --output are required", errUsage)
	case j.format != string(dataset.JSONL) && j.format != string(dataset.Lines):
		return fmt.Errorf("%w: --input_format must be jsonl or lines", errUsage)
	case !slices.Contains([]dataset.DateOrder{"", dataset.DayFirst, dataset.MonthFirst, dataset.YearFirst}, dataset.DateOrder(j.dateOrder)):
		return fmt.Errorf("%w: --date_order must be dmy, mdy or ymd", errUsage)
	case (j.kind == "tag") != (j.model != ""):
		return fmt.Errorf("%w: --job tag, and no other, needs --model", errUsage)
	case j.output == j.rejects:
		return fmt.Errorf("%w: --rejects must be a file of its own", errUsage)
	}
	for _, path := range []string{j.input, j.model, j.positive, j.negative} {
		if path == "" {
			continue
		}
		if err := j.checkInput(ctx, path); err != nil {
			return err
		}
	}
	return cmp.Or(checkOutput(ctx, j.output), checkOutput(ctx, j.rejects))
}

// fields names those that the job reads, so that a fault in another rejects no row.
func (j job) fields(ctx context.Context) ([]string, error) {
	if j.kind == "lexicon" {
		return []string{"text"}, nil
	}
	model, err := affectbeam.Load(ctx, j.model)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", j.model, err)
	}
	return emotion.FieldsOf(model), nil
}

func (j job) checkInput(ctx context.Context, glob string) error {
	files, err := filesystem.New(ctx, glob)
	if err != nil {
		return err
	}
	defer files.Close()
	names, err := files.List(ctx, glob)
	if err == nil && len(names) == 0 {
		err = fmt.Errorf("no file matches %s", glob)
	}
	for _, name := range names {
		if samePath(name, j.output) || samePath(name, j.rejects) {
			return fmt.Errorf("%w: the output would destroy the input %s", errUsage, name)
		}
	}
	return err
}

func samePath(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return a == b || errA == nil && errB == nil && os.SameFile(first, second)
}

func (j job) tag(s beam.Scope, docs beam.PCollection) (lines, rejected beam.PCollection, _ error) {
	// Some runners read a file of up to 64 MB on one worker, and a model may take hours over that.
	tagged, rejected := affectbeam.Tag(s, j.model, beam.Reshuffle(s, docs))
	return beam.ParDo(s, formatTagged, tagged), rejected, nil
}

func (j job) buildLexicon(s beam.Scope, docs beam.PCollection) (lines, rejected beam.PCollection, err error) {
	j.pmi.Tokenizer = registry.Registered[emotion.Tokenizer]()[j.tokenizer]
	for seeds, path := range map[*[]string]string{&j.pmi.Positive: j.positive, &j.pmi.Negative: j.negative} {
		if path == "" {
			continue
		}
		if *seeds, err = lexicon.ReadListFile(path); err != nil {
			return lines, rejected, err
		}
	}
	counts, rejected, err := affectbeam.Count(s, j.pmi, docs)
	if err != nil {
		return lines, rejected, fmt.Errorf("%w: %w", errUsage, err)
	}
	words, err := affectbeam.Lexicon(s, j.pmi, counts)
	if err != nil {
		return lines, rejected, err
	}
	return beam.ParDo(s, formatLexicon, beam.GroupByKey(s, beam.ParDo(s, gatherEntry, words))), rejected, nil
}
