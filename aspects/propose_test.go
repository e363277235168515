package aspects_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/aspects"
)

func propose(t *testing.T, texts ...string) aspects.List {
	t.Helper()
	list, err := aspects.Propose(t.Context(), func(yield func(string, error) bool) {
		slices.Values(texts)(func(text string) bool { return yield(text, nil) })
	})
	if err != nil {
		t.Fatal(err)
	}
	return list
}

// Each subject has its own two nouns and its own opinions, none of which the package knows.
func TestProposalsAreTheTargetsOfOpinionsGroupedByMeaning(t *testing.T) {
	for _, c := range []struct {
		form, aside string
		subjects    [][]string
	}{
		{"the %s is very %s . ", "we parked near my cousin , %d times", [][]string{
			{"engine", "motor", "noisy", "powerful"}, {"seat", "cushion", "soft", "roomy"}, {"paint", "varnish", "shiny", "flaky"},
		}},
		{"它 的 %s 非常 %s 。 ", "我 和 表哥 开车 去 上海 %d 次", [][]string{
			{"引擎", "马达", "吵闹", "强劲"}, {"座椅", "坐垫", "柔软", "宽敞"}, {"车漆", "涂层", "光亮", "斑驳"},
		}},
	} {
		random := rand.New(rand.NewPCG(1, 1))
		var texts []string
		for i := range 1200 {
			words := c.subjects[random.IntN(len(c.subjects))]
			texts = append(texts, fmt.Sprintf(c.form+c.aside, words[random.IntN(2)], words[2+random.IntN(2)], i))
		}
		list := propose(t, texts...)
		for _, words := range c.subjects {
			both := func(a aspects.Aspect) bool {
				return len(a.Words) == 1 && slices.Contains(words[:2], a.Name) && slices.Contains(words[:2], a.Words[0])
			}
			if len(list) != len(c.subjects) || !slices.ContainsFunc(list, both) {
				t.Errorf("%q are not one aspect of:\n%s", words[:2], list)
			}
		}
	}
}

func TestAFewTextsGetTheCommonAspectsThatTheyMention(t *testing.T) {
	if names := propose(t, "价格便宜，就是快递太慢了", "Rude staff", "It rained").Names(); strings.Join(names, " ") != "service 价格 物流" {
		t.Errorf("proposed %q", names)
	}
	if list := propose(t); len(list) != 0 {
		t.Errorf("proposed %q from nothing", list)
	}
}
