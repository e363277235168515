package linear

// Saved models hold only hashes, so nothing in this file may ever change.

const (
	fnvOffset = 0xcbf29ce484222325
	fnvPrime  = 0x100000001b3
	golden    = 0x9e3779b97f4a7c15
)

// hash is 64-bit FNV-1a.
func hash[S string | []byte](s S) uint64 { return extend(fnvOffset, s) }

// extend gives the hash of a string followed by s, from the hash of that string.
func extend[S string | []byte](h uint64, s S) uint64 {
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * fnvPrime
	}
	return h
}

// pair hashes two hashes in order.
func pair(a, b uint64) uint64 {
	h := (a ^ b) * golden
	return h ^ h>>29
}

// keyOf shortens a result of pair to the key of a feature, which is even.
func keyOf(h uint64) uint32 { return uint32(h>>32) &^ 1 }
