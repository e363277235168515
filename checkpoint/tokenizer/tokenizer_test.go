package tokenizer_test

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json/jsontext"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"github.com/affect/affect/checkpoint/tokenizer"
	"github.com/affect/affect/store"
)

// folder holds files by name.
type folder map[string]string

func (f folder) read() (*tokenizer.Tokenizer, error) {
	files := fstest.MapFS{}
	for name, data := range f {
		files[name] = &fstest.MapFile{Data: []byte(data)}
	}
	return tokenizer.Read(files)
}

func (f folder) must(tb testing.TB) *tokenizer.Tokenizer {
	tb.Helper()
	t, err := f.read()
	if err != nil {
		tb.Fatal(err)
	}
	return t
}

func (f folder) with(name, data string) folder {
	f = maps.Clone(f)
	f[name] = data
	return f
}

func (f folder) options(json string) folder { return f.with("tokenizer_config.json", json) }

func (f folder) replace(old, with string) folder {
	return f.with("tokenizer.json", strings.Replace(f["tokenizer.json"], old, with, 1))
}

// numbered returns a JSON object that numbers the pieces.
func numbered(pieces []string) string {
	var members []string
	for id, piece := range pieces {
		members = append(members, fmt.Sprintf("%q: %d", piece, id))
	}
	return "{" + strings.Join(members, ", ") + "}"
}

var (
	wordPieces    = strings.Fields("[PAD] [UNK] [CLS] [SEP] [MASK] un una ##able ##ble a ##a cafe Café 好 ##好 ! ， [ ]")
	wordPieceText = folder{"vocab.txt": strings.Join(wordPieces, "\r\n")}
	wordPieceJSON = folder{"tokenizer.json": `{
		"normalizer": {"type": "BertNormalizer", "handle_chinese_chars": true, "strip_accents": null, "lowercase": true},
		"pre_tokenizer": {"type": "BertPreTokenizer"},
		"post_processor": {"type": "TemplateProcessing", "special_tokens": {"C": {"ids": [0]}, "S": {"ids": [4]}}, "pair": [
			{"SpecialToken": {"id": "C"}}, {"Sequence": {"id": "A"}}, {"SpecialToken": {"id": "S"}},
			{"Sequence": {"id": "B", "type_id": 1}}, {"SpecialToken": {"id": "S", "type_id": 1}}]},
		"model": {"unk_token": "[UNK]", "continuing_subword_prefix": "##", "vocab": ` + numbered(wordPieces) + `}}`}

	bytePieces = tokenizer.BytePieces()
	bpePieces  = numbered(slices.Concat(strings.Fields("<s> <pad> </s> <unk> <mask> bc ab aa aaaa Ġa 's ĠĠ a1"), bytePieces[:]))
	bpeText    = folder{"vocab.json": bpePieces, "merges.txt": "#version: 0.2\nb c\na b\na a\naa aa\nĠ a\n' s\nĠ Ġ\na 1\n"}
	bpeJSON    = folder{"tokenizer.json": `{
		"added_tokens": [{"id": 4, "content": "<mask>", "lstrip": true}],
		"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false},
		"post_processor": {"type": "RobertaProcessing", "cls": ["<s>", 0], "sep": ["</s>", 2]},
		"model": {"type": "BPE", "vocab": ` + bpePieces + `,
			"merges": ["b c", ["a", "b"], "a a", "aa aa", "Ġ a", "' s", "Ġ Ġ", "a 1"]}}`}

	replacements = charMap(map[string]string{"Ａ": "a", "ﬁ": "fi", "e\u0301": "é", "\u200b": " ", "\x01": ""})
	scored       = []struct {
		piece string
		score float32
	}{{"▁", -2}, {"▁a", -2}, {"▁ab", -3}, {"bc", -2}, {"c", -4}, {"a", -4}, {"f", -4}, {"i", -4}, {"é", -4}, {"好", -4}}
	unigramJSON = folder{"tokenizer.json": `{
		"normalizer": {"type": "Precompiled", "precompiled_charsmap": "` + base64.StdEncoding.EncodeToString(replacements) + `"},
		"pre_tokenizer": {"type": "Sequence", "pretokenizers": [{"type": "WhitespaceSplit"}, {"type": "Metaspace", "replacement": "▁"}]},
		"model": {"unk_id": 3, "vocab": [["<s>", 0], ["<pad>", 0], ["</s>", 0], ["<unk>", 0], ` + scoredJSON() + `["<mask>", 0]]}}`}
	unigramProto = folder{"sentencepiece.bpe.model": sentencePiece(1)}

	folders = []folder{wordPieceText, wordPieceJSON, bpeText, bpeJSON, unigramJSON, unigramProto}
)

