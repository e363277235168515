package dataset

import (
	"encoding/json/v2"
	"fmt"
	"maps"
	"slices"
)

// annotation is one annotator's work on a task of Label Studio.
type annotation struct {
	Cancelled   bool `json:"was_cancelled"`
	GroundTruth bool `json:"ground_truth"`
	Result      []struct {
		Question string `json:"from_name"`
		Value    struct {
			Choices []string `json:"choices"`
			Rating  *float64 `json:"rating"`
			Start   any      `json:"start"` // of a span, which the answer is then about
		} `json:"value"`
	} `json:"result"`
}

// readTask gives a task of Label Studio a column for each question that annotators
// answered, and for each key of its data. It leaves other records as they are.
func (j *jsonRows) readTask(rec *record) {
	var data, work Column
	for _, c := range rec.columns {
		switch c.Name {
		case "data":
			data = c
		case "annotations", "completions":
			work = c
		}
	}
	if !data.object() {
		return
	}
	var annotations []annotation
	fields := j.inside(data)
	if json.Unmarshal([]byte(work.Value), &annotations, lenient) != nil && (!j.holdsText(fields) || j.holdsText(rec.columns)) {
		return
	}
	taken := map[string]bool{}
	for _, c := range rec.columns {
		taken[c.Name] = true
	}
	answers := answersByQuestion(annotations)
	rec.columns, rec.questions = slices.Clip(rec.columns), map[string]error{}
	for _, question := range slices.Sorted(maps.Keys(answers)) {
		answer, err := majority(answers[question])
		if answer.Name = question; taken[question] {
			answer.Name = work.Name + "." + question
		}
		rec.columns, rec.questions[answer.Name], taken[answer.Name] = append(rec.columns, answer), err, true
	}
	for _, field := range fields {
		if !taken[field.Name] {
			rec.columns = append(rec.columns, field)
		}
	}
}

// answersByQuestion lists each annotator's answer as a JSON list.
func answersByQuestion(annotations []annotation) map[string][]Column {
	hasTruth := slices.ContainsFunc(annotations, func(a annotation) bool { return a.GroundTruth })
	answers := map[string][]Column{}
	for _, a := range annotations {
		if a.Cancelled || hasTruth && !a.GroundTruth {
			continue
		}
		for _, result := range a.Result {
			labels := slices.Sorted(slices.Values(result.Value.Choices))
			if rating := result.Value.Rating; rating != nil {
				labels = append(labels, fmt.Sprint(*rating))
			}
			if len(labels) > 0 && result.Value.Start == nil {
				answers[result.Question] = append(answers[result.Question], listColumn("", labels))
			}
		}
	}
	return answers
}

func majority(answers []Column) (Column, error) {
	counts := map[Column]int{}
	for _, answer := range answers {
		if counts[answer]++; 2*counts[answer] > len(answers) {
			return answer, nil
		}
	}
	return answers[0], fmt.Errorf("no answer has a majority of the %d annotators", len(answers))
}
