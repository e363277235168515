package kernel

// Halves are IEEE 16-bit floats, two to each float32 of a slice. These kernels
// exist only where a [Precision] below Float32 is supported.
var (
	halve          func(dst, x []float32)
	addHalvesAhead func(dst, x, next []float32)
)

// Halve rounds x, of even length, to the halves of dst.
func Halve(dst, x []float32) { halve(dst, fit(x, 2*len(dst))) }

// AddHalvesAhead is [AddAhead] for dst of even length, and x and next that hold halves.
func AddHalvesAhead(dst, x, next []float32) { addHalvesAhead(dst, fit(x, (len(dst)+1)/2), next) }