func scoredJSON() (json string) {
	for _, s := range scored {
		json += fmt.Sprintf("[%q, %v], ", s.piece, s.score)
	}
	return json
}

func sentencePiece(algorithm byte) (model string) {
	field := func(number byte, value string) string {
		return string(binary.AppendUvarint([]byte{number<<3 | 2}, uint64(len(value)))) + value
	}
	for _, special := range []string{"<unk>", "<s>", "</s>"} {
		model += field(1, field(1, special))
	}
	for _, s := range scored {
		model += field(1, field(1, s.piece)+string(binary.LittleEndian.AppendUint32([]byte{2<<3 | 5}, math.Float32bits(s.score))))
	}
	return model + field(2, string([]byte{3 << 3, algorithm})) + field(3, field(2, string(replacements)))
}

// charMap lays out a double array in which each node's children have a block of their own.
func charMap(table map[string]string) []byte {
	units, values := make([]uint32, 512), ""
	units[0] = 256 << 10
	for _, key := range slices.Sorted(maps.Keys(table)) {
		var node uint32
		for _, b := range []byte(key) {
			if node ^= units[node]>>10 ^ uint32(b); units[node] == 0 {
				units[node] = (node^uint32(len(units)))<<10 | uint32(b)
				units = append(units, make([]uint32, 256)...)
			}
		}
		units[node] |= 1 << 8
		units[node^units[node]>>10] = 1<<31 | uint32(len(values))
		values += table[key] + "\x00"
	}
	data, _ := binary.Append(nil, binary.LittleEndian, append([]uint32{uint32(4 * len(units))}, units...))
	return append(data, values...)
}

// show writes each token as its piece and, where that differs, "=" and the text that it spans.
func show(t *tokenizer.Tokenizer, text string) string {
	var tokens tokenizer.Tokens
	t.Append(&tokens, text)
	var shown []string
	for i, id := range tokens.IDs {
		piece, spanned := t.Piece(id), text[tokens.Spans[i].Start:tokens.Spans[i].End]
		if piece != spanned {
			piece += "=" + spanned
		}
		shown = append(shown, piece)
	}
	return strings.Join(shown, " ")
}

// check holds each folder's tokenizer to the cases, also after it is saved and loaded.
func check(t *testing.T, cases map[string]string, folders ...folder) {
	t.Helper()
	for _, f := range folders {
		read, s := f.must(t), store.New()
		if err := read.Save(s); err != nil {
			t.Fatal(err)
		}
		loaded, err := tokenizer.Load(s)
		if err != nil {
			t.Fatal(err)
		}
		for text, want := range cases {
			if got, again := show(read, text), show(loaded, text); got != want || again != want {
				t.Errorf("%q: %q is %q, and %q once loaded; want %q", slices.Sorted(maps.Keys(f)), text, got, again, want)
			}
		}
	}
}

func TestWordPiece(t *testing.T) {
	long := strings.Repeat("a", 101)
	check(t, map[string]string{
		"":                "",
		" Unable!\n":      "una=Una ##ble=ble !",
		"unablex a":       "[UNK]=unablex a",
		"CAFÉ cafe\u0301": "cafe=CAFÉ cafe",
		"a好好，a":           "a 好 好 ， a",
		"a\u200ba\u3000a": "a ##a=a a",
		"a\xffa":          "a ##a=a",
		"a[SEP]a [sep]":   "a [SEP] a [ [UNK]=sep ]",
		long:              "[UNK]=" + long,
	}, wordPieceText, wordPieceJSON)
	check(t, map[string]string{"Café CAFE": "Café [UNK]=CAFE", "好好": "好 ##好=好"},
		wordPieceText.options(`{"do_lower_case": false, "tokenize_chinese_chars": false}`),
		wordPieceJSON.options(`{"do_lower_case": false, "tokenize_chinese_chars": false}`))
	check(t, map[string]string{"CAFE CAFÉ": "cafe=CAFE [UNK]=CAFÉ"}, wordPieceText.options(`{"strip_accents": false}`))
}

