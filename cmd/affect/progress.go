package main

import (
	"context"
	"fmt"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/affect/affect/checkpoint/hub"
	"github.com/affect/affect/emotion"
)

const (
	barInterval  = 100 * time.Millisecond
	lineInterval = 15 * time.Second
)

// meter is the state of the progress display.
type meter struct {
	live         bool // whether the log is a terminal
	bar          *progressbar.ProgressBar
	stage        string
	total        int
	first        int // what was done when the stage was first heard of
	began, shown time.Time
}

// progress shows a bar in a terminal, and elsewhere a line now and then. A
// stage's result always gets a line. A Total of zero means that it is unknown.
func (c *console) progress(p emotion.Progress) {
	if p.Result != "" {
		c.noticef("%s: %s", p.Stage, p.Result)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	m, now := &c.meter, time.Now()
	if p.Result != "" {
		m.shown = now
		return
	}
	if p.Stage != m.stage || p.Total != m.total {
		m.erase()
		m.stage, m.total, m.first, m.began = p.Stage, p.Total, p.Done, now
		if m.live || m.shown.IsZero() { // a log would stay silent through many short stages
			m.shown = now
		}
	}
	switch waited := now.Sub(m.shown); {
	case m.live && waited >= barInterval:
		if m.bar == nil {
			m.bar = c.newBar(p)
		}
		m.bar.Describe(plain(p.Stage) + m.timeLeft(p, now))
		_ = m.bar.Set(p.Done) // progress is not worth failing for
		m.shown = now
	case !m.live && waited >= lineInterval:
		fmt.Fprintf(c.log, "%s: %s%s\n", plain(p.Stage), shareDone(p), m.timeLeft(p, now))
		m.shown = now
	}
}

func (c *console) newBar(p emotion.Progress) *progressbar.ProgressBar {
	total := p.Total
	if total <= 0 {
		total = -1 // a spinner
	}
	return progressbar.NewOptions(total,
		progressbar.OptionSetWriter(c.log),
		progressbar.OptionSetPredictTime(false),
		progressbar.OptionShowDescriptionAtLineEnd(),
		progressbar.OptionSetWidth(20),
		progressbar.OptionShowCount(),
		progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionClearOnFinish(),
	)
}

func shareDone(p emotion.Progress) string {
	if p.Done <= 0 || p.Total < p.Done {
		return fmt.Sprint(p.Done, " so far")
	}
	return fmt.Sprintf("%.0f%%", 100*float64(p.Done)/float64(p.Total))
}

// timeLeft is a clause that follows the stage's name, or empty if there is no telling.
func (m *meter) timeLeft(p emotion.Progress, now time.Time) string {
	if p.Done <= m.first || p.Total < p.Done {
		return ""
	}
	each := now.Sub(m.began) / time.Duration(p.Done-m.first)
	takes := func(steps int) time.Duration { return (each * time.Duration(steps)).Round(time.Second) }
	if p.Later == 0 {
		return fmt.Sprintf(", about %v left", takes(p.Total-p.Done))
	}
	return fmt.Sprintf(", %v left, up to %v in all", takes(p.Total-p.Done), takes(p.Total-p.Done+p.Later))
}

// download shows the progress of a checkpoint's file.
func (c *console) download(p hub.Progress) {
	const mb = 1e6
	c.progress(emotion.Progress{Stage: "downloading " + p.File + " (MB)", Done: int(p.Done / mb), Total: int(p.Total / mb)})
	if p.Done == p.Total {
		c.endBar()
	}
}

// watched is a model that shows the progress of a batch.
type watched struct {
	emotion.Model
	console *console
}

func (w watched) PredictBatch(ctx context.Context, docs []emotion.Document) ([]emotion.Prediction, error) {
	return emotion.InPortions(ctx, docs, w.Model.PredictBatch, func(done int) {
		w.console.progress(emotion.Progress{Stage: "rows", Done: done, Total: len(docs)})
	})
}

// endBar takes the bar off the screen, as is needed before printing results.
func (c *console) endBar() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.meter.erase()
}

func (m *meter) erase() {
	if m.bar != nil {
		_ = m.bar.Clear()
		m.bar = nil
	}
}
