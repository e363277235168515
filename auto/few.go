package auto

import "github.com/affect/affect/emotion"

const (
	fewRows = 1250 // on fewer, a held-out part is too small to weigh the members on
	folds   = 4
	rarity  = 0.6 // few rows weigh as this power of their label's rarity
)

// few counts the rows that are learned in the end, as held-out ones are.
func few(task *emotion.Task) bool {
	rows := len(task.Train.Docs)
	if len(task.Dev) == 0 {
		rows += len(task.Validation.Docs)
	}
	return rows < fewRows
}

// folds is that of the blend, or zero. A user's own choice of validation rows stands.
func (p *planner) folds() int {
	if t := p.task; few(t) && t.Holdout == 0 && len(t.Dev) == 0 && !t.AllRows {
		return folds
	}
	return 0
}

// fits is about how many times each member is trained.
func (p *planner) fits() float64 { return float64(max(p.folds(), 1)) }
