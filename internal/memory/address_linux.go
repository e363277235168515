package memory

import (
	"math"
	"syscall"
)

// addressSpace is what `ulimit -v` leaves for the heap.
func addressSpace() float64 {
	const reserved = 1.5e9 // by the runtime and the threads, before any work
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) != nil {
		return math.Inf(1)
	}
	return max(float64(limit.Cur)-reserved, float64(limit.Cur)/4)
}
