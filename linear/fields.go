package linear

import (
	"maps"
	"slices"
	"strings"

	"github.com/affect/affect/emotion"
)

// The fields of a document.
const (
	textField    = "text"
	articleField = "article"
	contextField = "context"
	userField    = "user"
	productField = "product"
	votesField   = "votes"
	extraPrefix  = "extra."
)

var fieldNames = []string{textField, articleField, contextField, userField, productField, votesField}

const maxFields = 100

// fieldText returns a field other than the votes.
func fieldText(doc *emotion.Document, name string) string {
	switch name {
	case textField:
		return doc.Text
	case articleField:
		return doc.Article
	case contextField:
		return strings.Join(doc.Context, "\n")
	case userField:
		return doc.User
	case productField:
		return doc.Product
	}
	return doc.Extra[strings.TrimPrefix(name, extraPrefix)]
}

func hasField(docs []emotion.Document, name string) bool {
	return slices.ContainsFunc(docs, func(doc emotion.Document) bool {
		if name == votesField {
			return len(doc.Votes) > 0
		}
		return fieldText(&doc, name) != ""
	})
}

// findFields lists the text and whichever other fields are worth reading.
func findFields(task *emotion.Task) []string {
	fields := []string{textField}
	for _, name := range fieldNames[1:] {
		if hasField(task.Train.Docs, name) {
			fields = append(fields, name)
		}
	}
	columns := map[string]bool{}
	for i := range task.Train.Docs {
		for column := range task.Train.Docs[i].Extra {
			columns[column] = true
		}
	}
	names := slices.Sorted(maps.Keys(columns))
	for _, column := range names[:min(len(names), maxFields-len(fields))] {
		switch category, telling := judgeColumn(task.Train, column); {
		case category && telling:
			task.Noticef("column %q nearly gives the answer away, so it is not read; name %s%s in fields to read it", column, extraPrefix, column)
		case category:
			fields = append(fields, extraPrefix+column)
		}
	}
	if len(fields) > 1 {
		task.Noticef("the model reads %s; set fields to choose others", strings.Join(fields, ", "))
	}
	return fields
}

// judgeColumn reports whether a column holds categories, each with several rows,
// and whether they explain most of the answers' variance. Such a column, like the
// stars that a label was made from, is unlikely to be there at prediction.
func judgeColumn(rows emotion.Rows, column string) (category, telling bool) {
	const rowsPerCategory, mostExplained = 10, 0.5
	byValue := map[string][]int{}
	var all []int
	for i := range rows.Docs {
		if value := rows.Docs[i].Extra[column]; value != "" {
			byValue[value] = append(byValue[value], i)
			all = append(all, i)
		}
	}
	if len(byValue) < 2 || len(byValue)*rowsPerCategory > len(all) {
		return false, false
	}
	left := 0.0
	for _, value := range slices.Sorted(maps.Keys(byValue)) {
		left += scatter(rows.Answers, byValue[value])
	}
	return true, left < (1-mostExplained)*scatter(rows.Answers, all)
}

// scatter is the summed squared distance of some answers from their mean.
func scatter(answers [][]float32, places []int) (total float64) {
	for label := range answers[0] {
		var sum, squares float64
		for _, i := range places {
			x := float64(answers[i][label])
			sum, squares = sum+x, squares+x*x
		}
		total += squares - sum*sum/float64(len(places))
	}
	return total
}
