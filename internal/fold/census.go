package fold

import "unicode"

// Census counts the writing in some text. The zero value is empty.
type Census struct {
	Han, Words int // Chinese characters, and words of any other script

	runs, spacedRuns int // of Han characters: all, and those that a space follows
}

// Count adds a text.
func (c *Census) Count(text string) {
	inHan, inWord := false, false
	for _, r := range text {
		han := IsHan(r)
		switch {
		case han:
			if c.Han++; !inHan {
				c.runs++
			}
			inWord = false
		case unicode.IsSpace(r):
			if inHan && r != '\n' && r != '\r' {
				c.spacedRuns++
			}
			inWord = false
		case !inWord && unicode.IsLetter(r):
			c.Words, inWord = c.Words+1, true
		}
		inHan = han
	}
}

// Chinese reports whether there is more than one Chinese character for every two
// other words. Chinese reviews often name products in Latin letters, while
// English ones seldom quote much Chinese.
func (c *Census) Chinese() bool { return 2*c.Han > c.Words }

// Segmented reports whether spaces divide the Chinese into words: its runs end in
// spaces and are short. Words average under two characters, and clauses seven or more.
func (c *Census) Segmented() bool {
	const fewestRuns = 4
	return c.runs >= fewestRuns && c.Han <= 3*c.runs && 2*c.spacedRuns >= c.runs
}

// IsChinese is [Census.Chinese] for one text.
func IsChinese(text string) bool {
	var c Census
	c.Count(text)
	return c.Chinese()
}

// IsSegmented is [Census.Segmented] for the start of one text.
func IsSegmented(text string) bool {
	const sample = 200 // bytes
	var c Census
	c.Count(text[:min(sample, len(text))])
	return c.Segmented()
}
