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

func TestSimplifiedLeavesSimplifiedTextAlone(t *testing.T) {
	for text, want := range map[string]string{
		"這裡的服務讓人後悔 OK\xff": "这里的服务让人后悔 OK\xff",
		"乾隆年间著名的俱乐部":       "乾隆年间著名的俱乐部",
	} {
		if got := fold.Simplified(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
