package dataset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/affect/affect/dataset/textfile"
	"github.com/affect/affect/emotion"
)

// readIndicators takes the labels of a file that has none from its columns of 0 and 1.
func (s *Set) readIndicators(o *Options) error {
	answered := func(e emotion.Example) bool { return labelled(e) || e.Votes != nil }
	if o.Columns.Label != "" || o.Columns.Labels != "" || slices.ContainsFunc(s.Examples, answered) {
		return nil
	}
	names := s.indicatorColumns(false)
	if names == nil { // true and false are mostly flags, which unlike labels leave some rows without any
		if names = s.indicatorColumns(true); !s.covered(names) {
			return nil
		}
	}
	if o.Notice != nil {
		o.Notice(fmt.Sprintf("%s: the labels are the columns of 0 and 1: %s", s.name, textfile.Quote(names...)))
	}
	speller, columns := newSpeller(o.Labels), make([]Column, len(names))
	for i := range s.Examples {
		e := &s.Examples[i]
		for j, name := range names {
			columns[j] = Column{Name: name, Value: e.Extra[name]}
			delete(e.Extra, name)
		}
		labels, err := indicated(columns)
		if err != nil && o.Skip == nil {
			return textfile.BadRow(s.Positions[i], err)
		}
		if e.Labels = respell(labels, speller.spell); err != nil {
			e.Labels = []string{} // which is skipped as a bad row
		}
	}
	return nil
}

// indicatorColumns finds the longest run of further columns that hold only 0 and 1.
// Two may be mere flags, so they count only if there is no other column to be the label.
func (s *Set) indicatorColumns(inWords bool) (longest []string) {
	var run []string
	last := s.Examples[len(s.Examples)-1].Extra
	for _, column := range s.columns {
		if _, further := last[column.Name]; !further && !column.null() || !s.holdsIndicators(column.Name, inWords) {
			run = nil
		} else if run = append(run, column.Name); len(run) > len(longest) {
			longest = run
		}
	}
	if len(longest) < 2 || len(longest) == 2 && len(last) > 2 || len(longest) > emotion.MaxLabels {
		return nil
	}
	return longest
}

// holdsIndicators allows a few stray words, so that they are reported and cost no label.
func (s *Set) holdsIndicators(name string, inWords bool) bool {
	valid, stray := 0, 0
	for i := range s.Examples {
		value := strings.TrimSpace(s.Examples[i].Extra[name])
		switch _, ok := indicator(value); {
		case missing(value):
		case ok && (inWords || strings.ContainsFunc(value, unicode.IsDigit)):
			valid++
		case isDecimal(value):
			return false
		default:
			stray++
		}
	}
	return valid > 10*stray
}

// covered reports whether one of the columns holds in every row.
func (s *Set) covered(names []string) bool {
	for _, e := range s.Examples {
		if !slices.ContainsFunc(names, func(name string) bool { holds, _ := indicator(e.Extra[name]); return holds }) {
			return false
		}
	}
	return true
}

// readVectors turns lists such as [0, 1, 1] into the labels "1" and "2", if the
// file's lists are not the labels' own numbers.
func (s *Set) readVectors() error {
	vectors, binary, repeats := map[int][]string{}, true, false
	packed := slices.ContainsFunc(s.Examples, func(e emotion.Example) bool { return len(e.Label) > 2 && e.Label[0] == '0' })
	for i, e := range s.Examples {
		if !labelled(e) {
			continue
		}
		vector := e.Labels
		if packed && isDigits(e.Label) && strings.Trim(e.Label, "01") == "" { // "011"
			vector = strings.Split(e.Label, "")
		} else if e.Label != "" { // "0,1,1" or "0 1 1", but not a number such as "0,5"
			vector = strings.Fields(strings.Join(splitLabels(e.Label), " "))
		}
		if !isVector(vector) || e.Label != "" && len(vector) < 3 || len(vector) > emotion.MaxLabels {
			return nil
		}
		for j, value := range vector {
			_, ok := indicator(value)
			binary = binary && ok
			repeats = repeats || slices.Contains(vector[:j], value) || strings.Contains(tidyLabel(value), ".")
		}
		vectors[i] = vector
	}
	if !binary && !repeats {
		return nil
	}
	return s.labelByPosition(vectors)
}

