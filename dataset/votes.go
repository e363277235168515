package dataset

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/affect/affect/dataset/textfile"
	"github.com/affect/affect/emotion"
)

var votePair = regexp.MustCompile(`^[\s,;|，；]*([^:=：]+)[:=：]\s*(\d[\d.]*(?:,\d+)*(?:[eE][-+]?\d+)?)[\s,;|，；]*`)

// setVotes reads a column that holds all the votes: an object, or "joy:3 anger:1".
func (d *decoder) setVotes(row *Row, c Column) error {
	value := strings.TrimSpace(c.Value)
	if missing(value) {
		return nil
	}
	if value[0] == '{' {
		return d.addVoteObject(row, value)
	}
	if !strings.ContainsAny(value, ":=：") && value[0] != '[' {
		if d.schema.named[roleVotes] != "" {
			return d.addVote(row, c.Name, c)
		}
		d.addExtra(row, c) // a review's count of helpful votes
		return nil
	}
	for value != "" {
		pair := votePair.FindStringSubmatch(value)
		if pair == nil {
			return fmt.Errorf(`expected votes like {"joy": 3} or joy:3, found %s`, textfile.Quote(value))
		}
		if err := d.addVote(row, pair[1], Column{Value: pair[2]}); err != nil {
			return err
		}
		value = value[len(pair[0]):]
	}
	return nil
}

func (d *decoder) addVoteObject(row *Row, object string) error {
	counts, err := d.json.literal(object)
	for _, count := range counts {
		err = cmp.Or(err, d.addVote(row, count.Name, count))
	}
	return err
}

func (d *decoder) addVote(row *Row, name string, c Column) error {
	value := strings.TrimSpace(c.Value)
	if missing(value) && !strings.HasPrefix(value, "#") { // a formula that failed is not "no votes"
		return nil
	}
	count, err := d.counts.parse(value, c.JSON)
	if err != nil {
		return err
	}
	if len(row.Votes) == emotion.MaxLabels {
		return fmt.Errorf("votes for over %d emotions, the limit", emotion.MaxLabels)
	}
	if row.Votes == nil {
		row.Votes = map[string]float64{}
	}
	row.Votes[d.voteName(name)] += count
	return nil
}

// voteName is in lower case, so that files agree on it even where the votes are a
// model's input and their names are not known.
func (d *decoder) voteName(spelling string) string {
	name, ok := d.voteNames[spelling]
	if !ok {
		name = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(norm.NFKC.String(spelling))), votePrefix)
		if len(d.voteNames) < emotion.MaxLabels {
			d.voteNames[spelling] = name
		}
	}
	return name
}

// spellAsLabels renames votes that are a row's answer, and so a model's labels.
func (d *decoder) spellAsLabels(votes map[string]float64) map[string]float64 {
	spelled := make(map[string]float64, len(votes))
	for name, count := range votes {
		spelled[cmp.Or(d.speller[labelKey(name)], name)] += count
	}
	return spelled
}

// countParser reads the numbers of votes in one file. "1.200" may mean two things,
// so it goes by the decimal mark that another number shows.
type countParser struct {
	decimalMark string
	eitherMark  bool // semicolons split the cells, so "1,200" is as doubtful
	workbook    bool // whose numbers have a decimal point, and no zero at the end

	lookAhead func() string // finds what later rows show; nil for a pipe
}

var (
	doubtfulNumber = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	pointNumber    = regexp.MustCompile(`^[1-9]\d{0,2}([, ]\d{3})+(\.\d+)?$|^\d*\.\d+$`)
	commaNumber    = regexp.MustCompile(`^[1-9]\d{0,2}([. ]\d{3})+(,\d+)?$|^\d+,\d+$`)

	plainDigits = map[string]*strings.Replacer{ // by decimal mark
		"":  strings.NewReplacer(),
		".": strings.NewReplacer(",", "", " ", ""),
		",": strings.NewReplacer(",", ".", ".", "", " ", ""),
	}
)

func (p *countParser) parse(value string, isJSON bool) (float64, error) {
	if isDigits(value) {
		if count, err := strconv.Atoi(value); err == nil { // several times faster than ParseFloat
			return float64(count), nil
		}
	}
	number := value
	if !isJSON {
		number = norm.NFKC.String(value)
		mark, ok := p.markOf(number)
		if !ok {
			return 0, fmt.Errorf("%s may have a decimal mark or a thousands mark; write it without thousands marks, "+
				"and with more or fewer than three decimals", textfile.Quote(value))
		}
		number = plainDigits[mark].Replace(number)
	}
	count, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return 0, fmt.Errorf("%s is not a number of votes", textfile.Quote(value))
	}
	return count, nil
}

// markOf finds the decimal mark of a number, and reports whether that is certain.
func (p *countParser) markOf(number string) (mark string, ok bool) {
	switch {
	case doubtfulNumber.MatchString(number):
		return p.settle(number)
	case pointNumber.MatchString(number):
		mark = "."
	case commaNumber.MatchString(number):
		mark = ","
	}
	if strings.ContainsAny(number, ".,") {
		p.decimalMark = cmp.Or(p.decimalMark, mark)
	}
	return mark, true
}

func (p *countParser) settle(doubtful string) (mark string, ok bool) {
	hasPoint := strings.Contains(doubtful, ".")
	if p.workbook && hasPoint && !strings.HasSuffix(doubtful, "0") {
		return ".", true
	}
	if p.decimalMark == "" && p.lookAhead != nil {
		p.decimalMark = p.lookAhead()
	}
	if p.decimalMark == "" && !hasPoint && !p.eitherMark {
		return ".", true
	}
	return p.decimalMark, p.decimalMark != ""
}
