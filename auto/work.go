package auto

import "math"

// Work is estimated in seconds of one core with AVX-512, from the size of the
// data and never from the clock, so that a seed gives the same plan everywhere.
const (
	microsecond = 1e-6

	featurePace      = 0.3 * microsecond  // finding an n-gram
	weightPace       = 0.17 * microsecond // and learning it, for each label
	word2vecPace     = 0.004 * microsecond
	lookupPace       = 0.4 * microsecond
	wordsPerHan      = 0.7
	ngramRefit       = 1.4 // times the work before the last fit on all rows
	networkRefit     = 1.1 // epochs
	adversarialTimes = 1.9

	// A network gives small data more epochs, to make up so many steps.
	fewestSteps, mostEpochs = 400, 100
)

func (s *survey) ngramWork() float64 {
	features, columns := s.tokens, float64(len(s.Labels))
	if !s.long() { // short texts also get skip-grams, and n-grams of letters
		features = 2*s.han + 6*(s.tokens-s.han)
	}
	if columns == 2 {
		columns = 1
	}
	return ngramRefit * (features + s.sideTokens) * (featurePace + weightPace*columns)
}

func (d design) work(s *survey) float64 {
	tokens, side := s.tokens, 0.0
	if d.byWord {
		tokens -= (1 - wordsPerHan) * s.han
	}
	if d.around {
		side = s.sideTokens
	}
	epoch := tokens*d.pace*microsecond + side*lookupPace
	if d.adversarial {
		epoch *= adversarialTimes
	}
	epochs := max(d.epochs, min(fewestSteps/((s.rows+s.batch()-1)/s.batch()), mostEpochs))
	work := epoch * (float64(epochs) + networkRefit)
	if !d.pretrained {
		passes := min(max(8000/math.Sqrt(tokens+side), 5), 20)
		work += (tokens + side) * passes * float64(d.dim) * word2vecPace
	}
	return work
}

// within cuts the design down until its work fits in seconds. If it cannot, it
// returns the cheapest form.
func (d design) within(seconds float64, s *survey) (_ design, ok bool) {
	const fewestAdversarial = 3 // it needs more epochs to pay
	for d.work(s) > seconds {
		switch {
		case d.adversarial && d.epochs <= fewestAdversarial:
			d.adversarial = false
		case d.epochs > 1:
			d.epochs--
		default:
			return d, false
		}
	}
	return d, true
}
