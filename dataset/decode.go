package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/affect/affect/dataset/textfile"
)

// decoder turns the records of one file into rows.
type decoder struct {
	schema    *schema
	dates     dateParser
	speller   speller
	voteNames map[string]string // by their spelling in the file
	json      jsonParser
	counts    countParser
	purpose   purpose
	unread    [roleExtra + 1]bool
	badTime   func(*RowError)
}

func newDecoder(src source, o Options, p purpose) *decoder {
	d := &decoder{
		schema:  newSchema(src, o, p),
		dates:   dateParser{order: o.DateOrder, given: o.DateOrder != "", places: map[string]*time.Location{}},
		speller: newSpeller(o.Labels), voteNames: map[string]string{},
		purpose: p, counts: countParser{eitherMark: src.separator == ";", workbook: src.workbook}, badTime: o.BadTime,
	}
	for r := roleAspect; r < roles && o.Fields != nil; r++ {
		d.unread[r] = !slices.Contains(o.Fields, usual[r][0]) && (r != roleVotes || o.Unlabeled)
	}
	d.unread[roleVote] = d.unread[roleVotes]
	return d
}

func (d *decoder) decode(rec record, row *Row) error {
	s := d.schema
	if err := s.assign(rec); err != nil {
		return textfile.At(rec.Position, err)
	}
	text := slices.Index(s.roles, roleText)
	if text < 0 && s.named[roleText] == None {
		text = len(s.roles)
	} else if text < 0 {
		err := missingColumn(roleText, s.named[roleText], s.names)
		if s.keyed {
			return textfile.BadRow(rec.Position, err)
		}
		return err
	}
	*row = Row{Position: rec.Position, Columns: rec.columns, Keyed: s.keyed, HasID: slices.Contains(s.roles, roleID), TextColumn: text}
	for i := range rec.columns {
		if err := d.decodeColumn(rec, i, row); err != nil {
			return err
		}
	}
	if len(s.indicators) > 0 {
		if err := d.setIndicated(row); err != nil {
			return textfile.BadRow(rec.Position, err)
		}
	}
	if len(d.speller) > 0 && row.Votes != nil && row.Label == "" && row.Labels == nil {
		row.Votes = d.spellAsLabels(row.Votes)
	}
	if err := d.check(row); err != nil {
		return textfile.BadRow(rec.Position, err)
	}
	return nil
}

func (d *decoder) decodeColumn(rec record, i int, row *Row) error {
	column, r := rec.columns[i], d.schema.roles[i]
	if column.null() {
		return nil
	}
	// A model may have been given one of these as a further column.
	if r == roleExtra || r == roleAspect || d.schema.guessed[i] && r > roleLabels {
		d.addExtra(row, column)
	}
	if d.unread[r] {
		return nil
	}
	err := d.set(row, r, column)
	if err == nil && (r == roleLabel || r == roleLabels) {
		err = rec.questions[column.Name]
	}
	if err == nil {
		return nil
	}
	bad := &RowError{Position: rec.Position, Err: fmt.Errorf("column %s: %w", textfile.Quote(column.Name), err)}
	switch {
	case r == roleTime && d.badTime != nil:
		d.badTime(bad)
		return nil
	case errors.Is(err, errDateOrder):
		return textfile.At(bad.Position, bad.Err)
	}
	return bad
}

func (d *decoder) check(row *Row) error {
	if row.Label != "" && len(row.Labels) > 0 && !slices.Contains(row.Labels, row.Label) {
		return textfile.Needs(errors.New("the label and the labels disagree"), roleLabel.option(), roleLabels.option())
	}
	if d.purpose == learning && row.Text == "" && slices.ContainsFunc(row.Columns, saysTotal) {
		return errors.New("a row of totals, not an example")
	}
	return row.Validate()
}

func saysTotal(c Column) bool {
	return slices.Contains([]string{"total", "合计", "总计"}, nameKey(c.Value))
}

func (d *decoder) set(row *Row, r role, c Column) (err error) {
	switch r {
	case roleText:
		row.Text, err = prose(c)
	case roleAspect:
		if aspect := strings.TrimSpace(c.Value); !missing(aspect) {
			row.Aspect, err = prose(Column{Value: aspect, JSON: c.JSON})
		}
	case roleArticle:
		row.Article, err = prose(c)
	case roleID:
		row.ID = identifier(c.Value)
		row.NumericID = c.JSON && isDecimal(row.ID)
	case roleUser:
		row.User = identifier(c.Value)
	case roleProduct:
		row.Product = identifier(c.Value)
	case roleLabel, roleLabels:
		err = d.setLabels(row, r, c)
	case roleContext:
		row.Context, err = d.sentences(c)
	case roleTime:
		value := c.Value
		if day := slices.Index(d.schema.roles, roleDay); day >= 0 && (textfile.Blank(value) || timeOfDay.MatchString(value)) {
			value = row.Columns[day].Value + " " + value
		}
		row.Time, err = d.dates.parse(value)
	case roleVote:
		err = d.addVote(row, c.Name, c)
	case roleVotes:
		err = d.setVotes(row, c)
	case roleDay:
		d.addExtra(row, c)
	}
	return err
}

func (d *decoder) addExtra(row *Row, c Column) {
	if d.purpose == textOnly || c.Name == "" {
		return
	}
	if row.Extra == nil {
		row.Extra = map[string]string{}
	}
	row.Extra[c.Name] = c.Value
}

func prose(c Column) (string, error) {
	if c.nested() {
		return "", fmt.Errorf("expected one text, found %s; a nested one is named by its path, such as data.text", textfile.Quote(c.Value))
	}
	return c.Value, nil
}

// sentences reads a JSON or Python list of texts, or else one text.
func (d *decoder) sentences(c Column) ([]string, error) {
	if value := strings.TrimSpace(c.Value); strings.HasPrefix(value, "[") {
		if items, err := d.json.literal(value); err == nil { // or else just text in brackets, such as [哈哈]
			return flatList(items)
		}
	}
	if textfile.Blank(c.Value) {
		return nil, nil
	}
	text, err := prose(c)
	return []string{text}, err
}

func flatList(items []Column) ([]string, error) {
	values := []string{}
	for _, item := range items {
		if item.nested() {
			return nil, fmt.Errorf("expected a flat list, found %s in it", textfile.Quote(item.Value))
		} else if !item.null() {
			values = append(values, item.Value)
		}
	}
	return values, nil
}

// Category tidies a value that rows are grouped by: " 12.0" is "12", and a missing one such as "N/A" is empty.
func Category(value string) string {
	if value = identifier(value); missing(value) {
		return ""
	}
	return value
}

// identifier undoes the "12.0" that a table with gaps makes of 12.
func identifier(value string) string {
	value = strings.TrimSpace(value)
	if whole, ok := strings.CutSuffix(value, ".0"); ok && isDigits(whole) {
		return whole
	}
	return value
}