func (s *Set) labelByPosition(vectors map[int][]string) error {
	var columns []Column
	for i := range s.Examples {
		vector := vectors[i]
		if vector == nil {
			continue
		} else if columns == nil {
			columns = make([]Column, len(vector))
		}
		if len(vector) != len(columns) {
			return textfile.At(s.Positions[i], fmt.Errorf("a vector of %d labels, where those above have %d", len(vector), len(columns)))
		}
		for j, value := range vector {
			columns[j] = Column{Name: strconv.Itoa(j), Value: value}
		}
		labels, err := indicated(columns)
		if err != nil {
			return textfile.At(s.Positions[i], fmt.Errorf(`%w; write scores or counts as votes, such as {"joy": 3}`, err))
		}
		s.Examples[i].Label, s.Examples[i].Labels = "", labels
	}
	return nil
}

// splitJoined reads doccano's "joy#anger" where the parts are labels themselves, as
// those of "FOOD#PRICE" are not, and "[joy]" in a file of lists.
func (s *Set) splitJoined(labels []string, o *Options) (changed bool) {
	alone, joiner := newSpeller(slices.Concat(o.Labels, labels)), ""
	for _, label := range slices.Sorted(slices.Values(labels)) {
		parts := partsOf(label, "#")
		switch {
		case slices.Contains(o.Labels, label):
		case len(parts) > 1 && (alone.knowsAll(parts) || slices.ContainsFunc(parts, alone.knows) && o.Columns.Label == "" || o.Columns.Labels != ""):
			joiner = "#"
		case o.Columns.Labels != "" && joiner == "":
			joiner = alone.joinerIn(label)
		}
	}
	lists := slices.ContainsFunc(s.Examples, func(e emotion.Example) bool { return e.Labels != nil })
	parts, speller := map[string][]string{}, newSpeller(o.Labels)
	for _, label := range labels {
		switch {
		case slices.Contains(o.Labels, label):
		case joiner != "" && len(partsOf(label, joiner)) > 1:
			parts[label] = respell(partsOf(label, joiner), speller.spell)
		case lists && label[0] == '[' && bracketed.MatchString(label):
			parts[label] = respell([]string{label[1 : len(label)-1]}, speller.spell)
		}
	}
	for i := 0; i < len(s.Examples) && len(parts) > 0; i++ {
		e := &s.Examples[i]
		var split []string
		for _, label := range append(e.Labels, e.Label) {
			if len(parts[label]) > 0 {
				split = append(split, parts[label]...)
			} else if label != "" {
				split = append(split, label)
			}
		}
		e.Label, e.Labels = "", split
	}
	return len(parts) > 0
}

// joinerIn finds a mark that may also be part of a label, if it stands between known ones.
func (s speller) joinerIn(label string) string {
	for _, joiner := range []string{"/", "+", "&", " "} {
		if parts := partsOf(label, joiner); len(parts) > 1 && s.knowsAll(parts) {
			return joiner
		}
	}
	return ""
}

func partsOf(label, joiner string) []string {
	if parts := strings.Split(label, joiner); len(parts) <= emotion.MaxLabels && !slices.ContainsFunc(parts, textfile.Blank) {
		return parts
	}
	return []string{label}
}

// refuseLists keeps "joy, anger" from becoming a label beside "joy" unnoticed.
func (s *Set) refuseLists(labels []string, o *Options) error {
	if o.Columns.Label != "" {
		return nil
	}
	keys := newSpeller(slices.Concat(labels, o.Labels))
	lists := map[string]bool{}
	for _, label := range labels {
		listed := strings.ContainsAny(label, labelSeparators) && slices.ContainsFunc(splitLabels(label), keys.knows)
		if (listed || keys.joinerIn(label) != "") && !slices.Contains(o.Labels, label) {
			lists[label] = true
		}
	}
	for i := 0; i < len(s.Examples) && len(lists) > 0; i++ {
		if label := s.Examples[i].Label; lists[label] {
			return textfile.At(s.Positions[i], textfile.Needs(fmt.Errorf("%s may be several labels or one", textfile.Quote(label)),
				roleLabels.option(), roleLabel.option()))
		}
	}
	return nil
}
