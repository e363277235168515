package topics

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/kernel"
)

// Survey is a set of articles as a model sees it. Lists of votes follow the
// order of [Model.Labels].
type Survey struct {
	Articles  int         `json:"articles"`
	Votes     []float32   `json:"votes"`     // the mean shares
	Topics    []float32   `json:"topics"`    // the mean mix
	Slice     Slice       `json:"slice"`     // the length of a period
	Periods   []Period    `json:"periods"`   // those that have articles, in order
	Typical   [][]Article `json:"typical"`   // by topic, the most typical first
	Surprises []Article   `json:"surprises"` // whose votes depart most from those expected
}

// Period is the articles of one day, week, month or year.
type Period struct {
	Start    time.Time `json:"start"`
	Articles int       `json:"articles"`
	Votes    []float32 `json:"votes"`  // the mean shares; zeros if no article has votes
	Topics   []float32 `json:"topics"` // the mean mix
}

// Article is one that a survey singles out.
type Article struct {
	ID       string    `json:"id,omitempty"`
	Excerpt  string    `json:"excerpt"`
	Time     time.Time `json:"time,omitzero"`
	Topic    int       `json:"topic"`            // its main one
	Voters   float32   `json:"voters,omitempty"` // zero where labels stand for votes
	Votes    []float32 `json:"votes"`            // the shares; zeros if it has none
	Expected []float32 `json:"expected"`         // the mean votes of its topics
}

const (
	typicalArticles    = 3
	surprisingArticles = 20
)

// Survey describes the examples that the model was last trained on. The caller must not change it.
func (m *Model) Survey() *Survey { return m.survey }

// SurveyOf describes other examples, which need neither votes nor times.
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
	readings := m.newReadings(len(examples))
	err := m.eachText(ctx, rows.Docs, func(d int, r *reader) { readings.set(d, r.words, r.infer(m, r.words, nil, nil)) })
	if err != nil {
		return nil, err
	}
	return m.newSurvey(rows, readings), nil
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

func (m *Model) surveyCorpus(ctx context.Context, c *corpus, rows emotion.Rows) *Survey {
	readings := m.newReadings(c.docs())
	each(ctx, blocks(c.docs()), func(_, job int) {
		r := readers.Get().(*reader)
		defer readers.Put(r)
		for d, last := block(job, c.docs()); d < last; d++ {
			readings.set(d, c.doc(d), r.infer(m, c.doc(d), nil, nil))
		}
	})
	return m.newSurvey(rows, readings)
}

func (m *Model) newSurvey(rows emotion.Rows, r readings) *Survey {
	labels, topics := len(m.target.Labels), m.options.Topics
	s := &Survey{Articles: len(rows.Docs), Slice: periodOf(rows.Docs, m.options.Slice)}
	newPeriod := func(start time.Time) *Period {
		return &Period{Start: start, Votes: make([]float32, labels), Topics: make([]float32, topics)}
	}
	whole, periods := newPeriod(time.Time{}), map[time.Time]*Period{}
	typical, surprises := make([]shortlist, topics), shortlist{}
	article := func(d int) Article {
		doc, mix := &rows.Docs[d], r.mixes.Row(d)
		a := Article{ID: doc.ID, Excerpt: doc.Text, Topic: slices.Index(mix, slices.Max(mix))}
		a.Time, a.Votes = doc.Time, normalize(slices.Clone(rows.Answers[d]))
		if rows.Voters != nil {
			a.Voters = rows.Voters[d]
		}
		for label := range labels {
			a.Expected = append(a.Expected, float32(m.expected(mix, label)))
		}
		return a
	}
	for d := range rows.Docs {
		a, mix := article(d), r.mixes.Row(d)
		whole.add(a.Votes, mix)
		if !a.Time.IsZero() {
			start := s.Slice.start(a.Time)
			if periods[start] == nil {
				periods[start] = newPeriod(start)
			}
			periods[start].add(a.Votes, mix)
		}
		if r.lengths[d] == 0 {
			continue
		}
		// A few words, or a few voters, are weak evidence.
		typical[a.Topic].offer(a, float64(mix[a.Topic])*trust(float64(r.lengths[d])), typicalArticles)
		if sum(a.Votes) > 0 {
			surprises.offer(a, divergence(a.Votes, a.Expected)*trust(max(float64(a.Voters), 1)), surprisingArticles)
		}
	}
	s.Votes, s.Topics = normalize(whole.Votes), normalize(whole.Topics)
	for _, p := range periods {
		s.Periods = append(s.Periods, Period{p.Start, p.Articles, normalize(p.Votes), normalize(p.Topics)})
	}
	slices.SortFunc(s.Periods, func(a, b Period) int { return a.Start.Compare(b.Start) })
	for _, list := range typical {
		s.Typical = append(s.Typical, list.articles(*m.options.Excerpt))
	}
	s.Surprises = surprises.articles(*m.options.Excerpt)
	return s
}

func (p *Period) add(votes, mix []float32) {
	p.Articles++
	kernel.Add(p.Votes, p.Votes, votes)
	kernel.Add(p.Topics, p.Topics, mix)
}

func trust(n float64) float64 { return n / (n + 20) }

// divergence is that of Kullback and Leibler.
func divergence(p, q []float32) (total float64) {
	for i, share := range p {
		if share > 0 {
			total += float64(share) * math.Log(float64(share)/max(float64(q[i]), tiny))
		}
	}
	return total
}

// periodOf returns the shortest slice, from least on, that gives few enough
// periods, and enough articles in each unless the next would give too few periods.
func periodOf(docs []emotion.Document, least Slice) Slice {
	const fewest, most, articlesEach = 8, 150, 30
	var c clock
	for i := range docs {
		if !docs[i].Time.IsZero() {
			c.include(docs[i].Time)
		}
	}
	all, days := []Slice{Day, Week, Month, Year}, []float64{1, 7, 30, 365}
	periods := func(i int) float64 { return c.span() / secondsPerDay / days[i] }
	i := max(slices.Index(all, least), 0)
	for all[i] != Year && (periods(i) > most || periods(i)*articlesEach > float64(len(docs)) && periods(i+1) >= fewest) {
		i++
	}
	return all[i]
}

// shortlist keeps the articles with the highest scores, and one of any that have the same text.
type shortlist []candidate

type candidate struct {
	Article
	score float64
}

func (s *shortlist) offer(a Article, score float64, size int) {
	if len(*s) == size && score <= (*s)[size-1].score {
		return
	}
	if !slices.ContainsFunc(*s, func(c candidate) bool { return c.Excerpt == a.Excerpt }) {
		*s = append(*s, candidate{a, score})
		slices.SortStableFunc(*s, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
		*s = (*s)[:min(len(*s), size)]
	}
}

// articles returns the list, with texts cut to so many characters.
func (s shortlist) articles(length int) []Article {
	list := make([]Article, len(s))
	for i, c := range s {
		text := []rune(strings.Join(strings.Fields(c.Excerpt), " "))
		list[i] = c.Article
		if list[i].Excerpt = string(text[:min(len(text), length)]); len(text) > length && length > 0 {
			list[i].Excerpt += "…"
		}
	}
	return list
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
