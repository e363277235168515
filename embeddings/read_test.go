package embeddings

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/affect/affect/internal/kernel"
)

var formats = []Format{Text, Binary, GloVe}

func read(file string, filter Filter) (*Vectors, error) {
	return Read(context.Background(), strings.NewReader(file), filter)
}

func written(t rapid.TB, v *Vectors, format Format) string {
	var file strings.Builder
	if err := v.Write(&file, format); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func floats(x ...float32) string {
	raw, _ := binary.Append(nil, binary.LittleEndian, x)
	return string(raw)
}

func gzipped(file string) string {
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, _ = io.WriteString(w, file)
	_ = w.Close()
	return zipped.String()
}

func utf16(file string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)
	return encoded
}

func equal(a, b *Vectors) bool {
	return a.Dim == b.Dim && slices.Equal(a.Vocabulary.Words(), b.Vocabulary.Words()) && slices.Equal(a.Data, b.Data)
}

const plain = "好 1 -2\nbad 0.5 4\n"

var (
	first, second = floats(1, -2), floats(0.5, 4)

	// layouts all hold the vectors of plain.
	layouts = map[string]string{
		"no header":        plain,
		"header":           "2 2\n" + plain,
		"trailing spaces":  "2 2 \n好 1 -2 \nbad 0.5 4 \n",
		"crlf":             "2 2\r\n好 1 -2\r\nbad 0.5 4\r\n",
		"no final newline": strings.TrimSpace(plain),
		"empty lines":      "\n2 2\n\n好 1 -2\n\nbad 0.5 4\n\n",
		"tabs":             "好\t1\t-2\nbad\t0.5 4\n",
		"aligned":          "好    1  -2\nbad 5e-1   4\n",
		"bom":              "\ufeff2 2\n" + plain,
		"utf-16":           utf16("2 2\n" + plain),
		"duplicate":        "3 2\n" + plain + "好 9 9\n",
		"gzip":             gzipped(plain),
		"binary":           "2 2\n好 " + first + "\nbad " + second + "\n",
		"dense binary":     "2 2\n好 " + first + "bad " + second,
		"gzipped binary":   gzipped("2 2\n好 " + first + "\nbad " + second),
	}

	// faults maps files to a part of their error.
	faults = map[string]string{
		"":                                  "not a file of word vectors",
		"just some\nwords\n":                "not a file of word vectors",
		"2 -1\n":                            "not a file of word vectors",
		"\xba\x16\x4f\x2f\x0c\x00":          "fastText model",
		"2 1\ra 1\rb 2\r":                   "carriage return",
		strings.Repeat("\xba\xc3 1\n", 200): "not UTF-8",
		"3 2\n" + plain:                     "cut short: it has 2 of the 3",
		"1 2\n" + plain:                     "line 3: more words than the 1",
		plain + "ugly 3":                    "line 3: the file is cut short",
		"ugly 3\n" + plain:                  "line 1: expected a word and 2 numbers",
		"ugly 3 0.125 5\nodd 3 4\n":         "expected a word and",
		plain + "ugly 0.125 0.5 0.25\n":     "line 3: expected a word and 2 numbers, found 4",
		plain + "ugly  3\n":                 "line 3: expected 2 numbers, found 1",
		"1 2\nugly 0,5 1\n":                 `line 2: "0,5" is not a finite number`,
		plain + "ugly nan 1\n":              `line 3: "nan" is not a finite number`,
		plain + "ugly 1e39 1\n":             `line 3: "1e39" is not a finite number`,
		"1 2\na " + first[:7]:               "vector 1: the file is cut short",
		"1 1\na \x00\x00\x80\x7f":           "vector 1: a number is not finite",
		gzipped(plain)[:20]:                 "cut short",
		"1 1000000000\n":                    "past the limit of 8192",
		"9000000000 300\n":                  "more than the limit",
		"3000000 300\n":                     "it has 0 of the 3000000",
		strings.Repeat("a", 5000) + " 1\n":  "a word is past the limit",
	}
)

