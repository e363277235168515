//go:build !purego

package kernel

import (
	"os"

	"golang.org/x/sys/cpu"
)

func init() {
	x86, most := &cpu.X86, os.Getenv("AFFECT_SIMD")
	if most == "portable" || !x86.HasAVX2 || !x86.HasFMA || !x86.HasBMI2 {
		return
	}
	if most == "avx2" || !x86.HasAVX512F || !x86.HasAVX512DQ || !x86.HasAVX512BW || !x86.HasAVX512VL {
		active = machine{level: "avx2", panel: 16, int8: true, shortSums: true}
		bindAVX2()
		if most != "avx2" && x86.HasAVXVNNI {
			tryAVXVNNI()
		}
		return
	}
	// Processors with AMX keep their fast bfloat16 there, not in the vector unit.
	active = machine{level: "avx512", panel: 64, bfloat16: x86.HasAVX512BF16 && !x86.HasAMXBF16, int8: x86.HasAVX512VNNI}
	bindAVX512()
}

// tryAVXVNNI replaces short sums if its tile agrees with the twin. The tile is
// encoded by hand, and the tests have not yet met a processor that runs it.
func tryAVXVNNI() {
	if bindAVXVNNI(); int8TileIsExact(tileRows, active.panel, 3) {
		active.level, active.shortSums = "avxvnni", false
	}
}