func TestBPE(t *testing.T) {
	check(t, map[string]string{
		"abc":     "a bc", // by rank, not from the left
		"aaaaa":   "aaaa a",
		"a1":      "a 1", // no merge crosses words
		"a's a":   "a 's Ġa=a",
		"a   a\n": "a ĠĠ= Ġa=a Ċ=\n",
		"好":       "å=好 ¥=好 ½=好",
		"\xff":    "ï=\xff ¿=\xff ½=\xff",
		"a</s>b":  "a </s> b",
	}, bpeText, bpeJSON)
	check(t, map[string]string{"a <mask> a": "a <mask> Ġa=a"}, bpeJSON)
	check(t, map[string]string{"a": "Ġa=a", " a": "Ġa=a"}, bpeText.options(`{"add_prefix_space": true}`)) //nolint:gocritic // the space is the case
}

func TestUnigram(t *testing.T) {
	check(t, map[string]string{
		"abc":            "▁a=a bc",     // the best sum, not the longest piece
		"  ab   a ":      "▁ab=ab ▁a=a", //nolint:gocritic // the spaces are the case
		"好xyz好":          "▁= 好 <unk>=xyz 好",
		"Ａﬁ":             "▁a=Ａ f=ﬁ i=ﬁ",
		"ae\u0301":       "▁a=a é=e\u0301",
		"a\u200ba\x01bc": "▁a=a ▁a=a bc",
		"a<mask>a":       "▁a=a <mask> ▁a=a",
	}, unigramJSON, unigramProto)
	var tokens tokenizer.Tokens
	if unigramProto.must(t).Append(&tokens, "<pad> x a<mask>"); !slices.Equal(tokens.IDs, []int32{1, 4, 3, 5, 14}) {
		t.Errorf("ids %v are not laid out as XLM-R's", tokens.IDs)
	}
}

func TestAddedTokens(t *testing.T) {
	check(t, map[string]string{"aCOVID!": "a covid=COVID !"},
		wordPieceText.with("added_tokens.json", `{"covid": 19}`),
		wordPieceJSON.options(`{"added_tokens_decoder": {"19": {"content": "covid", "normalized": true}}}`))
	check(t, map[string]string{"ble unable": "ble una ##ble=ble"},
		wordPieceText.options(`{"added_tokens_decoder": {"19": {"content": "ble", "single_word": true}}}`))
	check(t, map[string]string{"<e>  a": "<e> a"}, bpeText.options(`{"additional_special_tokens": [{"content": "<e>", "rstrip": true}]}`))
}

func TestFrames(t *testing.T) {
	const generic = `{"tokenizer_class": "PreTrainedTokenizerFast"}`
	roberta := tokenizer.Frame{Start: 0, Between: []int32{2, 2}, End: 2}
	for i, c := range []struct {
		folder
		want tokenizer.Frame
	}{
		{wordPieceJSON, tokenizer.Frame{Start: 2, Between: []int32{3}, End: 3, SecondType: 1}},
		{wordPieceJSON.options(generic), tokenizer.Frame{Start: 0, Between: []int32{4}, End: 4, SecondType: 1}},
		{bpeText, roberta}, {bpeJSON.options(generic), roberta}, {unigramProto, roberta},
	} {
		if got := c.must(t).Frame(); !reflect.DeepEqual(got, c.want) {
			t.Errorf("case %d: frame %+v, want %+v", i, got, c.want)
		}
	}
}

