package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/affect/affect/dataset/export"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/atomicfile"
	"github.com/affect/affect/topics"
	"github.com/affect/affect/topics/report"
)

type topicsCmd struct {
	Show    topicsShowCmd    `cmd:"" help:"List the topics, the emotions over time, or the surprising articles."`
	Report  topicsReportCmd  `cmd:"" help:"Write a page of charts that works offline."`
	Infer   topicsInferCmd   `cmd:"" help:"Find the topics and the likely time of texts, as JSON Lines."`
	Predict topicsPredictCmd `cmd:"" help:"Predict emotions from text and time, or from text alone."`
	Eval    topicsEvalCmd    `cmd:"" help:"Measure NDCG with and without time, perplexity, and the error in time."`
	Choose  topicsChooseCmd  `cmd:"" help:"Choose the number of topics by held-out perplexity."`
}

type topicModelFlag struct {
	Model string `required:"" placeholder:"FILE" predictor:"file" help:"A model trained from btmese, etot or etm."`
}

func (f topicModelFlag) load() (emotion.Model, *topics.Model, error) {
	model, err := loadModel(f.Model)
	if err != nil {
		return nil, nil, err
	}
	inside, err := topics.Of(model)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", f.Model, err)
	}
	return model, inside, nil
}

// surveyFlags name a model and the articles to describe with it.
type surveyFlags struct {
	topicModelFlag
	Data files `sep:"none" placeholder:"FILE" predictor:"file" help:"Articles to describe and quote. Without them, the sums that the model keeps of its training data."`
	threadsFlag
	dataFlags
}

func (f *surveyFlags) survey(ctx context.Context, c *console) (*topics.Model, *topics.Survey, error) {
	_, model, err := f.load()
	if err != nil {
		return nil, nil, err
	}
	if f.Data == nil {
		return model, model.Survey(), nil
	}
	o := f.options(c)
	o.Labels, o.Unlabeled = model.Labels(), true
	data, err := c.readAll(ctx, f.Data, o)
	if err != nil {
		return nil, nil, err
	}
	survey, err := model.SurveyOf(f.limit(ctx), data.Examples)
	if err != nil {
		return nil, nil, locate(err, f.Data.String(), data)
	}
	return model, survey, nil
}

type topicsShowCmd struct {
	View  string `arg:"" optional:"" enum:"topics,timeline,surprises" default:"topics" help:"topics (the default), timeline or surprises."`
	Terms uint16 `default:"8" placeholder:"8" help:"The most words and phrases of a topic."`
	JSON  bool   `help:"Write all three as JSON."`
	surveyFlags
}

func (cmd *topicsShowCmd) Run(ctx context.Context, c *console) error {
	model, survey, err := cmd.survey(ctx, c)
	if err != nil {
		return err
	}
	if cmd.View == "surprises" && cmd.Data == nil && len(survey.Surprises) == 0 {
		return usagef("a model keeps no articles, so surprises need --data FILE")
	}
	if cmd.View == "timeline" && survey.Strays > 0 {
		c.noticef("%d of %d articles are left out, as their times lie far from the rest", survey.Strays, survey.Articles)
	}
	labels := model.Labels()
	var rows [][]string
	switch {
	case cmd.JSON:
		return c.printJSON(struct {
			Labels []string       `json:"labels"`
			Topics []topics.Topic `json:"topics"`
			Survey *topics.Survey `json:"survey"`
		}{labels, model.Topics(int(cmd.Terms)), survey})
	case cmd.View == "topics":
		rows = topicRows(model.Topics(int(cmd.Terms)), survey, labels)
	case cmd.View == "timeline":
		rows = append(rows, append([]string{string(survey.Slice), "articles"}, labels...))
		for _, period := range survey.Periods {
			row := []string{day(period.Start), strconv.Itoa(period.Articles)}
			for _, share := range period.Votes {
				row = append(row, fmt.Sprintf("%.0f%%", 100*share))
			}
			rows = append(rows, row)
		}
	default:
		rows = append(rows, []string{"date", "voted", "expected", "article"})
		for _, a := range survey.Surprises {
			text := runewidth.Truncate(strings.TrimSpace(a.ID+" "+a.Excerpt), 100, "…")
			rows = append(rows, []string{day(a.Time), leading(labels, a.Votes), leading(labels, a.Expected), text})
		}
	}
	if len(rows) == 1 {
		c.noticef("there is no %s to show: the articles lack times or votes", cmd.View)
		return nil
	}
	c.printColumns(rows, runewidth.FillRight)
	return nil
}

func topicRows(list []topics.Topic, survey *topics.Survey, labels []string) [][]string {
	slices.SortStableFunc(list, func(a, b topics.Topic) int { return cmp.Compare(survey.Topics[b.ID], survey.Topics[a.ID]) })
	join := func(terms []topics.Term, separator string) string {
		texts := make([]string, len(terms))
		for i, term := range terms {
			texts[i] = term.Text
		}
		return strings.Join(texts, separator)
	}
	rows := [][]string{{"topic", "share", "emotion", "around", "words, then phrases"}}
	for _, t := range list {
		share := fmt.Sprintf("%4.1f%%", 100*survey.Topics[t.ID])
		rows = append(rows, []string{strconv.Itoa(t.ID), share, leading(labels, t.Votes), day(t.Time), join(t.Words, " ")})
		if len(t.Phrases) > 0 {
			rows = append(rows, []string{"", "", "", "", join(t.Phrases[:(len(t.Phrases)+1)/2], " · ")})
		}
	}
	return rows
}

