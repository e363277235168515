package dataset

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/affect/affect/dataset/textfile"
)

// Columns names the columns of a table, or the keys of JSON objects, in any
// letter case. A path such as "data.text" names a nested key. An empty name is
// looked for among the usual ones.
type Columns struct {
	Text, ID        string
	Label           string   // one label
	Labels          string   // several, as a list or split by commas, semicolons or bars
	Indicators      []string // a column of 0 and 1 for each label
	Aspect, Article string
	User, Product   string
	Context, Time   string
	Votes           []string // a column for each emotion, or one that holds them all
}

// None as a name in [Columns] leaves that field unread.
const None = "-"

// role is what a column is to an example.
type role int

const (
	roleText role = iota
	roleLabel
	roleLabels
	roleID
	roleAspect
	roleArticle
	roleUser
	roleProduct
	roleContext
	roleTime
	roleVotes // all the votes in one column
	roles

	roleVote      // one emotion's votes
	roleIndicator // whether one label holds
	roleDay       // the date beside a time of day
	roleExtra
)

func (c Columns) byRole() [roles]string {
	return [roles]string{c.Text, c.Label, c.Labels, c.ID, c.Aspect, c.Article, c.User, c.Product, c.Context, c.Time}
}

// option names the field of Options that chooses the role's column.
func (r role) option() string {
	return "Columns." + [roles]string{"Text", "Label", "Labels", "ID", "Aspect", "Article", "User", "Product", "Context", "Time", "Votes"}[r]
}

// schema assigns roles to columns. JSON objects can differ in their keys, so it
// remembers its choices: a role stays with one name throughout a file.
type schema struct {
	named             [roles]string
	votes, indicators []string
	keyed             bool
	chosen            [roles]string   // the name that has each role
	unseen            map[string]role // names that the user gave and no row has had yet

	// The last row's columns.
	names, keys []string
	roles       []role
	guessed     []bool // by a rule
}

func newSchema(src source, o Options, p purpose) *schema {
	s := &schema{named: o.Columns.byRole(), votes: o.Columns.Votes, keyed: src.keyed, unseen: map[string]role{}}
	if len(s.votes) == 1 {
		s.named[roleVotes], s.votes = s.votes[0], nil
	} else if len(s.votes) > 1 {
		s.named[roleVotes] = None
	}
	if src.fixed || p == textOnly {
		s.votes = nil
	} else if len(o.Columns.Indicators) > 0 && !o.Unlabeled {
		s.indicators, s.named[roleLabel], s.named[roleLabels] = o.Columns.Indicators, None, None
	}
	for r, name := range s.named {
		switch r := role(r); {
		case p == textOnly && r != roleText, o.Unlabeled && (r == roleLabel || r == roleLabels):
			s.named[r] = None
		case src.fixed && name != None:
			s.named[r] = ""
		case name != "" && name != None:
			s.unseen[name] = r
		}
	}
	for _, name := range s.votes {
		s.unseen[name] = roleVotes
	}
	for _, name := range s.indicators {
		s.unseen[name] = roleLabels
	}
	// Naming one kind of label column rules the other out.
	if s.named[roleLabel] == "" && s.named[roleLabels] != "" && s.named[roleLabels] != None {
		s.named[roleLabel] = None
	} else if s.named[roleLabels] == "" && s.named[roleLabel] != "" {
		s.named[roleLabels] = None
	}
	return s
}

// assign sets s.roles for the columns of rec.
func (s *schema) assign(rec record) error {
	columns := rec.columns
	if s.roles != nil && slices.EqualFunc(columns, s.names, func(c Column, name string) bool { return c.Name == name }) {
		return nil
	}
	s.names, s.keys, s.roles = make([]string, len(columns)), make([]string, len(columns)), make([]role, len(columns))
	s.guessed = make([]bool, len(columns))
	for i, column := range columns {
		s.names[i], s.keys[i], s.roles[i] = column.Name, nameKey(column.Name), roleExtra
	}
	if err := s.assignNamed(); err != nil {
		return err
	}
	if !s.keyed {
		if err := s.finish(); err != nil {
			return err
		}
	}
	if err := s.assignUsual(rec.questions); err != nil {
		return err
	}
	s.assignRest()
	return nil
}

func (s *schema) assignNamed() error {
	take := func(name string, r role) error {
		found := s.free(nameKey(name))
		if len(found) > 1 { // "Text" beside "text"
			found = slices.DeleteFunc(found, func(i int) bool { return s.names[i] != name })
			if len(found) != 1 {
				return fmt.Errorf("several columns are named %s; rename all but one", textfile.Quote(name))
			}
		}
		for _, i := range found {
			s.roles[i] = r
			delete(s.unseen, name)
		}
		return nil
	}
	for r, name := range s.named {
		if name != "" && name != None {
			if err := take(name, role(r)); err != nil {
				return err
			}
		}
	}
	for _, name := range s.votes {
		if err := take(name, roleVote); err != nil {
			return err
		}
	}
	for _, name := range s.indicators {
		if err := take(name, roleIndicator); err != nil {
			return err
		}
	}
	return nil
}

