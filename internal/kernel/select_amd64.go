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
		return
	}
	// Processors with AMX keep their fast bfloat16 there, not in the vector unit.
	active = machine{"avx512", 64, x86.HasAVX512BF16 && !x86.HasAMXBF16, x86.HasAVX512VNNI, false}
	bindAVX512()
}
