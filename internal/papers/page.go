package main

import (
	_ "embed" // the template
	"fmt"
	"io"
	"math"
	"strings"
	"text/template"

	"gonum.org/v1/gonum/stat"
)

//go:embed page.tmpl
var pageSource string

var page = template.Must(template.New("page").Funcs(template.FuncMap{"join": strings.Join}).Parse(pageSource))

// table is a study's results, as the template sees them.
type table struct {
	study
	Rows     [][]string
	Verdicts []string
	Missing  []string
}

func writePage(w io.Writer, all []study, results *results) error {
	var tables []table
	for _, s := range all {
		t := table{study: s}
		for _, e := range s.entries {
			if seeds := results.seeds(s.data, e.name); seeds != nil {
				t.Rows = append(t.Rows, s.row(e.name, seeds))
			} else {
				t.Missing = append(t.Missing, e.name)
			}
		}
		for _, c := range s.claims {
			if verdict := s.judge(c, results); verdict != "" {
				t.Verdicts = append(t.Verdicts, verdict)
			}
		}
		tables = append(tables, t)
	}
	return page.Execute(w, tables)
}

func (m metric) over(seeds []result) (mean, deviation float64) {
	var values []float64
	for _, r := range seeds {
		values = append(values, r.Figures[m.Name])
	}
	return stat.MeanStdDev(values, nil)
}

func (s study) row(name string, seeds []result) []string {
	cells := []string{name}
	for i, m := range s.Metrics {
		mean, deviation := m.over(seeds)
		if cells = append(cells, fmt.Sprintf("%.3f", mean)); i == 0 && len(seeds) > 1 {
			cells[1] += fmt.Sprintf(" ± %.3f", deviation)
		}
	}
	return append(cells, fmt.Sprint(len(seeds)))
}

// judge says how much of a claim holds, as far as it has been measured.
func (s study) judge(c claim, results *results) string {
	seeds := results.seeds(s.data, c.winner)
	if seeds == nil {
		return ""
	}
	score, _ := s.Metrics[0].over(seeds)
	chance := math.Sqrt(score * (1 - score) / float64(seeds[0].Rows))
	const ahead, level, behind = "ahead of", "level with", "**behind**"
	rivals := map[string][]string{}
	for _, loser := range c.losers {
		theirs := results.seeds(s.data, loser)
		if theirs == nil {
			continue
		}
		standing := level
		if other, _ := s.Metrics[0].over(theirs); score-other > chance {
			standing = ahead
		} else if other-score > chance {
			standing = behind
		}
		rivals[standing] = append(rivals[standing], loser)
	}
	var parts []string
	for _, standing := range []string{ahead, level, behind} {
		if names := rivals[standing]; names != nil {
			parts = append(parts, standing+" "+strings.Join(names, ", "))
		}
	}
	if parts == nil {
		return ""
	}
	return c.winner + " is " + strings.Join(parts, "; ") + "."
}