func (s *schema) assignUsual(questions map[string]error) error {
	for r := range roles {
		if s.named[r] != "" {
			continue
		}
		found := s.candidates(r)
		if r == roleLabel && len(questions) > 0 {
			found = s.asked(questions)
		}
		var rivals []string
		for _, i := range found {
			rivals = append(rivals, s.names[i])
		}
		if len(found) == 1 && s.chosen[r] != "" && nameKey(s.chosen[r]) != s.keys[found[0]] {
			rivals = append(rivals, s.chosen[r])
		}
		if len(rivals) > 1 {
			return textfile.Needs(fmt.Errorf("any of %s could be the %s (the columns are %s)",
				textfile.Quote(rivals...), usual[r][0], textfile.Quote(s.names...)), r.option())
		}
		for _, i := range found {
			s.roles[i], s.chosen[r], s.guessed[i] = r, s.names[i], !slices.Contains(usual[r], s.keys[i])
		}
	}
	return nil
}

// candidates finds the columns that have the best of a role's usual names.
func (s *schema) candidates(r role) []int {
	found := s.free(usual[r][0])
	switch {
	case len(found) > 0:
		return found
	case s.chosen[r] != "":
		return s.free(nameKey(s.chosen[r]))
	case r == roleLabel && s.hasLabels():
		return nil
	}
	found = s.free(usual[r][1:]...)
	if r > roleLabels && len(found) > 1 {
		rank := func(i int) int { return slices.Index(usual[r], s.keys[i]) }
		return []int{slices.MinFunc(found, func(i, j int) int { return rank(i) - rank(j) })}
	}
	return found
}

// asked finds the columns that annotators filled: those named like labels, or else all.
func (s *schema) asked(questions map[string]error) []int {
	all := s.freeFunc(func(i int) bool { _, ok := questions[s.names[i]]; return ok })
	likely := slices.DeleteFunc(slices.Clone(all), func(i int) bool { return !slices.Contains(usual[roleLabel], s.keys[i]) })
	if len(likely) > 0 {
		return likely
	}
	return all
}

// assignRest gives roles to the columns that no usual name has claimed.
func (s *schema) assignRest() {
	for i, name := range s.names {
		if s.roles[i] == roleExtra && s.named[roleVotes] == "" && strings.HasPrefix(strings.ToLower(name), votePrefix) {
			s.roles[i] = roleVote
		}
	}
	answered := slices.ContainsFunc(s.roles, func(r role) bool { return r == roleLabels || r == roleVote }) ||
		s.chosen[roleVotes] != "" || s.named[roleVotes] != "" && s.named[roleVotes] != None
	for r := range roles {
		if s.named[r] == "" && s.chosen[r] == "" && (r != roleLabel || !answered) {
			s.guess(r)
		}
	}
	if slices.Contains(s.roles, roleTime) {
		for _, i := range s.free("date", "日期") {
			s.roles[i] = roleDay
		}
	}
}

// guess goes by the first rule that any column fits, and leaves it to the user if several do.
func (s *schema) guess(r role) {
	for _, rule := range rules[r] {
		found := s.freeFunc(func(i int) bool { return fits(s.names[i], rule) })
		if len(found) == 1 {
			s.roles[found[0]], s.chosen[r], s.guessed[found[0]] = r, s.names[found[0]], true
		}
		if len(found) > 0 {
			return
		}
	}
}

// votePrefix starts the names that flattening nested votes gives.
const votePrefix = "votes."

func (s *schema) hasLabels() bool { return s.chosen[roleLabels] != "" || len(s.free("labels")) > 0 }

// free finds the columns with any of the keys that have no role yet.
func (s *schema) free(keys ...string) []int {
	return s.freeFunc(func(i int) bool { return slices.Contains(keys, s.keys[i]) })
}

func (s *schema) freeFunc(wanted func(i int) bool) (found []int) {
	for i, r := range s.roles {
		if r == roleExtra && wanted(i) {
			found = append(found, i)
		}
	}
	return found
}

// finish reports a column that the user named and no row had.
func (s *schema) finish() error {
	if len(s.unseen) == 0 || s.roles == nil {
		return nil
	}
	name := slices.Min(slices.Collect(maps.Keys(s.unseen)))
	return missingColumn(s.unseen[name], name, s.names)
}

// missingColumn takes further options that may mend it.
func missingColumn(r role, name string, columns []string, further ...string) error {
	what := usual[r][0] + " column"
	if name != "" {
		what = "column " + textfile.Quote(name)
	}
	return textfile.Needs(fmt.Errorf("no %s among %s", what, textfile.Quote(columns...)), append([]string{r.option()}, further...)...)
}
