// Package dictionary reads, packs and shares the data of the tokenizers that
// cut Chinese into words.
package dictionary

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"sync"
	"weak"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/tokenize/internal/scan"
)

// Files is the content of a dictionary, each file in its checked [Format], or
// empty if a tokenizer has none.
type Files struct{ Main, HMM, User string }

// Digest names the content.
func (f Files) Digest() string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%s\x00%s\x00%s", f.Main, f.HMM, f.User)
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
}

// Segmenter is a loaded dictionary. Cut is safe for concurrent use.
type Segmenter interface {
	scan.Cutter
	Free()
}

// Dictionary is a [scan.Cutter] that loads its segmenter when it is first needed.
type Dictionary struct {
	Files
	mixed     scan.Whole
	load      func() (Segmenter, error)
	mu        sync.RWMutex
	segmenter Segmenter
}

// Cut implements [scan.Cutter].
func (d *Dictionary) Cut(run []byte, sizes []int) (_ []int, err error) {
	d.mu.RLock()
	if d.segmenter != nil {
		defer d.mu.RUnlock()
		return d.segmenter.Cut(run, sizes)
	}
	d.mu.RUnlock()

	d.mu.Lock()
	defer d.mu.Unlock()
	if d.segmenter == nil {
		if d.segmenter, err = d.load(); err != nil {
			return sizes, err
		}
	}
	return d.segmenter.Cut(run, sizes)
}

// Unload frees the segmenter, once the cuts under way are done. The next cut
// loads it again.
func (d *Dictionary) Unload() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.segmenter != nil {
		d.segmenter.Free()
		d.segmenter = nil
	}
}

// Shelf holds the dictionaries of one kind of tokenizer, whose options are an O.
type Shelf[O comparable] struct {
	Read func(O) (Files, error)
	Load func(Files) (Segmenter, error)

	mu        sync.Mutex
	byDigest  map[string]weak.Pointer[Dictionary] // weak, so that each goes with its last model
	byOptions sync.Map                            // O to a func() (*Dictionary, error)
}

// Share returns the one dictionary with this content.
func (s *Shelf[O]) Share(files Files) *Dictionary {
	digest := files.Digest()
	s.mu.Lock()
	defer s.mu.Unlock()
	d := s.byDigest[digest].Value()
	if d == nil {
		if s.byDigest == nil {
			s.byDigest = map[string]weak.Pointer[Dictionary]{}
		}
		maps.DeleteFunc(s.byDigest, func(_ string, p weak.Pointer[Dictionary]) bool { return p.Value() == nil })
		d = &Dictionary{Files: files}
		files.User, d.mixed = splitUser(files.User)
		d.load = func() (Segmenter, error) { return s.Load(files) }
		s.byDigest[digest] = weak.Make(d)
	}
	return d
}

// Ref is a [scan.Cutter] for a tokenizer: its options, and what it is pinned to.
type Ref[O comparable] struct {
	Shelf   *Shelf[O]
	Options O
	Pin     Pin[O]
	HasUser bool // the options name a user dictionary
}

// Pin ties a tokenizer to content that was read at training or came with a
// model, so that it never looks at files again. Changing the options undoes it.
type Pin[O comparable] struct {
	options    O
	dictionary *Dictionary
}

func (r Ref[O]) pinned() bool { return r.Pin.dictionary != nil && r.Pin.options == r.Options }

// PinTo returns a pin to the given content.
func (r Ref[O]) PinTo(files Files) Pin[O] { return Pin[O]{r.Options, r.Shelf.Share(files)} }

// PinNow returns the pin there is, or else one to the files as they are now.
func (r Ref[O]) PinNow() (Pin[O], error) {
	if r.pinned() {
		return r.Pin, nil
	}
	files, err := r.Shelf.Read(r.Options)
	if err != nil {
		return Pin[O]{}, err
	}
	return r.PinTo(files), nil
}

type opener = func() (*Dictionary, error)

// Dictionary returns the pinned dictionary, or else that of the files as they
// were when first read.
func (r Ref[O]) Dictionary() (*Dictionary, error) {
	if r.pinned() {
		return r.Pin.dictionary, nil
	}
	open, ok := r.Shelf.byOptions.Load(r.Options)
	if !ok {
		open, _ = r.Shelf.byOptions.LoadOrStore(r.Options, sync.OnceValues(func() (*Dictionary, error) {
			pin, err := r.PinNow()
			return pin.dictionary, err
		}))
	}
	d, err := open.(opener)()
	if err != nil {
		r.Shelf.byOptions.Delete(r.Options) // the user may mend the file
	}
	return d, err
}

// Tokenize cuts a text. Unless a user dictionary may have words for it, one without Han reads no file.
func (r Ref[O]) Tokenize(text string, form fold.Form, into *emotion.Tokens) error {
	if !r.HasUser && !r.pinned() {
		return scan.Words(text, form, into, r)
	}
	d, err := r.Dictionary()
	if err != nil {
		return err
	}
	return d.mixed.Words(text, form, into, d)
}

// Cut implements [scan.Cutter].
func (r Ref[O]) Cut(run []byte, sizes []int) ([]int, error) {
	d, err := r.Dictionary()
	if err != nil {
		return sizes, err
	}
	return d.Cut(run, sizes)
}

// Close unloads the dictionary, and forgets the files if it is not pinned.
func (r Ref[O]) Close() {
	if r.pinned() {
		r.Pin.dictionary.Unload()
	} else if open, ok := r.Shelf.byOptions.LoadAndDelete(r.Options); ok {
		if d, err := open.(opener)(); err == nil {
			d.Unload()
		}
	}
}
