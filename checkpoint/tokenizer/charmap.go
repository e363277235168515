package tokenizer

import (
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// charMap is SentencePiece's table of replacements, the Precompiled normaliser
// of tokenizer.json. The zero value replaces nothing.
type charMap struct {
	units        []uint32 // a double-array trie in the layout of Darts-clone
	replacements string   // each ends with a zero byte
}

const (
	maxReplacement = 64 // bounds how much a text grows; NFKC's longest has 33 bytes
	maxCluster     = 5  // bytes of a grapheme cluster that is looked up whole
)

// newCharMap reads the trie's size in bytes, the trie, and the replacements.
func newCharMap(data []byte) (charMap, error) {
	if len(data) == 0 {
		return charMap{}, nil
	}
	damaged := errors.New("the normaliser's table is damaged")
	if len(data) < 4 {
		return charMap{}, damaged
	}
	size, data := binary.LittleEndian.Uint32(data), data[4:]
	if size%4 != 0 || int64(size) > int64(len(data)) || !utf8.Valid(data[size:]) {
		return charMap{}, damaged
	}
	m := charMap{make([]uint32, size/4), string(data[size:])}
	for i := range m.units {
		m.units[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	for replacement := range strings.SplitSeq(m.replacements, "\x00") {
		if len(replacement) > maxReplacement {
			return charMap{}, damaged
		}
	}
	return m, nil
}

// normalize follows Hugging Face rather than SentencePiece: a short grapheme
// cluster is looked up whole, and failing that each of its characters.
func (m *charMap) normalize(w *work, text string, offset int) {
	for clusters := graphemes.FromString(text); clusters.Next(); {
		cluster, at := clusters.Value(), offset+clusters.Start()
		if len(cluster) <= maxCluster && utf8.RuneCountInString(cluster) > 1 {
			if replacement, ok := m.lookup(cluster); ok {
				w.write(replacement, Span{at, at + len(cluster)})
				continue
			}
		}
		for cluster != "" {
			char, size := firstChar(cluster)
			if replacement, ok := m.lookup(char); ok {
				char = replacement
			}
			w.write(char, Span{at, at + size})
			cluster, at = cluster[size:], at+size
		}
	}
}

// lookup returns the replacement for the shortest key that starts text.
func (m *charMap) lookup(text string) (string, bool) {
	const isValue, hasValue = 1 << 31, 1 << 8
	unit := func(i uint32) uint32 {
		if i >= uint32(len(m.units)) {
			return isValue | (isValue - 1) // matches no byte, and is no replacement
		}
		return m.units[i]
	}
	toChildren := func(unit uint32) uint32 { return unit >> 10 << (unit & (1 << 9) >> 6) }
	at := toChildren(unit(0))
	for i := 0; i < len(text) && text[i] != 0; i++ {
		at ^= uint32(text[i])
		node := unit(at)
		if node&(isValue|0xff) != uint32(text[i]) {
			break
		}
		if at ^= toChildren(node); node&hasValue != 0 {
			start := int(unit(at) &^ isValue)
			if start >= len(m.replacements) || !utf8.RuneStart(m.replacements[start]) {
				break
			}
			replacement, _, _ := strings.Cut(m.replacements[start:], "\x00")
			return replacement, true
		}
	}
	return "", false
}
