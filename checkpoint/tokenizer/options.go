package tokenizer

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/affect/affect/checkpoint/internal/files"
)

// options are what Transformers lays over a vocabulary: tokenizer_config.json,
// and the two files that once held part of it.
type options struct {
	Class        string               `json:"tokenizer_class"`
	Lowercase    *bool                `json:"do_lower_case"`
	StripAccents *bool                `json:"strip_accents"`
	SplitChinese *bool                `json:"tokenize_chinese_chars"`
	PrefixSpace  *bool                `json:"add_prefix_space"`
	AddedByID    map[int32]addedToken `json:"added_tokens_decoder"`
	specialTokens

	added []addedToken
}

type specialTokens struct {
	Begin      specialToken   `json:"bos_token"`
	End        specialToken   `json:"eos_token"`
	Unknown    specialToken   `json:"unk_token"`
	Separator  specialToken   `json:"sep_token"`
	Padding    specialToken   `json:"pad_token"`
	Classifier specialToken   `json:"cls_token"`
	Mask       specialToken   `json:"mask_token"`
	Additional []specialToken `json:"additional_special_tokens"`
	Extra      extraTokens    `json:"extra_special_tokens"`
}

// specialToken is written as an added token, or as its content alone.
type specialToken addedToken

func (t *specialToken) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	*t = specialToken{}
	if in.PeekKind() == '"' {
		return json.UnmarshalDecode(in, &t.Content)
	}
	return json.UnmarshalDecode(in, (*addedToken)(t))
}

// extraTokens is a list; the object that some versions write names tokens listed elsewhere.
type extraTokens []specialToken

func (e *extraTokens) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	if in.PeekKind() == '{' {
		return in.SkipValue()
	}
	return json.UnmarshalDecode(in, (*[]specialToken)(e))
}

var (
	// The classes of one architecture take their steps from the options.
	architectureClasses = []string{"", "BertTokenizer", "DistilBertTokenizer", "ElectraTokenizer", "RobertaTokenizer", "XLMRobertaTokenizer"}
	// The generic classes take them from tokenizer.json.
	genericClasses = []string{"PreTrainedTokenizer", "TokenizersBackend"}
)

func (o *options) generic() bool { return slices.Contains(genericClasses, o.Class) }

func readOptions(folder fs.FS) (*options, error) {
	read := func(name string, value any) error {
		return files.Optional(files.ReadJSON(folder, name, files.MaxSettings, value))
	}
	var model struct {
		Class string `json:"tokenizer_class"`
	}
	o := new(options)
	if err := cmp.Or(read("config.json", &model), read("tokenizer_config.json", o)); err != nil {
		return nil, err
	}
	class := cmp.Or(o.Class, model.Class)
	if o.Class = strings.TrimSuffix(class, "Fast"); !o.generic() && !slices.Contains(architectureClasses, o.Class) {
		return nil, fmt.Errorf("the tokenizer class %.40q is not supported", class)
	}
	for id, token := range o.AddedByID {
		token.ID = id
		o.added = append(o.added, token)
	}
	if o.AddedByID == nil {
		var ids map[string]int32
		if err := cmp.Or(read("special_tokens_map.json", &o.specialTokens), read("added_tokens.json", &ids)); err != nil {
			return nil, err
		}
		special := map[string]bool{}
		for _, token := range o.all() {
			special[token.Content] = true
		}
		for content, id := range ids {
			o.added = append(o.added, addedToken{ID: id, Content: content, Normalized: !special[content]})
		}
	}
	o.added = sortedByID(o.added)
	return o, nil
}

func (s *specialTokens) all() (tokens []addedToken) {
	named := []specialToken{s.Begin, s.End, s.Unknown, s.Separator, s.Padding, s.Classifier, s.Mask}
	for _, token := range slices.Concat(named, s.Additional, s.Extra) {
		tokens = append(tokens, addedToken(token))
	}
	return tokens
}

func (s *specialTokens) setDefaults(algorithm string) {
	contents := [...]string{"<s>", "</s>", "<unk>", "</s>", "<pad>", "<s>", "<mask>"}
	if algorithm == wordPieceName {
		contents = [...]string{"", "", "[UNK]", "[SEP]", "[PAD]", "[CLS]", "[MASK]"}
	}
	for i, token := range [...]*specialToken{&s.Begin, &s.End, &s.Unknown, &s.Separator, &s.Padding, &s.Classifier, &s.Mask} {
		token.Content = cmp.Or(token.Content, contents[i])
	}
}

// apply completes a definition read from a vocabulary's files.
func (o *options) apply(d *definition) error {
	s := &d.settings
	fromFile := s.Frame.Between != nil
	if !fromFile {
		o.setDefaults(s.Algorithm)
		o.override(s)
	}
	ids := d.addTokens(slices.Concat(o.added, o.all()))
	if !fromFile {
		start, end := ids[o.Classifier.Content], ids[o.Separator.Content]
		if s.Frame = robertaFrame(start, end); s.Algorithm == wordPieceName {
			s.Frame = bertFrame(start, end)
		}
	}
	if s.Algorithm == bpeName {
		s.Unknown = 0 // it has a token for every byte
	} else if s.Unknown == none {
		id, ok := ids[o.Unknown.Content]
		if !ok || int(id) >= s.Vocabulary {
			return fmt.Errorf("the vocabulary lacks the unknown token %.40q", o.Unknown.Content)
		}
		s.Unknown = id
	}
	return nil
}

func (o *options) override(s *settings) {
	set := func(setting, option *bool) {
		if option != nil {
			*setting = *option
		}
	}
	if s.Algorithm != wordPieceName {
		set(&s.PrefixSpace, o.PrefixSpace)
		return
	}
	set(&s.Lowercase, o.Lowercase)
	set(&s.StripAccents, cmp.Or(o.StripAccents, o.Lowercase))
	set(&s.SplitChinese, o.SplitChinese)
}

func bertFrame(start, end int32) Frame    { return Frame{start, []int32{end}, end, 1} }
func robertaFrame(start, end int32) Frame { return Frame{start, []int32{end, end}, end, 0} }
