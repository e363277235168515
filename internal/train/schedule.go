package train

// Schedule gives the learning rate of each step.
type Schedule struct {
	Rate     float64 // the highest
	Warmup   float64 // the share of the steps over which it rises; zero takes a tenth, up to 50 steps
	Constant bool    // it stays, and does not fall to a tenth by the last step
}

func (s Schedule) at(step, last float64) float64 {
	rising := s.Warmup * last
	if s.Warmup == 0 {
		rising = min(50, last/10)
	}
	rate := s.Rate * min(1, step/rising)
	if !s.Constant {
		rate *= 1 - 0.9*step/last
	}
	return rate
}

// Length says how long a run is.
type Length struct {
	Batch       int
	Epochs      int
	Patience    int // epochs without a better validation score before stopping
	FewestSteps int
}

// Steps is the number of steps in an epoch.
func (l Length) Steps(rows int) int { return max((rows+l.Batch-1)/l.Batch, 1) }

// For gives small data more epochs, and more patience, to make up enough steps.
func (l Length) For(rows int) Length {
	const mostEpochs = 100
	epochsFor := func(steps int) int { return min(steps/l.Steps(rows), mostEpochs) }
	l.Epochs, l.Patience = max(l.Epochs, epochsFor(l.FewestSteps)), max(l.Patience, epochsFor(l.FewestSteps/4))
	return l
}
