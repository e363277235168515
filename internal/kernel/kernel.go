// Package kernel holds the numeric loops that models spend their time in.
//
// Each has a portable twin in Go, which is also its specification, and versions
// for AVX2, AVX-512 and NEON that gen writes. The best is chosen at start-up; the
// environment variable AFFECT_SIMD (avx2, neon or portable) or the build tag purego
// asks for less. The exported functions check lengths, the assembly does not.
package kernel

//go:generate go run -C gen . -arch amd64 -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg kernel
//go:generate go run -C gen . -arch arm64 -out ../kernels_arm64.s -stubs ../kernels_arm64.go -pkg kernel

// machine describes the kernels in use.
type machine struct {
	level          string
	panel          int // the columns of a matrix tile
	bfloat16, int8 bool
	shortSums      bool // are its int8 products
	signedBytes    bool // are its left factors in int8, where others are offset by 128
}

var (
	portable = machine{level: "portable", panel: 256}
	active   = portable
)

// Level names the kernels in use: avx512, avxvnni, avx2, sdot, neon or portable.
func Level() string { return active.level }
