// Package jieba cuts Chinese into words with github.com/yanyiwu/gojieba. It
// needs cgo; in a build without, it compiles and its tokenizer returns errors.
//
// Importing it registers the tokenizer "jieba" and offers it to tokenize.Words.
// A model carries the dictionary that it was trained with, so it works on a
// machine that has none.
package jieba

import (
	"errors"
	"iter"
	"path/filepath"
	"sync"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/store"
	"github.com/affect/affect/tokenize/internal/dictionary"
	"github.com/affect/affect/tokenize/internal/linked"
)

func init() {
	registry.Register[emotion.Tokenizer]("jieba", Tokenizer{})
	linked.Jieba = sync.OnceValues(func() (emotion.Tokenizer, error) { return Tokenizer{}.Choose(nil) })
}

// Tokenizer is tokenize.Unicode with runs of Han characters cut into words.
// Its dictionary is loaded when the first such run appears, and is shared by
// all tokenizers with the same words. The zero value uses the dictionary in
// gojieba's source folder, which only the machine that built the program has.
type Tokenizer struct {
	Dictionary     string `yaml:"dictionary" local:"true" help:"folder with jieba.dict.utf8 and hmm_model.utf8 (default: gojieba's own)"`
	UserDictionary string `yaml:"user_dictionary" local:"true" help:"file of extra words, one a line: word [count] [tag]"`
	Encoding       string `yaml:"encoding" local:"true" help:"that of user_dictionary, unless it is UTF-8"`
	Form           string `yaml:"form" oneof:"v1" help:"v1 normalises text as models in version 1 files do"`

	pin dictionary.Pin[paths]
}

type paths struct {
	folder string
	user   dictionary.UserFile
}

const (
	mainFile     = "jieba.dict.utf8"
	hmmFile      = "hmm_model.utf8"
	folderOption = "dictionary"
)

var shelf = dictionary.Shelf[paths]{Read: read, Load: load}

func (t Tokenizer) ref() dictionary.Ref[paths] {
	user := dictionary.UserFile{Path: t.UserDictionary, Encoding: t.Encoding}
	return dictionary.Ref[paths]{Shelf: &shelf, Options: paths{t.Dictionary, user}, Pin: t.pin, HasUser: user.Path != ""}
}

// Tokenize implements [emotion.Tokenizer].
func (t Tokenizer) Tokenize(text string, into *emotion.Tokens) error {
	return t.ref().Tokenize(text, fold.Form(t.Form), into)
}

// Choose reads and checks the dictionaries as training starts, and returns a
// tokenizer that keeps those words whatever becomes of the files.
func (t Tokenizer) Choose(iter.Seq[string]) (_ emotion.Tokenizer, err error) {
	if t.pin, err = t.ref().PinNow(); err != nil {
		return nil, err
	}
	return t, nil
}

// Pack saves the dictionaries in a model.
func (t Tokenizer) Pack(into store.Store) error {
	d, err := t.ref().Dictionary()
	if err != nil {
		return err
	}
	return errors.Join(dictionary.Pack(into, mainFile, d.Main), dictionary.Pack(into, hmmFile, d.HMM), d.PackUser(into))
}

// Unpack checks the dictionaries that Pack saved, and returns a tokenizer with
// them. It opens none of the paths in t.
func (t Tokenizer) Unpack(from store.Store) (_ emotion.Tokenizer, err error) {
	if errUnavailable != nil {
		return nil, errUnavailable
	}
	var files dictionary.Files
	if files.Main, err = dictionary.WordList.Unpack(from, mainFile); err != nil {
		return nil, err
	}
	if files.HMM, err = hmmModel.Unpack(from, hmmFile); err != nil {
		return nil, err
	}
	if files.User, err = dictionary.UnpackUser(from); err != nil {
		return nil, err
	}
	t.pin = t.ref().PinTo(files)
	return t, nil
}

// Close frees the loaded dictionary. It is safe at any time: a tokenizer that
// needs the dictionary afterwards loads it again.
func (t Tokenizer) Close() error {
	t.ref().Close()
	return nil
}

func read(p paths) (files dictionary.Files, err error) {
	if p.folder == "" || errUnavailable != nil {
		if p.folder, err = ownFolder(); err != nil {
			return files, err
		}
	}
	if files.Main, err = dictionary.WordList.ReadFile(folderOption, filepath.Join(p.folder, mainFile)); err != nil {
		return files, err
	}
	if files.HMM, err = hmmModel.ReadFile(folderOption, filepath.Join(p.folder, hmmFile)); err != nil {
		return files, err
	}
	files.User, err = p.user.Read()
	return files, err
}
