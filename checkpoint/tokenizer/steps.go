package tokenizer

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"
)

// step is a normaliser, pre-tokenizer or post-processor in tokenizer.json.
type step struct {
	Type          string `json:"type"`
	Normalizers   []step `json:"normalizers"`
	PreTokenizers []step `json:"pretokenizers"`
	Processors    []step `json:"processors"`

	Clean        *bool `json:"clean_text"`
	SplitChinese bool  `json:"handle_chinese_chars"`
	StripAccents *bool `json:"strip_accents"`
	Lowercase    bool  `json:"lowercase"`

	CharMap     []byte                 `json:"precompiled_charsmap"`
	Pattern     struct{ Regex string } `json:"pattern"`
	Content     string                 `json:"content"`
	Replacement string                 `json:"replacement"`
	PrefixSpace *bool                  `json:"add_prefix_space"`
	Prepend     string                 `json:"prepend_scheme"`
	UseRegex    *bool                  `json:"use_regex"`
	Split       *bool                  `json:"split"`

	Classifier [2]jsontext.Value `json:"cls"` // a token and its id
	Separator  [2]jsontext.Value `json:"sep"`
	Pair       []struct {
		SpecialToken, Sequence struct {
			ID   string `json:"id"`
			Type int32  `json:"type_id"`
		}
	} `json:"pair"`
	SpecialTokens map[string]struct {
		IDs []int32 `json:"ids"`
	} `json:"special_tokens"`
}

const maxSteps = 1 << 20 // bytes of JSON; XLM-R's normaliser has 320 kB

// readSteps returns a step, or those of a Sequence.
func readSteps(value jsontext.Value) ([]step, error) {
	if len(value) == 0 || value.Kind() == 'n' {
		return nil, nil
	} else if len(value) > maxSteps {
		return nil, fmt.Errorf("a step is larger than %d MiB", maxSteps>>20)
	}
	var s step
	err := json.Unmarshal(value, &s)
	if s.Type == "Sequence" {
		return slices.Concat(s.Normalizers, s.PreTokenizers, s.Processors), err
	}
	return []step{s}, err
}

func notFalse(flag *bool) bool { return flag == nil || *flag }

// setSteps takes the settings of the steps that an algorithm has built in, and
// refuses any other, which would give other tokens than the model learnt.
func (d *definition) setSteps(normalizer, preTokenizer jsontext.Value) error {
	normalizers, err1 := readSteps(normalizer)
	splitters, err2 := readSteps(preTokenizer)
	if err := cmp.Or(err1, err2); err != nil {
		return err
	}
	s := &d.settings
	missing := map[string][]string{
		wordPieceName: {"BertNormalizer", "BertPreTokenizer"},
		bpeName:       {"ByteLevel"},
		unigramName:   {"Metaspace"},
	}[s.Algorithm]
	for _, st := range slices.Concat(normalizers, splitters) {
		supported := true
		switch s.Algorithm + " " + st.Type {
		case "WordPiece BertNormalizer":
			s.Lowercase, s.StripAccents, s.SplitChinese = st.Lowercase, *cmp.Or(st.StripAccents, &st.Lowercase), st.SplitChinese
			supported = notFalse(st.Clean)
		case "BPE ByteLevel":
			s.PrefixSpace, supported = notFalse(st.PrefixSpace), notFalse(st.UseRegex)
		case "Unigram Precompiled":
			d.charMap = st.CharMap
		case "Unigram Metaspace":
			s.PrefixSpace = notFalse(st.PrefixSpace) && st.Prepend != "never"
			supported = st.Replacement == wordMark && notFalse(st.Split) && st.Prepend != "first"
		case "Unigram Replace": // only to collapse spaces, as cutting at them does
			supported = st.Pattern.Regex == " {2,}" && (st.Content == " " || st.Content == wordMark)
		case "WordPiece BertPreTokenizer", "Unigram WhitespaceSplit", "Unigram Strip":
		default:
			supported = false
		}
		if !supported {
			return fmt.Errorf("this %.40q step is not supported with %s", st.Type, s.Algorithm)
		}
		missing = slices.DeleteFunc(missing, func(name string) bool { return name == st.Type })
	}
	if len(missing) > 0 {
		return fmt.Errorf("%s without the step %s is not supported", s.Algorithm, missing[0])
	}
	return nil
}

var errFrame = errors.New("its post_processor does not put special tokens around a text as BERT's or RoBERTa's does")

func (d *definition) setFrame(postProcessor jsontext.Value) (err error) {
	steps, err := readSteps(postProcessor)
	if err != nil {
		return err
	}
	steps = slices.DeleteFunc(steps, func(s step) bool { return s.Type == "ByteLevel" }) // it only trims offsets
	if len(steps) != 1 {
		return errFrame
	}
	var start, end int32
	switch s := steps[0]; {
	case s.Type == "TemplateProcessing":
		d.settings.Frame, err = s.template()
	case cmp.Or(json.Unmarshal(s.Classifier[1], &start), json.Unmarshal(s.Separator[1], &end)) != nil:
		err = errFrame
	case s.Type == "BertProcessing":
		d.settings.Frame = bertFrame(start, end)
	case s.Type == "RobertaProcessing":
		d.settings.Frame = robertaFrame(start, end)
	default:
		err = errFrame
	}
	return err
}

// template reads the frame from the template for a pair.
func (s step) template() (Frame, error) {
	var shape string
	var ids []int32
	for _, part := range s.Pair {
		special := s.SpecialTokens[part.SpecialToken.ID].IDs
		if shape += part.Sequence.ID; len(special) == 1 {
			shape, ids = shape+"_", append(ids, special[0])
		}
		if len(shape) > len("_A__B_") {
			break
		}
	}
	if shape != "_A_B_" && shape != "_A__B_" || len(s.Pair) != len(shape) || len(ids) != len(shape)-2 {
		return Frame{}, errFrame
	}
	last := len(ids) - 1
	return Frame{ids[0], ids[1:last], ids[last], s.Pair[len(s.Pair)-2].Sequence.Type}, nil
}
