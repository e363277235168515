package fold

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Links and @names are overwritten by spaces in the folded text, which moves no
// offset. They are found from their rarest byte, so that other text pays little.

func blank(text []byte) {
	for i := range text {
		text[i] = ' '
	}
}

// next returns the first place from at on that holds b, or else zero.
func next(text []byte, at int, b byte) int {
	if i := bytes.IndexByte(text[at:], b); i >= 0 {
		return at + i
	}
	return 0
}

func blankLinks(text []byte) {
	for colon := next(text, 0, ':'); colon > 0; colon = next(text, colon+1, ':') {
		scheme := bytes.TrimSuffix(text[:colon], []byte("s"))
		if string(text[colon:colon+3]) == "://" && IsAlphanumeric[text[colon+3]] && bytes.HasSuffix(scheme, []byte("http")) {
			blankAddress(text[len(scheme)-len("http"):])
		}
	}
	for dot := next(text, 0, '.'); dot > 0; dot = next(text, dot+1, '.') {
		if !IsAlphanumeric[text[dot-1]] || !IsAlphanumeric[text[dot+1]] {
			continue
		}
		start, end := dot, dot
		for IsAlphanumeric[text[start-1]] || text[start-1] == '-' {
			start--
		}
		for text[end] == '.' && IsAlphanumeric[text[end+1]] || IsAlphanumeric[text[end]] || text[end] == '-' {
			end++
		}
		if string(text[start:dot]) == "www" || hasPath(text[dot:], end-dot) {
			blankAddress(text[start:])
		}
		dot = end - 1
	}
}

// hasPath tells "t.cn/x" from "good.bad/ugly". The host is text[:end].
func hasPath(text []byte, end int) bool {
	switch string(text[bytes.LastIndexByte(text[:end], '.')+1 : end]) {
	case "com", "org", "net", "cn", "co", "ly", "io":
		return text[end] == '/' && IsAlphanumeric[text[end+1]]
	}
	return false
}

// blankAddress blanks the web address that starts text. A repost may follow it
// with no space.
func blankAddress(text []byte) {
	end := 0
	for inAddress(text[end]) && string(text[end:end+3]) != "//@" {
		end++
	}
	blank(bytes.TrimRight(text[:end], afterAddress))
}

const afterAddress = ".,;:!?'()"

func inAddress(b byte) bool {
	return !IsSpace(b) && b < utf8.RuneSelf && strings.IndexByte(`"<>[]`, b) < 0
}

// Link returns the size of the web address that starts a text in the form [V1], or 0.
func Link(text []byte) int {
	for _, prefix := range [...]string{"http://", "https://", "www."} {
		if !bytes.HasPrefix(text, []byte(prefix)) || !IsAlphanumeric[text[len(prefix)]] {
			continue
		}
		end := len(prefix)
		for inAddress(text[end]) {
			end++
		}
		return len(bytes.TrimRight(text[:end], afterAddress))
	}
	return 0
}

// blankNames blanks each "@name" or "@name:". The "//@name:" of a repost becomes
// a line break, as another writer's words follow.
func blankNames(text []byte) {
	for at := next(text, 0, '@'); at > 0; at = next(text, at+1, '@') {
		end := at + 1 + name(text[at+1:])
		if end == at+1 || IsAlphanumeric[text[at-1]] && text[at+1] < utf8.RuneSelf { // as in f@ck, or a mail address
			continue
		}
		repost := bytes.HasSuffix(text[:at], []byte("//"))
		if text[end] == ':' && (repost || !oneOfMouths(text[end+1])) {
			end++
		}
		blank(text[at:end])
		if repost {
			copy(text[at-2:], "\n ")
		}
	}
}

// oneOfMouths reports whether a colon before b is the eyes of a face.
func oneOfMouths(b byte) bool { return b == ')' || b == '(' || b == '-' }

// name is the size of the user's name that starts text, or 0. A run longer than
// Weibo allows is text that someone wrote with no space after the name.
func name(text []byte) (size int) {
	const maxWidth = 30 // a character beyond ASCII counts twice
	width, spelled := 0, false
	for width <= maxWidth {
		r, n := utf8.DecodeRune(text[size:])
		letter := unicode.IsLetter(r) || unicode.IsDigit(r)
		if !letter && r != '_' && r != '-' && r != '·' {
			break
		}
		size, width, spelled = size+n, width+min(n, 2), spelled || letter
	}
	if !spelled || width > maxWidth {
		return 0
	}
	return size
}

// hashtag is called after a '#' was appended. If that opens or closes a hashtag,
// it becomes a space, and the words of #NotHappy or #so_sad are appended apart.
// It returns what is left of rest.
func (f *Text) hashtag(rest string) string {
	mark := len(f.Bytes) - 1
	before, _ := utf8.DecodeLastRune(f.Bytes[:mark])
	after, _ := utf8.DecodeRuneInString(rest)
	inWord := IsAlphanumeric[f.Bytes[mark-1]] || before == '/' // as in c#, f#ck or a link
	if !IsHan(before) && !IsHan(after) && (inWord || !unicode.IsLetter(after)) {
		return rest
	}
	f.Bytes[mark] = ' '
	for last := byte(' '); rest != "" && (IsAlphanumeric[plainASCII[rest[0]]] || rest[0] == '_'); last, rest = rest[0], rest[1:] {
		if startsWord(last, rest) {
			f.Bytes = append(f.Bytes, ' ')
			f.align(rest)
		}
		if rest[0] == '_' {
			f.Bytes = append(f.Bytes, ' ')
		} else {
			f.Bytes = append(f.Bytes, plainASCII[rest[0]])
		}
	}
	return rest
}

// startsWord reports whether rest, after the byte last, starts a word of a
// hashtag, as in "notHappy", "USAToday" and "top10".
func startsWord(last byte, rest string) bool {
	upper := func(b byte) bool { return b-'A' < 26 }
	if upper(rest[0]) {
		return IsLetter(last) || len(rest) > 1 && IsLetter(rest[1]) && (upper(last) || IsDigit(last))
	}
	return IsDigit(rest[0]) && IsLetter(last)
}

// MaxEmoticon is the most characters between the brackets of a Weibo emoticon.
const MaxEmoticon = 8

// spacedEmoticon is called after a '[' was appended. It closes up what a word
// segmenter made of an emoticon, such as "[ 笑 cry ]", and returns what is left of rest.
func (f *Text) spacedEmoticon(rest string) string {
	name, _, closed := strings.Cut(rest[:min(len(rest), 4*MaxEmoticon+2)], "]")
	if !closed || !strings.HasPrefix(name, " ") || !strings.HasSuffix(name, " ") {
		return rest
	}
	letters := utf8.RuneCountInString(name) - strings.Count(name, " ")
	other := func(r rune) bool { return r != ' ' && !IsHan(r) && (r >= utf8.RuneSelf || !IsLetter(plainASCII[r])) }
	english := !strings.ContainsFunc(name, IsHan) && strings.Contains(strings.TrimSpace(name), " ")
	if letters == 0 || letters > MaxEmoticon || english || strings.ContainsFunc(name, other) {
		return rest
	}
	for _, r := range name {
		if rest = rest[utf8.RuneLen(r):]; r != ' ' {
			f.append(r, rest)
		}
		f.align(rest)
	}
	return rest
}
