package main

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/affect/affect/distill"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/atomicfile"
	"github.com/affect/affect/internal/options"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/transformer"
)

type distillCmd struct {
	Teacher string `required:"" placeholder:"CHECKPOINT|FILE" predictor:"model" help:"A trained or ready model, a published classifier, or an encoder to fine-tune on --data first."`
	Model   string `default:"student" placeholder:"PRESET|SPEC.yaml" predictor:"model" help:"What to train; student by default."`
	Data    files  `sep:"none" placeholder:"FILE" predictor:"file" help:"Texts with the teacher's labels; may be repeated."`
	Out     string `required:"" placeholder:"FILE" predictor:"file" help:"Where to save the student."`
	threadsFlag
	trainingFlags
	dataFlags
}

func (cmd *distillCmd) Run(ctx context.Context, c *console) error {
	began := time.Now()
	if cmd.Data == nil && cmd.Unlabeled == nil {
		return usagef("the student needs texts: give --data, --unlabeled or both")
	}
	student, err := cmd.family(cmd.Model)
	if err != nil {
		return err
	}
	if err := cmp.Or(c.refuseOverwrite(cmd.Out, options.Strings(student)...), atomicfile.Check(cmd.Out)); err != nil {
		return err
	}
	o := cmd.options(c)
	teacher, err := exactFlag{}.open(ctx, cmd.Teacher)
	untaught := errors.Is(err, transformer.ErrNotClassifier) && cmd.Data != nil
	if err == nil {
		o.Labels = teacher.Labels()
	} else if !untaught {
		return err
	}
	passBadTimes(student, &o)
	lesson, err := cmd.prepare(ctx, c, cmd.Data, o)
	if err != nil {
		return err
	}
	lesson.Threads, lesson.Resume = int(cmd.Threads), cmd.Out+".resume"
	if untaught {
		if teacher, err = cmd.fineTune(ctx, lesson); err != nil {
			return lesson.review(err)
		}
	}
	model, err := distill.Learner{Teacher: teacher, Student: student}.Fit(ctx, lesson.data.Examples, lesson.Training)
	return lesson.save(ctx, c, cmd.Out, model, err, began)
}

// fineTune makes a teacher of an encoder that has no classifier.
func (cmd *distillCmd) fineTune(ctx context.Context, lesson *lesson) (emotion.Model, error) {
	family, err := registry.Preset("transformer", "text.encoder="+cmd.Teacher)
	if err != nil {
		return nil, err
	}
	t := lesson.Training
	t.Epochs, t.Unlabeled = 0, nil // these are the student's
	return family.Fit(ctx, lesson.data.Examples, t)
}
