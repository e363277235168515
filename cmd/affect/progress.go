package main

import (
	"fmt"
	"time"

	"github.com/schollz/progressbar/v3"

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
	began, shown time.Time
}

// progress shows a bar in a terminal, and elsewhere a line now and then. A
// stage's result always gets a line. A Total of zero means that it is unknown.
func (c *console) progress(p emotion.Progress) {
	if p.Result != "" {
		c.noticef("%s: %s", p.Stage, p.Result)
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	m, now := &c.meter, time.Now()
	if p.Stage != m.stage || p.Total != m.total {
		m.erase()
		m.stage, m.total, m.began, m.shown = p.Stage, p.Total, now, now
	}
	switch waited := now.Sub(m.shown); {
	case m.live && waited >= barInterval:
		if m.bar == nil {
			m.bar = c.newBar(p)
		}
		_ = m.bar.Set(p.Done) // progress is not worth failing for
		m.shown = now
	case !m.live && waited >= lineInterval:
		fmt.Fprintf(c.log, "%s: %s\n", plain(p.Stage), describeProgress(p, now.Sub(m.began)))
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
		progressbar.OptionSetDescription(plain(p.Stage)),
		progressbar.OptionSetWidth(20),
		progressbar.OptionShowCount(),
		progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionClearOnFinish(),
	)
}

func describeProgress(p emotion.Progress, elapsed time.Duration) string {
	if p.Done <= 0 || p.Total < p.Done {
		return fmt.Sprint(p.Done, " so far")
	}
	share := float64(p.Done) / float64(p.Total)
	left := time.Duration(float64(elapsed) * (1 - share) / share)
	return fmt.Sprintf("%.0f%%, about %v left", 100*share, left.Round(time.Second))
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
