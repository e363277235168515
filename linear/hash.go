package linear

import "github.com/affect/affect/internal/fnv"

// Saved models hold only hashes, so nothing in this file may ever change.

const golden = 0x9e3779b97f4a7c15

func hash[S string | []byte](s S) uint64 { return fnv.Extend(fnv.Empty, s) }

// pair hashes two hashes in order.
func pair(a, b uint64) uint64 {
	h := (a ^ b) * golden
	return h ^ h>>29
}

// keyOf shortens a result of pair to the key of a feature, which is even.
func keyOf(h uint64) uint32 { return uint32(h>>32) &^ 1 }
