package topics

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/affect/affect/emotion"
)

// Article is one that a survey singles out.
type Article struct {
	ID       string    `json:"id,omitempty"`
	Excerpt  string    `json:"excerpt"`
	Time     time.Time `json:"time,omitzero"`
	Topic    int       `json:"topic"`           // its main one
	Voters   float32   `json:"voters,omitzero"` // zero where labels stand for votes
	Votes    []float32 `json:"votes"`           // the shares; zeros if it has none
	Expected []float32 `json:"expected"`        // the mean votes of its topics
}

const (
	typicalArticles    = 3
	surprisingArticles = 20
)

// singleOut returns each topic's most typical articles, and those with the most surprising votes.
func (m *Model) singleOut(rows emotion.Rows, r readings) (byTopic [][]Article, surprising []Article) {
	typical, surprises := make([]shortlist, m.options.Topics), shortlist{}
	for d := range rows.Docs {
		if r.lengths[d] == 0 {
			continue
		}
		doc, mix := &rows.Docs[d], r.mixes.Row(d)
		a := Article{
			ID: doc.ID, Excerpt: doc.Text, Time: doc.Time, Topic: slices.Index(mix, slices.Max(mix)),
			Voters: rows.Voters[d], Votes: normalize(slices.Clone(rows.Answers[d])),
		}
		for label := range m.target.Labels {
			a.Expected = append(a.Expected, float32(m.expected(mix, label)))
		}
		typical[a.Topic].offer(a, float64(mix[a.Topic])*evidence(float64(r.lengths[d])), typicalArticles)
		if sum(a.Votes) > 0 {
			surprises.offer(a, divergence(a.Votes, a.Expected)*evidence(max(float64(a.Voters), 1)), surprisingArticles)
		}
	}
	for _, list := range typical {
		byTopic = append(byTopic, list.articles(*m.options.Excerpt))
	}
	return byTopic, surprises.articles(*m.options.Excerpt)
}

// evidence is the weight of n words or voters: a few say little.
func evidence(n float64) float64 { return n / (n + 20) }

// divergence is that of Kullback and Leibler.
func divergence(p, q []float32) (total float64) {
	for i, share := range p {
		if share > 0 {
			total += float64(share) * math.Log(float64(share)/max(float64(q[i]), tiny))
		}
	}
	return total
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
