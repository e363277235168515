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

func polarityModel(contrast, trust float64) linear.NGram {
	return linear.NGram{
		Fields: []string{"text"}, Negation: "mark", Contrast: contrast, Skip: new(0),
		MaxFeatures: polarityFeatures,
		Cost:        2.5,
		Trust:       &trust,
	}
}

func englishEmotion() recipe {
	return recipe{
		Fields: []string{"text"}, Skip: new(0), MaxFeatures: emotionFeatures, Cost: 1.5,
		weights:    map[string]float32{"xed": 0.1},
		calibrated: []string{"goemotions"},
	}
}

func englishPolarity() recipe {
	return recipe{
		NGram:      polarityModel(4, 0.1),
		weights:    map[string]float32{"goemotions": 0.5},
		calibrated: []string{"dynasent", "vader", "goemotions"},
		language: &language{
			opinions:  []string{"cebab", "dynasent", "goemotions", "mr", "vader"},
			clauseEnd: regexp.MustCompile(`[,.;:!?()]+|\b(but|and|because)\b`),
			shortest:  8, longest: 50,
			sure: 2.5, blandWeight: 0.01,
			phrases:   readPhrasebook(englishPhrases),
			negated:   regexp.MustCompile(`(?i)\b(not?|never|nothing|none|without|cannot|hardly)\b|n['’]?t\b`),
			negatable: regexp.MustCompile(`\b(is|was|are|were|am)\b`),
			judging:   regexp.MustCompile(`(?i)\b(very|so|too|really|quite|most)\b`),
			negations: split("$1 not|$1 not|$1 never|$1 hardly"),
			stops:     split("|.|.|!"),
		},
	}
}

func chinesePolarity() recipe {
	return recipe{
		NGram:      polarityModel(6, 0.15),
		weights:    map[string]float32{"cped": 0.25, "cped neutral": 0.35},
		calibrated: []string{"snownlp", "cped"},
		language: &language{
			opinions:  []string{"snownlp"},
			clauseEnd: regexp.MustCompile(`[\s,.;:!?()，。；：！？（）、~～…]+|但是?|不过|可是|虽然`),
			shortest:  3, longest: 14,
			sure: 1.5, blandWeight: 0.03,
			phrases:   readPhrasebook(chinesePhrases),
			negated:   regexp.MustCompile(`[不没无未别]`),
			negatable: regexp.MustCompile(`(很|非常|特别|比较|挺|十分)`),
			judging:   regexp.MustCompile(`[很太真挺好差最超极]|非常|特别|比较|十分|有点`),
			negations: split("不|不|不太|并不|一点也不|不是很|不算"),
			stops:     split("||。|。|！"),
			subtitles: "cped",
		},
	}
}

func split(list string) []string { return strings.Split(list, "|") }
