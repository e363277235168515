package fold

import (
	"bytes"
	"hash/crc32"
	"sync"
)

var texts = sync.Pool{New: func() any { return new(Text) }}

// AppendKey appends the normal form of text, without its white space, to dst.
// Texts that tokenizers read alike have the same key.
func AppendKey(dst []byte, text string) []byte {
	withKey(text, func(key []byte) { dst = append(dst, key...) })
	return dst
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Fingerprint hashes a text's key less its final stops, so that copies are one however they were typed.
// It is the same in every run, since models keep some of its bits, and zero for an empty key.
func Fingerprint(text string) (hash uint64) {
	withKey(text, func(key []byte) {
		if words := bytes.TrimRight(key, ".!?~。"); len(words) > 0 {
			key = words
		}
		hash = uint64(crc32.Checksum(key, castagnoli))<<32 | uint64(crc32.ChecksumIEEE(key))
	})
	return hash
}

// withKey lends the key of a text to use.
func withKey(text string, use func(key []byte)) {
	f := texts.Get().(*Text)
	defer texts.Put(f)
	defer f.Release()
	f.Fold(text, "")
	// Without the branch that slices.DeleteFunc has, which would be mispredicted at every word.
	key, n := f.Bytes, 0
	for _, b := range key {
		if key[n] = b; !IsSpace(b) {
			n++
		}
	}
	use(key[:n])
}
