package dataset

import (
	"errors"
	"strings"
	"time"
)

// eachLine is the source of a format that has a row on each line.
func eachLine(next func() (string, error), l *lines, parse func(line string) ([]Column, error)) source {
	return source{fixed: true, next: func() (record, error) {
		line, err := next()
		if err != nil {
			return record{}, err
		}
		columns, err := parse(line)
		if err != nil {
			return record{}, &RowError{l.Position, err}
		}
		return record{l.Position, columns}, nil
	}}
}

func parsePlain(line string) ([]Column, error) {
	return []Column{{Name: "text", Value: strings.TrimRight(line, " \t")}}, nil
}

const fastTextPrefix = "__label__"

func isFastTextLabel(word string) bool {
	return len(word) > len(fastTextPrefix) && strings.HasPrefix(word, fastTextPrefix)
}

// parseFastText takes labels from anywhere in the line, as fastText does.
func parseFastText(line string) ([]Column, error) {
	var labels []string
	var text strings.Builder
	for {
		start := strings.Index(line, fastTextPrefix)
		if start < 0 {
			break
		}
		end := len(line)
		if n := strings.IndexAny(line[start:], " \t"); n >= 0 {
			end = start + n + 1
		}
		if start == 0 || line[start-1] == ' ' || line[start-1] == '\t' {
			text.WriteString(line[:start])
			labels = append(labels, strings.TrimRight(line[start+len(fastTextPrefix):end], ", \t"))
		} else {
			text.WriteString(line[:end])
		}
		line = line[end:]
	}
	if text.Len() > 0 {
		line = text.String() + line
	}
	label := Column{Name: "label", Value: strings.Join(labels, "")}
	if len(labels) > 1 {
		label = listColumn("label", labels)
	}
	return []Column{{Name: "text", Value: strings.TrimSpace(line)}, label}, nil
}

var tangSentences = strings.NewReplacer(" <sssss> ", "\n", "<sssss>", "\n")

func parseTang(line string) ([]Column, error) {
	cells := strings.SplitN(line, "\t\t", 4)
	if len(cells) < 4 {
		return nil, errors.New("expected user, product, rating and text, with two tabs between them")
	}
	return []Column{
		{Name: "user", Value: cells[0]},
		{Name: "product", Value: cells[1]},
		{Name: "label", Value: cells[2]},
		{Name: "text", Value: strings.TrimSpace(tangSentences.Replace(cells[3]))},
	}, nil
}

var beijing = time.FixedZone("", 8*60*60)

// parseSina reads "201201010000_18871 ⇥ Total:2 感动:0 无聊:2 ⇥ text".
func parseSina(line string) ([]Column, error) {
	cells := strings.SplitN(line, "\t", 3)
	if len(cells) < 3 {
		return nil, errors.New("expected a time, votes and text, with a tab between them")
	}
	stamp, _, _ := strings.Cut(cells[0], "_")
	if t, err := time.ParseInLocation("200601021504", stamp, beijing); err == nil {
		stamp = t.Format(time.RFC3339)
	}
	votes := cells[1]
	if strings.HasPrefix(votes, "Total:") {
		_, votes, _ = strings.Cut(votes, " ")
	}
	return []Column{
		{Name: "id", Value: cells[0]},
		{Name: "time", Value: stamp},
		{Name: "votes", Value: votes},
		{Name: "text", Value: strings.TrimSpace(cells[2])},
	}, nil
}
