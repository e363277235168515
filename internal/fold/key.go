package fold

import "sync"

var texts = sync.Pool{New: func() any { return new(Text) }}

// AppendKey appends the normal form of text, without its white space, to dst.
// Texts that tokenizers read alike have the same key.
func AppendKey(dst []byte, text string) []byte {
	f := texts.Get().(*Text)
	defer texts.Put(f)
	defer f.Release()
	f.Fold(text, "")
	for _, b := range f.Bytes {
		if !IsSpace(b) {
			dst = append(dst, b)
		}
	}
	return dst
}
