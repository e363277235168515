// Package gse cuts Chinese into words in pure Go, with github.com/go-ego/gse
// and the simplified and traditional dictionaries embedded in it.
//
// Importing it registers the tokenizer "gse" and offers it to tokenize.Words.
package gse

import (
	"iter"
	"strconv"
	"strings"

	"github.com/go-ego/gse"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/store"
	"github.com/affect/affect/tokenize/internal/dictionary"
	"github.com/affect/affect/tokenize/internal/linked"
)

func init() {
	registry.Register[emotion.Tokenizer]("gse", Tokenizer{})
	linked.GSE = func() (emotion.Tokenizer, error) { return Tokenizer{}, nil }
}

// Tokenizer is tokenize.Unicode with runs of Han characters cut into words.
// Its dictionary is loaded when the first such run appears, and is shared by
// all tokenizers with the same words. The zero value is ready.
type Tokenizer struct {
	UserDictionary string `yaml:"user_dictionary" local:"true" help:"file of extra words, one a line: word [count] [tag]"`
	Encoding       string `yaml:"encoding" local:"true" help:"that of user_dictionary, unless it is UTF-8"`
	Form           string `yaml:"form" oneof:"v1" help:"v1 normalises text as models in version 1 files do"`

	pin dictionary.Pin[dictionary.UserFile]
}

var shelf = dictionary.Shelf[dictionary.UserFile]{Read: read, Load: load}

func (t Tokenizer) ref() dictionary.Ref[dictionary.UserFile] {
	user := dictionary.UserFile{Path: t.UserDictionary, Encoding: t.Encoding}
	return dictionary.Ref[dictionary.UserFile]{Shelf: &shelf, Options: user, Pin: t.pin, HasUser: user.Path != ""}
}

// Tokenize implements [emotion.Tokenizer].
func (t Tokenizer) Tokenize(text string, into *emotion.Tokens) error {
	return t.ref().Tokenize(text, fold.Form(t.Form), into)
}

// Choose reads the user dictionary as training starts, and returns a tokenizer
// that keeps those words whatever becomes of the file.
func (t Tokenizer) Choose(iter.Seq[string]) (_ emotion.Tokenizer, err error) {
	if t.pin, err = t.ref().PinNow(); err != nil {
		return nil, err
	}
	return t, nil
}

// Pack saves the user dictionary, if there is one, in a model.
func (t Tokenizer) Pack(into store.Store) error {
	d, err := t.ref().Dictionary()
	if err != nil {
		return err
	}
	return d.PackUser(into)
}

// Unpack returns a tokenizer with the words that Pack saved. It opens no file.
func (t Tokenizer) Unpack(from store.Store) (_ emotion.Tokenizer, err error) {
	var files dictionary.Files
	if files.User, err = dictionary.UnpackUser(from); err != nil {
		return nil, err
	}
	t.pin = t.ref().PinTo(files)
	return t, nil
}

// Close lets go of the loaded dictionary. It is safe at any time: a tokenizer
// that needs the dictionary afterwards loads it again.
func (t Tokenizer) Close() error {
	t.ref().Close()
	return nil
}

func read(user dictionary.UserFile) (files dictionary.Files, err error) {
	files.User, err = user.Read()
	return files, err
}

type segmenter struct{ *gse.Segmenter }

func load(files dictionary.Files) (dictionary.Segmenter, error) {
	// gse keeps its HMM in globals, which loading would write under other cuts.
	// Words within words serve only its search mode.
	s := &gse.Segmenter{Dict: gse.NewDict(), NotLoadHMM: true, SkipSubSeg: true}
	s.Init()
	for line := range strings.Lines(files.User) { // first, as a word's first entry counts
		fields := strings.Fields(line)
		count, err := strconv.ParseFloat(fields[1], 64)
		if err == nil {
			err = s.AddToken(fields[0], count)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := s.LoadDictEmbed("zh"); err != nil {
		return nil, err
	}
	return segmenter{s}, nil
}

func (s segmenter) Cut(run []byte, sizes []int) ([]int, error) {
	for _, word := range s.Segment(run) {
		sizes = append(sizes, word.End()-word.Start())
	}
	return sizes, nil
}

// Free leaves the work to the garbage collector.
func (segmenter) Free() {}
