package dataset

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Columns names the columns of a table, or the keys of JSON objects, in any
// letter case. An empty name is looked for among the usual ones.
type Columns struct {
	Text, ID      string
	Label         string // one label
	Labels        string // several, as a list or split by commas, semicolons or bars
	Article       string
	User, Product string
	Context, Time string
	Votes         []string // a column for each emotion, or one that holds them all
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
	roleArticle
	roleUser
	roleProduct
	roleContext
	roleTime
	roleVotes // all the votes in one column
	roles

	roleVote // one emotion's votes
	roleDay  // the date beside a time of day
	roleExtra
)

// usual lists each role's names as nameKey gives them. The first outranks the rest.
// Two other names for a text or a label are ambiguous. For the remaining roles
// they mostly say the same, as "user_id" and "username" do, and the earlier wins.
var usual = [roles][]string{
	roleText: strings.Fields("text content review comment sentence utterance tweet message body essay phrase " +
		"reviewtext reviewbody commenttext tweettext fulltext sentimenttext reviews comments texts " +
		"文本 评论 内容 正文 句子 评论内容 文本内容 微博内容 微博正文 微博中文内容 评价内容 評論 內容"),
	roleLabel: strings.Fields("label sentiment emotion emotions rating polarity class target stars star score starrating " +
		"sentimentlabel emotionlabel 标签 情绪标签 情感标签 情绪 情感 情感倾向 评分 星级 標籤 情緒"),
	roleLabels:  strings.Fields("labels"),
	roleID:      strings.Fields("id 编号 数据编号 序号"),
	roleArticle: strings.Fields("article news 新闻"),
	roleUser:    strings.Fields("user userid username reviewerid 用户 用户id"),
	roleProduct: strings.Fields("product productid businessid itemid asin 商品 商品id 产品"),
	roleContext: strings.Fields("context 上下文"),
	roleTime:    strings.Fields("time date datetime timestamp createdat 时间 日期 发布时间 评论时间"),
	roleVotes:   strings.Fields("votes 投票"),
}

func (r role) flag() string {
	if r == roleVotes {
		return "--vote-columns"
	}
	return "--" + usual[r][0] + "-column"
}

// nameKey makes "User ID", "user_id" and "userId" one name.
func nameKey(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(name))
}

func (c Columns) byRole() [roles]string {
	return [roles]string{c.Text, c.Label, c.Labels, c.ID, c.Article, c.User, c.Product, c.Context, c.Time}
}

// recognize reports whether cells name the text column, and how many roles they name.
func (c Columns) recognize(cells []string) (hasText bool, known int) {
	const longestName = 200
	var keys []string
	for _, cell := range cells {
		if len(cell) <= longestName && !blank(cell) {
			keys = append(keys, nameKey(cell))
		}
	}
	for r, name := range c.byRole() {
		wanted := usual[r]
		if name != "" && name != None {
			wanted = []string{nameKey(name)}
		} else if role(r) == roleVotes && len(c.Votes) > 0 {
			wanted = []string{nameKey(c.Votes[0])}
		}
		if slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(wanted, key) }) {
			known++
			hasText = hasText || role(r) == roleText || c.Text == None
		}
	}
	return hasText, known
}

// schema assigns roles to columns. JSON objects can differ in their keys, so it
// remembers its choices: a role stays with one name throughout a file.
type schema struct {
	named  [roles]string
	votes  []string
	keyed  bool
	chosen [roles]string   // the name that has each role
	unseen map[string]role // names that the user gave and no row has had yet

	// The last row's columns.
	names, keys []string
	roles       []role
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
	// Naming one kind of label column rules the other out.
	if s.named[roleLabel] == "" && s.named[roleLabels] != "" && s.named[roleLabels] != None {
		s.named[roleLabel] = None
	} else if s.named[roleLabels] == "" && s.named[roleLabel] != "" {
		s.named[roleLabels] = None
	}
	return s
}

// assign sets s.roles for columns.
func (s *schema) assign(columns []Column) error {
	if s.roles != nil && slices.EqualFunc(columns, s.names, func(c Column, name string) bool { return c.Name == name }) {
		return nil
	}
	s.names, s.keys, s.roles = make([]string, len(columns)), make([]string, len(columns)), make([]role, len(columns))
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
	return s.assignUsual()
}

func (s *schema) assignNamed() error {
	take := func(name string, r role) error {
		found := s.free(nameKey(name))
		if len(found) > 1 { // "Text" beside "text"
			found = slices.DeleteFunc(found, func(i int) bool { return s.names[i] != name })
			if len(found) != 1 {
				return fmt.Errorf("several columns are named %s; rename all but one", quote(name))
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
	return nil
}

func (s *schema) assignUsual() error {
	for r := range roles {
		if s.named[r] != "" {
			continue
		}
		found := s.free(usual[r][0])
		if len(found) == 0 && s.chosen[r] != "" {
			found = s.free(nameKey(s.chosen[r]))
		} else if len(found) == 0 && (r != roleLabel || !s.hasLabels()) {
			found = s.free(usual[r][1:]...)
			if r > roleLabels && len(found) > 1 {
				rank := func(i int) int { return slices.Index(usual[r], s.keys[i]) }
				found = []int{slices.MinFunc(found, func(i, j int) int { return rank(i) - rank(j) })}
			}
		}
		var rivals []string
		for _, i := range found {
			rivals = append(rivals, s.names[i])
		}
		if len(found) == 1 && s.chosen[r] != "" && nameKey(s.chosen[r]) != s.keys[found[0]] {
			rivals = append(rivals, s.chosen[r])
		}
		if len(rivals) > 1 {
			return fmt.Errorf("any of %s could be the %s; choose with %s (the columns are %s)",
				quoteAll(rivals), usual[r][0], r.flag(), quoteAll(s.names))
		}
		for _, i := range found {
			s.roles[i], s.chosen[r] = r, s.names[i]
		}
	}
	for i, name := range s.names {
		switch {
		case s.roles[i] != roleExtra:
		case s.named[roleVotes] == "" && strings.HasPrefix(strings.ToLower(name), votePrefix):
			s.roles[i] = roleVote
		case (s.keys[i] == "date" || s.keys[i] == "日期") && slices.Contains(s.roles, roleTime):
			s.roles[i] = roleDay
		}
	}
	return nil
}

// votePrefix starts the names that flattening nested votes gives.
const votePrefix = "votes."

func (s *schema) hasLabels() bool { return s.chosen[roleLabels] != "" || len(s.free("labels")) > 0 }

// free finds the columns with any of the keys that have no role yet.
func (s *schema) free(keys ...string) (found []int) {
	for i, key := range s.keys {
		if s.roles[i] == roleExtra && slices.Contains(keys, key) {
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

func missingColumn(r role, name string, columns []string) error {
	if name == "" {
		return fmt.Errorf("no %s column among %s; name it with %s", usual[r][0], quoteAll(columns), r.flag())
	}
	return fmt.Errorf("no column %s for %s; the columns are %s", quote(name), r.flag(), quoteAll(columns))
}
