package main

import (
	"unicode"
	"unicode/utf8"

	"github.com/longbridgeapp/opencc"
)

// simplifiedSpellings maps each traditional character, as OpenCC writes it for
// Taiwan and Hong Kong too, to a simplified one. Characters that any conversion
// links share a spelling, so that a text reads the same in either script.
func simplifiedSpellings() (map[rune]rune, error) {
	spellings := map[rune]rune{}
	root := func(r rune) rune {
		for spellings[r] != 0 {
			r = spellings[r]
		}
		return r
	}
	for _, conversion := range []struct {
		name         string
		toSimplified bool
	}{{"t2s", true}, {"tw2s", true}, {"hk2s", true}, {"s2t", false}, {"s2tw", false}, {"s2hk", false}} {
		converter, err := opencc.New(conversion.name)
		if err != nil {
			return nil, err
		}
		for from := rune(0x3400); from <= 0x9fff; from++ {
			converted, err := converter.Convert(string(from))
			if err != nil {
				return nil, err
			}
			to, size := utf8.DecodeRuneInString(converted)
			if size != len(converted) || size != utf8.RuneLen(from) || !unicode.Is(unicode.Han, to) {
				continue
			}
			traditional, simplified := root(from), root(to)
			if !conversion.toSimplified {
				traditional, simplified = simplified, traditional
			}
			if traditional != simplified {
				spellings[traditional] = simplified
			}
		}
	}
	for from := range spellings {
		spellings[from] = root(from)
	}
	return spellings, nil
}
