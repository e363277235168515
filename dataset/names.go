package dataset

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/affect/affect/dataset/textfile"
)

// usual lists each role's names as nameKey gives them. The first outranks the rest.
// Two other names for a text or a label are ambiguous. For the remaining roles
// they mostly say the same, as "user_id" and "username" do, and the earlier wins.
var usual = [roles][]string{
	roleText: strings.Fields("text content review comment sentence utterance tweet message body essay phrase " +
		"reviewtext reviewbody commenttext tweettext fulltext sentimenttext reviews comments texts $undefined$ " + // the last is Label Studio's for a plain file
		"文本 评论 内容 正文 句子 评论内容 文本内容 微博内容 微博正文 微博中文内容 评价内容 評論 內容"),
	roleLabel: strings.Fields("label sentiment emotion emotions rating polarity class target stars star score starrating " +
		"sentimentlabel emotionlabel 标签 情绪标签 情感标签 情绪 情感 情感倾向 评分 星级 標籤 情緒"),
	roleLabels:  strings.Fields("labels"),
	roleID:      strings.Fields("id 编号 数据编号 序号"),
	roleAspect:  strings.Fields("aspect aspectterm aspectcategory 方面 方面词 评价对象"),
	roleArticle: strings.Fields("article news 新闻"),
	roleUser:    strings.Fields("user userid username reviewerid 用户 用户id"),
	roleProduct: strings.Fields("product productid businessid itemid asin 商品 商品id 产品"),
	roleContext: strings.Fields("context 上下文"),
	roleTime:    strings.Fields("time date datetime timestamp createdat 时间 日期 发布时间 评论时间"),
	roleVotes:   strings.Fields("votes 投票"),
}

// rules find a role's column where none has a usual name, the surest first. They
// match a name's words, in lower case with a space between them.
var rules = [roles][]*regexp.Regexp{
	roleText: patterns(
		`\b(text|content|body)$|(内容|內容|文本|正文)$`,
		`\b(review|comment|tweet|sentence|message)$|^(tweet|sentence|message|content)s$|^(verified|customer|clean|cleaned) (review|comment|tweet)s$|(评论|評論|留言|弹幕|评语|短评)$`,
		`\bfeedback$|^data$|^(用户|客户|顾客|买家|商品)?(评价|評價)$`),
	roleLabel: patterns(
		`\b(label|sentiment|emotion|polarity)s?$|^(label|sentiment|emotion) (name|class|type|category)$|(情感|情绪)$|^评价$|(情感|情绪|评价)(标签|类别|类型|分类|极性)$`,
		`\b(ratings?|stars)$|^review (score|star)$|(评分|評分|打分|星级|星級)$`,
		`^(cats|overall)$`),
	roleUser:    patterns(`^(author|reviewer|customer)( (id|name))?$|^(用户|用戶|会员|买家|评论者|评论人) ?(名|名称|昵称|编号|id)?$`),
	roleProduct: patterns(`^(product|item|goods|sku) (id|name|title)$|^(商品|产品|產品)(名|名称|名稱|标题|编号)$`),
	roleTime: patterns(
		`^`+written+` ?(date|datetime|timestamp|at|on|utc|日期)$`,
		`^`+written+` ?(time|created|时间|時間)$|^(created|posted|published)$`),
}

const written = `(reviews?|reviewed|comment|tweet|post|posted|pub|publish|published|create|created|creation|评价|評價|评论|評論|发布|發布|发表|创建|留言|微博发布)`

func patterns(expressions ...string) (compiled []*regexp.Regexp) {
	for _, expression := range expressions {
		compiled = append(compiled, regexp.MustCompile(expression))
	}
	return compiled
}

var (
	wordBreak = regexp.MustCompile(`([a-z])([A-Z])|[\s_.-]+`)
	// derived matches the names of counts, flags and a model's answers.
	derived = regexp.MustCompile(`\b(is|has|n|num|number|total|avg|average|mean|pred|predicted|model|vader|textblob)\b|是否|平均|预测`)
)

func fits(name string, rule *regexp.Regexp) bool {
	const longest = 40
	if len(name) > longest {
		return false
	}
	words := strings.ToLower(wordBreak.ReplaceAllString(norm.NFKC.String(strings.TrimSpace(name)), "$1 $2"))
	return rule.MatchString(words) && !derived.MatchString(words)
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

// recognize reports whether cells name the text column, and how many roles they name.
func (c Columns) recognize(cells []string) (hasText bool, known int) {
	var found [roles]bool
	for _, cell := range cells {
		r, exact := c.roleOf(cell)
		if r == roleExtra {
			continue
		} else if !found[r] {
			found[r], known = true, known+1
		}
		// A text such as "great review" fits a rule too, so that needs a second sign.
		hasText = hasText || (r == roleText || c.Text == None) && (exact || strings.Contains(cell, "_"))
	}
	return hasText || found[roleText] && known > 1, known
}

// roleOf reports what a name suggests, and whether it is a given or usual one.
func (c Columns) roleOf(name string) (_ role, exact bool) {
	const longest = 200
	if len(name) > longest || textfile.Blank(name) {
		return roleExtra, false
	}
	key, named := nameKey(name), c.byRole()
	given := func(other string) bool { return other != "" && other != None && nameKey(other) == key }
	switch r := slices.IndexFunc(named[:], given); {
	case r >= 0:
		return role(r), true
	case slices.ContainsFunc(c.Votes, given):
		return roleVotes, true
	case slices.ContainsFunc(c.Indicators, given):
		return roleLabels, true
	}
	guess := roleExtra
	for r := range roles {
		switch {
		case named[r] != "" && named[r] != None:
		case slices.Contains(usual[r], key):
			return r, true
		case guess == roleExtra && slices.ContainsFunc(rules[r], func(rule *regexp.Regexp) bool { return fits(name, rule) }):
			guess = r
		}
	}
	return guess, false
}

func columnNames(columns []Column) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return names
}
