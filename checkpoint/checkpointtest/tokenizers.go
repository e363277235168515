package checkpointtest

import (
	"slices"
	"strings"

	"github.com/affect/affect/checkpoint"
	"github.com/affect/affect/checkpoint/tokenizer"
)

var commonWords = strings.Fields(`the a is was and but not very good great love bad awful hate movie food service room
	好 不 很 太 坏 差 棒 喜 欢 讨 厌 房 间 服 务 我 的 了 ， 。`)

// tokenizer returns the tokenizer's files, and how many tokens it has.
func (s Spec) tokenizer() (files map[string][]byte, size int) {
	words := slices.Concat(commonWords, s.Words)
	var file object
	switch s.Architecture {
	case checkpoint.RoBERTa:
		file, size = bpe(words)
	case checkpoint.XLMRoBERTa:
		file, size = unigram(words)
	default:
		pieces := wordPieces(words)
		return map[string][]byte{"vocab.txt": []byte(strings.Join(pieces, "\n") + "\n")}, len(pieces)
	}
	file["added_tokens"] = []object{}
	return map[string][]byte{"tokenizer.json": marshal(file)}, size
}

// pieceSet numbers distinct pieces in the order in which they come.
type pieceSet struct {
	list []string
	ids  map[string]int
}

// add reports whether any piece is new.
func (p *pieceSet) add(pieces ...string) bool {
	if p.ids == nil {
		p.ids = map[string]int{}
	}
	before := len(p.list)
	for _, piece := range pieces {
		if _, ok := p.ids[piece]; !ok {
			p.ids[piece], p.list = len(p.list), append(p.list, piece)
		}
	}
	return len(p.list) > before
}

func wordPieces(words []string) []string {
	var p pieceSet
	p.add("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]")
	for r := '!'; r <= '~'; r++ {
		p.add(string(r), "##"+string(r))
	}
	p.add(words...)
	return p.list
}

var robertaSpecials = []string{"<s>", "<pad>", "</s>", "<unk>", "<mask>"}

// bpe joins each word from left to right, first where it follows a space.
func bpe(words []string) (file object, size int) {
	var p pieceSet
	bytes := tokenizer.BytePieces()
	p.add(robertaSpecials...)
	p.add(bytes[:]...)
	merges := [][2]string{}
	for _, space := range []string{" ", ""} {
		for _, word := range words {
			left := ""
			for _, b := range []byte(space + word) {
				if p.add(left + bytes[b]) {
					merges = append(merges, [2]string{left, bytes[b]})
				}
				left += bytes[b]
			}
		}
	}
	return object{
		"pre_tokenizer": object{"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true},
		"model":         object{"type": "BPE", "vocab": p.ids, "merges": merges},
	}, len(p.list)
}

func unigram(words []string) (file object, size int) {
	var p pieceSet
	p.add(robertaSpecials...)
	p.add("▁")
	for r := '!'; r <= '~'; r++ {
		p.add(string(r))
	}
	for _, word := range words {
		p.add("▁"+word, word)
	}
	var scored [][2]any
	for _, piece := range p.list {
		scored = append(scored, [2]any{piece, -5.5})
	}
	return object{
		"pre_tokenizer": object{"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"},
		"model":         object{"type": "Unigram", "unk_id": 3, "vocab": scored},
	}, len(p.list)
}