func TestReadLayouts(t *testing.T) {
	want := table(2, []string{"好", "bad"}, 1, -2, 0.5, 4)
	for name, file := range layouts {
		if got, err := read(file, Filter{}); err != nil || !equal(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestReadOddWords(t *testing.T) {
	for _, word := range []string{" ", "new york", "route 66", "web 2.0", ". . .", "42", "caf\xe9", "\u3000", "a\u00a0b"} {
		want := table(2, []string{"a", word, "b"}, 1, -2, 0.5, 4, 1, -2)
		for _, file := range []string{
			"a 1 -2\n" + word + " 0.5 4\nb 1 -2\n",
			"3 2\na " + first + "\n" + word + " " + second + "\nb " + first + "\n",
		} {
			if got, err := read(file, Filter{}); err != nil || !equal(got, want) {
				t.Errorf("%q: got %v, %v", file, got, err)
			}
		}
		if got, err := read(word+" 0.5 4\n"+plain, Filter{}); err != nil || got.Dim != 2 || got.Vocabulary.Words()[0] != word {
			t.Errorf("%q first: got %v, %v", word, got, err)
		}
	}
}

func TestReadFaults(t *testing.T) {
	for file, want := range faults {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := read(file, Filter{})
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", file, err, want)
		}
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 8<<20 {
			t.Errorf("%.40q: allocated %d bytes", file, allocated)
		}
	}
	if _, err := read(plain+strings.Repeat("1 ", maxLine), Filter{}); err == nil || !strings.Contains(err.Error(), "line 3: the line is past") {
		t.Errorf("an endless line gave %v", err)
	}
}

func TestEveryCutIsAnError(t *testing.T) {
	v := randomVectors(1, 3, 4)
	text, binary := written(t, v, Text), written(t, v, Binary)
	zipped := gzipped(written(t, v, GloVe))
	// No reader can tell a shortened last number from a whole one.
	for file, safe := range map[string]int{text: strings.LastIndex(text, " ") + 2, binary: len(binary) - 1, zipped: len(zipped)} {
		for n := range safe {
			if _, err := read(file[:n], Filter{}); err == nil {
				t.Errorf("%q was accepted", file[:n])
			}
		}
	}
}

func TestReadPassesErrorsOn(t *testing.T) {
	for _, format := range formats {
		file := written(t, randomVectors(1, 2000, 100), format)
		for _, n := range []int{0, 100, len(file) - 100} {
			broken := io.MultiReader(strings.NewReader(file[:n]), iotest.ErrReader(io.ErrClosedPipe))
			if _, err := Read(t.Context(), broken, Filter{}); !errors.Is(err, io.ErrClosedPipe) {
				t.Errorf("%s failing at %d: got %v", format, n, err)
			}
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Read(ctx, strings.NewReader(plain), Filter{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

func TestFilter(t *testing.T) {
	const file = "a 1\nb 2\na 3\nc 4\nd unparsed\ne 5\n"
	wanted := func(word []byte) bool { return string(word) == "b" || string(word) == "e" }
	for _, c := range []struct {
		filter Filter
		want   *Vectors
	}{
		{Filter{Others: 3}, table(1, []string{"a", "b", "c"}, 1, 2, 4)},
		{Filter{Wanted: wanted}, table(1, []string{"b", "e"}, 2, 5)},
		{Filter{Wanted: wanted, Others: 2}, table(1, []string{"a", "b", "c", "e"}, 1, 2, 4, 5)},
	} {
		if got, err := read(file, c.filter); err != nil || !equal(got, c.want) {
			t.Errorf("got %v, %v; want %v", got, err, c.want.Vocabulary.Words())
		}
	}
}

func TestWriteThenRead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"", "a b", "a\nb", "\xff", "\ufeff", "7"}))
		words := rapid.SliceOfNDistinct(word, 1, 6, escape).Draw(t, "words")
		v := randomVectors(rapid.Uint64().Draw(t, "seed"), len(words), rapid.IntRange(3, 20).Draw(t, "dim"))
		format := rapid.SampledFrom(formats).Draw(t, "format")
		got, err := read(written(t, table(v.Dim, words, v.Data...), format), Filter{})
		for i := range words {
			words[i] = escape(words[i])
		}
		if err != nil || !equal(got, table(v.Dim, words, v.Data...)) {
			t.Fatalf("got %v, %v", got, err)
		}
	})
}

func TestEscape(t *testing.T) {
	for word, want := range map[string]string{"满意": "满意", "new york": "new\u00a0york", "caf\xe9": `caf\xe9`, "\x1b[2J": `\x1b[2J`, "\u009b": `\xc2\x9b`} {
		if got := escape(word); got != want {
			t.Errorf("escape(%q) = %q, want %q", word, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range layouts {
		f.Add(file)
	}
	for file := range faults {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file string) {
		v, err := read(file, Filter{})
		if err != nil {
			return
		}
		if len(v.Data) != v.Len()*v.Dim || !kernel.Finite(v.Data...) {
			t.Fatalf("%d words of %d dimensions have the numbers %v", v.Len(), v.Dim, v.Data)
		}
		if _, err := v.Nearest(make([]float32, v.Dim), 3); err != nil {
			t.Fatal(err)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	v := randomVectors(1, 10_000, 300)
	for _, format := range []Format{Text, Binary} {
		file := written(b, v, format)
		for name, filter := range map[string]Filter{"all": {}, "skipping": {Wanted: func([]byte) bool { return false }}} {
			b.Run(string(format)+"/"+name, func(b *testing.B) {
				b.SetBytes(int64(len(file)))
				for b.Loop() {
					if _, err := read(file, filter); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	v := randomVectors(1, 10_000, 300)
	for b.Loop() {
		if err := v.Write(io.Discard, Text); err != nil {
			b.Fatal(err)
		}
	}
}

func TestBinaryWordsMayBeEmptyOrBlank(t *testing.T) {
	const dim = 8
	for _, end := range []string{"", "\n"} { // gensim's rows, and word2vec's
		for _, odd := range []string{"", "\n", "\n\n", " ", "\t", "new york", "a\n b"} {
			for place := range 4 {
				words := slices.Insert([]string{"one", "two", "three"}, place, odd)
				file, want := fmt.Appendf(nil, "%d %d\n", len(words), dim), []float32(nil)
				for i, word := range words {
					file = append(file, word+" "...)
					for j := range dim {
						bits := math.Float32bits(float32(math.Sin(float64(1+i*dim+j))))&^0xff | ' ' // which looks like a word's end
						file, want = binary.LittleEndian.AppendUint32(file, bits), append(want, math.Float32frombits(bits))
					}
					file = append(file, end...)
				}
				got, err := Read(t.Context(), bytes.NewReader(file), Filter{})
				if err != nil || !slices.Equal(got.Vocabulary.Words(), words) || !slices.Equal(got.Data, want) {
					t.Errorf("%q, ending in %q: got %v, %v", words, end, got, err)
				}
			}
		}
	}
}
