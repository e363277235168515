package topics

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/calendar"
	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/internal/memory"
)

// Survey is a set of articles as a model sees it. Lists of votes follow the
// order of [Model.Labels].
type Survey struct {
	Articles  int         `json:"articles"`
	Votes     []float32   `json:"votes"`           // the mean shares
	Topics    []float32   `json:"topics"`          // the mean mix
	Slice     Slice       `json:"slice"`           // the length of a period
	Periods   []Period    `json:"periods"`         // those that have articles, in order
	Strays    int         `json:"strays,omitzero"` // articles in no period, as their times lie far from the rest
	Typical   [][]Article `json:"typical"`         // by topic, the most typical first
	Surprises []Article   `json:"surprises"`       // whose votes depart most from those expected
}

// Period is the articles of one day, week, month or year.
type Period struct {
	Start    time.Time `json:"start"`
	Articles int       `json:"articles"`
	Votes    []float32 `json:"votes"`  // the mean shares; zeros if no article has votes
	Topics   []float32 `json:"topics"` // the mean mix
}

// Survey sums up the examples that the model was trained on. It singles out
// none of them, as a model keeps no text: for that, give them to [Model.SurveyOf].
// The caller must not change it.
func (m *Model) Survey() *Survey { return m.survey }

// SurveyOf sums up examples, which need neither votes nor times, and quotes the
// typical and the surprising ones.
func (m *Model) SurveyOf(ctx context.Context, examples []emotion.Example) (*Survey, error) {
	rows := emotion.Rows{Voters: make([]float32, len(examples))}
	for i, e := range examples {
		answer := make([]float32, len(m.target.Labels))
		for label, name := range m.target.Labels {
			switch {
			case m.target.Kind == emotion.VoteShares:
				answer[label] = float32(votesFor(e.Votes, name))
				rows.Voters[i] = min(rows.Voters[i]+answer[label], math.MaxFloat32)
			case name == e.Label || slices.Contains(e.Labels, name):
				answer[label] = 1
			}
		}
		rows.Docs, rows.Answers = append(rows.Docs, e.Document), append(rows.Answers, answer)
	}
	if err := checkTimes(rows.Docs); err != nil {
		return nil, err
	}
	if err := memory.Check(fmt.Sprintf("the topics of %d texts", len(examples)), 4*float64(len(examples))*float64(m.options.Topics)); err != nil {
		return nil, err
	}
	readings := m.newReadings(len(examples))
	err := m.eachText(ctx, rows.Docs, func(d int, r *reader) { readings.set(d, r.words, r.infer(m, r.words, nil, nil)) })
	if err != nil {
		return nil, err
	}
	s := m.newSurvey(rows, readings, new(Survey))
	s.Typical, s.Surprises = m.singleOut(rows, readings)
	return s, nil
}

// votesFor finds an emotion's votes under its name, or else in another letter case.
func votesFor(votes map[string]float64, label string) float64 {
	count, exact := votes[label]
	for name, more := range votes {
		if !exact && strings.EqualFold(name, label) {
			count += more
		}
	}
	return count
}

// readings are the topic mixes of documents, and their numbers of known words.
type readings struct {
	mixes   kernel.Matrix
	lengths []int
}

func (m *Model) newReadings(docs int) readings {
	return readings{newMatrix(docs, m.options.Topics), make([]int, docs)}
}

func (r readings) set(d int, words []word, mix []float32) {
	copy(r.mixes.Row(d), mix)
	r.lengths[d] = len(words)
}

func (m *Model) surveyCorpus(ctx context.Context, c *corpus, rows emotion.Rows, earlier *Survey) *Survey {
	readings := m.newReadings(c.docs())
	each(ctx, blocks(c.docs()), func(_, job int) {
		r := readers.Get().(*reader)
		defer readers.Put(r)
		for d, last := block(job, c.docs()); d < last; d++ {
			readings.set(d, c.doc(d), r.infer(m, c.doc(d), nil, nil))
		}
	})
	return m.newSurvey(rows, readings, earlier)
}

// newSurvey sums up the rows together with those of an earlier survey, which may be empty.
func (m *Model) newSurvey(rows emotion.Rows, r readings, earlier *Survey) *Survey {
	labels, topics := len(m.target.Labels), m.options.Topics
	usual := earlier.clock().widened(rows.Docs, NoSlice, earlier.Articles)
	s := &Survey{
		Articles: earlier.Articles + len(rows.Docs), Strays: earlier.Strays + len(usual.strays(rows.Docs, NoSlice)),
		Typical: make([][]Article, topics),
	}
	s.Slice = calendar.Range(usual).Unit(s.Articles, m.options.Slice, earlier.Slice)
	newPeriod := func(start time.Time) *Period {
		return &Period{Start: start, Votes: make([]float32, labels), Topics: make([]float32, topics)}
	}
	whole, periods := newPeriod(time.Time{}), map[time.Time]*Period{}
	period := func(when time.Time) *Period {
		start := s.Slice.Start(when)
		if periods[start] == nil {
			periods[start] = newPeriod(start)
		}
		return periods[start]
	}
	if earlier.Articles > 0 {
		whole.add(earlier.Articles, earlier.Votes, earlier.Topics)
	}
	for _, p := range earlier.Periods {
		period(p.Start).add(p.Articles, p.Votes, p.Topics)
	}
	for d := range rows.Docs {
		votes, mix := normalize(slices.Clone(rows.Answers[d])), r.mixes.Row(d)
		whole.add(1, votes, mix)
		if when := rows.Docs[d].Time; usual.holds(when, NoSlice) {
			period(when).add(1, votes, mix)
		}
	}
	s.Votes, s.Topics = normalize(whole.Votes), normalize(whole.Topics)
	for _, p := range periods {
		s.Periods = append(s.Periods, Period{p.Start, p.Articles, normalize(p.Votes), normalize(p.Topics)})
	}
	slices.SortFunc(s.Periods, func(a, b Period) int { return a.Start.Compare(b.Start) })
	return s
}

// clock spans the starts of the periods.
func (s *Survey) clock() clock {
	if len(s.Periods) == 0 {
		return clock{}
	}
	return clock{true, s.Periods[0].Start.Unix(), s.Periods[len(s.Periods)-1].Start.Unix()}
}

// add takes in so many articles with these mean votes and topics.
func (p *Period) add(articles int, votes, mix []float32) {
	p.Articles += articles
	kernel.Axpy(p.Votes, float32(articles), votes)
	kernel.Axpy(p.Topics, float32(articles), mix)
}

// CheckSurvey reports whether a survey has this model's topics and labels.
func (m *Model) CheckSurvey(s *Survey) error {
	topics, labels := m.options.Topics, len(m.target.Labels)
	fits := func(shares []float32, n int) bool {
		return len(shares) == n && !slices.ContainsFunc(shares, func(x float32) bool { return x < 0 || x > 1.01 })
	}
	badArticle := func(a Article) bool {
		return a.Topic < 0 || a.Topic >= topics || !fits(a.Votes, labels) || !fits(a.Expected, labels)
	}
	if s == nil || !fits(s.Votes, labels) || !fits(s.Topics, topics) || len(s.Typical) != topics ||
		!slices.Contains([]Slice{Day, Week, Month, Year}, s.Slice) ||
		slices.ContainsFunc(s.Periods, func(p Period) bool { return !fits(p.Votes, labels) || !fits(p.Topics, topics) }) ||
		slices.ContainsFunc(slices.Concat(slices.Concat(s.Typical...), s.Surprises), badArticle) {
		return errors.New("the survey does not fit the model's topics and labels")
	}
	return nil
}
