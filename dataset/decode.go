package dataset

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/affect/affect/emotion"
)

// decoder turns the records of one file into rows.
type decoder struct {
	schema       *schema
	dates        dateParser
	speller      speller
	voteNames    map[string]string // by their spelling in the file
	nested       fastjson.Parser
	purpose      purpose
	decimalComma bool
	unread       [roleExtra + 1]bool
	badTime      func(*RowError)
}

func newDecoder(src source, o Options, p purpose) *decoder {
	d := &decoder{
		schema: newSchema(src, o, p), dates: dateParser{order: o.DateOrder, given: o.DateOrder != ""},
		speller: newSpeller(o.Labels), voteNames: map[string]string{},
		purpose: p, decimalComma: src.decimalComma, badTime: o.BadTime,
	}
	for r := roleArticle; r < roles && o.Fields != nil; r++ {
		d.unread[r] = !slices.Contains(o.Fields, usual[r][0]) && (r != roleVotes || o.Unlabeled)
	}
	d.unread[roleVote] = d.unread[roleVotes]
	return d
}

func (d *decoder) decode(rec record, row *Row) error {
	s := d.schema
	if err := s.assign(rec.columns); err != nil {
		return at(rec.Position, err)
	}
	text := slices.Index(s.roles, roleText)
	if text < 0 && s.named[roleText] == None {
		text = len(s.roles)
	} else if text < 0 {
		err := missingColumn(roleText, s.named[roleText], s.names)
		if s.keyed {
			return &RowError{rec.Position, err}
		}
		return err
	}
	*row = Row{Position: rec.Position, Columns: rec.columns, Keyed: s.keyed, HasID: slices.Contains(s.roles, roleID), TextColumn: text}
	for i, column := range rec.columns {
		if column.JSON && column.Value == "null" || d.unread[s.roles[i]] {
			continue
		}
		if err := d.set(row, s.roles[i], column); err != nil {
			err = fmt.Errorf("column %s: %w", quote(column.Name), err)
			if s.roles[i] == roleTime && d.badTime != nil {
				row.Time = time.Time{}
				d.badTime(&RowError{rec.Position, err})
				continue
			}
			if errors.Is(err, errDateOrder) {
				return at(rec.Position, err)
			}
			return &RowError{rec.Position, err}
		}
	}
	if len(d.speller) > 0 && row.Votes != nil && row.Label == "" && row.Labels == nil {
		row.Votes = d.spellAsLabels(row.Votes)
	}
	if err := d.check(row); err != nil {
		return &RowError{rec.Position, err}
	}
	return nil
}

func (d *decoder) check(row *Row) error {
	if row.Label != "" && len(row.Labels) > 0 && !slices.Contains(row.Labels, row.Label) {
		return errors.New("the label and the labels disagree; choose with --label-column or --labels-column")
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
		var isList bool
		if row.Context, isList, err = d.list(c); !isList && !blank(c.Value) {
			row.Context = []string{c.Value}
		}
	case roleTime:
		value := c.Value
		if day := slices.Index(d.schema.roles, roleDay); day >= 0 && (blank(value) || timeOfDay.MatchString(value)) {
			value = row.Columns[day].Value + " " + value
		}
		row.Time, err = d.dates.parse(value)
	case roleVote:
		err = d.addVote(row, c.Name, c)
	case roleVotes:
		err = d.setVotes(row, c)
	default:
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
	if c.JSON && (c.Value[0] == '[' || c.Value[0] == '{') {
		return "", fmt.Errorf("expected one text, found %s; JSON needs an object for each row", quote(c.Value))
	}
	return c.Value, nil
}

// list reads a JSON list, or one that Python printed into a cell.
func (d *decoder) list(c Column) (items []string, isList bool, err error) {
	value := strings.TrimSpace(c.Value)
	if c.JSON && value[0] == '{' {
		return nil, false, fmt.Errorf("expected a value or a list, found %s", quote(value))
	}
	if !strings.HasPrefix(value, "[") {
		return nil, false, nil
	}
	parsed, err := d.nested.Parse(value)
	if err != nil {
		if parsed, err = d.nested.Parse(pythonToJSON(value)); err != nil {
			return nil, false, nil //nolint:nilerr // just text in brackets, such as [哈哈]
		}
	}
	items = []string{}
	for _, item := range parsed.GetArray() {
		switch item.Type() {
		case fastjson.TypeArray, fastjson.TypeObject:
			return nil, true, fmt.Errorf("expected a flat list, found %s", quote(value))
		case fastjson.TypeString:
			items = append(items, string(item.GetStringBytes()))
		case fastjson.TypeNull:
		default:
			items = append(items, item.String())
		}
	}
	return items, true, nil
}

func (d *decoder) setLabels(row *Row, r role, c Column) error {
	labels, isList, err := d.list(c)
	if err != nil {
		return err
	}
	if !isList && r == roleLabel {
		row.Label = d.speller.spell(c.Value)
		return nil
	}
	if !isList {
		labels = splitLabels(c.Value)
	}
	if len(labels) > emotion.MaxLabels {
		return fmt.Errorf("%d labels; the limit is %d", len(labels), emotion.MaxLabels)
	}
	labels = respell(labels, d.speller.spell)
	// Some tools call their single label "labels".
	if !isList && len(labels) == 1 && d.schema.named[roleLabels] == "" && d.schema.chosen[roleLabel] == "" {
		row.Label = labels[0]
	} else {
		row.Labels = labels
	}
	return nil
}

// identifier undoes the "12.0" that a table with gaps makes of 12.
func identifier(value string) string {
	value = strings.TrimSpace(value)
	if whole, ok := strings.CutSuffix(value, ".0"); ok && isDigits(whole) {
		return whole
	}
	return value
}

var pythonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`)

// pythonToJSON changes single quotes around strings to double ones.
func pythonToJSON(literal string) string {
	return pythonString.ReplaceAllStringFunc(literal, func(s string) string {
		if s[0] == '"' {
			return s
		}
		return `"` + pythonEscapes.Replace(s[1:len(s)-1]) + `"`
	})
}

var pythonEscapes = strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `"`, `\"`, `\x`, `\u00`)
