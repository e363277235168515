// Package fnv is 64-bit FNV-1a for hot loops: unlike hash/fnv it inlines, takes
// strings, and goes on from any hash. Saved models depend on it.
package fnv

// Empty is the hash of no bytes.
const Empty uint64 = 0xcbf29ce484222325

// Extend gives the hash of a string followed by s, from the hash of that string.
func Extend[S string | []byte](h uint64, s S) uint64 {
	const prime = 0x100000001b3
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * prime
	}
	return h
}
