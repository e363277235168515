package tokenize_test

import (
	"strings"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/tokenize"
	"github.com/affect/affect/tokenize/internal/tokentest"
)

func TestUnicodeWords(t *testing.T) {
	tokentest.Expect(t, tokenize.Unicode{}, map[string]string{
		"":                                      "",
		" \n\t\u200b":                           "",
		"Hello, World":                          "hello , world",
		"房间太小，WiFi也慢":                           "房 间 太 小 , wifi 也 慢",
		"㐀𠀀好〇":                                  "㐀 𠀀 好 〇",
		"ＧＯＯＤ　１２３ ｶﾞﾝ":                          "good 123 ガン",
		"𝐁𝐨𝐥𝐝 ﬁne ⼈ Brand™":                     "bold fine 人 brand ™",
		"Cafe\u0301 CAFÉ ΟΔΟΣ οδος":             "café café οδοσ οδοσ",
		"don't don’t don´t don`t":               "don't don't don't don't",
		"'tis the dogs' café's l'été":           "' tis the dogs ' café's l'été",
		"“good” ‘bad’ 说‘ok’好":                   `" good " ' bad ' 说 ' ok ' 好`,
		"3.5 or .5 of $1,000.50":                "3.5 or .5 of $ 1,000.50",
		"301，2楼 8/10":                           "301 , 2 楼 8 / 10",
		"well-made _very_ plot:bad":             "well - made _ very _ plot : bad",
		"\ufeffgo\u200bo\u00add\u200d 满\u200b意": "good 满 意",
		"a\xffb\x00c\xe4\xb8 d\xe4":             "a b c d",
	})
}

func TestUnicodeKeepsEmoticonsWhole(t *testing.T) {
	tokentest.Expect(t, tokenize.Unicode{}, map[string]string{
		"ok👍🏽👨‍👩‍👧🇨🇳🇺🇸好":               "ok 👍🏽 👨‍👩‍👧 🇨🇳 🇺🇸 好",
		"❤️❤ 1️⃣ #️⃣":                  "❤ ❤ 1⃣ #⃣",
		"好[嘻嘻][笑cry][doge]":            "好 [嘻嘻] [笑cry] [doge]",
		"[1] [] [a b]":                 "[ 1 ] [ ] [ a b ]",
		"fun:) :-( ;D :'( :))) 好：）啊":   "fun :) :-( ;d :'( :) 好 :) 啊",
		"<3 </3 <333 <30 <3.5":         "<3 </3 <3 < 30 < 3.5",
		"^_^ T_T >_< -__- ^^ o.O 哦→_→": "^_^ t_t >_< -__- ^^ o.o 哦 →_→",
		"😀→_→":                         "😀 →_→",
		"如下：（1）配置：（内存） re:post":        "如 下 : ( 1 ) 配 置 : ( 内 存 ) re : post",
	})
}

func TestUnicodeReadsScrapedText(t *testing.T) {
	tokentest.Expect(t, tokenize.Unicode{}, map[string]string{
		"one<br /><br />two<BR>three</p>four":          "one | two | three | four",
		"one&lt;br /&gt;two":                           "one | two",
		`a <i>fine</i> <a href="x?a=1&b">film</a>`:     "a fine film",
		"a < b and c > d":                              "a < b and c > d",
		"a <b and c> d <sigh> <br":                     "a < b and c > d < sigh > < br",
		"don&#39;t&nbsp;caf&eacute; &amp;quot;x &lt;3": `don't café " x <3`,
		"好&hellip;&nbsp&#x597D;":                       "好 ... | 好",
		"AT&T; R&amp;D &notit;":                        "at & t ; r & d & notit ;",
		"see https://a.example/b?c=1&d=2. Good":        "see . | good",
		"看http://t.example/Rx，好 (www.example.org)":     "看 , 好 ( )",
	})
}

func TestEveryTokenizerReadsSocialText(t *testing.T) {
	for _, tokenizer := range []emotion.Tokenizer{tokenize.Unicode{}, tokenize.Whitespace{}, tokenize.Learned{}} {
		tokentest.Expect(t, tokenizer, map[string]string{
			"滿 乾 麼":                                      "满 干 么",
			"@happy_bob: so ＠开心果 bad @a@b":               "so bad",
			"好//@小明:差//@Bob：嗯":                           "好 | 差 | 嗯",
			"a HTTP://localhost/x t.cn/Ab1 www.a.org/@b": "a",
			"http://t.cn/x//@小明:好":                       "好",
			"https://a.example/#NotHappy":                "",
			"#NotHappy #so_sad #USAToday #top10 #FAIL":   "not happy so sad usa today top 10 fail",
			"#好# 差": "好 差",
			"好 [ 衰 ] [ 笑 cry ] [ 淚 ] [ a b ]": "好 [衰] [笑cry] [泪] [ a b ]",
		})
	}
	tokentest.Expect(t, tokenize.Unicode{}, map[string]string{
		"f@ck a@b.org @ 5 @_@ c# #1 f#ck": "f @ ck a @ b . org @ 5 @_@ c # # 1 f # ck",
		"awww.so good.bad/ugly @bob:)":    "awww . so good . bad / ugly :)",
		"@客服你们的东西实在是太差了我要退货":              "@ 客 服 你 们 的 东 西 实 在 是 太 差 了 我 要 退 货",
	})
}

