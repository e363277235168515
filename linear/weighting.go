package linear

import (
	"context"
	"math"

	"github.com/affect/affect/internal/parallel"
)

const (
	smoothing  = 4    // rows of ordinary labels added to each feature's counts
	ratioFloor = 0.25 // the squared ratio that a feature keeps though it tells nothing alone
)

// census counts the rows that hold each feature, in all and by label.
type census struct {
	rows    int
	counts  []float32 // by feature
	byLabel []float32 // features × width
	shares  []float64 // by label, its part of all the counts
}

func takeCensus(bags []bag, answers [][]float32, features, width int) *census {
	c := &census{len(bags), make([]float32, features), make([]float32, features*width), make([]float64, width)}
	total := 0.0
	for i := range bags {
		ids := bags[i].features
		for _, id := range ids {
			c.counts[id]++
		}
		total += float64(len(ids))
		for label, share := range answers[i][:width] {
			if share == 0 {
				continue
			}
			c.shares[label] += float64(share) * float64(len(ids))
			for _, id := range ids {
				c.byLabel[int(id)*width+label] += share
			}
		}
	}
	for label := range c.shares {
		c.shares[label] = (c.shares[label] + 1) / (total + 2)
	}
	return c
}

// ratio is the naive-Bayes log-count ratio of a feature for a label against the
// rest (Wang and Manning, 2012).
func (c *census) ratio(feature, label int) float64 {
	with, share := float64(c.byLabel[feature*len(c.shares)+label]), c.shares[label]
	without := max(0, float64(c.counts[feature])-with)
	return math.Log((with/share + smoothing) / (without/(1-share) + smoothing))
}

// weighting returns each feature's scale. Unless it is plain TF-IDF, it also
// gives p a prior: a weight starts near its ratio and may move the more, the larger that is.
func (c *census) weighting(ctx context.Context, name string, trust float64, p *problem) ([]uint8, error) {
	const chunk = 1 << 14
	width, scales := p.width, make([]uint8, len(c.counts))
	p.start = make([]float32, len(scales)*width)
	if name != "tfidf" && width > 1 && p.kinship == nil {
		p.variances = make([]float32, len(p.start))
	}
	return scales, parallel.For(ctx, (len(scales)+chunk-1)/chunk, func(_, job int) error {
		variances := make([]float64, width)
		for feature := job * chunk; feature < min((job+1)*chunk, len(scales)); feature++ {
			idf := 1 + max(0, math.Log(float64(c.rows+1)/float64(c.counts[feature]+1)))
			if name == "tfidf" {
				scales[feature] = toScale(idf)
				continue
			}
			mean := 0.0
			for label := range variances {
				ratio := c.ratio(feature, label)
				p.start[feature*width+label] = float32(trust * ratio)
				variances[label] = ratioFloor + ratio*ratio
				mean += variances[label] / float64(width)
			}
			if p.variances != nil {
				for label, variance := range variances {
					p.variances[feature*width+label] = float32(variance / mean)
				}
			}
			if name == "bayes" {
				idf = 4 // any constant; this one uses the range of a scale
			}
			scales[feature] = toScale(math.Sqrt(mean * idf))
		}
		return nil
	})
}

// toScale keeps a scale in sixteenths. Only the proportions within a group matter.
func toScale(x float64) uint8 { return uint8(min(16*x+0.5, math.MaxUint8)) }

// ordered reports whether neighbouring labels use more alike features than others
// do. That tells ratings from classes that merely have numbers for names.
func (c *census) ordered() bool {
	const leastCount, margin = 20, 0.1
	width := len(c.shares)
	products, excess := make([]float64, width*width), make([]float64, width)
	for feature, count := range c.counts {
		if count < leastCount {
			continue
		}
		for label, share := range c.shares {
			excess[label] = float64(c.byLabel[feature*width+label]) - share*float64(count)
		}
		for a, x := range excess {
			for b, y := range excess {
				products[a*width+b] += x * y / float64(count)
			}
		}
	}
	var near, far float64
	for a := range width {
		for b := range a {
			correlation := products[a*width+b] / math.Sqrt(products[a*width+a]*products[b*width+b]+tiny)
			if a-b == 1 {
				near += correlation / float64(width-1)
			} else {
				far += correlation / float64((width-1)*(width-2)/2)
			}
		}
	}
	return near > far+margin
}

// ratingKinship is the covariance of a feature's weights along a scale of ratings:
// a trend, a smooth curve and a little freedom for each rating.
func ratingKinship(width int) []float32 {
	kinship := make([]float32, width*width)
	place := func(label int) float64 { return 2*float64(label)/float64(width-1) - 1 }
	for a := range width {
		for b := range width {
			x, y := place(a), place(b)
			kinship[a*width+b] = float32(0.5*x*y + 0.25*math.Exp(-2*(x-y)*(x-y)))
		}
		kinship[a*width+a] += 0.025
	}
	return kinship
}
