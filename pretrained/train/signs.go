package main

import (
	_ "embed"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

//go:embed glossary.tsv
var glossary string

// readGlosses returns plain words for the signs that the teacher cannot read: emoji,
// from Unicode's keywords, and emoticons, slang and ratings.
func readGlosses(share, language string) (map[string]string, error) {
	glosses := map[string]string{}
	for _, file := range []string{"annotations/en.xml", "annotations/zh.xml", "annotationsDerived/en.xml"} {
		data, err := os.ReadFile(filepath.Join(share, "unicode/cldr/common", file))
		if err != nil {
			return nil, err
		}
		var list struct {
			Annotations []struct {
				Emoji    string `xml:"cp,attr"`
				Type     string `xml:"type,attr"`
				Keywords string `xml:",chardata"`
			} `xml:"annotations>annotation"`
		}
		if err := xml.Unmarshal(data, &list); err != nil {
			return nil, err
		}
		for _, a := range list.Annotations {
			plain := strings.Map(withoutSkinTone, a.Emoji)
			switch {
			case a.Type != "" || !strings.ContainsFunc(plain, func(r rune) bool { return unicode.Is(unicode.So, r) }):
			case plain != a.Emoji && glosses[plain] != "":
				glosses[a.Emoji] = glosses[plain]
			case !strings.Contains(file, "Derived"):
				keywords := slices.DeleteFunc(strings.Split(a.Keywords, " | "), func(word string) bool { return strings.Contains(word, "face") || strings.Contains(word, "脸") })
				glosses[a.Emoji] = strings.Trim(glosses[a.Emoji]+", "+strings.Join(keywords, ", "), ", ")
			}
		}
	}
	for line := range strings.Lines(glossary) {
		if fields := strings.Split(strings.TrimSpace(line), "\t"); len(fields) == 3 && strings.Contains(fields[0], language) {
			for sign := range strings.SplitSeq(fields[2], "|") {
				glosses[sign] = fields[1]
			}
		}
	}
	verdicts := []string{"It is terrible.", "It is bad.", "It is average.", "It is good.", "It is excellent!"}
	for stars, verdict := range verdicts {
		for _, form := range map[string][]string{"en": {"%d/5", "%d out of 5", "%d stars", "%d star"}, "zh": {"%d星", "%d颗星"}}[language] {
			glosses[fmt.Sprintf(form, stars+1)] = verdict
		}
	}
	for points := range 11 {
		for _, form := range map[string][]string{"en": {"%d/10", "%d out of 10"}, "zh": {"%d/10"}}[language] {
			glosses[fmt.Sprintf(form, points)] = verdicts[max(points-1, 0)/2]
		}
	}
	return glosses, nil
}

func withoutSkinTone(r rune) rune {
	if r >= '🏻' && r <= '🏿' {
		return -1
	}
	return r
}
