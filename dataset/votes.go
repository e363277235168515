package dataset

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/valyala/fastjson"
	"golang.org/x/text/unicode/norm"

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
		if !c.JSON {
			value = pythonToJSON(value)
		}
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
			return fmt.Errorf(`expected votes like {"joy": 3} or joy:3, found %s`, quote(value))
		}
		if err := d.addVote(row, pair[1], Column{Value: pair[2]}); err != nil {
			return err
		}
		value = value[len(pair[0]):]
	}
	return nil
}

func (d *decoder) addVoteObject(row *Row, object string) error {
	parsed, err := d.nested.Parse(object)
	if err != nil {
		return jsonError(err)
	}
	parsed.GetObject().Visit(func(name []byte, count *fastjson.Value) {
		if err != nil {
			return
		}
		if count.Type() == fastjson.TypeString {
			err = d.addVote(row, string(name), Column{Value: string(count.GetStringBytes())})
		} else {
			err = d.addVote(row, string(name), Column{Value: string(count.MarshalTo(nil)), JSON: true})
		}
	})
	return err
}

func (d *decoder) addVote(row *Row, name string, c Column) error {
	value := strings.TrimSpace(c.Value)
	if missing(value) && !strings.HasPrefix(value, "#") { // a formula that failed is not "no votes"
		return nil
	}
	count, err := parseCount(value, d.decimalComma && !c.JSON)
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

var (
	commaThousands = regexp.MustCompile(`^[1-9]\d{0,2}([, ]\d{3})+(\.\d+)?$`)
	commaDecimals  = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}([. ]\d{3})+),\d+$`)
	eitherMark     = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
)

// parseCount reads a number of votes. In a file whose semicolons suggest decimal
// commas, "1.200" and "1,200" could each mean two things.
func parseCount(value string, decimalComma bool) (float64, error) {
	number := norm.NFKC.String(value)
	switch {
	case decimalComma && eitherMark.MatchString(number):
		return 0, fmt.Errorf("%s may have a decimal mark or a thousands mark; write it without thousands marks, "+
			"and with more or fewer than three decimals", quote(value))
	case !strings.ContainsAny(number, ", "):
	case commaThousands.MatchString(number):
		number = strings.NewReplacer(",", "", " ", "").Replace(number)
	case commaDecimals.MatchString(number):
		number = strings.NewReplacer(",", ".", ".", "", " ", "").Replace(number)
	}
	count, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return 0, fmt.Errorf("%s is not a number of votes", quote(value))
	}
	return count, nil
}
