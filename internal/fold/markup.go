package fold

import (
	"html"
	"strings"
	"unicode/utf8"
)

// tagSpaces has the space that each HTML tag stands for. Other names in angle
// brackets, such as <sigh>, are the writer's own words.
var tagSpaces = func() map[string]rune {
	spaces := map[string]rune{}
	for space, names := range map[rune]string{
		'\n': "article blockquote body br center dd div dl dt footer h1 h2 h3 h4 h5 h6 head header hr html li ol p pre section table tbody td th thead title tr ul",
		' ':  "a abbr b big cite code del em font i iframe img ins mark meta small span strike strong sub sup u wbr",
	} {
		for name := range strings.FieldsSeq(names) {
			spaces[name] = space
		}
	}
	return spaces
}()

const (
	maxTagName  = len("blockquote")
	maxEntity   = len("CounterClockwiseContourIntegral")
	maxEntities = 1024
)

// tag reads the HTML tag, escaped or not, that starts text. Size is 0 if none does.
func tag(text string) (space rune, size int) {
	opening, closing := "<", ">"
	if text[0] == '&' {
		opening, closing = "&lt;", "&gt;"
	}
	rest, ok := strings.CutPrefix(text, opening)
	if !ok {
		return 0, 0
	}
	rest = strings.TrimPrefix(rest, "/")
	name := make([]byte, 0, maxTagName)
	for ; rest != "" && len(name) < maxTagName && IsAlphanumeric[plainASCII[rest[0]]]; rest = rest[1:] {
		name = append(name, plainASCII[rest[0]])
	}
	if space, ok = tagSpaces[string(name)]; !ok {
		return 0, 0
	}
	// Looking no further than the next opening keeps the whole pass linear.
	candidate, _, _ := strings.Cut(rest, opening)
	attributes, _, closed := strings.Cut(candidate, closing)
	if !closed || !areAttributes(attributes) {
		return 0, 0
	}
	return space, len(text) - len(rest) + len(attributes) + len(closing)
}

// areAttributes tells <a href=x> from "x <a and y> b".
func areAttributes(text string) bool {
	name, _, assigns := strings.Cut(text, "=")
	if !assigns {
		return strings.Trim(text, " \t\r\n/") == ""
	}
	trimmed := strings.TrimSpace(name)
	return trimmed != "" && IsSpace(name[0]) && !strings.Contains(trimmed, " ")
}

// entity reads the HTML entity, escaped once or more, that starts text. Size
// is 0 if none does.
func (f *Text) entity(text string) (r rune, size int) {
	if text[0] != '&' {
		return 0, 0
	}
	start := 1
	for strings.HasPrefix(text[start:], "amp;") {
		start += len("amp;")
	}
	end := start
	for end < min(len(text), start+maxEntity) && (IsAlphanumeric[plainASCII[text[end]]] || end == start && text[end] == '#') {
		end++
	}
	name := text[start:end]
	closed := strings.HasPrefix(text[end:], ";")
	if closed {
		end++
	}
	if closed || name == "nbsp" || name == "quot" || name == "amp" || name == "lt" || name == "gt" {
		if r = f.named(name); r != 0 {
			return r, end
		}
	}
	return '&', start
}

// named is the character of an entity, or 0. Answers are kept because the html
// package allocates.
func (f *Text) named(name string) rune {
	r, ok := f.entities[name]
	if ok {
		return r
	}
	if decoded := html.UnescapeString("&" + name + ";"); utf8.RuneCountInString(decoded) == 1 {
		r, _ = utf8.DecodeRuneInString(decoded)
	}
	if f.entities == nil || len(f.entities) == maxEntities {
		f.entities = map[string]rune{}
	}
	f.entities[strings.Clone(name)] = r
	return r
}
