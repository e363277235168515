// Command papers repeats each paper's comparison, and writes doc/papers.md.
//
//	go run ./internal/papers [-only PATTERN] [-seeds N] DATA
//
// DATA has a folder for each data set. Every finished run adds a line to results.jsonl and
// is never repeated, and a network goes on where it stopped, so the work can be done in pieces.
// The page shows all the lines; when a model changes, delete its lines to measure it again.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net/url"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/atomicfile"
	"github.com/affect/affect/registry"

	_ "github.com/affect/affect/checkpoint/hub" // for BERT
	_ "github.com/affect/affect/tokenize/gse"   // for Chinese words, as in the command
	_ "github.com/affect/affect/tokenize/jieba"
)

const mostSeeds = 3

// job is what one call of the program is to do.
type job struct {
	data, results, page string
	only                regexp.Regexp
	seeds               int
}

func main() {
	var j job
	flag.StringVar(&j.results, "results", "internal/papers/results.jsonl", "the file of results")
	flag.StringVar(&j.page, "page", "doc/papers.md", "the page to write")
	flag.TextVar(&j.only, "only", regexp.MustCompile(""), "run only the rows whose SET/NAME matches, such as ^nemo/ or /majority$")
	flag.IntVar(&j.seeds, "seeds", mostSeeds, "run up to so many seeds; 0 only writes the page")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: papers [flags] DATA; -help lists the flags")
	}
	j.data = flag.Arg(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := j.do(ctx, studies())
	if stop(); err != nil {
		log.Fatal(err)
	}
}

// do writes the page even if a run fails or is stopped.
func (j *job) do(ctx context.Context, all []study) error {
	results, err := openResults(j.results)
	if err != nil {
		return err
	}
	return errors.Join(j.runMissing(ctx, all, results), atomicfile.Write(j.page, func(w io.Writer) error { return writePage(w, all, results) }))
}

// runMissing gives every row its first seed before any has a second.
func (j *job) runMissing(ctx context.Context, all []study, results *results) error {
	for seed := 1; seed <= min(j.seeds, mostSeeds); seed++ {
		for _, s := range all {
			for _, e := range s.entries {
				key, name := run{s.data, e.name, seed}, s.data+"/"+strings.Trim(e.name, "`")
				_, done := results.of[key]
				if done || e.slow && seed > 1 || !j.only.MatchString(name) {
					continue
				}
				began, training := time.Now(), emotion.Training{Seed: uint64(seed), Resume: filepath.Join(j.results+".resume", url.PathEscape(name))}
				metrics, err := s.measure(ctx, j.data, e, training)
				if err == nil {
					err = results.add(result{key, metrics.Rows, s.figures(metrics)})
				}
				if err != nil {
					return fmt.Errorf("%s, seed %d: %w", name, seed, err)
				}
				training.DiscardState()
				log.Printf("%s, seed %d: %.4f in %v", name, seed, s.Metrics[0].of(metrics), time.Since(began).Round(time.Second))
			}
		}
	}
	return nil
}

func (s study) measure(ctx context.Context, folder string, e entry, training emotion.Training) (emotion.Metrics, error) {
	family, err := registry.Preset(e.preset, e.set...)
	if err != nil {
		return emotion.Metrics{}, err
	}
	read := func(part string) (*dataset.Set, error) {
		return dataset.Read(ctx, filepath.Join(folder, s.data, part+".jsonl.gz"), dataset.Options{})
	}
	if s.folds > 0 {
		all, err := read("all")
		if err != nil {
			return emotion.Metrics{}, err
		}
		result, err := emotion.CrossValidate(ctx, family, all.Examples, s.folds, training)
		return result.Metrics, err
	}
	train, trainErr := read("train")
	test, testErr := read("test")
	if err := errors.Join(trainErr, testErr); err != nil {
		return emotion.Metrics{}, err
	}
	model, err := family.Fit(ctx, train.Examples, training)
	if err != nil {
		return emotion.Metrics{}, err
	}
	return emotion.Evaluate(ctx, model, test.Examples)
}

func (s study) figures(metrics emotion.Metrics) map[string]float64 {
	figures := map[string]float64{}
	for _, m := range s.Metrics {
		figures[m.Name] = m.of(metrics)
	}
	return figures
}
