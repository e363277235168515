package store_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/affect/affect/store"
)

func Example() {
	s := store.New()
	s.Sub("dense").Put("weights", []float32{1, 2, 3, 4, 5, 6}, 2, 3)

	fmt.Println(s.Get[float32]("dense.weights", 2, 3))
	fmt.Println(s.Get[float32]("dense.weights", 3, 2))
	// Output:
	// [1 2 3 4 5 6] <nil>
	// [] dense.weights has shape [2 3], not [3 2]
}

func TestStringsComeBackByteForByte(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) })
		want, s := rapid.SliceOf(word).Draw(t, "words"), store.New()
		s.PutStrings("words", want)
		if got, err := s.GetStrings("words"); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestIncludeMovesNamesBetweenPrefixes(t *testing.T) {
	from, into := store.New(), store.New()
	from.Sub("a").Put("x", []int8{1})
	from.Sub("ab").Put("y", []int8{2})
	into.Sub("b").Include(from.Sub("a"))
	if got := slices.Collect(maps.Keys(maps.Collect(into.All()))); !slices.Equal(got, []string{"b.x"}) {
		t.Errorf("got %q", got)
	}
}

func TestBadEntriesAreNamed(t *testing.T) {
	s := store.New().Sub("part")
	s.PutStrings("words", []string{"a", "b"})
	s.Put("words.ends", []uint32{1, 3})
	second := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		"part.bias is missing":                          second(s.Get[float32]("bias")),
		"part.words.ends is a []uint32":                 second(s.Get[float32]("words.ends")),
		"part.words: string 1 ends out of range":        second(s.GetStrings("words")),
		"part.words.bytes: jsontext: invalid character": s.GetJSON("words.bytes", new(int)),
		"part.hook: json: ":                             s.PutJSON("hook", func() {}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
