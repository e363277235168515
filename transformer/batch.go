package transformer

import (
	"iter"
	"strings"

	"github.com/affect/affect/checkpoint/tokenizer"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/nn"
)

// input is windows of tokens, one after another with no padding.
type input struct {
	ids, positions, types []int32
	words                 []int32 // the word of its document's Text that each token is part of, or [nn.None]
	pooled                []bool  // whether its last state counts for [PoolAspect]
	windows               nn.Spans
}

// batch is the input of some documents.
type batch struct {
	input
	texts nn.Spans // the windows of each document
}

// read cuts the documents into windows of at most this many tokens.
func (m *model) read(docs []emotion.Document, window int) *batch {
	b := &batch{windows: nn.Spans{0}, texts: nn.Spans{0}}
	frame := m.tokenizer.Frame()
	secondType := min(frame.SecondType, int32(max(m.config.TokenTypes-1, 0)))
	var text, aspect tokenizer.Tokens
	for i := range docs {
		text.Reset()
		aspect.Reset()
		m.tokenizer.Append(&text, docs[i].Text)
		m.tokenizer.Append(&aspect, strings.TrimSpace(docs[i].Aspect))
		second, room := aspect.IDs[:min(len(aspect.IDs), window/4)], window-2
		if len(second) > 0 {
			room -= len(frame.Between) + len(second)
		}
		tokens, words := len(text.IDs), groupWords(docs[i].Text, text.Spans)
		whole, named := len(second) == 0, naming(&docs[i], text.Spans)
		for from, left := 0, max(1+(tokens-1)/room, 1); left > 0; left-- {
			to := from + (tokens-from)/left
			b.add(0, nn.None, whole, frame.Start)
			for at := from; at < to; at++ {
				b.add(0, words[at], whole || named[at], text.IDs[at])
			}
			if whole {
				b.add(0, nn.None, true, frame.End)
			} else {
				b.add(0, nn.None, false, frame.Between...)
				b.add(secondType, nn.None, true, second...)
				b.add(secondType, nn.None, false, frame.End)
			}
			b.endWindow(m.config.PositionOffset)
			from = to
		}
		b.texts = append(b.texts, int32(b.windows.Len()))
	}
	return b
}

func (b *batch) add(tokenType, word int32, pooled bool, ids ...int32) {
	for _, id := range ids {
		b.ids, b.types = append(b.ids, id), append(b.types, tokenType)
		b.words, b.pooled = append(b.words, word), append(b.pooled, pooled)
	}
}

func (b *batch) endWindow(firstPosition int) {
	for i := range len(b.ids) - len(b.positions) {
		b.positions = append(b.positions, int32(firstPosition+i))
	}
	b.windows = append(b.windows, int32(len(b.ids)))
}

// mostWindows is the number of windows of the longest text.
func (b *batch) mostWindows() (most int) {
	for i := range b.texts.Len() {
		from, to := b.texts.At(i)
		most = max(most, to-from)
	}
	return most
}

// slice returns the windows [from, to).
func (in input) slice(g *nn.Graph, from, to int) input {
	start, end := in.windows[from], in.windows[to]
	windows := g.NewSpans(to - from)
	for _, end := range in.windows[from+1 : to+1] {
		windows = append(windows, end-start)
	}
	return input{in.ids[start:end], in.positions[start:end], in.types[start:end], in.words[start:end], in.pooled[start:end], windows}
}

// pool returns the mean state of each window's pooled tokens.
func (in input) pool(g *nn.Graph, states *nn.Value) *nn.Value {
	rows, windows := g.Ints(len(in.ids))[:0], g.NewSpans(in.windows.Len())
	for window := range in.windows.Len() {
		for row := in.windows[window]; row < in.windows[window+1]; row++ {
			if in.pooled[row] {
				rows = append(rows, row)
			}
		}
		windows = append(windows, int32(len(rows)))
	}
	return g.Mean(g.Take(states, rows), windows)
}

// blocks yields ranges of windows that have at most this many tokens, or are one window.
func (in input) blocks(tokens int32) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from, to := 0, 1; from < in.windows.Len(); from, to = to, to+1 {
			for to < in.windows.Len() && in.windows[to+1]-in.windows[from] <= tokens {
				to++
			}
			if !yield(from, to) {
				return
			}
		}
	}
}
