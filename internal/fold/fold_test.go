package fold_test

import (
	"testing"

	"github.com/affect/affect/internal/fold"
)

func TestCopiesOfATextShareAKey(t *testing.T) {
	for want, copies := range map[string][]string{
		"nothappy!": {"Not happy!", " ＮＯＴ\u200b  happy！\n", "@bob: #NotHappy! https://a.example/b"},
		"很满意,干净":    {"很满意，干净", "很 滿意 , 乾淨", "//@小明:很满意，干净 t.cn/x"},
		"":          {"", " @bob www.example.org"},
	} {
		for _, text := range copies {
			if got := string(fold.AppendKey([]byte("key:"), text)); got != "key:"+want {
				t.Errorf("%q has the %s, want %s", text, got, want)
			}
		}
	}
}

func TestCopiesShareAFingerprintWhateverEndsThem(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"not happy .", "Not happy!!", true},
		{"很满意。", "很 滿意", true},
		{"fine :)", "fine :(", false},
		{"!!!", "", false},
	} {
		if same := fold.Fingerprint(c.a) == fold.Fingerprint(c.b); same != c.same {
			t.Errorf("%q and %q: same is %v", c.a, c.b, same)
		}
	}
}

func TestSimplifiedLeavesSimplifiedTextAlone(t *testing.T) {
	for text, want := range map[string]string{
		"這裡的服務讓人後悔 OK\xff": "这里的服务让人后悔 OK\xff",
		"乾隆年间著名的俱乐部":       "乾隆年间著名的俱乐部",
		"妳看著原著，效果顯著，睡不著":   "你看着原著，效果显著，睡不着",
	} {
		if got := fold.Simplified(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestChineseIsToldFromOtherText(t *testing.T) {
	for text, want := range map[string]bool{
		"": false, "好": true, "iPhone Pro Max 很好": true, "I loved the 北京 duck": false, "ThinkPad不错": true, "café 123": false,
	} {
		if fold.IsChinese(text) != want {
			t.Errorf("IsChinese(%q) is not %v", text, want)
		}
	}
}

func TestSegmentedTextIsToldFromSpacedClauses(t *testing.T) {
	for text, want := range map[string]bool{
		"酒店 的 位置 很 好 ， 离 地铁站 只有 5 分钟 。": true,
		"酒店的位置很好 离地铁站很近 前台也很热情 下次还来 ":   false,
		"好，不错，喜欢，推荐":                    false,
		"好\n不错\n喜欢\n推荐":                 false,
		"很好 推荐":                         false,
	} {
		if fold.IsSegmented(text) != want {
			t.Errorf("IsSegmented(%q) is not %v", text, want)
		}
	}
}
