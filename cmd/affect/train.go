package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/atomicfile"
	"github.com/affect/affect/internal/options"
	"github.com/affect/affect/registry"
)

const defaultPreset = "auto"

type trainCmd struct {
	Model string `placeholder:"PRESET|SPEC.yaml" predictor:"model" help:"What to train; auto by default. 'affect models' lists the presets."`
	Data  files  `sep:"none" required:"" placeholder:"FILE" predictor:"file" help:"Texts with labels or votes; may be repeated."`
	Out   string `required:"" placeholder:"FILE" predictor:"file" help:"Where to save the model."`
	From  string `placeholder:"MODEL" predictor:"file" help:"A trained model or a published classifier to go on training."`
	threadsFlag
	trainingFlags
	dataFlags
}

func (cmd *trainCmd) Run(ctx context.Context, c *console) error {
	began := time.Now()
	from, spec, err := cmd.start(ctx)
	if err != nil {
		return err
	}
	o := cmd.options(c)
	if from != nil {
		o.Labels = from.Labels()
	}
	family, err := cmd.family(cmp.Or(cmd.Model, spec))
	if err != nil {
		return err
	}
	if err := cmp.Or(c.refuseOverwrite(cmd.Out, options.Strings(family)...), atomicfile.Check(cmd.Out)); err != nil {
		return err
	}
	if _, ok := family.(emotion.Network); ok && from != nil {
		for _, setting := range cmd.Set {
			if !strings.HasPrefix(setting, "optimizer") && !strings.HasPrefix(setting, "precision") {
				c.noticef("with --from a network keeps its parts, so --set %s has no effect; optimizer.groups changes a part's rate", setting)
			}
		}
	}
	times := passBadTimes(family, &o)
	lesson, err := cmd.prepare(ctx, c, cmd.Data, o)
	if err != nil {
		return err
	}
	lesson.From, lesson.Threads, lesson.Resume = from, int(cmd.Threads), cmd.Out+".resume"

	model, err := family.Fit(ctx, lesson.data.Examples, lesson.Training)
	if err == nil {
		times.report(c, emotion.FieldsOf(model))
	}
	return lesson.save(ctx, c, cmd.Out, model, err, began)
}

// save ends a run, which gave the model or the error or, if it was interrupted, both.
func (l *lesson) save(ctx context.Context, c *console, out string, model emotion.Model, err error, began time.Time) error {
	if model != nil && err != nil && ctx.Err() != nil {
		return saveInterrupted(out, model)
	}
	if err := l.review(err); err != nil {
		return err
	}
	if err := registry.SaveFile(out, model); err != nil {
		return err
	}
	l.DiscardState()
	source := fmt.Sprint(len(l.data.Examples), " rows")
	if len(l.data.Examples) == 0 {
		source = "unlabelled text"
	}
	c.noticef("saved %s: %d labels from %s in %v", out, len(model.Labels()), source, time.Since(began).Round(10*time.Millisecond))
	return nil
}

// start returns the model of --from, if any, and the name of the spec that goes with it.
func (cmd *trainCmd) start(ctx context.Context) (from emotion.Model, spec string, err error) {
	switch {
	case cmd.From == "":
		return nil, defaultPreset, nil
	case cmd.Encoder != "":
		return nil, "", usagef("--from keeps the model's own encoder, so --encoder does not go with it")
	case isCheckpoint(cmd.From):
		from, err = exactFlag{Exact: true}.open(ctx, cmd.From)
		return from, "transformer", err
	}
	from, err = loadModel(cmd.From)
	return from, cmd.From, err
}

// updates holds for a model file, which --from and --model may share with --out.
func (cmd *trainCmd) updates(path string) bool {
	if path != cmd.From && path != cmd.Model || !isFile(path) {
		return false
	}
	_, err := registry.InspectFile(path)
	return err == nil
}

// saveInterrupted keeps a half-trained model under a name that replaces no file.
func saveInterrupted(out string, model emotion.Model) error {
	path, extension := out, filepath.Ext(out)
	for n := 1; isFile(path); n++ {
		path = fmt.Sprintf("%s.interrupted-%d%s", strings.TrimSuffix(out, extension), n, extension)
	}
	if err := registry.SaveFile(path, model); err != nil {
		return err
	}
	if path != out {
		return fmt.Errorf("interrupted; %s is unchanged, and the best model so far is in %s", out, path)
	}
	return fmt.Errorf("interrupted; the best model so far is in %s", path)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
