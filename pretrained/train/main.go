// Train builds the ready models: it fine-tunes a teacher, has it read the texts, and
// trains the students. The same data gives the same files on one machine.
//
//	cd pretrained/train && go run . -data FOLDER [NAME...]
//
// doc/ready-models.md says what FOLDER holds, and what else is needed.
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/transformer"
)

var (
	data  = flag.String("data", "", "the folder of training files")
	out   = flag.String("out", "..", "the folder of the models' packages")
	work  = flag.String("work", filepath.Join(os.TempDir(), "affect-ready-models"), "keeps the teacher and its notes, so that a run can go on")
	share = flag.String("share", "/usr/share", "holds dict/american-english and unicode/cldr")
	set   = flag.String("set", "", "changes to the students' spec, as PATH=VALUE with spaces between them")
)

func main() {
	flag.Parse()
	if *data == "" {
		log.Fatal("name the folder of training files with -data")
	}
	names := flag.Args()
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(students))
	}
	if err := run(context.Background(), names); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, names []string) error {
	corpora := map[string]*corpus{}
	for _, code := range []string{"en", "zh"} {
		var err error
		if corpora[code], err = readCorpus(ctx, *data, code); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(*work, 0o755); err != nil {
		return err
	}
	teacher, err := kept("teacher.affect", func() (emotion.Model, error) { return trainTeacher(ctx, corpora["en"], corpora["zh"]) })
	if err != nil {
		return err
	}
	schools := map[string]*school{}
	for _, name := range names {
		q, code := students[name], name[:min(2, len(name))]
		if q == nil {
			return errors.New("there is no ready model " + name)
		}
		if schools[code] == nil {
			if schools[code], err = openSchool(ctx, code, corpora[code], teacher.(*emotion.Trained)); err != nil {
				return err
			}
		}
		student, err := schools[code].train(ctx, q, strings.Fields(*set))
		if err != nil {
			return err
		}
		if err := registry.SaveFile(filepath.Join(*out, strings.ReplaceAll(name, "-", ""), "model.affect"), student); err != nil {
			return err
		}
	}
	return nil
}

func training() emotion.Training {
	return emotion.Training{Seed: 1, Progress: func(p emotion.Progress) {
		if p.Result != "" {
			log.Println(p.Stage, p.Result)
		}
	}}
}

func openSchool(ctx context.Context, code string, c *corpus, teacher *emotion.Trained) (*school, error) {
	glosses, err := readGlosses(*share, code)
	if err != nil {
		return nil, err
	}
	s := &school{corpus: c}
	if code == "en" {
		s.language, err = english(*share, c)
	} else {
		s.language, err = chinese(c, slices.Sorted(maps.Keys(glosses)))
	}
	if err != nil {
		return nil, err
	}
	if s.notes, err = openNotes(teacher, filepath.Join(*work, code), glosses); err != nil {
		return nil, err
	}
	if code == "en" {
		critic, err := transformer.OpenClassifier(ctx, criticCheckpoint, transformer.Options{})
		if err != nil {
			return nil, err
		}
		if s.critic, err = openNotes(critic.(*emotion.Trained), filepath.Join(*work, "critic"), glosses); err != nil {
			return nil, err
		}
	}
	return s, s.prepare(ctx)
}
