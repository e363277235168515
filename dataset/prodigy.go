package dataset

import (
	"fmt"
	"slices"

	"github.com/affect/affect/dataset/textfile"
)

// readProdigy finds the labels in a task of Prodigy, spaCy's annotation tool, which
// also saves those that the annotator rejected. It leaves other records as they are.
func readProdigy(rec *record) {
	if !slices.ContainsFunc(rec.columns, func(c Column) bool { return c.Name == "_input_hash" }) {
		return
	}
	var fault error
	if answer, ok := member(rec.columns, "answer"); ok && answer.Value != "accept" {
		fault = textfile.Needs(fmt.Errorf("the annotator's answer is %s", textfile.Quote(answer.Value)), "Skip")
	}
	for _, name := range []string{"accept", "label"} {
		if c, ok := member(rec.columns, name); ok {
			rec.questions = map[string]error{c.Name: fault}
			return
		}
	}
}
