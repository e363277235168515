package report

import (
	"cmp"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Language is that of a report's own words.
type Language string

// The languages.
const (
	English Language = "en"
	Chinese Language = "zh"
)

// say formats one of the report's phrases, which are written in English.
func (l Language) say(phrase string, args ...any) string {
	if l == Chinese {
		phrase = cmp.Or(chinesePhrases[phrase], phrase)
	}
	return message.NewPrinter(language.English).Sprintf(phrase, args...) // both write 1,000
}

// label translates the labels that ready models have.
func (l Language) label(name string) string {
	if l == Chinese {
		return cmp.Or(chineseLabels[name], name)
	}
	return name
}

var chineseLabels = map[string]string{
	"negative": "负面", "neutral": "中性", "positive": "正面",
	"anger": "愤怒", "disgust": "厌恶", "fear": "恐惧", "joy": "喜悦", "sadness": "悲伤", "surprise": "惊讶",
}

var chinesePhrases = map[string]string{
	"What people say":  "评论分析报告",
	"Texts judged: %d": "已分析 %d 条文本",
	"%s to %s":         "%s 至 %s",
	"in a language that the model does not know: %d": "另有 %d 条为模型不支持的语言",
	"without text: %d": "另有 %d 行没有文本",

	"Overall": "总体",
	"Each label's share with its 95%% interval, and the words that set its texts apart.": "各标签的占比、95%% 置信区间及其特征词。",
	"%d of %d": "%d / %d 条",

	"Aspects": "评价方面",
	"The most complained of first. The bar shows the labels of the texts that mention each.": "按抱怨数量排序。条形为提及该方面的文本中各标签的占比。",
	"No text mentions an aspect.":    "没有文本提及任何方面。",
	"Complaints: %d":                 "抱怨 %d 条",
	"Mentions: %d":                   "提及 %d 条",
	"%s of the texts (%s)":           "占 %s（%s）",
	"rising":                         "上升",
	"falling":                        "下降",
	"In their words":                 "典型评论",
	"Typical complaints and praise.": "各方面典型的抱怨与好评。",
	"The chart is the share of all texts that complain of the aspect.": "曲线为抱怨该方面的文本占比。",

	"By %s": "按 %s 分组",
	"A faint bar has fewer than %d texts. The words set a group apart from the rest.": "浅色条形表示不足 %d 条文本。所列词语是该组区别于其他组的特征词。",
	"Texts: %d":        "%d 条",
	"Complaints":       "抱怨",
	"(blank)":          "（空）",
	"(all the others)": "（其余各组）",

	"Over time": "时间趋势",
	"Each label's share by %s, with its 95%% interval.": "各标签每%s的占比及 95%% 置信区间。",
	"Left out for a missing or stray date: %d.":         "%d 条因日期缺失或异常未计入。",
	"day": "天", "week": "周", "month": "月", "year": "年",
	"The figures":     "详细数据",
	"Number of texts": "文本数量",

	"How to read this": "阅读说明",
	"The labels are a model's. An interval shows what chance could do to a share, and not the model's mistakes.":       "标签由模型判定。置信区间只反映随机误差，不包含模型的误判。",
	"Aspects, quotes and words come from a random sample of %d texts.":                                                 "评价方面、典型评论和特征词来自 %d 条文本的随机样本。",
	"The aspects were proposed from the texts. To change them, save this list as a file, edit it, and report with it.": "评价方面由文本自动归纳。如需修改，请将下表存为文件，编辑后重新生成报告。",
	"The aspects and their words": "各方面及其词语",

	// The workbook.
	"Groups": "分组", "Aspects over time": "方面趋势", "Quotes": "典型评论",
	"label": "标签", "column": "列", "value": "值", "start": "起始日期", "aspect": "方面", "quote": "评论", "trend": "趋势",
	"texts": "文本数", "unknown language": "未知语言", "without text": "无文本", "sampled": "样本数", "words": "词语", "complaints": "抱怨",
	"%s: count": "%s：数量", "%s: share": "%s：占比", "%s: low": "%s：下限", "%s: high": "%s：上限",
}
