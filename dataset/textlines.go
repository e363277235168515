package dataset

import (
	"errors"
	"strings"
	"time"

	"github.com/affect/affect/dataset/textfile"
)

// openLines reads a format that has a row on each line.
func openLines(f *textfile.File, format Format, p purpose) (source, error) {
	lines, err := f.Lines()
	if err != nil {
		return source{}, err
	}
	next, parse := lines.NextFilled, lineParsers[format]
	if format == Lines && p == predicting {
		next = lines.Next
	}
	return source{fixed: true, next: func() (record, error) {
		line, err := next()
		if err != nil {
			return record{}, err
		}
		columns, err := parse(line)
		if err != nil {
			return record{}, textfile.BadRow(lines.Position, err)
		}
		return record{Position: lines.Position, columns: columns}, nil
	}}, nil
}

var lineParsers = map[Format]func(line string) ([]Column, error){
	Lines: parsePlain, FastText: parseFastText, Tang: parseTang, Sina: parseSina,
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
			for label := range strings.SplitSeq(strings.TrimRight(line[start+len(fastTextPrefix):end], ", \t"), ",") {
				labels = append(labels, strings.TrimPrefix(label, fastTextPrefix))
			}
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
		if textfile.Blank(line) {
			return nil, errors.New("labels but no text; put a space between them")
		}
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
