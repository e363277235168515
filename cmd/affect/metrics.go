package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/affect/affect/emotion"
)

const maxConfusionLabels = 20 // a larger matrix is only in the JSON

// printRows starts a line that says what was measured on.
func (c *console) printRows(result emotion.CrossValidation) {
	c.printf("%d rows, %s", result.Rows, result.Kind)
	if result.Skipped > 0 {
		c.printf("; %d more have no votes", result.Skipped)
	}
	if len(result.Folds) > 0 {
		c.printf("; %d folds", len(result.Folds))
	}
}

// printMetrics prints metrics for people.
func (c *console) printMetrics(result emotion.CrossValidation) {
	if c.printRows(result); len(result.Folds) > 0 {
		c.printf(", ± their standard deviation")
	}
	c.printf("\n\n")
	var summary [][]string
	for i, f := range figures(result.Metrics) {
		row := []string{f.name, decimal(f.value)}
		if len(result.Folds) > 0 {
			row = append(row, "± "+decimal(spread(result.Folds, i)))
		}
		summary = append(summary, row)
	}
	c.printColumns(summary, runewidth.FillLeft)

	labels := [][]string{{"label", "precision", "recall", "F1", "rows"}}
	confusion := [][]string{{`right \ predicted`}}
	for i, l := range result.Labels {
		labels = append(labels, []string{l.Label, decimal(l.Precision), decimal(l.Recall), decimal(l.F1), strconv.Itoa(l.Support)})
		if result.Confusion != nil && len(result.Labels) <= maxConfusionLabels {
			row := []string{l.Label}
			for _, count := range result.Confusion[i] {
				row = append(row, strconv.Itoa(count))
			}
			confusion[0] = append(confusion[0], l.Label)
			confusion = append(confusion, row)
		}
	}
	for _, table := range [][][]string{labels, confusion} {
		if len(table) > 1 {
			c.printf("\n")
			c.printColumns(table, runewidth.FillLeft)
		}
	}
}

type figure struct {
	name  string
	value float64
}

// figures lists the metrics that apply, the most telling first.
func figures(m emotion.Metrics) (list []figure) {
	ranks := min(3, len(m.Labels)-1) // at the last rank all is found
	for k, value := range m.NDCGAt[:min(3, len(m.NDCGAt))] {
		list = append(list, figure{fmt.Sprint("NDCG@", k+1), value})
	}
	if m.Micro != nil {
		list = append(list, figure{"micro-F1", m.Micro.F1}, figure{"exact match", m.Accuracy})
	} else {
		list = append(list, figure{"accuracy", m.Accuracy})
	}
	if m.RMSE != nil {
		list = append(list, figure{"RMSE", *m.RMSE}, figure{"RMSE of expected rating", *m.ExpectedRMSE})
	}
	list = append(list, figure{"macro-F1", m.Macro.F1}, figure{"macro precision", m.Macro.Precision}, figure{"macro recall", m.Macro.Recall})
	for k := 2; k <= ranks; k++ {
		list = append(list, figure{fmt.Sprint("accuracy@", k), m.AccuracyAt[k-1]})
	}
	return append(list, figure{"MRR", m.MRR}, figure{"calibration error", m.CalibrationError})
}

// spread is the sample standard deviation of one of the figures.
func spread(folds []emotion.Metrics, figure int) float64 {
	var sum, squares float64
	for _, fold := range folds {
		x := figures(fold)[figure].value
		sum, squares = sum+x, squares+x*x
	}
	n := float64(len(folds))
	return math.Sqrt(max(squares-sum*sum/n, 0) / (n - 1))
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', 4, 64) }

// printColumns aligns cells by their width on screen, which text/tabwriter
// gets wrong for Chinese. fill pads those after the first of a row.
func (c *console) printColumns(rows [][]string, fill func(string, int) string) {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], runewidth.StringWidth(plain(cell)))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		line.WriteString(runewidth.FillRight(plain(row[0]), widths[0]))
		for i, cell := range row[1:] {
			line.WriteString("  " + fill(plain(cell), widths[i+1]))
		}
		c.printf("%s\n", strings.TrimRight(line.String(), " "))
	}
}
