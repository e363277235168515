package tokenizer

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/affect/affect/internal/trie"
	"github.com/affect/affect/store"
)

// The algorithms, by their names in tokenizer.json.
const (
	wordPieceName = "WordPiece"
	bpeName       = "BPE"
	unigramName   = "Unigram"
)

const (
	maxTokens = 1 << 21
	maxBytes  = 1 << 23 // of all pieces together; XLM-R's have 2.6 MB
	maxPiece  = 1 << 10 // bytes; it bounds the work at each byte of a text
)

// definition is all that makes a tokenizer, whether it comes from a checkpoint's
// files or from a store.
type definition struct {
	settings settings
	pieces   []string  // by id: the vocabulary, then added tokens that it lacks
	scores   []float64 // Unigram's, by id
	charMap  []byte    // Unigram's
	merges   []int32   // BPE's
}

type settings struct {
	Algorithm  string       `json:"algorithm"`
	Vocabulary int          `json:"vocabulary"` // how many of the pieces the algorithm knows
	Frame      Frame        `json:"frame"`
	Added      []addedToken `json:"added"`
	Unknown    int32        `json:"unknown"`

	PrefixSpace bool `json:"prefix_space,omitzero"` // BPE and Unigram

	// WordPiece
	Lowercase    bool   `json:"lowercase,omitzero"`
	StripAccents bool   `json:"strip_accents,omitzero"`
	SplitChinese bool   `json:"split_chinese,omitzero"`
	Continuation string `json:"continuation,omitzero"`
	MaxWord      int    `json:"max_word,omitzero"` // in characters
}

// Save puts the whole tokenizer in s.
func (t *Tokenizer) Save(s store.Store) error {
	s.PutStrings("pieces", t.pieces)
	switch t.settings.Algorithm {
	case bpeName:
		s.Put("merges", t.merges)
	case unigramName:
		s.Put("scores", t.scores)
		s.Put("charmap", t.charMap)
	}
	return s.PutJSON("settings", t.settings)
}

// Load returns the tokenizer that [Tokenizer.Save] put in s.
func Load(s store.Store) (*Tokenizer, error) {
	var d definition
	var errs [4]error
	errs[0] = s.GetJSON("settings", &d.settings)
	d.pieces, errs[1] = s.GetStrings("pieces")
	switch d.settings.Algorithm {
	case bpeName:
		d.merges, errs[2] = s.Get[int32]("merges")
	case unigramName:
		d.scores, errs[2] = s.Get[float64]("scores")
		d.charMap, errs[3] = s.Get[byte]("charmap")
	}
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	return d.build()
}

func (d definition) build() (*Tokenizer, error) {
	if err := d.validate(); err != nil {
		return nil, fmt.Errorf("tokenizer: %w", err)
	}
	algorithm, err := d.newAlgorithm()
	if err != nil {
		return nil, fmt.Errorf("tokenizer: %w", err)
	}
	var raw, normal []addedToken
	total := 0
	for _, token := range d.settings.Added {
		if !token.Normalized {
			raw = append(raw, token)
			continue
		}
		var w work
		algorithm.normalize(&w, token.Content, 0)
		token.Content = string(w.text)
		if total += len(w.text); total > maxBytes || len(w.text) > maxPiece {
			return nil, errors.New("tokenizer: its added tokens are too long once they are normalised")
		}
		normal = append(normal, token)
	}
	return &Tokenizer{d, algorithm, newAddedTokens(raw), newAddedTokens(normal)}, nil
}

func (d definition) validate() error {
	s := d.settings
	if s.Vocabulary < 1 || s.Vocabulary > len(d.pieces) || max(len(d.pieces), len(s.Added)) > maxTokens {
		return fmt.Errorf("the vocabulary must have from 1 to %d tokens", maxTokens)
	}
	ids := append([]int32{s.Unknown, s.Frame.Start, s.Frame.End}, s.Frame.Between...)
	var contents []string
	for _, token := range s.Added {
		ids, contents = append(ids, token.ID), append(contents, token.Content)
	}
	for _, id := range slices.Concat(ids, d.merges) {
		if id < 0 || int(id) >= len(d.pieces) {
			return fmt.Errorf("there is no token %d", id)
		}
	}
	total := 0
	for _, piece := range slices.Concat(d.pieces, contents) {
		if total += len(piece); total > maxBytes {
			return fmt.Errorf("the tokens have more than %d MiB in all", maxBytes>>20)
		} else if len(piece) > maxPiece {
			return fmt.Errorf("the token %.20q… is longer than %d bytes", piece, maxPiece)
		} else if !utf8.ValidString(piece) {
			return fmt.Errorf("the token %.20q is not UTF-8", piece)
		}
	}
	if len(s.Frame.Between) > 2 || s.Frame.SecondType < 0 || s.Frame.SecondType > 1 {
		return errors.New("the special tokens of a pair are not BERT's or RoBERTa's")
	}
	return nil
}

func (d definition) newAlgorithm() (algorithm, error) {
	s := d.settings
	pieces := trie.New(d.pieces[:s.Vocabulary])
	switch s.Algorithm {
	case wordPieceName:
		return &wordPiece{s, pieces, pieces.Node(s.Continuation)}, nil
	case bpeName:
		return newBPE(pieces, d.merges, s.PrefixSpace)
	case unigramName:
		if len(d.scores) != s.Vocabulary {
			return nil, fmt.Errorf("%d tokens have %d scores", s.Vocabulary, len(d.scores))
		}
		charMap, err := newCharMap(d.charMap)
		return &unigram{charMap, pieces, d.scores, s.PrefixSpace, s.Unknown, slices.Min(d.scores) - unknownPenalty}, err
	}
	return nil, fmt.Errorf("the algorithm %.40q is not supported", s.Algorithm)
}