func TestTheFirstFormIsKept(t *testing.T) {
	const text = "滿 @Bob #NotHappy http://a.example t.cn/x ok😀"
	for tokenizer, want := range map[emotion.Tokenizer]string{
		tokenize.Unicode{Form: "v1"}:    "滿 @ bob # nothappy <url> t . cn / x ok 😀",
		tokenize.Learned{Form: "v1"}:    "滿 @ bob # nothappy <url> t . cn / x ok 😀",
		tokenize.Whitespace{Form: "v1"}: "滿 @bob #nothappy http://a.example t.cn/x ok😀",
	} {
		tokentest.Expect(t, tokenizer, map[string]string{text: want})
	}
}

func TestUnicodeSentences(t *testing.T) {
	tokentest.Expect(t, tokenize.Unicode{}, map[string]string{
		"Good. bad! Why?! No":                    "good . | bad ! | why ? ! | no",
		"好。差！！！真的？嗯；对":                           "好 。 | 差 ! ! ! | 真 的 ? | 嗯 ; 对",
		"one\r\ntwo\n\nthree\u2028four":          "one | two | three | four",
		"Mr. Li, e.g. J. K. Wu of the U.S. Army": "mr. li , e.g. j. k. wu of the u.s. army",
		"So do I. It's 3.5. Isn't it. Yes":       "so do i . | it's 3.5 . | isn't it . | yes",
		"cats etc. and dogs etc. The end":        "cats etc. and dogs etc. | the end",
		`He said "Go." "No!" she said.`:          `he said " go . " | " no ! " she said .`,
		"他说：“好。”我走了。“再见！”":                       `他 说 : " 好 。 " | 我 走 了 。 | " 再 见 ! "`,
		"—Mr. Li 👉https://a.example":             "— mr. li 👉",
		"the U.S… a._…":                          "the u.s ... a . | _ ...",
		"(Fine.) Next":                           "( fine . ) | next",
		"is.... funny… Really":                   "is ... funny ... | really",
		"唉……算了。。。好":                              "唉 ... | 算 了 。 。 。 | 好",
		"bad.The shop.com":                       "bad . | the shop . com",
		"Great! 😀 :) Next 好！[赞]走":                "great ! 😀 :) | next 好 ! [赞] | 走",
		`"Wow!", He said`:                        `" wow ! " , he said`,
	})
}

func TestWhitespace(t *testing.T) {
	tokentest.Expect(t, tokenize.Whitespace{}, map[string]string{
		"": "",
		"房间　太小 ！ ！ ” 不 满意 。":               `房间 太小 ! ! " | 不 满意 。`,
		"Well-Made ,  it IS . yes\nno":     "well-made , it is . | yes | no",
		`Mr. Li, e.g. said "go." Then 3.5`: `mr. li, e.g. said "go." | then 3.5`,
		"a<br />b <unk> c\xffd":            "a | b <unk> c d",
	})
}

func TestSpansPointIntoTheOriginal(t *testing.T) {
	const text = "\ufeffＡb，<i>don&#39;t</i> ❤️好\xff…… Ⱥ http://a.example. #NotSo_bad 滿@小明 ok"
	var tokens emotion.Tokens
	if err := (tokenize.Unicode{}).Tokenize(text, &tokens); err != nil {
		t.Fatal(err)
	}
	var spans []string
	for i := range tokens.Len() {
		start, end := tokens.Span(i)
		spans = append(spans, text[start:end])
	}
	if got, want := strings.Join(spans, " "), "Ａb ， don&#39;t ❤️ 好 …… Ⱥ . Not So bad 滿 ok"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLongWordsAreClipped(t *testing.T) {
	for _, tokenizer := range []emotion.Tokenizer{tokenize.Unicode{}, tokenize.Whitespace{}} {
		tokentest.Expect(t, tokenizer, map[string]string{
			strings.Repeat("A", 5000) + " b":      strings.Repeat("a", 96) + " b",
			"x" + strings.Repeat("e\u0301", 5000): "x" + strings.Repeat("é", 47),
		})
	}
}