func TestWhatWouldGiveOtherTokensIsRefused(t *testing.T) {
	model := unigramProto["sentencepiece.bpe.model"]
	for want, f := range map[string]folder{
		`class "BertJapaneseTokenizer"`:   wordPieceText.options(`{"tokenizer_class": "BertJapaneseTokenizer"}`),
		`lacks the unknown token "[UNK]"`: {"vocab.txt": "a\n"},
		"longer than 1024 bytes":          {"vocab.txt": "[UNK]\n" + strings.Repeat("a", 2000)},
		"not UTF-8":                       {"vocab.txt": "[UNK]\n\xba\xc3"},
		`"WordLevel" model`:               wordPieceJSON.replace(`"model": {`, `"model": {"type": "WordLevel", `),
		`"NFKC" step`:                     wordPieceJSON.replace("BertNormalizer", "NFKC"),
		"without the step":                wordPieceJSON.replace(`{"type": "BertPreTokenizer"}`, "null"),
		"at most 2097152 tokens":          wordPieceJSON.replace(`"un": 5`, `"un": 2000000000`),
		"two tokens have the id 4":        wordPieceJSON.replace(`"un": 5`, `"un": 4`),
		"unexpected EOF":                  {"tokenizer.json": bpeJSON["tokenizer.json"][:900]},
		`needs the token "xy"`:            bpeText.with("merges.txt", "x y"),
		"variant of Unigram":              unigramJSON.replace(`"unk_id"`, `"byte_fallback": true, "unk_id"`),
		"no token 99":                     unigramJSON.replace(`"unk_id": 3`, `"unk_id": 99`),
		"post_processor":                  unigramJSON.options(`{"tokenizer_class": "TokenizersBackend"}`),
		"only SentencePiece's Unigram":    {"sentencepiece.bpe.model": sentencePiece(2)},
		"cut short":                       {"sentencepiece.bpe.model": model[:len(model)-1]},
	} {
		if _, err := f.read(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}

// checkSpans fails unless the tokens are in the vocabulary, and their spans in the text and in order.
func checkSpans(t *testing.T, tok *tokenizer.Tokenizer, text string) {
	var tokens tokenizer.Tokens
	tok.Append(&tokens, text)
	last, valid := 0, utf8.ValidString(text)
	for i, id := range tokens.IDs {
		s := tokens.Spans[i]
		if id < 0 || int(id) >= tok.Size() || s.Start < last || s.End < s.Start || s.End > len(text) ||
			valid && !utf8.ValidString(text[s.Start:s.End]) {
			t.Fatalf("%.80q: token %d is %d at %v", text, i, id, s)
		}
		last = s.Start
	}
}

// Work that grew with the square of the length would be plain to see here.
func TestLongRuns(t *testing.T) {
	for _, f := range []folder{wordPieceJSON, bpeJSON, unigramJSON} {
		tok := f.must(t)
		for _, unit := range []string{"a", " ", "x", "\u0301", "🇨", "😀\u200d", "क्", " <mask>", "\xff"} {
			checkSpans(t, tok, strings.Repeat(unit, 100_000/len(unit)))
		}
	}
}

const sample = " Unable's  abc<mask>[SEP] 好Ａﬁe\u0301\u200b!\xff"

func FuzzAppend(f *testing.F) {
	f.Add(sample)
	tokenizers := []*tokenizer.Tokenizer{bpeText.options(`{"add_prefix_space": true}`).with("added_tokens.json", `{"c": 0}`).must(f)}
	for _, folder := range folders {
		tokenizers = append(tokenizers, folder.must(f))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, tok := range tokenizers {
			checkSpans(t, tok, text)
		}
	})
}

func FuzzRead(f *testing.F) {
	for i, folder := range folders {
		for name, data := range folder {
			f.Add(uint8(i), name == "merges.txt", data, `{"mask_token": {"content": "a", "normalized": true}, "tokenizer_class": ""}`)
		}
	}
	f.Fuzz(func(t *testing.T, i uint8, merges bool, data, options string) {
		folder := folders[int(i)%len(folders)]
		name := slices.Max(slices.Collect(maps.Keys(folder)))
		if merges {
			name = "merges.txt"
		}
		if tok, err := folder.with(name, data).options(options).read(); err == nil {
			checkSpans(t, tok, sample)
		}
	})
}

func FuzzLoad(f *testing.F) {
	f.Add(`{"algorithm": "Unigram", "vocabulary": 3}`, replacements, int32(0))
	f.Add(`{"algorithm": "BPE", "vocabulary": 3, "added": [{"id": 1, "content": "b"}]}`, []byte{}, int32(2))
	f.Add(`{"algorithm": "WordPiece", "vocabulary": 2, "continuation": "a", "max_word": 9}`, []byte{}, int32(0))
	f.Fuzz(func(t *testing.T, settings string, charMap []byte, merged int32) {
		s := store.New()
		s.PutStrings("pieces", []string{"a", "b", "ab"})
		s.Put("scores", []float64{-1, math.NaN(), math.Inf(-1)})
		s.Put("merges", []int32{0, 1, merged})
		s.Put("charmap", charMap)
		if s.PutJSON("settings", jsontext.Value(settings)) != nil {
			return
		}
		if tok, err := tokenizer.Load(s); err == nil {
			checkSpans(t, tok, sample)
		}
	})
}
