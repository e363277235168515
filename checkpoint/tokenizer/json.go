package tokenizer

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/affect/affect/checkpoint/internal/files"
)

// tokenizerFile is tokenizer.json.
type tokenizerFile struct {
	Added         list[addedToken] `json:"added_tokens"`
	Normalizer    jsontext.Value   `json:"normalizer"`
	PreTokenizer  jsontext.Value   `json:"pre_tokenizer"`
	PostProcessor jsontext.Value   `json:"post_processor"`
	Model         struct {
		Type         string     `json:"type"` // older files lack it
		Vocabulary   vocabulary `json:"vocab"`
		Merges       list[pair] `json:"merges"`
		Unknown      string     `json:"unk_token"`
		UnknownID    *int32     `json:"unk_id"`
		Continuation string     `json:"continuing_subword_prefix"`
		MaxWord      int        `json:"max_input_chars_per_word"`
		WordEnd      string     `json:"end_of_word_suffix"`
		ByteFallback bool       `json:"byte_fallback"`
		IgnoreMerges bool       `json:"ignore_merges"`
	} `json:"model"`
}

func readTokenizerJSON(folder fs.FS, o *options) (*definition, error) {
	var file tokenizerFile
	if err := files.ReadJSON(folder, "tokenizer.json", files.MaxVocabulary, &file); err != nil {
		return nil, err
	}
	d, err := file.model()
	if err == nil {
		err = d.setSteps(file.Normalizer, file.PreTokenizer)
	}
	if err == nil && o.generic() {
		err = d.setFrame(file.PostProcessor)
	}
	if err != nil {
		return nil, fmt.Errorf("tokenizer.json: %w", err)
	}
	if o.AddedByID == nil || o.generic() {
		o.added = slices.Concat(sortedByID(file.Added), o.added)
	}
	return d, nil
}

func (f *tokenizerFile) model() (*definition, error) {
	m, inferred := &f.Model, wordPieceName
	if m.Vocabulary.scores != nil {
		inferred = unigramName
	} else if m.Merges != nil {
		inferred = bpeName
	}
	d := newDefinition(cmp.Or(m.Type, inferred), m.Vocabulary.pieces)
	s := &d.settings
	switch {
	case s.Algorithm != inferred:
		return nil, fmt.Errorf("this %.40q model is not supported", m.Type)
	case m.ByteFallback || m.IgnoreMerges || m.WordEnd != "" || inferred == bpeName && m.Continuation != "":
		return nil, fmt.Errorf("this variant of %s is not supported", inferred)
	case inferred == bpeName:
		return d, d.setMerges(m.Merges)
	case inferred == unigramName:
		d.scores, s.Unknown = m.Vocabulary.scores, *cmp.Or(m.UnknownID, &s.Unknown)
	default:
		s.Continuation, s.MaxWord = m.Continuation, cmp.Or(m.MaxWord, s.MaxWord)
		if m.Unknown != "" {
			s.Unknown = int32(slices.Index(d.pieces, m.Unknown))
		}
	}
	return d, nil
}

var errTooMany = fmt.Errorf("there may be at most %d tokens", maxTokens)

// eachMember calls read until an array or object ends, at most maxTokens times.
func eachMember(in *jsontext.Decoder, read func() error) error {
	if kind := in.PeekKind(); kind != '[' && kind != '{' {
		return cmp.Or(in.SkipValue(), errors.New("it is not a list"))
	}
	if _, err := in.ReadToken(); err != nil {
		return err
	}
	for count := 0; in.PeekKind() != ']' && in.PeekKind() != '}'; count++ {
		if count == maxTokens {
			return errTooMany
		}
		if err := read(); err != nil {
			return err
		}
	}
	_, err := in.ReadToken()
	return err
}

// list is a slice of bounded length.
type list[T any] []T

func (l *list[T]) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	*l = list[T]{}
	return eachMember(in, func() error {
		*l = append(*l, *new(T))
		return json.UnmarshalDecode(in, &(*l)[len(*l)-1])
	})
}

// pair is a merge, written as two strings or as one with a space.
type pair [2]string

func newPair(line string) pair {
	left, right, _ := strings.Cut(line, " ")
	return pair{left, right}
}

func (p *pair) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	if in.PeekKind() != '"' {
		return json.UnmarshalDecode(in, (*[2]string)(p))
	}
	line, err := in.ReadToken()
	*p = newPair(line.String())
	return err
}

// vocabulary is an object of pieces and ids, or Unigram's list of pieces and scores.
type vocabulary struct {
	pieces []string
	scores []float64
}

func (v *vocabulary) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	if in.PeekKind() == '[' {
		return eachMember(in, func() error { return v.readScored(in) })
	}
	return eachMember(in, func() error { return v.readNumbered(in) })
}

func (v *vocabulary) readScored(in *jsontext.Decoder) error {
	var piece string
	var score float64
	fields := 0
	err := eachMember(in, func() error {
		if fields++; fields == 1 {
			return json.UnmarshalDecode(in, &piece)
		}
		return json.UnmarshalDecode(in, &score)
	})
	if err == nil && fields != 2 {
		err = errors.New("it is not a piece and its score")
	}
	v.pieces, v.scores = append(v.pieces, piece), append(v.scores, score)
	return err
}

func (v *vocabulary) readNumbered(in *jsontext.Decoder) error {
	var piece string
	var id uint32
	if err := cmp.Or(json.UnmarshalDecode(in, &piece), json.UnmarshalDecode(in, &id)); err != nil {
		return err
	} else if id >= maxTokens {
		return errTooMany
	}
	for len(v.pieces) <= int(id) {
		v.pieces = append(v.pieces, "")
	}
	if v.pieces[id] != "" {
		return fmt.Errorf("two tokens have the id %d", id)
	}
	v.pieces[id] = piece
	return nil
}
