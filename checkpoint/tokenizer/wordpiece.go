package tokenizer

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/affect/affect/internal/trie"
)

// wordPiece is BERT's algorithm: a word is the longest piece that starts it,
// then the longest that continues it, and so on.
type wordPiece struct {
	settings
	trie         *trie.Trie
	continuation int32 // the node of the prefix that marks the rest of a word
}

func (p *wordPiece) normalize(w *work, text string, offset int) {
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		char, origin := text[i:i+size], Span{offset + i, offset + i + size}
		i += size
		switch {
		case 0x4e00 <= r && r <= 0x9fff: // the common Chinese characters, which nothing changes
			w.write(char, origin)
		case isDropped(r):
		case unicode.IsSpace(r):
			w.write(" ", origin)
		case p.StripAccents && r >= 0xc0 && !norm.NFD.IsNormalString(char):
			w.bytes = norm.NFD.AppendString(w.bytes[:0], char)
			for _, part := range string(w.bytes) {
				p.writeRune(w, part, origin)
			}
		default:
			p.writeRune(w, r, origin)
		}
	}
}

func (p *wordPiece) writeRune(w *work, r rune, origin Span) {
	var buffer [utf8.UTFMax]byte
	switch {
	case p.StripAccents && isAccent(r):
	case p.Lowercase && r == 'İ': // the one letter whose lower case is two characters
		w.write("i\u0307", origin)
	case p.Lowercase:
		w.write(utf8.AppendRune(buffer[:0], unicode.ToLower(r)), origin)
	default:
		w.write(utf8.AppendRune(buffer[:0], r), origin)
	}
}

func (p *wordPiece) cut(w *work, start, end int) {
	chars := 0
	for i := start; i < end; {
		r, size := utf8.DecodeRune(w.text[i:end])
		if r == ' ' || p.SplitChinese && isChinese(r) || isPunctuation(r) {
			p.cutWord(w, start, i, chars)
			if r != ' ' {
				p.cutWord(w, i, i+size, 1)
			}
			start, chars = i+size, 0
		} else {
			chars++
		}
		i += size
	}
	p.cutWord(w, start, end, chars)
}

// cutWord emits one unknown token for a word that is too long, or of which any part is unknown.
func (p *wordPiece) cutWord(w *work, start, end, chars int) {
	count, node := len(w.out.IDs), int32(0)
	for i := start; i < end; node = p.continuation {
		id, length := p.trie.Longest(node, w.text[i:end])
		if id == none || chars > p.MaxWord {
			w.out.IDs, w.out.Spans = w.out.IDs[:count], w.out.Spans[:count]
			w.emit(p.Unknown, start, end)
			return
		}
		w.emit(id, i, i+length)
		i += length
	}
}

func isDropped(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r'
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co)
}

func isAccent(r rune) bool { return r >= 0x300 && unicode.Is(unicode.Mn, r) }

func isPunctuation(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	}
	return unicode.IsPunct(r)
}

// isChinese has the blocks that Hugging Face's BERT tokenizer takes for Chinese.
func isChinese(r rune) bool {
	return r >= 0x3400 && (r <= 0x4dbf || 0x4e00 <= r && r <= 0x9fff || 0xf900 <= r && r <= 0xfaff ||
		0x20000 <= r && r <= 0x2a6df || 0x2a700 <= r && r <= 0x2b81f || 0x2b920 <= r && r <= 0x2ceaf ||
		0x2f800 <= r && r <= 0x2fa1f)
}