// leading names the emotion with the largest share.
func leading(labels []string, shares []float32) string {
	if len(shares) == 0 {
		return "-"
	}
	most := slices.Max(shares)
	return fmt.Sprintf("%s %.0f%%", labels[slices.Index(shares, most)], 100*most)
}

func day(t time.Time) string {
	if t.IsZero() {
		return "-"
	}
	return t.Format(time.DateOnly)
}

type topicsReportCmd struct {
	Out   string `required:"" placeholder:"FILE.html" predictor:"file" help:"The page to write."`
	Title string `placeholder:"TEXT" help:"Its heading."`
	surveyFlags
}

func (cmd *topicsReportCmd) Run(ctx context.Context, c *console) error {
	return atomicfile.Write(cmd.Out, func(page io.Writer) error {
		model, survey, err := cmd.survey(ctx, c)
		if err != nil {
			return err
		}
		if cmd.Data == nil && len(survey.Surprises) == 0 {
			c.noticef("a model keeps no articles; add --data FILE to quote the typical and the surprising ones")
		}
		return report.Write(page, model, report.Options{Title: cmd.Title, Survey: survey})
	})
}

type topicsInferCmd struct {
	topicModelFlag
	Texts []string `arg:"" optional:"" name:"text" help:"Texts to read, in place of --input."`
	Input files    `sep:"none" aliases:"data" placeholder:"FILE|-" predictor:"file" help:"The rows to read; standard input by default."`
	threadsFlag
	dataFlags
}

func (cmd *topicsInferCmd) Run(ctx context.Context, c *console) error {
	_, model, err := cmd.load()
	if err != nil {
		return err
	}
	o := cmd.options(c)
	o.Fields = []string{"text"}
	input, _, err := c.documents(cmd.Texts, cmd.Input, o)
	if err != nil {
		return err
	}
	return eachBatch(ctx, input, func(_ []export.Result, docs []emotion.Document) error {
		readings, err := model.Read(cmd.limit(ctx), docs)
		for i := 0; i < len(readings) && err == nil; i++ {
			err = c.printJSON(struct {
				ID string `json:"id,omitempty"`
				topics.Reading
			}{docs[i].ID, readings[i]})
		}
		return err
	})
}

type topicsPredictCmd struct {
	topicModelFlag
	Time bool `default:"true" negatable:"" help:"Weigh the topics by each row's time, where it has one (the default)."`
	predictFlags
}

func (cmd *topicsPredictCmd) Run(ctx context.Context, c *console) error {
	model, _, err := cmd.load()
	if err != nil {
		return err
	}
	if model, err = topics.WithTime(model, cmd.Time); err != nil {
		return err
	}
	return cmd.answer(ctx, c, model)
}

type topicsEvalCmd struct {
	topicModelFlag
	Data files `sep:"none" required:"" placeholder:"FILE" predictor:"file" help:"Unseen texts with votes or labels."`
	JSON bool  `help:"Write the figures as JSON."`
	threadsFlag
	dataFlags
}

func (cmd *topicsEvalCmd) Run(ctx context.Context, c *console) error {
	model, _, err := cmd.load()
	if err != nil {
		return err
	}
	o := cmd.options(c)
	o.Labels = model.Labels()
	data, err := c.readAll(ctx, cmd.Data, o)
	if err != nil {
		return err
	}
	e, err := topics.Evaluate(cmd.limit(ctx), model, data.Examples)
	if err != nil {
		return locate(err, cmd.Data.String(), data)
	}
	if cmd.JSON {
		return c.printJSON(e)
	}
	rows := [][]string{{"", "text", "text and time"}, {"accuracy", decimal(e.Text.Accuracy), decimal(e.TextAndTime.Accuracy)}}
	for k := range min(len(e.Text.NDCGAt), 3) {
		rows = append(rows, []string{fmt.Sprint("NDCG@", k+1), decimal(e.Text.NDCGAt[k]), decimal(e.TextAndTime.NDCGAt[k])})
	}
	rows = append(rows, []string{"perplexity", fmt.Sprintf("%.1f", e.Perplexity)})
	if e.DaysOff != nil {
		rows = append(rows, []string{"error in days", fmt.Sprintf("%.1f", *e.DaysOff)})
	}
	c.printColumns(rows, runewidth.FillLeft)
	return nil
}

type topicsChooseCmd struct {
	Data   files  `sep:"none" required:"" placeholder:"FILE" predictor:"file" help:"Texts with votes or labels."`
	Model  string `default:"btmese" placeholder:"PRESET|SPEC" predictor:"model" help:"btmese (the default), etot or a spec."`
	Topics []int  `default:"10,20,50,100" placeholder:"10,20,50,100" help:"The numbers to try."`
	threadsFlag
	trainingFlags
	dataFlags
}

func (cmd *topicsChooseCmd) Run(ctx context.Context, c *console) error {
	family, err := cmd.family(cmd.Model)
	if err != nil {
		return err
	}
	learner, ok := family.(topics.Learner)
	if !ok {
		return usagef("%s is not a topic model; try btmese or etot", cmd.Model)
	}
	lesson, err := cmd.prepare(ctx, c, cmd.Data, cmd.options(c))
	if err != nil {
		return err
	}
	best, trials, err := learner.ChooseTopics(cmd.limit(ctx), lesson.data.Examples, cmd.Topics, lesson.Training)
	if err := lesson.review(err); err != nil {
		return err
	}
	rows := [][]string{{"topics", "perplexity"}}
	for _, trial := range trials {
		rows = append(rows, []string{strconv.Itoa(trial.Topics), fmt.Sprintf("%.1f", trial.Perplexity)})
	}
	c.endBar()
	c.printColumns(rows, runewidth.FillLeft)
	c.noticef("train with --set topics=%d", best)
	return nil
}
