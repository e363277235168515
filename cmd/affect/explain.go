package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/affect/affect/emotion"
)

// Backgrounds from the 256-colour palette, faint to strong. Blue and orange
// stay apart for colour-blind readers.
var (
	shadesFor     = [...]int{195, 153, 75}
	shadesAgainst = [...]int{230, 223, 214}
)

const (
	explainIndent = "    "
	maxTreeDepth  = 24
	treeTextWidth = 60
)

// explain writes what a row of the table leaves out: each sentence with its
// weight and its words shaded, and the trees.
func (s screen) explain(out io.Writer, text string, e *emotion.Evidence) error {
	var b bytes.Buffer
	if s.colour || len(e.Sentences) > 1 {
		s.drawSentences(&b, text, e)
	}
	for _, tree := range e.Trees {
		s.drawTree(&b, text, tree, explainIndent, explainIndent, maxTreeDepth)
	}
	_, err := b.WriteTo(out)
	return err
}

func (s screen) drawSentences(b *bytes.Buffer, text string, e *emotion.Evidence) {
	strongest, tokens := 0.0, e.Tokens
	for _, token := range tokens {
		strongest = max(strongest, math.Abs(token.Weight))
	}
	for _, sentence := range e.Sentences {
		fmt.Fprintf(b, "%s%+.2f  ", explainIndent, sentence.Weight)
		at := sentence.Start
		for ; len(tokens) > 0 && tokens[0].End <= sentence.End; tokens = tokens[1:] {
			if token := tokens[0]; token.Start >= at {
				b.WriteString(excerpt(text, at, token.Start))
				b.WriteString(s.shade(excerpt(text, token.Start, token.End), token.Weight/cmp.Or(strongest, 1)))
				at = token.End
			}
		}
		b.WriteString(excerpt(text, at, sentence.End) + "\n")
	}
}

// drawTree starts the node's line with first, and the lines below it with rest.
func (s screen) drawTree(b *bytes.Buffer, text string, node *emotion.Tree, first, rest string, depth int) {
	if node == nil {
		return
	}
	phrase := runewidth.Truncate(excerpt(text, node.Start, node.End), treeTextWidth, "…")
	fmt.Fprintf(b, "%s%s %s\n", first, s.shade(fmt.Sprintf("%+.2f", node.Polarity), node.Polarity), phrase)
	if depth > 0 {
		s.drawTree(b, text, node.Left, rest+"├ ", rest+"│ ", depth-1)
		s.drawTree(b, text, node.Right, rest+"└ ", rest+"  ", depth-1)
	}
}

// shade colours text by a strength from -1 to 1.
func (s screen) shade(text string, strength float64) string {
	if !s.colour || !(math.Abs(strength) >= 0.1) {
		return text
	}
	shades := shadesFor
	if strength < 0 {
		shades = shadesAgainst
	}
	level := int(min(math.Abs(strength), 0.99) * float64(len(shades)))
	return fmt.Sprintf("\x1b[38;5;16;48;5;%dm%s\x1b[0m", shades[level], text)
}

var oneLine = strings.NewReplacer("\r\n", " ", "\n", " ", "\t", " ")

// excerpt is text[start:end] made fit for a terminal. The offsets may be a plugin's.
func excerpt(text string, start, end int) string {
	if start < 0 || start > end || end > len(text) {
		return ""
	}
	return plain(oneLine.Replace(text[start:end]))
}
