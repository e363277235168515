package tokenizer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"github.com/affect/affect/checkpoint/internal/files"
)

// Read reads the tokenizer in a checkpoint's folder, with the options in
// tokenizer_config.json, from the first of these that is there: tokenizer.json,
// vocab.txt, vocab.json with merges.txt, and sentencepiece.bpe.model.
func Read(folder fs.FS) (*Tokenizer, error) {
	o, err := readOptions(folder)
	if err != nil {
		return nil, err
	}
	for _, read := range []func(fs.FS, *options) (*definition, error){readTokenizerJSON, readVocabText, readVocabJSON, readSentencePiece} {
		d, err := read(folder, o)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		if err := o.apply(d); err != nil {
			return nil, fmt.Errorf("tokenizer: %w", err)
		}
		return d.build()
	}
	return nil, errors.New("it has no tokenizer.json, vocab.txt, vocab.json with merges.txt, or sentencepiece.bpe.model")
}

// newDefinition has the settings that an algorithm's files may leave out.
func newDefinition(algorithm string, pieces []string) *definition {
	s := settings{Algorithm: algorithm, Vocabulary: len(pieces), Unknown: none, PrefixSpace: algorithm == unigramName}
	if algorithm == wordPieceName {
		s.Lowercase, s.StripAccents, s.SplitChinese, s.Continuation, s.MaxWord = true, true, true, "##", 100
	}
	return &definition{settings: s, pieces: pieces}
}

func readVocabText(folder fs.FS, _ *options) (*definition, error) {
	pieces, err := readLines(folder, "vocab.txt")
	return newDefinition(wordPieceName, pieces), err
}

func readVocabJSON(folder fs.FS, _ *options) (*definition, error) {
	var v vocabulary
	if err := files.ReadJSON(folder, "vocab.json", files.MaxVocabulary, &v); err != nil {
		return nil, err
	}
	lines, err := readLines(folder, "merges.txt")
	if err != nil {
		return nil, err
	}
	var pairs []pair
	for _, line := range lines {
		if line != "" && !strings.HasPrefix(line, "#version") {
			pairs = append(pairs, newPair(line))
		}
	}
	const unmerged = 256 + 1000 // bytes, and room for special tokens; every other token comes from a merge
	if len(pairs) < (len(v.pieces)-unmerged)*9/10 {
		return nil, fmt.Errorf("merges.txt has only %d merges for %d tokens; it may be cut short", len(pairs), len(v.pieces))
	}
	d := newDefinition(bpeName, v.pieces)
	if err := d.setMerges(pairs); err != nil {
		return nil, fmt.Errorf("merges.txt: %w", err)
	}
	return d, nil
}

func readLines(folder fs.FS, name string) ([]string, error) {
	data, err := files.Read(folder, name, files.MaxVocabulary)
	if err != nil {
		return nil, err
	}
	var lines []string
	for line := range strings.Lines(string(data)) {
		if len(lines) == maxTokens {
			return nil, fmt.Errorf("%s: %w", name, errTooMany)
		}
		lines = append(lines, strings.TrimRightFunc(line, unicode.IsSpace))
	}
	return lines, nil
}

func (d *definition) setMerges(pairs []pair) error {
	ids := make(map[string]int32, len(d.pieces))
	for id, piece := range d.pieces {
		ids[piece] = int32(id)
	}
	for _, p := range pairs {
		for _, piece := range [...]string{p[0], p[1], p[0] + p[1]} {
			id, ok := ids[piece]
			if !ok || piece == "" {
				return fmt.Errorf("the merge %.40q needs the token %.40q, which the vocabulary lacks", p, piece)
			}
			d.merges = append(d.merges, id)
		}
	}
	return nil
}

// addTokens gives each token its id in the vocabulary, or else the next free
// one, as Hugging Face does. Of two tokens with one content, the first counts.
func (d *definition) addTokens(tokens []addedToken) map[string]int32 {
	known, added := map[string]int32{}, map[string]int32{}
	for _, token := range tokens {
		known[token.Content] = none
	}
	for id, piece := range d.pieces {
		if _, ok := known[piece]; ok {
			known[piece] = int32(id)
		}
	}
	for _, token := range tokens {
		if _, again := added[token.Content]; again || token.Content == "" {
			continue
		}
		id := known[token.Content]
		if id == none {
			id, d.pieces = int32(len(d.pieces)), append(d.pieces, token.Content)
		}
		token.ID, added[token.Content] = id, id
		d.settings.Added = append(d.settings.Added, token)
	}
	return added
}

func sortedByID(tokens []addedToken) []addedToken {
	slices.SortFunc(tokens, func(a, b addedToken) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Content, b.Content))
	})
	return tokens
}
