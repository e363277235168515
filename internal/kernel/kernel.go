// Package kernel holds the numeric loops that models spend their time in.
//
// Each has a portable twin in Go, which is also its specification, and versions
// for AVX2 and AVX-512 that gen writes. The best is chosen at start-up; the
// environment variable AFFECT_SIMD (avx2 or portable) or the build tag purego
// asks for less. The exported functions check lengths, the assembly does not.
package kernel

//go:generate go run -C gen . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg kernel

// machine describes the kernels in use.
type machine struct {
	level          string
	panel          int // the columns of a matrix tile
	bfloat16, int8 bool
	shortSums      bool // are its int8 products
}

var (
	portable = machine{level: "portable", panel: 256}
	active   = portable
)

// Level names the kernels in use: avx512, avx2 or portable.
func Level() string { return active.level }
