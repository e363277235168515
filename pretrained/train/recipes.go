package main

import (
	"regexp"
	"strings"

	"github.com/affect/affect/linear"
)

// A feature takes five bytes and two for each label; these keep a file under 4 MB.
const (
	polarityFeatures = 340_000
	emotionFeatures  = 200_000
)

func polarityModel(trust float64) linear.NGram {
	return linear.NGram{
		Features:    linear.Features{Fields: []string{"text"}, Negation: "flip", Contrast: 4, Skip: new(0)},
		MaxFeatures: polarityFeatures,
		Cost:        2.5,
		Trust:       &trust,
	}
}

func englishEmotion() recipe {
	return recipe{
		NGram:      linear.NGram{Features: linear.Features{Fields: []string{"text"}, Skip: new(0)}, MaxFeatures: emotionFeatures, Cost: 1.5},
		weights:    map[string]float32{"xed": 0.1},
		calibrated: []string{"goemotions"},
	}
}

func englishPolarity() recipe {
	return recipe{
		NGram:      polarityModel(0.1),
		weights:    map[string]float32{"goemotions": 0.5},
		calibrated: []string{"dynasent", "vader", "goemotions"},
		language: &language{
			opinions:  []string{"cebab", "dynasent", "goemotions", "mr", "vader"},
			clauseEnd: regexp.MustCompile(`[,.;:!?()]+|\b(but|and|because)\b`),
			shortest:  8, longest: 50,
			sure: 2.5, blandWeight: 0.01,
			praise: englishPraise, blame: englishBlame,
			negated:   regexp.MustCompile(`(?i)\b(not?|never|nothing|none|without|cannot|hardly)\b|n['’]?t\b`),
			negatable: regexp.MustCompile(`\b(is|was|are|were|am)\b`),
			judging:   regexp.MustCompile(`(?i)\b(very|so|too|really|quite|most)\b`),
			negations: split("$1 not|$1 not|$1 never|$1 hardly"),
			contrasts: split("%s, but %s|%s but %s|although %s, %s|%s; however, %s"),
			affirm:    split("%s|it is %s|that was %s|very %s|so %s|they are really %s"),
			deny:      split("not %s|it isn't %s|that wasn't %s|never %s|no %s|not %s at all|nothing %s|without any %s|I don't find it %s|we didn't %s them|you can't %s that"),
			facts:     englishFacts,
			stops:     split("|.|.|!"),
		},
	}
}

func chinesePolarity() recipe {
	return recipe{
		NGram:      polarityModel(0.2),
		weights:    map[string]float32{"cped": 0.25, "cped neutral": 0.35},
		calibrated: []string{"snownlp", "cped"},
		language: &language{
			han:       true,
			opinions:  []string{"snownlp"},
			clauseEnd: regexp.MustCompile(`[\s,.;:!?()，。；：！？（）、~～…]+|但是?|不过|可是|虽然`),
			shortest:  3, longest: 14,
			sure: 1.5, blandWeight: 0.03,
			praise: chinesePraise, blame: chineseBlame,
			negated:   regexp.MustCompile(`[不没无未别]`),
			negatable: regexp.MustCompile(`(很|非常|特别|比较|挺|十分)`),
			judging:   regexp.MustCompile(`[很太真挺好差最超极]|非常|特别|比较|十分|有点`),
			negations: split("不|不|不太|并不|一点也不|不是很|不算"),
			contrasts: split("%s，但%s|%s，但是%s|虽然%s，但是%s|%s，不过%s|%s，可是%s"),
			affirm:    split("%s|很%s|太%s了|真%s|有点%s|非常%s"),
			deny:      split("不%s|没有%s|没%s|并不%s|一点都不%s|没什么%s|不会%s|从来没%s过"),
			facts:     chineseFacts,
			stops:     split("||。|。|！"),
			subtitles: "cped",
		},
	}
}

func split(list string) []string { return strings.Split(list, "|") }
